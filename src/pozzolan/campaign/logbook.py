"""A laboratory's sheet: its mixes, which of them are cast, and what was measured of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.campaign.goal import MAIN, Goal
from pozzolan.campaign.joining import joined, without_our_columns
from pozzolan.campaign.results import (
    WAITING,
    Property,
    columns_of,
    find,
    look_for,
    main_columns,
    measured_columns,
)
from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.units import convert
from pozzolan.data.columns.values import is_among
from pozzolan.data.compiling.audit import audit
from pozzolan.data.compiling.columns import read_input
from pozzolan.data.compiling.ignoring import reasons_to_ignore
from pozzolan.data.compiling.merging import AGE
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.pairs import stack_pairs
from pozzolan.data.mixes.batch_tests import STANDARD_AGE
from pozzolan.data.reading import Table
from pozzolan.data.schema import NEVER_NEGATIVE, Role, Schema, Target
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

MOST_WAITING = 24  # mixes with no result. More than a few rounds' worth are a list to pick from.
ROUND = re.compile(r"(?i)(trial |casting )?round\b")
_CAST = re.compile(r"(?i)(date (of )?)?cast(ing)?( date| on)?\W*$")


@dataclass(frozen=True, eq=False)
class Logbook:
    """`X` has the inputs of each distinct mix, without its age, and `rows` the first row of `sheet` with it.

    The sheet is the user's `table`, and from row `listed_from` on, the separate list of candidates.
    `properties` are by the names that the user gave them, the main one first.
    """

    table: Table
    sheet: Sheet
    listed_from: int
    schema: Schema
    X: np.ndarray
    rows: np.ndarray
    is_cast: np.ndarray
    has_list: bool
    properties: dict[str, Property]
    age_column: str | None
    notes: tuple[str, ...]

    @classmethod
    def read(
        cls, table: Table, candidates: Table | None, spec: DataSpec, targets: Sequence[str], goal: Goal
    ) -> Self:
        table, candidates = without_our_columns(table), candidates and without_our_columns(candidates)
        table_rows = stack_pairs(table)
        sheet, listed_from = joined(table_rows, candidates, spec), len(table_rows.values)
        for name in (*spec.ignore, *spec.inputs, *spec.categories, *spec.roles, *spec.units):
            find(sheet, name)
        is_own, notes = np.arange(len(sheet.cells)) < listed_from, list(sheet.notes)
        main = main_columns(sheet, spec, next(iter(targets), None))
        names = (name.lower() for name in (goal.objective or "", *dict(goal.require)))
        if (goal.strength or goal.exposure or MAIN in names) and _is_no_strength(sheet.meanings[main[0]]):
            main = main_columns(sheet, spec, None)
        named = {main[0]: main} | _other_properties(sheet, main, targets, goal, is_own)
        results = list(
            dict.fromkeys([*(n for names in named.values() for n in names), *measured_columns(sheet)])
        )
        results = [name for name in results if name not in sheet.find_all(spec.inputs)]
        if sheet.cells.loc[~is_own, results].count().any():
            notes.append(
                "The candidates' own results are not used. To learn from them, put them in the sheet."
            )
            sheet.cells.loc[~is_own, results] = np.nan
        marks = [name for name in sheet.meanings if ROUND.match(name) or _CAST.match(name)]
        age = _age_column(sheet, main[0], goal)
        ages = None if age is None else sheet.numbers(age, ())
        if age and ages is not None:
            ages = convert(ages, sheet.meanings[age].unit or "days", "days")

        others = [*results, *marks, *filter(None, [age])]
        schema, X = _read_inputs(sheet, spec, main[0], others, notes)
        mixes = pd.DataFrame(X).groupby(list(range(X.shape[1])), dropna=False, sort=False).ngroup().to_numpy()
        rows = np.unique(mixes, return_index=True)[1]
        read = {names[0]: Property.read(sheet, names, mixes, ages) for names in named.values()}
        properties = {name: read[names[0]] for name, names in named.items()}

        filled = sheet.cells[[*results, *marks]]
        is_marked = (filled.notna() & (filled != 0)).any(axis=1).to_numpy() & is_own
        is_marked &= ~is_among(sheet.labels(next(filter(_CAST.match, marks), None)), ["no"])
        is_cast, untested = np.isin(np.arange(len(rows)), mixes[is_marked]), goal.untested
        if blank := (is_blank := ~is_cast & is_own[rows]).sum():
            untested = untested or ("candidates" if blank > MOST_WAITING and not candidates else "waiting")
            notes.append(_about_blanks(blank, untested, bool(goal.untested)))
            is_cast |= is_blank & (untested == "waiting")
        has_list = candidates is not None or untested == "candidates"
        book = cls(table, sheet, listed_from, schema, X[rows], rows, is_cast, has_list, properties, age, ())
        return book._audited(notes, spec)

    @property
    def main(self) -> Property:
        return next(iter(self.properties.values()))

    def aged(self, X: np.ndarray, days: np.ndarray | float | None) -> np.ndarray:
        """The mixes as a model of a property sees them: with the age last, if there is one."""
        return X if days is None else np.column_stack([X, np.broadcast_to(days, len(X))])

    def dataset(self, prop: Property) -> Dataset:
        """A row for each test of the property."""
        inputs, tests = (*self.schema.inputs, *([AGE] if prop.days else [])), prop.tests
        mixes, origins = tests["mix"].to_numpy(), self.sheet.cells.index.to_numpy(object)[tests["row"]]
        X = self.aged(self.X[mixes], tests["days"].to_numpy() if prop.days else None)
        sources = np.full(len(X), "", dtype=object)
        return Dataset(
            Schema(inputs=inputs, target=prop.target), X, tests["y"].to_numpy(), mixes, sources, origins
        )

    def place(self, mix: int) -> str:
        return self.sheet.place(self.rows[mix])

    def _audited(self, notes: list[str], spec: DataSpec) -> Self:
        """Without the results that training would find impossible."""
        sound = {prop: prop for prop in self.properties.values()}
        for prop in (each for each in sound if len(each.tests)):
            tested = replace(
                self.sheet, cells=self.sheet.cells.iloc[prop.tests["row"]], target=prop.target.name
            )
            findings, kept = audit(self.dataset(prop), tested, spec, np.empty(0))
            for finding in (each for each in findings if each.kind == "mixed_units"):
                raise PozzolanError(f"{finding} Correct the cell, or give the --unit.")
            notes += [str(finding) for finding in findings if finding.excluded]
            sound[prop] = replace(prop, tests=prop.tests[kept])
        properties = {name: sound[prop] for name, prop in self.properties.items()}
        return replace(self, properties=properties, notes=tuple(dict.fromkeys(notes)))


def _other_properties(
    sheet: Sheet, main: list[str], targets: Sequence[str], goal: Goal, is_own: np.ndarray
) -> dict[str, list[str]]:
    """The columns of each thing that is named and that only a test can tell."""
    columns = (find(sheet, name) for name in targets if name.lower() != MAIN)
    found = {column: columns_of(sheet, column) for column in columns if column not in main}
    is_untested = ~is_own | sheet.cells[main].isna().all(axis=1).to_numpy()
    for name in filter(None, (goal.objective, *(name for name, _ in goal.require))):
        if column := None if name.lower() == MAIN else look_for(sheet, name):
            meaning = sheet.meanings[column]
            is_given = is_untested.any() and sheet.cells[column][is_untested].notna().all()
            is_unexplained = (
                meaning.role is None and meaning.tags <= {"unknown"} and not meaning.is_unrecognised_mass
            )
            if column in (*main, *measured_columns(sheet)) or (is_unexplained and not is_given):
                found[name] = columns_of(sheet, column)
    return found


def _is_no_strength(meaning: Meaning) -> bool:
    return meaning.has("result") and not meaning.is_strength


def _age_column(sheet: Sheet, target: str, goal: Goal) -> str | None:
    """The column with the age at the test. A time of curing that is never the usual age is a setting."""
    for name in sheet.having(Role.AGE):
        cells = sheet.cells[name]
        is_usual = not cells.count() or cells.isin([STANDARD_AGE, *goal.age]).any()
        if sheet.meanings[name].has("age") or (is_usual and not sheet.meanings[target].age):
            return name
        sheet.meanings[name] = replace(sheet.meanings[name], role=Role.CONDITION)
    return None


def _read_inputs(
    sheet: Sheet, spec: DataSpec, target: str, others: list[str], notes: list[str]
) -> tuple[Schema, np.ndarray]:
    """Every row's inputs. A column that is still empty is one if it can be, as an ingredient can."""
    ignored = reasons_to_ignore(replace(sheet, target=target), np.empty(0), spec)
    refused = sheet.find_all(spec.ignore)
    for name, meaning in sheet.meanings.items():
        may_be_set = meaning.role in (*NEVER_NEGATIVE, Role.CONDITION) or meaning.is_unrecognised_mass
        if may_be_set and name not in refused and not sheet.cells[name].count():
            ignored.pop(name, None)
    names = [name for name in sheet.meanings if name not in (*ignored, *others)]
    if not names:
        raise PozzolanError(f"{sheet.name} has no column that describes a mix, such as its cement or water.")
    columns, arrays = zip(*(read_input(sheet, name, spec) for name in names), strict=True)
    for column, values in zip(columns, arrays, strict=True):
        if column.role in NEVER_NEGATIVE and (values < 0).any():
            place = sheet.place(int((values < 0).argmax()))
            raise PozzolanError(f"{place}, column {column.name!r}: an amount cannot be negative.")
    if unused := [
        name
        for name in ignored
        if sheet.meanings[name].role is None and name not in others and sheet.cells[name].count()
    ]:
        notes.append(f"Not taken as inputs: {quoted(unused)}.")
    return Schema(inputs=columns, target=Target(name=target)), np.column_stack(arrays)


def _about_blanks(count: int, untested: str, is_stated: bool) -> str:
    rows = f"{count} mix{'es have' if count > 1 else ' has'} no result"
    if untested == "waiting":
        return f"{rows}, taken as cast and waiting." + " To pick among them, add --untested candidates." * (
            not is_stated
        )
    advice = f"Write {WAITING[0]!r} as the result of any that you cast."
    return f"{rows}, taken as candidates. {advice}" + " If all are cast, add --untested waiting." * (
        not is_stated
    )
