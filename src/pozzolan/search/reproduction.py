"""A paper's figures beside ours, under its own protocol and on unseen mixes."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal

import numpy as np

from pozzolan.assess.wording import LABELS
from pozzolan.data.dataset import Dataset
from pozzolan.data.headers import closest
from pozzolan.paper import TEST, Figure, Paper
from pozzolan.record import Record
from pozzolan.search.problem import Problem
from pozzolan.search.protocol import Figures, Played, figures_of, play, random_round, synthesize, unseen_round
from pozzolan.search.workers import Workers

DEFAULT_MODEL = "Pozzolan default"
SYNTHETIC_ROWS = "Synthetic rows"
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


@dataclass(frozen=True)
class Findings:
    """One model's figures for each seed and on unseen mixes, and what it picked for each seed and fold."""

    by_seed: Sequence[Figures]
    unseen: Figures
    picked_by_seed: Sequence[dict[str, Any]] = ()
    picked_by_fold: Sequence[dict[str, Any]] = ()


def run_paper(
    problem: Problem,
    paper: Paper,
    data: Dataset,
    outside: Dataset | None,
    workers: Workers,
    on_progress: Callable[[float], None] = lambda done: None,
) -> dict[str, Findings]:
    """The paper's splits are of `data`, its cleaned table. The unseen mixes are the problem's own."""
    plan, seeds = problem.plan, paper.seeds
    # Outside mixes are predicted after the last search, as they are by the model that is served.
    partitions = plan.partitions if outside else plan.tested
    rounds = [random_round(data, paper, problem.seed + i) for i in range(seeds)]
    rounds += [unseen_round(problem.data, paper, each, problem.seed) for each in partitions]
    findings = {}
    if paper.synthesis:
        making = [workers.submit(synthesize, problem, (each, paper.synthesis)) for each in rounds]
        rounds = [future.result()[0] for future in making]
        findings[SYNTHETIC_ROWS] = Findings([future.result()[1] for future in making[:seeds]], {})
    playing = {
        label: [workers.submit(play, problem, (each, paper, model, outside)) for each in rounds]
        for label, model in paper.models.items()
    }
    futures = [future for each in playing.values() for future in each]
    for done, future in enumerate(as_completed(futures), 1):
        future.result()
        on_progress(done / len(futures))
    measured = problem.data.y[np.concatenate([each.test for each in plan.tested])]
    for label, each in playing.items():
        played = [future.result() for future in each]
        findings[label] = _gather(played[:seeds], played[seeds:], measured)
    return findings


def _gather(by_seed: Sequence[Played], by_fold: Sequence[Played], measured: np.ndarray) -> Findings:
    predicted = np.concatenate([each.predicted for each in by_fold if each.predicted is not None])
    outside = {figure: value for figure, value in by_fold[-1].figures.items() if figure.part == "outside"}
    return Findings(
        by_seed=[each.figures for each in by_seed],
        unseen=figures_of(TEST, measured, predicted) | outside,
        picked_by_seed=[each.settings for each in by_seed],
        picked_by_fold=[each.settings for each in by_fold],
    )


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
