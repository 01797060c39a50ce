"""One set of folds for several properties, each of which was measured on its own share of the mixes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.data.schema import Schema, Target
from pozzolan.errors import PozzolanError
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.folds import Partition, Plan
from pozzolan.scoring.planning import FEW_MIXES, plan_folds


def share_folds(
    datasets: Sequence[Dataset], alone: Sequence[Plan], seed: int, validation: Validation
) -> list[Plan]:
    """Each property's plan, such that a mix has one place in all of them.

    `alone` are the plans that they would have had apart. If any of those runs every fold, all do. A property
    with too few mixes for folds keeps its own plan, in which each mix is held out in turn.
    """
    plans = list(alone)
    groups = [plan.splitting.groups(data, seed) for data, plan in zip(datasets, alone, strict=True)]
    sharing = [i for i, own in enumerate(groups) if len(np.unique(own)) >= MIN_MIXES]
    if len(sharing) < 2:
        return plans
    all_folds = any(len(alone[i].tested) > validation.repeats for i in sharing)
    pooled = _pool([datasets[i] for i in sharing], [groups[i] for i in sharing])
    shared = plan_folds(pooled, seed, validation.replace(all_folds=all_folds))
    for i in sharing:
        rows = np.searchsorted(pooled.mixes, groups[i])
        partitions = (Partition(each.name, each.places[rows]) for each in shared.partitions)
        plans[i] = replace(alone[i], partitions=tuple(partitions))
        if not plans[i].tested:
            name = datasets[i].schema.target.name
            raise PozzolanError(f"None of the held-out mixes has a value of {name!r}. Raise --test-size.")
    return plans


def _pool(datasets: Sequence[Dataset], groups: list[np.ndarray]) -> Dataset:
    """A table with no inputs, and a row for each group and property, in the order of the groups.

    Where chance could leave a fold short of a property or of a class, each of those is a class here, since
    classes are dealt evenly.
    """
    kinds = [
        [f"{target.name}: {label}" for label in np.array(target.classes)[data.y]]
        if (target := data.schema.target).classes
        else [target.name] * len(data)
        for data in datasets
    ]
    rows = pd.DataFrame({"group": np.concatenate(groups), "kind": np.concatenate(kinds)})
    rows = rows.drop_duplicates().sort_values("group")
    y, names = pd.factorize(rows["kind"], sort=True)
    is_uneven = rows["kind"].value_counts().min() < FEW_MIXES and len(rows) < rows["group"].nunique() * len(
        datasets
    )
    classes = tuple(names) if is_uneven or len(names) > len(datasets) else None
    schema, blank = Schema(inputs=(), target=Target(name="the targets", classes=classes)), np.full(len(y), "")
    return Dataset(schema, np.empty((len(y), 0)), y, rows["group"].to_numpy(), blank, blank)
