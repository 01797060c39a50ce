"""The properties that a laboratory measures, and the columns of its sheet that hold them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.campaign.goal import MAIN
from pozzolan.data.columns.headers import squeeze, suggest
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.columns.untested import SET_BY
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.compiling.targets import choose_target
from pozzolan.data.mixes.batch_tests import STANDARD_AGE
from pozzolan.data.schema import Role, Target
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.comparable import COMPARABLE_AGE
from pozzolan.wording import either

# Words that may stand in for the result of a mix that is cast.
WAITING = ("waiting", "cast", "curing")


@dataclass(frozen=True, eq=False)
class Property:
    """`tests` has a row for each result: its `row` in the sheet, `mix`, age in `days` (or NaN) and value `y`.

    `days` is the age that a goal means if it names none. `columns` are the headers, each with its age.
    """

    target: Target
    columns: dict[str, float | None]
    tests: pd.DataFrame
    days: float | None

    @classmethod
    def read(cls, sheet: Sheet, names: list[str], mixes: np.ndarray, ages: np.ndarray | None) -> Self:
        """From columns of which the first is the main one. `ages` are the rows' own, if they have any."""
        main, parts = sheet.meanings[names[0]], []
        for name in names:
            meaning, y = sheet.meanings[name], sheet.numbers(name, WAITING)
            y = convert(y, meaning.unit, main.unit) if convertible(meaning.unit, main.unit) else y
            when = meaning.age or (np.nan if ages is None else ages)
            parts.append(pd.DataFrame({"row": np.arange(len(y)), "mix": mixes, "days": when, "y": y}))
        tests = pd.concat(parts).dropna(subset="y")
        if main.is_strength:
            tests = tests[(tests["y"] > 0) | ((tests["y"] == 0) & (tests["days"] < SET_BY))]
        by_row = ages is not None and not main.age
        if by_row and not main.is_strength and (tests.groupby("mix")["y"].nunique() <= 1).all():
            # A slump is copied to the row of each age, or written in only one of them.
            tests, by_row = tests.drop_duplicates("mix").assign(days=np.nan), False
        days = main.age or (STANDARD_AGE if by_row else None)
        if days and (undated := tests["days"].isna()).any():
            raise PozzolanError(f"{sheet.place(tests['row'][undated].iloc[0])} has a result but no age.")
        shape = None if main.shape == "prism" else main.shape
        target = Target(name=names[0], unit=main.unit, is_strength=main.is_strength, specimen=shape)
        return cls(target, {name: sheet.meanings[name].age for name in names}, tests, days)

    def measured(self, days: float | None, mixes: int) -> np.ndarray:
        """Each mix's mean result at about that age, or NaN."""
        tests = self.tests
        if days:
            tests = tests[tests["days"].between(days / COMPARABLE_AGE, days * COMPARABLE_AGE)]
        return tests.groupby("mix")["y"].mean().reindex(range(mixes)).to_numpy()

    def name_at(self, days: float | None) -> str:
        own = (name for name, age in self.columns.items() if age == days)
        return next(own, f"{self.target.name} at {days or 0:g} days")


def main_columns(sheet: Sheet, spec: DataSpec, target: str | None) -> list[str]:
    """The columns of the main property: the one named, or else the strength."""
    if target and (target.lower() != MAIN or sheet.find(target)):
        return columns_of(sheet, find(sheet, target))
    refused = sheet.find_all(spec.ignore)
    results = [name for name in measured_columns(sheet) if name not in refused]
    strengths = [n for n in results if (m := sheet.meanings[n]).is_strength and not m.has("other_strength")]
    if any(sheet.cells[name].dtype == float and sheet.cells[name].count() for name in strengths or results):
        chosen = choose_target(sheet, spec.replace(missing_words=WAITING))
        found = [test.name for test in chosen.gathered] or [chosen.target]
        if set(found) <= set(strengths or found):
            strengths = list(dict.fromkeys([*found, *columns_of(sheet, found[0])]))
    if not strengths:
        raise PozzolanError(
            f"It is not evident which column of {sheet.name} is for the results. Name "
            f"{either(results or sheet.meanings)} with --target."
        )
    ages = {name: sheet.meanings[name].age or STANDARD_AGE for name in strengths}
    return columns_of(sheet, max(strengths, key=lambda name: (ages[name] == STANDARD_AGE, ages[name])))


def columns_of(sheet: Sheet, name: str) -> list[str]:
    """A column, and those that hold the same test at other ages, or on other specimens of the batch."""
    own = sheet.meanings[name]

    def kind(header: str) -> object:
        meaning = sheet.meanings[header]
        if meaning.is_strength and not meaning.has("other_strength"):
            return meaning.shape
        return squeeze("".join(filter(str.isalpha, header)))

    alike = [other for other in measured_columns(sheet) if other != name and kind(other) == kind(name)]
    alike = [name, *(other for other in alike if bool(sheet.meanings[other].age) == bool(own.age))]
    averaged = {sheet.meanings[each].age for each in alike if sheet.meanings[each].has("mean")}
    # Where the mean of an age's specimens is given, they would count twice.
    return [n for n in alike if n == name or (m := sheet.meanings[n]).has("mean") or m.age not in averaged]


def measured_columns(sheet: Sheet) -> list[str]:
    """The results of tests, as opposed to forecasts and what is calculated."""
    calculated = ("deviation", "estimate", "bound", "result.footprint")
    return [name for name in sheet.having(Role.RESULT) if not sheet.meanings[name].has(*calculated)]


def look_for(sheet: Sheet, name: str) -> str | None:
    """A column by its header or, failing that, by a word in it, such as "slump" or "co2"."""
    if found := sheet.find(name):
        return found
    word = squeeze(name)
    usable = [header for header, meaning in sheet.meanings.items() if not meaning.has("estimate", "bound")]
    headers = [header for header in usable if word and squeeze(header).startswith(word)]
    if read_header(name).has("result.footprint"):  # "co2" must not find an oxide
        headers = [h for h in usable if word in squeeze(h) and sheet.meanings[h].has("result.footprint")]
    if len(headers) > 1:
        raise PozzolanError(f"In {sheet.name}, {name!r} could be {either(headers)}. Give the whole header.")
    return next(iter(headers), None)


def find(sheet: Sheet, name: str) -> str:
    if found := look_for(sheet, name):
        return found
    raise PozzolanError(f"{sheet.name} has no column {name!r}. {suggest(name, list(sheet.meanings))}")
