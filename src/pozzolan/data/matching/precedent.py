"""What was usual in a model's training rows, and so is no cause for a warning."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pozzolan.data.columns.formula import Formula
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import INGREDIENTS

# A judgement: with one row in twenty, the held-out error covers such rows too.
USUAL_SHARE = 0.05


class Precedent:
    """`formulas` work out the inputs that need not be typed. An ingredient's amount must always be."""

    def __init__(self, data: Dataset, formulas: Sequence[Formula] = ()) -> None:
        self._X, self._schema = data.X, data.schema
        self.formulas = [each for each in formulas if data.schema.inputs[each.column].role not in INGREDIENTS]
        self.derived = frozenset(formula.column for formula in self.formulas)

    @cached_property
    def blank_shares(self) -> np.ndarray:
        """For each input, the share of the rows in which it was missing."""
        return np.isnan(self._X).mean(axis=0)

    @cached_property
    def usual_blanks(self) -> np.ndarray:
        """For each input, whether a blank in it was usual."""
        # A blank amount was stored as 0, and models of 0.1.0 do not record which inputs had blanks.
        recorded = self._schema.blank_inputs
        none_used = [
            column.blank_is_zero and ((values == 0).any() if recorded is None else column.name in recorded)
            for column, values in zip(self._schema.inputs, self._X.T, strict=True)
        ]
        return np.array(none_used) | (self.blank_shares >= USUAL_SHARE)

    @cached_property
    def used_ranges(self) -> np.ndarray:
        """For each input, the least and the greatest value above zero, or NaN."""
        used = np.where(self._X > 0, self._X, np.nan)
        return np.column_stack([np.fmin.reduce(used), np.fmax.reduce(used)])

    def is_tested(self, X: np.ndarray) -> np.ndarray:
        """The rows that have a training row's composition and its blanks, at whatever age."""
        return np.array([key in self._tested for key in self._keys(X)], dtype=bool)

    @cached_property
    def _tested(self) -> set[bytes]:
        return set(self._keys(self._X))

    def _keys(self, X: np.ndarray) -> list[bytes]:
        # Single precision, since a converted unit does not come back exactly.
        amounts = np.nan_to_num(X[:, self._schema.composition]) + 0.0
        with np.errstate(over="ignore"):
            return [row.tobytes() for row in np.hstack([amounts, np.isnan(X)]).astype(np.float32)]
