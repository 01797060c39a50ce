"""Ways to hold rows out, from the one that flatters a model to those that test it hardest."""

from dataclasses import replace

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.folds import Split, group_splits
from pozzolan.data.mixes import find_mixes
from pozzolan.data.schema import AGGREGATES, BINDERS, Role

LEVELS = {
    "random_rows": "random rows (leaky)",
    "unseen_mix": "unseen mixes",
    "new_base": "a new base concrete",
    "new_source": "a new source",
}


def random_row_splits(data: Dataset, seed: int) -> list[Split]:
    """Leaky: other rows of a held-out row's mix are trained on."""
    rows = np.arange(len(data))
    return group_splits(replace(data, mixes=rows), rows, seed)


def new_base_splits(data: Dataset, seed: int) -> list[Split]:
    """Keeps together the mixes with the same binders, water and aggregates, as in a series of fibre doses.

    There are none if the table has no such columns, or if no two mixes share a base.
    """
    schema = data.schema
    if not schema.positions(*BINDERS, Role.WATER_BINDER):
        return []
    base = schema.positions(*BINDERS, Role.WATER, Role.WATER_BINDER, *AGGREGATES)
    of_base = schema.replace(inputs=tuple(schema.inputs[i] for i in base))
    bases = find_mixes(of_base, data.X[:, base], data.mixes)
    return group_splits(data, bases, seed) if len(np.unique(bases)) < data.mix_count else []
