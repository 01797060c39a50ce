"""Which rows are one mix. Doubt joins rows, since parting one concrete makes the reported error a lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.columns.values import spelling_key
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.data.mixes.blanks import fill_amounts, fill_down
from pozzolan.data.mixes.clusters import keep_only, number_rows, unite
from pozzolan.data.mixes.columns import (
    FEWEST_AMOUNTS,
    MOST_CHOICES,
    MixColumns,
    describes_a_material,
    is_mass,
    is_studied,
    names_a_material,
    sort_columns,
    was_chosen,
)
from pozzolan.data.mixes.copies import find_copies, same_amounts, three_figures, zeros_as_blanks
from pozzolan.data.mixes.designs import (
    ADJUSTED,
    as_adjusted,
    as_weighed,
    clear_designs,
    find_clumps,
    find_designs,
)
from pozzolan.data.mixes.hashes import hash_mixes
from pozzolan.data.mixes.slips import mend_slips
from pozzolan.data.mixes.twins import (
    LEAKS,
    LEAKS_UNNAMED,
    acts_as_age,
    loose_columns,
    replacing_columns,
    twins_leak,
)
from pozzolan.data.schema import AGGREGATES, CONDITIONS, INGREDIENTS, Column, Role, Schema

MOST_AGES = 20
SAME_CODE = 3  # times the reach of a plant's adjustments, between rows that one mix code may join


def find_mixes(
    schema: Schema,
    X: np.ndarray,
    labels: np.ndarray | None = None,
    *,
    y: np.ndarray | None = None,
    trust_labels: bool = True,
) -> np.ndarray:
    """A non-negative hash for each row, shared by the rows of one mix, as docs/validation.md defines it.

    Rows with the same label are joined: without `trust_labels`, only if their amounts are alike.
    With `y`, near twins that give each other's results away are joined too. The hash is of the mix's own
    values, so it owes nothing to headers, to order or to other mixes.
    """
    if not len(X):
        return np.empty(0, dtype=np.int64)
    X, columns = X.astype(float), sort_columns(schema, X)
    if columns.recognised:
        weighed = columns.amounts + [i for i in columns.properties if is_mass(schema.inputs[i])]
        X[:, weighed] = mend_slips([schema.inputs[i] for i in weighed], X[:, weighed])
    table = _Table(schema, X, columns)
    mixes = table.parted(table.designs)
    if table.columns.recognised and mixes.max() + 1 < MIN_MIXES and not table.has_batches:
        mixes = _part_by_what_is_studied(table, mixes, y)
    if labels is not None:
        mixes = _join_labelled(table, mixes, labels, trust_labels)
    if y is not None:
        mixes = _join_twins(table, mixes, y)
    return hash_mixes(schema, table.X, table.columns, mixes)


def find_batches(schema: Schema, X: np.ndarray) -> np.ndarray:
    """A non-negative hash for each row, shared by the specimens and ages of one batch."""
    amounts = schema.positions(*INGREDIENTS, Role.WATER_BINDER)
    columns = amounts if len(amounts) >= FEWEST_AMOUNTS else schema.composition
    cells = (pd.util.hash_array(X[:, i].astype(float)) for i in columns)
    batches = sum(cells, np.zeros(len(X), dtype=np.uint64))
    # Some logs give the design's own amounts on every row. Then each of a long run of tests is a batch.
    alike = [i for i, column in enumerate(schema.inputs) if column.role or describes_a_material(column)]
    tests = pd.Series(batches).groupby(number_rows(batches, *X.T[alike]))
    turns = np.where(tests.transform("size") > MOST_CHOICES, tests.cumcount(), 0).astype(np.uint64)
    return (pd.util.hash_array(batches + turns) // 4).astype(np.int64)


@dataclass(frozen=True, eq=False)
class _Table:
    """Each distinct set of amounts is worked on once. `of_row` says which set each row has."""

    schema: Schema
    X: np.ndarray
    columns: MixColumns

    @cached_property
    def amount_columns(self) -> list[Column]:
        return [self.schema.inputs[i] for i in self.columns.amounts] or [Column(name="")]

    @cached_property
    def _filled(self) -> np.ndarray:
        amounts = self.X[:, self.columns.amounts]
        return fill_amounts(amounts) if amounts.size else np.zeros((len(self.X), 1))

    @cached_property
    def of_row(self) -> np.ndarray:
        return number_rows(*self._filled.T)

    @cached_property
    def amounts(self) -> np.ndarray:
        return self._filled[np.unique(self.of_row, return_index=True)[1]]

    @cached_property
    def copies(self) -> np.ndarray:
        columns = self.amount_columns
        return unite(same_amounts(columns, self.amounts), find_copies(columns, self.amounts))

    @cached_property
    def _batch_of(self) -> np.ndarray:
        """Two or three copies of one set of amounts are one batch, and no sign of scatter."""
        return keep_only(self.copies, np.bincount(self.copies)[self.copies] <= 3)

    @cached_property
    def _batches(self) -> np.ndarray:
        return self.amounts[np.unique(self._batch_of, return_index=True)[1]]

    @cached_property
    def _scatters(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Points and their possible designs, if batches differ by weighing alone, and if adjusted too."""
        weighed = as_weighed(self._batches)
        found = [(weighed, find_designs(weighed))]
        if self.columns.recognised:
            adjusted = as_adjusted(self.amount_columns, self._batches)
            found.append((adjusted, find_designs(adjusted, ~self.having(*ADJUSTED))))
        return found

    @cached_property
    def _clear(self) -> np.ndarray:
        return unite(*(clear_designs(points, designs) for points, designs in self._scatters))

    def possible_designs(self) -> Iterator[np.ndarray]:
        """Scatter that is too wide, or too crowded, for the amounts alone to show that it is batches."""
        yield from (designs[self._batch_of] for _, designs in self._scatters)
        for times in (2, 4):  # the wider the scatter, the more batches it takes to tell it from chance
            designs = find_designs(as_weighed(self._batches) / times)
            yield keep_only(designs, np.bincount(designs)[designs] > times)[self._batch_of]

    @property
    def has_batches(self) -> bool:
        return bool(self._clear.max() + 1 < len(self._batches))

    @cached_property
    def designs(self) -> np.ndarray:
        return unite(self.copies, self._clear[self._batch_of])

    def having(self, *roles: Role) -> np.ndarray:
        return np.array([column.role in roles for column in self.amount_columns])

    def parted(self, designs: np.ndarray, properties: list[int] | None = None) -> np.ndarray:
        """Each row's mix: rows of one design are parted only by the properties of their materials."""
        groups, keys = designs[self.of_row], []
        for i in self.columns.properties if properties is None else properties:
            if self.schema.inputs[i].categories or was_chosen(self.X[:, i], groups):
                keys.append(fill_down(self.levels(i), groups))
        return number_rows(groups, *keys)

    def levels(self, i: int) -> np.ndarray:
        """A column's values, made equal where they differ only by rounding."""
        return self.X[:, i] if self.schema.inputs[i].categories else three_figures(self.X[:, i])


