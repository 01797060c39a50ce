"""Two versions' predictions of the same tests, though they may have grouped and split their rows apart."""

from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.gates import MIN_COMMON_MIXES, HeadToHead, fails_against_production
from pozzolan.evaluation.latest import find_latest
from pozzolan.evaluation.pairing import UNPAIRED, in_unit, pair_rows
from pozzolan.evaluation.targets import same_target
from pozzolan.models.blend import predictor
from pozzolan.models.storage import load_model
from pozzolan.pipeline.results import Results
from pozzolan.scoring.folds import FOLDS
from pozzolan.search.problem import Problem
from pozzolan.workers.local import InlineWorker


def fails_against_champion(new: Results, production: Results, model: Path, strict: bool) -> str | None:
    """A plant's versions are compared on its latest results, and others on held-out mixes.

    `model` is the folder of Production's model.
    """
    if new.data.dates is not None and same_target(new.data, production.data):
        champion = load_model(model).properties[production.number - 1]
        if latest := find_latest(new.data, champion):
            fitter = Fitter(_problem(new), InlineWorker(), new.tuning.served)
            return latest.failure(fitter, new.evaluation.level_change is not None, strict)
    return fails_against_production(head_to_head(new, production), strict)


def head_to_head(new: Results, production: Results) -> HeadToHead | None:
    """Compares on the rows that `new` held out and both tables have. None if no comparison is possible."""
    target, their_target = new.data.schema.target, production.data.schema.target
    if target.classes != their_target.classes or not same_target(new.data, production.data):
        return None
    held_out, paired = new.evaluation.held_out, pair_rows(new.data, production.data)
    theirs = _stored(new, production, paired)
    if refitted := not theirs:
        theirs = _refitted(new, production, paired)
    known = np.isin(held_out.rows, list(theirs))
    if not known.any():
        return None
    predicted = np.array([theirs[row] for row in held_out.rows[known]])
    if not target.classes:
        predicted = in_unit(predicted, their_target.unit, target.unit)
    return HeadToHead(
        held_out.measured[known], held_out.mixes[known], held_out.predicted[known], predicted, refitted
    )


def _problem(version: Results) -> Problem:
    return version.problem(version.provenance.recipe)


def _stored(new: Results, production: Results, paired: np.ndarray) -> dict[int, np.ndarray]:
    """Production's own held-out predictions, by the new table's row. None are given if they would mislead.

    They would if it grouped the rows in another way, since it may then have trained on a twin of a held-out
    row. They would also if it held out only a few of the same rows.
    """
    shared, ours, theirs = paired != UNPAIRED, _problem(new).groups, _problem(production).groups
    groups = pd.DataFrame({"new": ours[shared], "old": theirs[paired[shared]]})
    if (groups.nunique() < len(groups.drop_duplicates())).any():
        return {}
    held_out, rows = production.evaluation.held_out, np.unique(new.evaluation.held_out.rows)
    by_their_row = dict(zip(held_out.rows, held_out.predicted, strict=True))
    found = {row: by_their_row[paired[row]] for row in rows if paired[row] in by_their_row}
    mixes = len(np.unique(ours[list(found)]))
    return found if mixes >= MIN_COMMON_MIXES and 2 * len(found) >= shared[rows].sum() else {}


def _refitted(new: Results, production: Results, paired: np.ndarray) -> dict[int, np.ndarray]:
    """Fits Production's settings on its own table, less each of the new version's held-out folds in turn."""
    problem, selection = _problem(production), production.tuning.served
    data, groups = problem.data, problem.groups
    fitter, weights = Fitter(problem, InlineWorker(), selection), selection.weights()
    paired_back, found = pair_rows(data, new.data), dict[int, np.ndarray]()
    fewest = FOLDS if selection.searched else 1
    for partition in new.plan.tested:
        rows = partition.test[paired[partition.test] != UNPAIRED]
        held = np.isin(paired_back, partition.test)
        held[paired[rows]] = True
        # Other tests of those mixes, which only Production's table has, would give their results away.
        held |= (paired_back == UNPAIRED) & np.isin(groups, groups[held])
        train = production.plan.usable[~held[production.plan.usable]]
        has_every_class = not data.schema.target.classes or set(data.y[train]) == set(data.y)
        if len(rows) and has_every_class and len(np.unique(groups[train])) >= fewest:
            predict = predictor(fitter.members(weights, train)(), weights, data.sources[paired[rows]])
            found.update(zip(rows, predict(data.X[paired[rows]]), strict=True))
    return found
