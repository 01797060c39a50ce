"""Which rows are held out from which search."""

import math

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import FOLDS, MIN_MIXES
from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError
from pozzolan.models.knowledge_alone import knowledge_applies
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.folds import (
    BY_MIX,
    FEWEST_OF_A_CLASS,
    FINAL,
    HELD_OUT,
    Partition,
    Plan,
    Split,
    Splitting,
    class_of_groups,
    deal,
    partition,
)

FEW_MIXES = 100  # one fold of fewer is too small a test, so every fold is run


def plan_folds(
    data: Dataset, seed: int, validation: Validation | None = None, splitting: Splitting = BY_MIX
) -> Plan:
    """The outer folds, each with its inner ones. If there are several, a last search has every row.

    The first repeat goes by the hashes of the mixes, and later ones by the seed.
    """
    validation, groups = validation or Validation(), splitting.groups(data, seed)
    if splitting == BY_MIX and data.mix_count < MIN_MIXES and knowledge_applies(data):
        return _leave_one_mix_out(data)
    _require_enough(data, groups, splitting.units)
    held_out: dict[str, np.ndarray] = {}
    for repeat in range(1, validation.repeats + 1):
        prefix = f"repeat-{repeat}-" if repeat > 1 else ""
        tests = _outer_folds(data, groups, validation, seed + repeat if repeat > 1 else None)
        held_out |= {f"{prefix}fold-{fold}": test for fold, test in enumerate(tests, 1)}
    for test in held_out.values():
        _require_enough_left(data.take(~test), groups[~test], validation, splitting.units)
    if len(held_out) > 1:
        held_out[FINAL] = np.zeros(len(data), dtype=bool)
    partitions = (
        partition(name, data, held, seed, groups, validation.folds) for name, held in held_out.items()
    )
    return Plan(tuple(partitions), splitting)


def random_rows_like(plan: Plan, data: Dataset, seed: int) -> list[Split]:
    """Splits of random rows, of the same sizes as the plan's first few outer folds."""
    if data.mix_count in (1, len(data)):  # there is no other mix to train on, or a row is a mix
        return []
    rng, order = np.random.default_rng(seed), np.arange(len(data))
    classes = data.y if data.schema.target.classes else np.zeros(len(data))
    for each in np.unique(classes):
        order[classes == each] = rng.permutation(order[classes == each])
    shuffled = (Partition(each.name, each.places[order]) for each in plan.tested[:FOLDS])
    return [(each.train, each.test) for each in shuffled]


def _leave_one_mix_out(data: Dataset) -> Plan:
    """Each mix is predicted from all the others, in the outer folds and in the inner ones."""
    mixes, places = np.unique(data.mixes, return_inverse=True)
    outer = (Partition(f"fold-{i + 1}", np.where(places == i, HELD_OUT, places)) for i in range(len(mixes)))
    return Plan((*outer, Partition(FINAL, places)))


def _outer_folds(
    data: Dataset, groups: np.ndarray, validation: Validation, seed: int | None
) -> list[np.ndarray]:
    """A mask of the held-out rows for each fold that is run."""
    if share := validation.test_size:
        ranks = _ranks(data, groups, seed)
        count = ranks.max() + 1
        size = max(1, round(share * count))
        # The last fold wraps round to the first mixes, so that all are of one size.
        folds = math.ceil(count / size) if validation.all_folds else 1
        return [(ranks - fold * size) % count < size for fold in range(folds)]
    are_few = len(np.unique(groups)) < FEW_MIXES
    by_hash = seed is None and not are_few and not data.schema.target.classes
    outer = groups % FOLDS if by_hash else deal(data, FOLDS, seed, groups)
    return [outer == fold for fold in range(FOLDS if validation.all_folds or are_few else 1)]


def _ranks(data: Dataset, groups: np.ndarray, seed: int | None) -> np.ndarray:
    """Each row's group's place in a queue, any stretch of which has its share of each class.

    With no seed, the mixes that are held out by default come first, so that versions can be compared.
    """
    hashes, group_of_row = np.unique(groups, return_inverse=True)
    if seed is None:
        order = np.argsort(hashes % FOLDS, kind="stable")
    else:
        order = np.random.default_rng(seed).permutation(len(hashes))
    strata, places = class_of_groups(data, group_of_row), np.empty(len(hashes))
    for stratum in np.unique(strata):
        members = order[strata[order] == stratum]
        places[members] = (np.arange(len(members)) + 0.5) / len(members)
    return np.argsort(np.argsort(places, kind="stable"))[group_of_row]


def _require_enough_left(train: Dataset, groups: np.ndarray, validation: Validation, units: str) -> None:
    if (count := len(np.unique(groups))) < validation.folds:
        raise PozzolanError(
            f"{count} {units} are left to train on, which is too few for {validation.folds} folds. "
            "Lower --folds or --test-size."
        )
    for position, label in enumerate(train.schema.target.classes or () if validation.test_size else ()):
        if (count := len(np.unique(groups[train.y == position]))) < FEWEST_OF_A_CLASS:
            raise PozzolanError(
                f"{count} {units} of class '{label}' are left to train on, and each class needs "
                f"{FEWEST_OF_A_CLASS}. Lower --test-size."
            )


def _what_to_do(data: Dataset, missing: int) -> str:
    more = f"Add {missing} more, or name a published table of the same property as a second file."
    if data.schema.target.is_strength and not data.schema.positions(Role.CEMENT):
        return (
            f"{more} If these are Portland concretes, one mix is enough once the columns are known: "
            "name them, as in --role C=cement --role W=water."
        )
    return f"{more} Only a Portland concrete's compressive strength can be predicted from fewer."


def _require_enough(data: Dataset, groups: np.ndarray, units: str) -> None:
    target, count = data.schema.target, len(np.unique(groups))
    if count < MIN_MIXES:
        raise PozzolanError(
            f"Too few {units}: the {len(data)} rows with a target are {count} distinct {units}, "
            f"and scoring on unseen ones needs at least {MIN_MIXES}. {_what_to_do(data, MIN_MIXES - count)}"
        )
    if np.ptp(data.y) == 0:
        raise PozzolanError(f"'{target.name}' is the same in every row, so there is nothing to learn.")
    # Where only one fold is run, it must have every class.
    needed = FEWEST_OF_A_CLASS if count < FEW_MIXES else FOLDS
    for position, label in enumerate(target.classes or ()):
        count = len(np.unique(groups[data.y == position]))
        if count < needed:
            raise PozzolanError(
                f"Too few {units} of class '{label}' in '{target.name}': {count}, and each class needs "
                f"{needed}. Merge it with another class, filter it out, or add mixes."
            )