def _tests(schema: Schema, X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return number_rows(groups, *X.T[[column.role in CONDITIONS for column in schema.inputs]])


def _part_by_what_is_studied(table: _Table, mixes: np.ndarray, y: np.ndarray | None) -> np.ndarray:
    tests = _tests(table.schema, table.X, mixes)
    levels = (fill_down(table.levels(i), mixes) for i in table.columns.properties + table.columns.unknown)
    return number_rows(mixes, *(values for values in levels if is_studied(values, mixes, tests, y)))


def _join_labelled(table: _Table, mixes: np.ndarray, labels: np.ndarray, trusted: bool) -> np.ndarray:
    codes, texts = pd.factorize(np.asarray(labels).astype(str))
    keys = np.array([spelling_key(text) for text in texts], dtype=object)
    groups, named = number_rows(keys)[codes], ~np.isin(keys, ("", "nan", "none"))[codes]
    if not trusted and table.columns.recognised:
        # Studies reuse codes such as M1. A code cannot undo what the materials say, either.
        kinds = number_rows(groups, table.parted(np.zeros(len(table.amounts), dtype=int)))
        points = as_adjusted(table.amount_columns, table.amounts)[table.of_row] / SAME_CODE
        groups = find_clumps(np.column_stack([kinds * 10.0, points]))
    joined = unite(mixes, keep_only(groups, named))
    swallows_the_table = joined.max() + 1 < MIN_MIXES <= mixes.max() + 1 and not table.columns.recognised
    return mixes if swallows_the_table and not trusted else joined


def _join_twins(table: _Table, mixes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The inputs alone say which rows are twins. The target only says whether to join them all or none."""
    results = pd.get_dummies(y).to_numpy(float) if table.schema.target.classes else y[:, None]
    schema = table.schema
    order = sorted(range(len(schema.inputs)), key=schema.names.__getitem__)

    def joining(twins: np.ndarray, blind: bool = False, share: float = LEAKS) -> np.ndarray:
        joined, X = unite(mixes, twins), table.X
        if not MIN_MIXES <= joined.max() + 1 <= mixes.max():
            return mixes
        if blind:
            X = X.copy()
            X[:, schema.composition] = (
                pd.DataFrame(X[:, schema.composition]).groupby(joined).transform("mean")
            )
        return joined if twins_leak(X[:, order], results, mixes, joined, blind, share) else mixes

    if not table.columns.recognised and not schema.target.classes and schema.age is None:
        mixes = _join_ages(table, mixes, y)
    for _ in range(0 if table.columns.recognised else 3):  # one stray column can hide behind another
        before = mixes
        for twins in _twins_but_for_some_columns(table, mixes):
            mixes = joining(twins, share=LEAKS_UNNAMED)
        if mixes is before:
            break
    for designs in table.possible_designs():
        mixes = joining(table.parted(unite(table.designs, designs)))
    for twins in _possible_repeats(table):
        mixes = joining(twins, blind=True)
    return mixes


def _join_ages(table: _Table, mixes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Under unknown headers, the ages of a mix can be too far apart for the twins' error to show them."""
    for position, column in enumerate(table.amount_columns):
        values = table.amounts[table.of_row, position]
        if names_a_material(column) or len(np.unique(values)) > MOST_AGES:
            continue
        rest = number_rows(np.zeros(len(table.amounts)), *np.delete(table.amounts, position, axis=1).T)
        joined = unite(mixes, table.parted(rest))
        if MIN_MIXES <= joined.max() + 1 <= mixes.max() and acts_as_age(values, y, joined):
            return joined
    return mixes


def _possible_repeats(table: _Table) -> Iterator[np.ndarray]:
    """Rows that would be different concretes, or a series, if only their results differed."""
    columns, amounts, properties = table.amount_columns, table.amounts, table.columns.properties
    wet = table.having(Role.WATER, *AGGREGATES)
    rest = number_rows(np.zeros(len(amounts)), *amounts.T[~wet])
    if rest.max() + 1 < len(amounts):
        clumps = find_clumps(as_adjusted(columns, amounts))
        yield table.parted(unite(table.designs, number_rows(rest, clumps)))
    if table.having(Role.ADMIXTURE).any():  # a dose is often adjusted on the day, to reach the slump
        undosed = number_rows(*amounts.T[~table.having(Role.ADMIXTURE)], np.zeros(len(amounts)))
        yield table.parted(unite(table.designs, undosed))
    yield table.parted(unite(table.designs, zeros_as_blanks(columns, amounts)))
    if 1 < len(properties) <= MOST_CHOICES:
        for spared in properties:
            yield table.parted(table.designs, [i for i in properties if i != spared])
    yield table.parted(table.designs, [])


def _twins_but_for_some_columns(table: _Table, mixes: np.ndarray) -> Iterator[np.ndarray]:
    """With no known headers, an age or a specimen's number shows as a column in which twins differ."""
    points = as_weighed(table.amounts)
    is_named = np.array([names_a_material(column) for column in table.amount_columns])
    for reach in (0, 1):
        loose = loose_columns(points[table.of_row], mixes, reach)
        if (loose & is_named).sum() > 1:  # one alone may have been measured, as the sand's moisture is
            loose &= ~is_named
        loose &= ~replacing_columns(table.amounts, loose)
        if loose.any() and not loose.all():
            firm = points[:, ~loose]
            same = number_rows(*firm.T)
            distinct = firm[np.unique(same, return_index=True)[1]]
            yield table.parted(find_designs(distinct)[same] if reach else same)
