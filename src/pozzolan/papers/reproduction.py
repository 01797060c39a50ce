"""Running all of a paper's models, under its own protocol and on unseen mixes."""

from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from typing import Any

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.papers.protocol import Figures, Played, figures_of, play, random_round, synthesize, unseen_round
from pozzolan.recipe.paper import TEST, Paper
from pozzolan.search.problem import Problem
from pozzolan.workers.local import Workers

DEFAULT_MODEL = "Pozzolan default"
SYNTHETIC_ROWS = "Synthetic rows"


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
