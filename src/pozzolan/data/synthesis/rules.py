"""What holds in every real row and a copula would break: formulas, totals, and columns absent together."""

from collections import defaultdict
from statistics import mode

import numpy as np

from pozzolan.data.columns.derived import decimals, find_formulas
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role, Schema

# A total that varies less than this share of one of its parts was fixed by design. Not benchmarked.
_FIXED = 0.25
_FLOAT_ERROR = 1e-9

# A column and one of its categories, where -1 is a blank. None stands for an amount's absence.
State = tuple[int, int | None]


class Rules:
    def __init__(self, real: Dataset) -> None:
        self._formulas = find_formulas(real.schema, real.X)
        # Amounts and w/b stay within their real range. Other ratios fall where their sources put them.
        self._bounded = real.schema.positions(*INGREDIENTS, Role.WATER_BINDER)
        self._low, self._high = (extreme.reduce(real.X[:, self._bounded]) for extreme in (np.fmin, np.fmax))
        derived = {formula.column for formula in self._formulas}
        groups = (_addends(real.schema, roles) for roles in (BINDERS, INGREDIENTS))
        self._totals = [_Total(real.X, columns, derived) for columns in groups if len(columns) > 1]
        self._links = _links(real.schema, real.X)

    def repair(self, X: np.ndarray) -> None:
        """Work out, in place, the columns that follow from others."""
        for leader, follower in self._links:
            due, absent, values = _in_state(X, *leader), _in_state(X, *follower), X[:, follower[0]]
            # Swapping values between rows leaves the column's distribution as it is.
            for a, b in zip(np.flatnonzero(due & ~absent), np.flatnonzero(absent & ~due), strict=False):
                values[a], values[b] = values[b], values[a]
        self._derive(X)
        for total in self._totals:
            total.balance(X)
            self._derive(X)

    def allow(self, X: np.ndarray) -> np.ndarray:
        """Which rows are possible concretes."""
        bounded = X[:, self._bounded]
        checks = [~((bounded < self._low) | (bounded > self._high)).any(axis=1)]
        checks += [total.allow(X) for total in self._totals]
        checks += [_in_state(X, *leader) == _in_state(X, *follower) for leader, follower in self._links]
        return np.all(checks, axis=0)

    def _derive(self, X: np.ndarray) -> None:
        for formula in self._formulas:
            formula.apply(X)


class _Total:
    """A sum of ingredients, which stays within its real range."""

    def __init__(self, real: np.ndarray, columns: list[int], derived: set[int]) -> None:
        self._columns = columns
        totals, complete = self._add(real)
        whole = totals[complete] if complete.any() else totals
        # A missing mass lowers a row's total, so it must not widen the range for complete rows.
        self._ranges = np.array([[totals.min(), totals.max()], [whole.min(), whole.max()]])
        parts = np.nan_to_num(real)
        room = {i: np.ptp(parts[:, i]) * np.mean(parts[:, i] != 0) for i in columns if i not in derived}
        widest = max(room, key=room.__getitem__, default=None)
        self._filler = widest if widest is not None and np.ptp(whole) < _FIXED * room[widest] else None
        self._decimals = decimals(real[:, columns])

    def balance(self, X: np.ndarray) -> None:
        """Adjusts one ingredient to meet a fixed total, which random draws would hardly ever meet."""
        if self._filler is not None:
            X[:, self._filler] = (X[:, self._filler] - self._excess(X)).round(self._decimals)

    def allow(self, X: np.ndarray) -> np.ndarray:
        return abs(self._excess(X)) <= _FLOAT_ERROR

    def _excess(self, X: np.ndarray) -> np.ndarray:
        totals, complete = self._add(X)
        return totals - totals.clip(*self._ranges[complete.astype(int)].T)

    def _add(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        parts = X[:, self._columns]
        return np.nansum(parts, axis=1), ~np.isnan(parts).any(axis=1)


def _addends(schema: Schema, roles: tuple[Role, ...]) -> list[int]:
    """The ingredients with these roles that share the usual unit: fibre in % is no part of a mass."""
    units = {i: schema.inputs[i].unit for i in schema.positions(*roles)}
    return [i for i, unit in units.items() if unit == mode(units.values())]


def _in_state(X: np.ndarray, column: int, category: int | None) -> np.ndarray:
    """The rows that have this category, or with None, in which the amount is zero or missing."""
    values = X[:, column]
    return np.nan_to_num(values) == 0 if category is None else np.nan_to_num(values, nan=-1) == category


def _links(schema: Schema, X: np.ndarray) -> list[tuple[State, State]]:
    """Absences that always go with another state, as no fibre length goes with the fibre type "none"."""
    groups = defaultdict(list)
    # Categories come first, and so lead: a column can follow only one state without undoing another.
    for i in sorted(range(X.shape[1]), key=lambda i: not schema.inputs[i].categories):
        categories = schema.inputs[i].categories
        for category in range(-1, len(categories)) if categories else (None,):
            rows = _in_state(X, i, category)
            if 0 < rows.sum() < len(X):
                groups[rows.tobytes()].append((i, category))
    return [(leader, state) for leader, *others in groups.values() for state in others if state[1] is None]
