"""Settling each column's role and unit, from its header, its values and the columns beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.batches import batch_unit
from pozzolan.data.cells import as_labels, mostly_text, only_numbers
from pozzolan.data.headers import listing, squeeze
from pozzolan.data.meaning import Meaning, read_header
from pozzolan.data.reading import Table
from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role
from pozzolan.data.sheet import Sheet
from pozzolan.data.spec import DataSpec
from pozzolan.data.units import PER_VOLUME, parse_unit, quantity, split_unit
from pozzolan.errors import PozzolanError

TEST_AGES = (7, 14, 21, 28, 56, 60, 90, 91, 120, 180, 360, 365)

Change = tuple[str, Meaning, str]  # a column, its new meaning, and a note for the user or ""


def understand(table: Table, spec: DataSpec) -> Sheet:
    cells = table.values.set_axis([f"{table.name}:{line}" for line in table.values.index])
    meanings = {name: read_header(name, parse_unit(table.units.get(name, ""))) for name in cells}
    sheet = Sheet(table.name, cells, meanings)
    units = {name: parse_unit(unit) or unit for key, unit in spec.units.items() if (name := sheet.find(key))}
    roles = {name: role for key, role in spec.roles.items() if (name := sheet.find(key))}
    for name, unit in units.items():
        meanings[name] = read_header(name, unit)
    for name, role in roles.items():
        meanings[name] = replace(meanings[name], role=role, options=())
    notes = list(table.notes)
    for step in (
        _by_values,
        _abbreviations,
        _one_age,
        _totals,
        _batch_units,
        _strength_ages,
        _strength_units,
    ):
        for name, meaning, note in step(sheet):
            before = meanings[name]
            meanings[name] = replace(
                meaning, role=roles.get(name, meaning.role), unit=units.get(name, meaning.unit)
            )
            if note and (name not in roles if meaning.unit == before.unit else name not in units):
                notes.append(note)
    if len(ages := sheet.having(Role.AGE)) > 1:
        raise PozzolanError(f"{listing(ages)} are each the age. Under `roles`, make all but one a condition.")
    return replace(sheet, notes=tuple(dict.fromkeys(notes)))


def _by_values(sheet: Sheet) -> Iterator[Change]:
    """Where the cells show that a header does not mean what it seems to."""
    for name, meaning in sheet.meanings.items():
        column, role = sheet.cells[name], meaning.role
        numbers = only_numbers(column)
        if mostly_text(column):
            labels = set(as_labels(column.dropna().unique()[:50]))
            if role in (None, Role.IDENTIFIER) and all(read_header(text).shape for text in labels):
                role = Role.SPECIMEN
            elif role in (*INGREDIENTS, Role.WATER_BINDER, Role.AGE):
                role = Role.CONDITION if role == Role.AGE else None
            meaning = replace(meaning, options=())
        elif role is None and not meaning.unit and len(column) >= 10 and _counts_rows(numbers, len(column)):
            role = Role.IDENTIFIER
        elif role == Role.IDENTIFIER and not meaning.has("identifier", "note") and (numbers % 1).any():
            role = None
        elif meaning.tags == {"curing"} and not meaning.unit and (numbers == 28).any():
            role = Role.AGE
        elif role in INGREDIENTS and role != Role.ADMIXTURE and meaning.has("unknown") and not meaning.unit:
            role = role if numbers[numbers > 0].median() >= 20 else None
        yield name, replace(meaning, role=role), ""


def _counts_rows(numbers: pd.Series, rows: int) -> bool:
    return len(numbers) == rows and numbers.iloc[0] in (0, 1) and bool((numbers.diff()[1:] == 1).all())


def _abbreviations(sheet: Sheet) -> Iterator[Change]:
    """FA is fly ash or fine aggregate, and S is slag or sand. A single letter may be nothing at all."""
    letters = [name for name in sheet.meanings if len(squeeze(split_unit(name)[0]).rstrip("0123456789")) == 1]
    is_concrete = sheet.having(Role.WATER, Role.WATER_BINDER) and sheet.having(*BINDERS)
    for name in letters:
        if not is_concrete and name.isascii() and not sheet.meanings[name].unit:
            meaning = sheet.meanings[name]
            yield (
                name,
                replace(meaning, role=meaning.role if meaning.has("identifier") else None, options=()),
                "",
            )
    unsettled = [name for name, meaning in sheet.meanings.items() if meaning.options]
    for name in sorted(
        unsettled, key=lambda name: (Role.AGGREGATE not in sheet.meanings[name].options, name)
    ):
        meaning, numbers = sheet.meanings[name], only_numbers(sheet.cells[name])
        fitting = [role for role in meaning.options if _fits(role, meaning, numbers, sheet)]
        if len(fitting) > 1:
            fitting = [role for role in fitting if not sheet.having(role) or role == Role.CONDITION]
        words = " or ".join(role.replace("_", " ") for role in fitting or meaning.options)
        if len(fitting) == 1:
            yield name, replace(meaning, role=fitting[0]), f"{name!r} is read as {words}, from its values."
        else:
            yield name, meaning, f"{name!r} could be {words}, so it has no role. Set one under `roles`."


def _fits(role: Role, meaning: Meaning, numbers: pd.Series, sheet: Sheet) -> bool:
    used, kind = numbers[numbers > 0], quantity(meaning.unit)
    match role:
        case Role.AGE:
            return kind == "time" or (
                not kind and not sheet.having(Role.AGE) and (numbers == 28).mean() > 0.2
            )
        case Role.CONDITION:
            return kind == "temperature" or (not kind and bool(sheet.having(Role.AGE)))
        case _ if kind in ("time", "temperature", "length", "stress"):
            return False
        case Role.FINE_AGGREGATE | Role.AGGREGATE:
            return used.median() >= 400 and (numbers > 0).mean() > 0.8
        case Role.FIBRE:
            return used.max() <= 4 if kind in ("share", None) else bool(sheet.having(Role.SILICA_FUME))
        case Role.SILICA_FUME:
            return used.max() > 4
        case _:
            small = used.median() < 300 and (used.max() > 5 or meaning.unit is not None)
            return small or bool(sheet.having(Role.FINE_AGGREGATE, Role.AGGREGATE))


def _one_age(sheet: Sheet) -> Iterator[Change]:
    def rank(name: str) -> tuple[bool, bool]:
        return not sheet.meanings[name].has("age"), sheet.meanings[name].unit not in ("days", None)

    for position, name in enumerate(sorted(sheet.having(Role.AGE), key=rank)):
        meaning = sheet.meanings[name]
        if position:
            yield name, replace(meaning, role=Role.CONDITION), ""
        elif not meaning.unit and only_numbers(sheet.cells[name]).isin(TEST_AGES).any():
            yield name, replace(meaning, unit="days"), f"{name!r} is taken to be in days, from its values."


def _totals(sheet: Sheet) -> Iterator[Change]:
    """No amount may count twice: not as a total, in a second unit, or as the effective part of the water."""
    for name in sheet.having(*INGREDIENTS):
        meaning = sheet.meanings[name]
        family = AGGREGATES if meaning.role == Role.AGGREGATE else [meaning.role]
        kin = [other for other in sheet.having(*family) if other != name]  # type: ignore[arg-type]
        is_total = meaning.has("total") and meaning.role != Role.WATER and kin
        weighed = [other for other in kin if quantity(sheet.meanings[other].unit) in ("content", "mass")]
        restated = quantity(meaning.unit) in ("share", "dose") and any(
            sheet.meanings[other].tags - {"replacement"} >= meaning.tags - {"replacement", "ratio"}
            for other in weighed
        )
        if is_total or restated or (len(kin) > 1 and _is_sum(sheet, name, kin)):
            yield name, replace(meaning, role=None), ""
    waters = sorted(sheet.having(Role.WATER), key=lambda name: -sheet.cells[name].count())
    for name in waters[1:]:
        amounts, main = (only_numbers(sheet.cells[column]) for column in (name, waters[0]))
        if amounts[amounts > 0].median() > 0.6 * main.median():
            note = f"{waters[0]!r} is taken as the mixing water, and {name!r} as an input with no role."
            yield name, replace(sheet.meanings[name], role=None), note
    for name, meaning in sheet.meanings.items():
        parts = [part for part in sheet.having(*BINDERS) if sheet.meanings[part].unit != "%"]
        if meaning.tags - {"total"} == {"binder"} and meaning.unit != "%" and not parts:
            if not mostly_text(sheet.cells[name]) and len(squeeze(name)) > 1:
                yield name, replace(meaning, role=Role.OTHER_BINDER), ""


def _is_sum(sheet: Sheet, name: str, parts: list[str]) -> bool:
    amounts = sheet.cells[[name, *parts]].apply(pd.to_numeric, errors="coerce").fillna(0)
    return bool(np.isclose(amounts[name], amounts[parts].sum(axis=1), rtol=0.01).mean() > 0.9)


def _batch_units(sheet: Sheet) -> Iterator[Change]:
    """Amounts with no unit, or in plain kg, that turn out to fill a cubic metre or yard."""
    amounts = {}
    for name, meaning in sheet.meanings.items():
        numbers = only_numbers(sheet.cells[name])
        if meaning.role == Role.WATER and meaning.unit == "l/m3":
            yield name, replace(meaning, unit="kg/m3"), ""
        elif meaning.role == Role.FIBRE and not meaning.unit and numbers.max() <= 5:
            if meaning.has("fibre.volume") and numbers.max() > 0.1:
                yield name, replace(meaning, unit="%"), ""
            continue
        is_amount = meaning.role in INGREDIENTS or (meaning.tags == {"activator"} and numbers.median() > 20)
        is_fraction = not meaning.unit and meaning.role != Role.ADMIXTURE and 0 < numbers.max() <= 1
        if is_amount and not is_fraction and meaning.unit in (None, "kg/m3", "lb/yd3", *PER_VOLUME):
            amounts[name] = sheet.meanings[name]
    bare = [name for name, meaning in amounts.items() if quantity(meaning.unit) != "content"]
    numbers = sheet.cells[list(amounts)].apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float)
    unit = batch_unit([meaning.role for meaning in amounts.values()], numbers) if bare else None
    if unit and {PER_VOLUME.get(m.unit or "", m.unit) for m in amounts.values()} <= {unit, None}:
        for name in bare:
            yield (
                name,
                replace(amounts[name], unit=unit),
                f"{listing(bare)}: taken to be in {unit}, from the values.",
            )


def _strength_ages(sheet: Sheet) -> Iterator[Change]:
    """The numbers in "fc7" and "fc28" are ages, but those in "fc1", "fc2" and "fc3" count replicates."""
    numbered = {}
    for name, meaning in sheet.meanings.items():
        stem = split_unit(name)[0]
        terse = re.fullmatch(r"(?:[rf]|[rf]_)?\d+", stem, re.IGNORECASE) and not meaning.tags - {"unknown"}
        is_strength = meaning.role == Role.RESULT and meaning.is_strength
        if meaning.age is None and (is_strength or terse) and (numbers := re.findall(r"\d+", stem)):
            numbered[name] = int(numbers[0])
    counted = next(n for n in range(1, len(numbered) + 2) if n not in numbered.values()) - 1
    if (counted < 2 and 28 in numbered.values()) or any(sheet.meanings[name].is_strength for name in numbered):
        for name, number in numbered.items():
            meaning = sheet.meanings[name]
            is_age = number > counted if 28 not in numbered.values() else counted < 4 or number > counted
            if is_age and number in (1, 2, 3, *TEST_AGES) and max(numbered.values()) >= 7:
                yield (
                    name,
                    replace(meaning, role=Role.RESULT, tags=meaning.tags | {"strength"}, age=number),
                    "",
                )


def _strength_units(sheet: Sheet) -> Iterator[Change]:
    strengths = {n: m for n, m in sheet.meanings.items() if m.role == Role.RESULT and m.is_strength}
    medians = {name: only_numbers(sheet.cells[name]).median() for name in strengths}
    for name, meaning in strengths.items():
        if meaning.unit or mostly_text(sheet.cells[name]) or sheet.cells[name].nunique() <= 2:
            continue
        alike = {
            m.unit for n, m in strengths.items() if m.unit and 0.1 < medians[n] / (medians[name] or 1) < 10
        }
        least = 1 if meaning.has("other_strength") or (meaning.age or 28) < 28 else 10
        guess = "MPa" if least <= medians[name] <= 180 else "psi" if 1000 <= medians[name] <= 30000 else None
        if unit := alike.pop() if len(alike) == 1 else guess:
            yield (
                name,
                replace(meaning, unit=unit),
                f"{name!r} is taken to be in {unit}. `units` says otherwise.",
            )
