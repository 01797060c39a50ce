"""The ways to hold rows out, from the one that flatters a model to those that test it hardest.

To add one, give it a function that groups the rows, or a subclass with `splits` of its own, and list it.
"""

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.data.mixes.clusters import unite
from pozzolan.data.mixes.grouping import find_batches, find_mixes
from pozzolan.data.schema import AGGREGATES, BINDERS, Role
from pozzolan.scoring.folds import BY_MIX, Split, Splitting
from pozzolan.scoring.forward import FORWARD


def repeats_designs(data: Dataset) -> bool:
    """Whether most rows are of mixes that were batched more than once, as in a plant's log."""
    batches = pd.Series(_batches(data, 0)).groupby(data.mixes).transform("nunique")
    return bool(batches.gt(1).mean() > 0.5)


def choose_splitting(data: Dataset, protocol: str) -> Splitting:
    """The one that a recipe names, unless a plant has too few designs to be tested on unseen ones."""
    if protocol == BY_MIX.name and data.mix_count < MIN_MIXES and repeats_designs(data):
        # Several batches of each design in each fold, or else this is a small series with a few repeats.
        return BY_BATCH if len(np.unique(_batches(data, 0))) >= 3 * MIN_MIXES else BY_MIX
    return SPLITTINGS[protocol]


def further_splittings(data: Dataset, tested: Splitting) -> list[Splitting]:
    """Those whose figure is given beside the test's own."""
    applies = {BY_BATCH: repeats_designs(data), BY_MIX: True, BY_SOURCE: len(set(data.sources)) > 1}
    return [each for each in applies if applies[each] and each != tested]


def _rows(data: Dataset, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(len(data))


def _batches(data: Dataset, seed: int) -> np.ndarray:
    return find_batches(data.schema, data.X)


def _bases(data: Dataset, seed: int) -> np.ndarray:
    schema = data.schema
    base = schema.positions(*BINDERS, Role.WATER, Role.WATER_BINDER, *AGGREGATES)
    of_base = schema.replace(inputs=tuple(schema.inputs[i] for i in base))
    return unite(find_mixes(of_base, data.X[:, base]), data.mixes)


def _sources(data: Dataset, seed: int) -> np.ndarray:
    return data.sources


class _ByBatch(Splitting):
    def splits(self, data: Dataset, seed: int) -> list[Split]:
        """A batch whose design has no other batch in training is not predicted."""
        pairs = super().splits(data, seed)
        known = [(fit, held[np.isin(data.mixes[held], data.mixes[fit])]) for fit, held in pairs]
        return [(fit, held) for fit, held in known if len(held)]


class _ByBase(Splitting):
    def splits(self, data: Dataset, seed: int) -> list[Split]:
        """There are none if the table has no binders, or if no two mixes share a base."""
        has_binder = data.schema.positions(*BINDERS, Role.WATER_BINDER)
        is_shared = has_binder and len(np.unique(self.groups(data, seed))) < data.mix_count
        return super().splits(data, seed) if is_shared else []


BY_ROW = Splitting(
    name="random_rows",
    label="random rows (leaky)",
    units="rows",
    holds_out="single rows, so that the same mix at another age may be trained on",
    groups=_rows,
    keeps_mixes_whole=False,
    is_leaky=True,
)
BY_BATCH = _ByBatch(
    name="new_batch",
    label="new batches of known designs",
    units="batches",
    holds_out="every row of a batch, while other batches of its design are trained on",
    groups=_batches,
    keeps_mixes_whole=False,
    fewest_mixes=1,
)
BY_BASE = _ByBase(
    name="new_base",
    label="a new base concrete",
    units="base concretes",
    holds_out="every mix with the same binders, water and aggregates",
    groups=_bases,
)
BY_SOURCE = Splitting(
    name="new_source",
    label="a new source",
    units="sources",
    holds_out="every row from one source",
    groups=_sources,
)
SPLITTINGS = {each.name: each for each in (BY_ROW, BY_BATCH, BY_MIX, BY_BASE, BY_SOURCE, FORWARD)}
