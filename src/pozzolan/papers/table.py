"""A paper's figures beside ours, as the rows of one table."""

import math
from collections.abc import Iterator
from statistics import median
from typing import Any, Literal

from pozzolan.data.columns.headers import closest
from pozzolan.papers.reproduction import SYNTHETIC_ROWS, Findings
from pozzolan.recipe.paper import TEST, Figure, Paper
from pozzolan.record import Record
from pozzolan.scoring.metrics import LABELS

ROUNDING = 0.002  # a paper's 0.666 is our 6 rows of 9
PARTS = {
    TEST: "{}",
    "train": "training {}",
    "overall": "overall {}",
    "kfold": "{kfold}-fold mean {}",
    "synthetic": "synthetic test {}",
    "outside": "outside {}",
    "sensitivity": "sensitivity (%): {}",
    "quality": "quality: {}",
}
METRICS = LABELS | {"ratio_mean": "measured/predicted mean", "ratio_cv": "measured/predicted CV"}


class Row(Record):
    """`same_protocol` is the median over the seeds. `published_is` places that figure in their range."""

    model: str
    metric: str
    label: str
    published: float | None
    same_protocol: float | None = None
    same_protocol_min: float | None = None
    same_protocol_max: float | None = None
    published_is: Literal["below", "inside", "above"] | None = None
    unseen_mix: float | None


def tabulate(paper: Paper, findings: dict[str, Findings], inputs: list[str], compares: bool) -> Iterator[Row]:
    """Without `compares`, as on another table than the paper's, the published figures are left out."""
    for label, found in findings.items():
        for figure, published in _listed(paper, label, inputs).items():
            values = [each[figure] for each in found.by_seed if figure in each]
            # Folds of rows have the same honest counterpart as test rows have.
            unseen = found.unseen.get(Figure(TEST, figure.metric) if figure.part == "kfold" else figure)
            if values or (figure in found.unseen):
                yield Row(
                    model=label,
                    metric=str(figure),
                    label=PARTS[figure.part].format(_name(figure), kfold=paper.kfold),
                    published=published if compares else None,
                    unseen_mix=unseen,
                    **_spread(values, published if compares else None),
                )


def _name(figure: Figure) -> str:
    if figure.part == "sensitivity":
        return figure.metric
    return METRICS.get(figure.metric, figure.metric.replace("_", " "))


def _listed(paper: Paper, label: str, inputs: list[str]) -> dict[Figure, float | None]:
    """The figures that the table has for a model, each with the published one."""
    if label == SYNTHETIC_ROWS and paper.synthesis:
        return {Figure("quality", name): value for name, value in paper.synthesis.published.items()}
    if label not in paper.models:
        return dict.fromkeys(paper.figures)
    model = paper.models[label]
    shares = {own: v for name, v in (model.sensitivity or {}).items() for own in closest(name, inputs)}
    return {figure: model.published.get(str(figure)) for figure in paper.figures} | {
        Figure("sensitivity", name): shares.get(name) for name in inputs
    }


def _spread(values: list[float], published: float | None) -> dict[str, Any]:
    if not values:
        return {}
    low, high = min(values), max(values)
    place = None
    if published is not None:
        nearest = min(max(published, low), high)
        is_inside = math.isclose(published, nearest, rel_tol=ROUNDING)
        place = "inside" if is_inside else "above" if published > high else "below"
    return {
        "same_protocol": median(values),
        "same_protocol_min": low,
        "same_protocol_max": high,
        "published_is": place,
    }
