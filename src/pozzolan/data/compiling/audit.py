"""What a careful reader would query in a table. By default, only impossible rows are left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.derived import find_formula
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, convertible, quantity
from pozzolan.data.compiling.batches import volumes
from pozzolan.data.compiling.inspection import LISTED_ROWS, Finding
from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.data.compiling.overruling import STRONGEST_MPA
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.schema import AGGREGATES, BINDERS, CONDITIONS, INGREDIENTS, NEVER_NEGATIVE, Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

SEVERAL_TIMES = 3
CONFLICT = 0.25  # of the mean. Results of one concrete seldom range over more than a tenth.
FALL = 0.1
STRAY = 5
VOLUME = 0.1
LISTED_FORMULAS = 3


@dataclass(frozen=True)
class Flag:
    kind: str
    message: str
    rows: np.ndarray | None = None
    impossible: bool = False

    def finding(self, origins: np.ndarray, excluded: bool) -> Finding:
        listed = () if self.rows is None else tuple(dict.fromkeys(origins[self.rows]))[:LISTED_ROWS]
        count = 0 if self.rows is None else int(self.rows.sum())
        return Finding(kind=self.kind, message=self.message, rows=listed, count=count, excluded=excluded)


def audit(
    data: Dataset, sheet: Sheet, spec: DataSpec, untested: np.ndarray
) -> tuple[list[Finding], np.ndarray]:
    """The findings, and which rows to train on. The sheet has the data's rows, with all of their columns.

    `untested` are the origins of the results that were left out before.
    """
    flags = [*_negatives(data), *_repeats(data), *_batches(data), *_inputs(data), *_zeros(data, sheet)]
    if not data.schema.target.classes:
        flags += [*_results(data), *_ageing(data, _other_ages(sheet))]
    findings, kept, unlisted = [], np.ones(len(data), dtype=bool), ~pd.Index(data.origins).isin(untested)
    for flag in sorted(flags, key=lambda flag: (not flag.impossible, flag.kind not in spec.leave_out)):
        excluded = (flag.impossible and not spec.keep_impossible) or flag.kind in spec.leave_out
        # A line of the file that has a result left out is listed for that alone.
        rows = None if flag.rows is None else flag.rows & (kept if excluded else unlisted)
        if rows is None or rows.any():
            findings.append(replace(flag, rows=rows).finding(data.origins, excluded))
        if excluded and rows is not None:
            kept &= ~rows
            unlisted &= ~pd.Index(data.origins).isin(data.origins[rows])
    if spec.leave_out and not kept.any():
        raise PozzolanError(f"No row is left without those that are flagged as {quoted(spec.leave_out)}.")
    return findings, kept


def _negatives(data: Dataset) -> Iterator[Flag]:
    columns = {data.schema.inputs[i].name: data.X[:, i] for i in data.schema.positions(*NEVER_NEGATIVE)}
    if data.schema.target.is_strength:
        columns[data.schema.target.name] = data.y
    for name, values in columns.items():
        yield Flag("negative", f"{name!r} is negative.", values < 0, impossible=True)


def _repeats(data: Dataset) -> Iterator[Flag]:
    rows = pd.DataFrame(data.X).assign(y=data.y)
    yield Flag("duplicate", "The row repeats an earlier one, result and all.", rows.duplicated().to_numpy())
    results = rows.y.groupby(_tests(data, *CONDITIONS))
    spread = results.transform("max") - results.transform("min")
    if data.schema.target.classes:
        yield Flag("conflict", "One mix, tested alike, is in different classes.", (spread > 0).to_numpy())
    else:
        message = f"One mix, tested alike, has results more than {CONFLICT:.0%} apart."
        yield Flag("conflict", message, (spread > CONFLICT * results.transform("mean").abs()).to_numpy())


def _ageing(data: Dataset, other_ages: dict[float, np.ndarray]) -> Iterator[Flag]:
    target, y = data.schema.target, data.y
    if not target.is_strength:
        return
    if data.schema.age is not None:
        earlier, later = _neighbours(data, data.X[:, data.schema.age])
    else:
        earlier = later = np.full(len(y), np.nan)
        for age, values in other_ages.items():
            if age > (target.age or 0):
                later = np.fmax(later, values)
            else:
                earlier = np.fmax(earlier, values)
    # If the earlier results are as high, it is the later one that is odd.
    spikes = (later > 0) & (y > SEVERAL_TIMES * np.fmax(earlier, later))
    if spikes.any():
        row = spikes.argmax()
        example = f"{y[row]:g} against {later[row]:g}"
        message = f"The strength is several times what the same mix reached later ({example})."
        yield Flag("impossible_strength", message, spikes, impossible=True)
    message = f"The same mix was more than {FALL:.0%} weaker at every later age."
    yield Flag("falls_with_age", message, (later < (1 - FALL) * y) & ~spikes)


def _neighbours(data: Dataset, ages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its mix's highest strength under the same conditions at earlier ages, and at later."""
    keys = [_tests(data, Role.CONDITION, Role.SPECIMEN), ages]
    best = pd.Series(data.y).groupby(keys).max()
    rows = pd.MultiIndex.from_arrays(keys)
    earlier, later = (
        ordered.groupby(level=0).cummax().groupby(level=0).shift().reindex(rows).to_numpy()
        for ordered in (best, best[::-1])
    )
    return earlier, later


