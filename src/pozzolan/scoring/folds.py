"""Dealing rows into folds, a whole group at a time. By default the groups are the mixes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import FOLDS

HELD_OUT = -1
LEFT_OUT = -2
FINAL = "final"
FEWEST_OF_A_CLASS = 3  # in training, so that every inner fold can learn the class

Split = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Splitting:
    """A way of holding rows out, with the words that say what its figure is the error for.

    `groups` takes a table and a seed, and gives rows that are held out together the same value.
    """

    name: str
    label: str
    units: str
    holds_out: str
    groups: Callable[[Dataset, int], np.ndarray]
    keeps_mixes_whole: bool = True
    is_leaky: bool = False
    fewest_mixes: int = FOLDS

    def splits(self, data: Dataset, seed: int) -> list[Split]:
        """Pairs of rows to fit and rows to predict. A row need not be predicted exactly once.

        There are none if any leaves too little to train on, since a score without that one would flatter.
        """
        labels, group_of_row = np.unique(self.groups(data, seed), return_inverse=True)
        pairs = list(splits(np.random.default_rng(seed).permutation(len(labels))[group_of_row] % FOLDS))
        if self.keeps_mixes_whole:  # a held-out source's mixes may have been copied into another
            pairs = [(fit[~np.isin(data.mixes[fit], data.mixes[held])], held) for fit, held in pairs]
        classes = len(data.schema.target.classes or ())
        enough = all(
            len(np.unique(data.mixes[fit])) >= self.fewest_mixes
            and (not classes or np.bincount(data.y[fit], minlength=classes).min() >= FEWEST_OF_A_CLASS)
            for fit, _ in pairs
        )
        return pairs if enough else []


def _mixes(data: Dataset, seed: int) -> np.ndarray:
    return data.mixes


BY_MIX = Splitting("unseen_mix", "unseen mixes", "mixes", "every row of a mix", _mixes, fewest_mixes=2)


@dataclass(frozen=True, eq=False)
class Partition:
    """What one search may see. `places` gives each row's inner fold, or `HELD_OUT` or `LEFT_OUT`."""

    name: str
    places: np.ndarray

    @property
    def repeat(self) -> int:
        """Which repeat of the outer split this belongs to, from 1."""
        return int(found[1]) if (found := re.match(r"repeat-(\d+)", self.name)) else 1

    @property
    def train(self) -> np.ndarray:
        return np.flatnonzero(self.places >= 0)

    @property
    def test(self) -> np.ndarray:
        return np.flatnonzero(self.places == HELD_OUT)

    @property
    def inner(self) -> list[Split]:
        rows = self.train
        return [(rows[fit], rows[held]) for fit, held in splits(self.places[rows])]


@dataclass(frozen=True, eq=False)
class Plan:
    """The outer folds that are run. The last partition's search chooses the model that is served."""

    partitions: tuple[Partition, ...]
    splitting: Splitting = BY_MIX

    @property
    def tested(self) -> list[Partition]:
        return [partition for partition in self.partitions if len(partition.test)]

    @property
    def served(self) -> Partition:
        return self.partitions[-1]

    @property
    def usable(self) -> np.ndarray:
        """The rows that the served model is fitted on."""
        return np.flatnonzero(self.served.places != LEFT_OUT)

    def without(self, y: np.ndarray, find_outliers: Callable[[np.ndarray], np.ndarray]) -> Self:
        """With each partition's outliers, found among its training rows alone, left out of its training."""
        partitions = []
        for each in self.partitions:
            places = each.places.copy()
            places[each.train[find_outliers(y[each.train])]] = LEFT_OUT
            partitions.append(Partition(each.name, places))
        return replace(self, partitions=tuple(partitions))

    def save(self, path: Path) -> None:
        pd.DataFrame({each.name: each.places for each in self.partitions}).to_csv(path, index=False)

    @classmethod
    def load(cls, path: Path, splitting: Splitting = BY_MIX) -> Self:
        columns = pd.read_csv(path).items()
        return cls(tuple(Partition(name, places.to_numpy()) for name, places in columns), splitting)


def partition(
    name: str, data: Dataset, held_out: np.ndarray, seed: int, groups: np.ndarray, folds: int = FOLDS
) -> Partition:
    places = np.full(len(data), HELD_OUT)
    places[~held_out] = deal(data.take(~held_out), folds, seed, groups[~held_out])
    return Partition(name, places)


def deal(data: Dataset, folds: int, seed: int | None = None, groups: np.ndarray | None = None) -> np.ndarray:
    """Each row's fold. Folds get equally many mixes, or other `groups`, and equally many of each class.

    With no seed, mixes go in the order of their hashes, so most stay in their fold as the table grows.
    """
    mixes, mix_of_row = np.unique(data.mixes if groups is None else groups, return_inverse=True)
    order = np.arange(len(mixes)) if seed is None else np.random.default_rng(seed).permutation(len(mixes))
    strata = class_of_groups(data, mix_of_row)
    fold_of_mix = np.empty(len(mixes), dtype=int)
    dealt = 0
    for stratum in np.unique(strata):
        members = order[strata[order] == stratum]
        fold_of_mix[members] = np.sort((dealt + np.arange(len(members))) % folds)
        dealt += len(members)
    return fold_of_mix[mix_of_row]


def class_of_groups(data: Dataset, group_of_row: np.ndarray) -> np.ndarray:
    """Each group's class, ranked by rarity. One of several classes counts as its rarest. Numbers give 0."""
    strata = np.zeros(group_of_row.max() + 1, dtype=int)
    if data.schema.target.classes:
        rarity = np.argsort(np.argsort(-np.bincount(data.y), kind="stable"))
        np.maximum.at(strata, group_of_row, rarity[data.y])
    return strata


def splits(folds: np.ndarray) -> Iterator[Split]:
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
