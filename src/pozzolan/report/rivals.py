"""Whether one family is really better than another, and the model than a formula."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from pozzolan.figures.labels import family_name
from pozzolan.report.evidence import MODEL, Evidence, Exhibit
from pozzolan.scoring.metrics import LABELS, loss, ratio_scores, score
from pozzolan.scoring.paired import LEVEL, PairedTest, overlap_of, paired_tests
from pozzolan.wording import listed


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    if len(evidence.evaluation.leaderboard) > 1:
        yield _families(evidence)
    if evidence.formulas:
        yield _formulas(evidence)


def about_tests(evidence: Evidence) -> str:
    what = "log loss" if evidence.schema.target.classes else "squared error"
    pooled = " with Nadeau and Bengio's correction for shared training rows," * bool(
        overlap_of(evidence.plan)
    )
    return (
        f"two-sided paired t-tests of the {what}, summed within each of the held-out "
        f"{evidence.splitting.units},{pooled} at {LEVEL:.0%} after Holm's correction"
    )


def _tests(
    evidence: Evidence, predicted: dict[str, np.ndarray], pairs: list[tuple[str, str]]
) -> list[PairedTest]:
    held_out = evidence.evaluation.held_out
    return paired_tests(held_out.measured, predicted, held_out.mixes, pairs, overlap_of(evidence.plan))


def _families(evidence: Evidence) -> Exhibit:
    held_out, metric = evidence.evaluation.held_out, evidence.evaluation.loss
    predicted = {family_name(name): each for name, each in evidence.by_family().test.items()}
    losses = {name: loss(held_out.measured, each) for name, each in predicted.items()}
    order = sorted(losses, key=losses.__getitem__)
    tests = _tests(evidence, predicted, list(combinations(order, 2)))
    label, findings = evidence.metric_label(metric), _findings(order[0], tests)
    if (chosen := family_name(evidence.evaluation.winner)) != order[0]:
        findings += " " + _findings(chosen, tests, f"{chosen}, which cross-validation chose,")
    return Exhibit(
        "paired_tests",
        "Paired tests between the families",
        f"{order[0]} has the lowest test {LABELS[metric]}. {findings} These are "
        f"{about_tests(evidence)} for {len(tests)} pair{'s' * (len(tests) > 1)}. They compare the models as "
        f"fitted here, and other training rows could change a close order.{evidence.about_refits}",
        table=pd.DataFrame(
            {"Ahead": each.better, "Behind": each.worse}
            | {f"{label}, ahead": losses[each.better], f"{label}, behind": losses[each.worse]}
            | {"p": _p_value(each.p_value), "Corrected p": _p_value(each.corrected)}
            | {"The lead": "is clear" if each.is_clear else "may be chance"}
            for each in tests
        ),
    )


def _formulas(evidence: Evidence) -> Exhibit:
    held_out, label = evidence.evaluation.held_out, evidence.metric_label
    formulas = {evidence.labels.get(name, name): each for name, each in evidence.formulas.items()}
    predicted = {name: each.predicted for name, each in formulas.items() if np.isfinite(each.predicted).any()}
    pairs = [(MODEL, name) for name in predicted]
    tests = _tests(evidence, predicted | {MODEL: held_out.predicted}, pairs)

    def scores(name: str, values: np.ndarray, rows: np.ndarray) -> dict[str, object]:
        y, values = held_out.measured[rows], values[rows]
        found = score(y, values)
        row = {"Predictor": name, "Rows": len(y)} | {label(m): found.get(m) for m in ("rmse", "mae", "r2")}
        if len(y) > 1 and min(y.min(), values.min()) > 0:
            row |= dict(zip(("Mean ratio", "CV of ratio"), ratio_scores(y, values).values(), strict=True))
        return row

    rows = [scores(MODEL, held_out.predicted, np.arange(len(held_out.rows)))]
    for (name, values), test in zip(predicted.items(), tests, strict=True):
        if len(test.rows) < len(values):
            rows.append(scores(f"{MODEL}, on the rows of {name}", held_out.predicted, test.rows))
        rows.append(scores(name, values, test.rows) | {"Corrected p": _p_value(test.corrected)})
    caption = [
        _findings(MODEL, tests, MODEL),
        f"All are scored on the same {evidence.tested_on}, and compared by {about_tests(evidence)}.",
        "The ratio is measured/predicted.",
    ]
    if laws := [f"{name} is {each.equation}" for name, each in formulas.items() if each.equation]:
        caption.append(
            "The laws were fitted by least squares to the model's own training rows, with w/b the "
            f"water/binder ratio{' and t the age in days' * ('/t' in laws[0])}. Fitted to all rows, "
            f"{listed(laws)}."
        )
    if blank := [name for name in formulas if name not in predicted]:
        caption.append(f"No held-out row has a value of {listed(blank)}.")
    text = " ".join(filter(None, caption))
    return Exhibit("formulas", "The model against formulas", text, table=pd.DataFrame(rows))


def _findings(name: str, tests: Sequence[PairedTest], subject: str = "It") -> str:
    """What the tests say of one name, in plain sentences."""
    own = [each for each in tests if name in (each.better, each.worse)]
    beaten = [each.worse for each in own if each.is_clear and each.better == name]
    beating = [each.better for each in own if each.is_clear and each.worse == name]
    close = [each.worse if each.better == name else each.better for each in own if not each.is_clear]
    clauses = {
        "is clearly better than": beaten,
        "is clearly worse than": beating,
        "is not clearly different from": close,
    }
    parts = [f"{words} {listed(names, len(names))}" for words, names in clauses.items() if names]
    return f"{subject} {'. It '.join(parts)}." if parts else ""


def _p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"
