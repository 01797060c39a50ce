"""Further fits of what a search chose, which only a report needs. Each returns a function that waits."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.record import StricterTest, stricter_test
from pozzolan.models.blend import predictor
from pozzolan.models.families import FAMILIES
from pozzolan.models.member import Member
from pozzolan.models.model import CHUNK_ROWS
from pozzolan.scoring.metrics import loss_among
from pozzolan.scoring.splittings import BY_BASE, BY_ROW


@dataclass(frozen=True, eq=False)
class ByFamily:
    """Each family's predictions for the held-out rows, and for the rows that its last search trained on."""

    test: dict[str, np.ndarray]
    training: dict[str, np.ndarray]
    training_rows: np.ndarray


def predict_by_family(fitters: list[Fitter], names: list[str]) -> Callable[[], ByFamily]:
    """A version keeps each family's scores but not its predictions, so those fits are repeated."""
    data, last = fitters[0].problem.data, fitters[-1]
    pending = [each.members(each.selection.candidates, each.partition.train) for each in fitters]

    def predict(name: str, fitter: Fitter, members: dict[str, Member], rows: np.ndarray) -> np.ndarray:
        parts = map(data.take, np.array_split(rows, 1 + len(rows) // CHUNK_ROWS))
        weights = fitter.selection.weights(name)
        return np.concatenate([predictor(members, weights, part.sources)(part.X) for part in parts])

    @cache
    def wait() -> ByFamily:
        fitted = [(each, members()) for each, members in zip(fitters, pending, strict=True)]
        tested = [(*pair, pair[0].partition.test) for pair in fitted if len(pair[0].partition.test)]
        return ByFamily(
            test={name: np.concatenate([predict(name, *fold) for fold in tested]) for name in names},
            training={name: predict(name, *fitted[-1], last.partition.train) for name in names},
            training_rows=last.partition.train,
        )

    return wait


def further_levels(fitter: Fitter, measured: Collection[str]) -> Callable[[], dict[str, StricterTest]]:
    """The ways of splitting that only a report shows, but for those that are `measured` already."""
    data, seed = fitter.problem.data, fitter.problem.seed
    levels = {each.name: each.splits(data, seed) for each in (BY_ROW, BY_BASE) if each.name not in measured}
    pending = {name: fitter.residuals(splits) for name, splits in levels.items() if splits}
    return lambda: {name: stricter_test(wait()) for name, wait in pending.items()}


def plain_trees(fitter: Fitter) -> Callable[[], dict[str, Member]]:
    """On plain columns: the winner's trees split on ratios, and learn only what a trend leaves."""
    selection = fitter.selection
    names = [name for name, each in selection.candidates.items() if FAMILIES[each.family].sizes]
    best = sorted(names, key=lambda name: loss_among(selection.cv[name]))[:1]
    plain = replace(fitter, problem=replace(fitter.problem, engineered=False))
    return plain.members(best, plain.problem.plan.usable)
