"""A paper's protocol, run on its own random splits or on folds of unseen mixes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, train_test_split

from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis import expand, judge
from pozzolan.explain.effects import output_ranges
from pozzolan.papers.picking import Holdout, fit_plainly, pick_settings
from pozzolan.recipe.paper import TEST, Figure, Paper, PaperModel, PaperSynthesis
from pozzolan.scoring.folds import Partition
from pozzolan.scoring.metrics import ratio_scores, score
from pozzolan.search.problem import Problem

Figures = dict[Figure, float]
RATIOS = ["ratio_mean", "ratio_cv"]


@dataclass(frozen=True, eq=False)
class Round:
    """One split of the real rows. `judges` answer wherever the paper asks its test rows to pick a setting.

    `synthetic` is made from `train` alone, and is split again into rows that train and rows that test.
    """

    seed: int
    train: Dataset
    test: Dataset
    judges: list[Holdout]
    leaky: bool
    synthetic: Holdout | None = None


@dataclass(frozen=True, eq=False)
class Played:
    """What a model picked in a round, its answers for the real test rows, and its figures."""

    settings: dict[str, Any]
    predicted: np.ndarray | None
    figures: Figures


def random_round(data: Dataset, paper: Paper, seed: int) -> Round:
    train, test = _split(data, paper.test_size, seed)
    return Round(seed, train, test, [(train, test)], leaky=True)


def unseen_round(data: Dataset, paper: Paper, partition: Partition, seed: int) -> Round:
    judges = [(data.take(fit), data.take(held)) for fit, held in partition.inner[: paper.inner_folds]]
    return Round(seed, data.take(partition.train), data.take(partition.test), judges, leaky=False)


def synthesize(problem: Problem, task: tuple[Round, PaperSynthesis]) -> tuple[Round, Figures]:
    """The round with its synthetic rows, and their quality where a published one is to be compared."""
    round_, synthesis = task
    made = expand(round_.train, synthesis.rows, round_.seed).data
    quality = judge(round_.train, made) if round_.leaky and synthesis.published else None
    figures = {Figure("quality", name): getattr(quality, name) for name in synthesis.published if quality}
    return replace(round_, synthetic=_split(made, synthesis.test_size, round_.seed)), figures


def play(problem: Problem, task: tuple[Round, Paper, PaperModel, Dataset | None]) -> Played:
    round_, paper, model, outside = task
    train, judges, seed = round_.train, round_.judges, round_.seed
    scored = {TEST: round_.test, "outside": outside}
    if round_.synthetic and not model.real_only:
        (train, scored["synthetic"]), judges = round_.synthetic, [round_.synthetic]
    if model.pick and model.pick.rows == "folds":
        judges = _folds(train, model.pick.folds, seed)
    settings = pick_settings(model, judges, seed)
    predict = fit_plainly(model.family, train, settings, seed)

    scored["train"] = train
    answers = {part: (rows.y, predict(rows.X)) for part, rows in scored.items() if rows}
    figures: Figures = {}
    for part, (y, predicted) in answers.items():
        figures |= figures_of(part, y, predicted)
    if round_.leaky:
        figures |= _mean("overall", [answers["train"], answers[TEST]], by_rows=True)
        if paper.measures("kfold"):
            folds = _folds(round_.train.join(round_.test), paper.kfold, seed)
            fitted = [(fit_plainly(model.family, fit, settings, seed), held) for fit, held in folds]
            figures |= _mean("kfold", [(held.y, each(held.X)) for each, held in fitted], by_rows=False)
        if model.sensitivity is not None and (ranges := output_ranges(predict, train)).any():
            shares = zip(train.schema.names, 100 * ranges / ranges.sum(), strict=True)
            figures |= {Figure("sensitivity", name): float(share) for name, share in shares}
    return Played(settings, answers[TEST][1] if TEST in answers else None, figures)


def figures_of(part: str, y: np.ndarray, predicted: np.ndarray) -> Figures:
    scores = score(y, predicted)
    if predicted.ndim == 1 and len(y) > 1 and (predicted > 0).all():
        scores |= ratio_scores(y, predicted)
    return {Figure(part, metric): value for metric, value in scores.items()}


def _mean(part: str, answers: list[tuple[np.ndarray, np.ndarray]], by_rows: bool) -> Figures:
    """Of each figure that every set of answers has."""
    sets = [figures_of(part, y, predicted) for y, predicted in answers]
    weights = [len(y) for y, _ in answers] if by_rows else None
    shared = (figure for figure in sets[0] if all(figure in each for each in sets))
    return {figure: float(np.average([each[figure] for each in sets], weights=weights)) for figure in shared}


def _split(data: Dataset, test_size: float, seed: int) -> Holdout:
    train, test = train_test_split(np.arange(len(data)), test_size=test_size, random_state=seed)
    return data.take(train), data.take(test)


def _folds(data: Dataset, count: int, seed: int) -> list[Holdout]:
    splits = KFold(count, shuffle=True, random_state=seed).split(data.X)
    return [(data.take(fit), data.take(held)) for fit, held in splits]
