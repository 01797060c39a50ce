"""Further fits of what a search chose, which only a report needs. Each returns a function that waits."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.record import StricterTest, stricter_test
from pozzolan.models.blend import predictor
from pozzolan.models.families import FAMILIES
from pozzolan.models.member import Member
from pozzolan.scoring.metrics import loss_among
from pozzolan.scoring.splittings import BY_BASE, BY_ROW


def held_out_by_family(fitters: list[Fitter], names: list[str]) -> Callable[[], dict[str, np.ndarray]]:
    """A version keeps each family's test scores but not its predictions, so those fits are repeated."""
    data = fitters[0].problem.data
    if data.schema.target.classes:
        return dict
    tested = [fitter for fitter in fitters if len(fitter.partition.test)]
    pending = [(each, each.members(each.selection.candidates, each.partition.train)) for each in tested]

    def predict(name: str) -> np.ndarray:
        parts = (
            predictor(members(), each.selection.weights(name))(data.X[each.partition.test])
            for each, members in pending
        )
        return np.concatenate(list(parts))

    return lambda: {name: predict(name) for name in names}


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
