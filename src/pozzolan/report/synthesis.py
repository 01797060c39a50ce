"""How like the real rows the synthetic ones are, and whether training on them helped."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pozzolan.evaluation.verdict import TRAINED_ON, Verdict
from pozzolan.figures.charts import dots
from pozzolan.figures.style import GREY, new_figure, styled
from pozzolan.report.data import correlations, drawn_columns, histograms
from pozzolan.report.evidence import Evidence, Exhibit


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    real, synthetic, quality = evidence.data, evidence.synthetic, evidence.quality
    if not (synthetic and quality and (verdict := evidence.evaluation.verdict)):
        return
    yield Exhibit(
        "synthetic_verdict",
        "Did synthetic rows help?",
        verdict.sentence,
        table=verdict_table(verdict, evidence.metric_label(evidence.evaluation.loss)),
    )
    scores = {name.replace("_", " ").capitalize(): 100 * share for name, share in quality.scores.items()}
    yield Exhibit(
        "synthetic_quality",
        "Quality of the synthetic rows",
        f"SDMetrics' scores of the {len(synthetic):,} rows made from the whole table, after "
        f"{evidence.rejected:,} impossible ones were rejected. They measure likeness, and not usefulness.",
        table=pd.DataFrame(scores.items(), columns=["Measure", "Score (%)"]),
    )
    shown, which = drawn_columns(evidence)
    yield Exhibit(
        "synthetic_columns",
        "Real and synthetic values",
        f"Each column's distribution in the two kinds of row.{which}",
        histograms(real, shown, synthetic),
        pd.DataFrame(quality.shapes.items(), columns=["Column", "Shape score"]).replace(evidence.labels),
    )
    true, made = (correlations(each, range(real.X.shape[1] + 1)) for each in (real, synthetic))
    first, second = np.triu_indices(len(true), 1)
    pairs = pd.DataFrame({"First": true.index[first], "Second": true.index[second]}).assign(
        Real=true.to_numpy()[first, second], Synthetic=made.to_numpy()[first, second]
    )
    if len(pairs):
        yield Exhibit(
            "synthetic_correlations",
            "Real and synthetic correlations",
            "A dot for each pair of numeric columns. On the line, the synthetic rows keep its correlation.",
            correlation_pairs(pairs),
            pairs,
        )


def verdict_table(verdict: Verdict, loss: str) -> pd.DataFrame:
    rows = []
    for trained_on, name in TRAINED_ON.items():
        row = {"Trained on": name.capitalize(), loss: verdict.losses[trained_on]}
        if change := verdict.differences.get(trained_on):
            row |= {"Change": change.value, "95% from": change.low, "95% to": change.high}
        rows.append(row)
    return pd.DataFrame(rows)


@styled()
def correlation_pairs(pairs: pd.DataFrame) -> Figure:
    figure = new_figure(3.8, 4)
    axes = figure.subplots()
    axes.plot([-1, 1], [-1, 1], color=GREY, linewidth=0.8)
    axes.scatter(pairs["Real"], pairs["Synthetic"], zorder=3, **dots(len(pairs)))
    axes.set(xlabel="Pearson r in real rows", ylabel="Pearson r in synthetic rows")
    axes.locator_params(nbins=5)
    axes.grid()
    return figure