def _tests(data: Dataset, *roles: Role) -> np.ndarray:
    """A number that rows share when they are of one mix and agree in the inputs with these roles."""
    return number_rows(*data.X.T[[column.role in roles for column in data.schema.inputs]], data.mixes)


def _other_ages(sheet: Sheet) -> dict[float, np.ndarray]:
    """The rows' strengths at other ages, where those stand in columns of their own."""
    target = sheet.meanings[sheet.target]
    return {
        meaning.age: convert(
            pd.to_numeric(sheet.cells[name], errors="coerce").to_numpy(), meaning.unit, target.unit
        )
        for name, meaning in sheet.meanings.items()
        if target.age and meaning.age and meaning.age != target.age
        if meaning.tags == target.tags and convertible(meaning.unit, target.unit)
    }


def _zeros(data: Dataset, sheet: Sheet) -> Iterator[Flag]:
    for name, meaning in sheet.meanings.items():
        if meaning.has("result.slump") or (name == sheet.target and data.schema.target.is_strength):
            zero = (sheet.cells[name] == 0).to_numpy()
            yield Flag("zero", f"{name!r} is 0, which may stand for not measured.", zero)


def _results(data: Dataset) -> Iterator[Flag]:
    target, y = data.schema.target, data.y
    if target.is_strength and quantity(target.unit) == "stress":
        # A strength in MPa among others in psi looks like a concrete that never set.
        is_young = np.zeros(len(y), dtype=bool) if data.schema.age is None else data.X[:, data.schema.age] < 7
        low = (y > 0) & (y < np.median(y) / 40) & ~is_young & (target.unit == "psi")
        high = convert(y, target.unit, "MPa") > STRONGEST_MPA
        yield Flag(
            "mixed_units", f"{target.name!r} is far out of range, as if not in {target.unit}.", low | high
        )
    if len(y) > 1 and np.ptp(y) == 0:
        yield Flag("constant", f"{target.name!r} never changes, so there is nothing to learn.")
    yield Flag("outlier", f"{target.name!r} is an outlier by Grubbs' test at 5%.", grubbs_outliers(y))


def _batches(data: Dataset) -> Iterator[Flag]:
    weighed = {
        i: column
        for i, column in enumerate(data.schema.inputs)
        if quantity(column.unit) == "content" and not column.categories
        if column.role in INGREDIENTS or read_header(column.name).is_activator
    }
    roles = [column.role for column in weighed.values()]
    if not all(set(roles).intersection(needed) for needed in (BINDERS, AGGREGATES, (Role.WATER, None))):
        return
    plain = (column for column in data.schema.inputs if not column.role)
    if any(read_header(column.name, column.unit).is_unrecognised_mass for column in plain):
        return
    masses = np.column_stack([convert(data.X[:, i], column.unit, "kg/m3") for i, column in weighed.items()])
    known = ~np.isnan(masses[:, [role in (*BINDERS, *AGGREGATES, Role.WATER) for role in roles]]).any(axis=1)
    volume = np.where(known, volumes(roles, masses), np.nan)
    if known.any():
        relative = volume / np.nanmedian(volume)
        mixed = (relative < 0.65) | (relative > 1.55)
        yield Flag(
            "mixed_units", "The masses are on another scale than the rest, as if in another unit.", mixed
        )
        off = (np.abs(volume - 1) > VOLUME) & ~mixed
        ends = volume[off].min(initial=9), volume[off].max(initial=0)
        litres = " to ".join(dict.fromkeys(f"{1000 * end:.0f}" for end in ends))
        yield Flag("volume", f"At usual densities the masses fill {litres} litres, not a cubic metre.", off)


def _inputs(data: Dataset) -> Iterator[Flag]:
    schema, gaps = data.schema, np.isnan(data.X)
    if gappy := [name for name, has_gaps in zip(schema.names, gaps.any(axis=0), strict=True) if has_gaps]:
        yield Flag("missing", f"The model fills in the gaps in {quoted(gappy, 5)}.", gaps.any(axis=1))
    bases, constant, derived = schema.positions(*INGREDIENTS, Role.AGE), [], {}
    for i, column in enumerate(schema.inputs):
        values = data.X[:, i]
        if len(np.unique(values)) == 1:
            constant.append(column.name)
            continue
        if column.categories:
            continue
        if column.role != Role.AGE:
            message = f"{column.name!r} is over {STRAY} times its other values, as if mistyped."
            yield Flag("stray", message, _strays(values))
        if column.role in (None, Role.WATER_BINDER):
            if found := find_formula(schema, data.X, i, bases):
                derived[column.name] = found.words(schema)
            else:
                bases.append(i)
    if constant:
        yield Flag(
            "constant", f"The table cannot show the effect of what never changes in it: {quoted(constant)}."
        )
    if len(derived) > LISTED_FORMULAS:
        yield Flag("derived", f"{quoted(derived)} follow from other columns.")
    else:
        yield from (Flag("derived", f"{name!r} follows from {words}.") for name, words in derived.items())


def _strays(values: np.ndarray) -> np.ndarray:
    """The rows with the largest value, if it stands far above many others."""
    levels = np.unique(values[values > 0])
    return values == (levels[-1] if len(levels) >= 5 and levels[-1] > STRAY * levels[-2] else np.nan)
