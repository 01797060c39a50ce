"""Benchmark tables: clean CSV files whose last column is the target, dealt into five folds of mixes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.scoring.folds import FOLDS, deal


@dataclass(frozen=True)
class PanelTable:
    rows: pd.DataFrame
    mixes: np.ndarray
    folds: np.ndarray

    @property
    def target(self):
        return self.rows.columns[-1]


def dataset(rows):
    spec = DataSpec(files=(), target=rows.columns[-1], keep_impossible=True)
    return compile_tables([from_frame(rows)], spec).dataset


def read(path):
    """A file's own `mix` and `fold` columns are used if it has them, and are never shown to a model."""
    rows = pd.read_csv(path)
    if "fold" in rows:
        mixes, folds = rows.pop("mix").to_numpy(), rows.pop("fold").to_numpy()
        return PanelTable(rows, mixes, folds)
    data = dataset(rows)
    return PanelTable(rows, data.mixes, deal(data, FOLDS))
