"""Settling each column's role and unit, from its header, its values and the columns beside it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.headers import squeeze, stem
from pozzolan.data.columns.meaning import AMOUNTS, Meaning, read_header
from pozzolan.data.columns.units import parse_unit, quantity, split_unit
from pozzolan.data.columns.values import as_labels, mostly_text, only_numbers
from pozzolan.data.compiling.amounts import batch_units, counted_once, lone_binder, unnamed_cement
from pozzolan.data.compiling.lists import read_lists
from pozzolan.data.compiling.overruling import amounts_out_of_range, inputs_called_otherwise
from pozzolan.data.compiling.patterns import numbers_in
from pozzolan.data.compiling.sheet import Change, Sheet
from pozzolan.data.reading import Table
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

TEST_AGES = (7, 14, 21, 28, 56, 60, 90, 91, 120, 180, 360, 365)
MOULDS = (40, 50, 70, 70.7, 75, 100, 150, 200, 300)  # mm
SIEVES = (4.75, 8, 9.5, 10, 12, 12.5, 14, 15, 16, 19, 20, 22, 25, 26.5, 30, 31.5, 32, 37.5, 40)

IS_SIZE = Question(
    "Is {} a size in mm? It has only standard sizes, so it is read so. If not:", "--role", "slag"
)
IN_KGF = Question("Is {} in kgf/cm2? Its values suggest so. If it is in MPa:", "--unit", "MPa")

_SIZE = re.compile(r"\d\d\s*[x×*х]\s*\d\d")


def understand(table: Table, spec: DataSpec, dates: Mapping[str, Meaning] | None = None) -> Sheet:
    """`dates` are the meanings of the columns that hold dates."""
    cells = table.values.set_axis([f"{table.name}:{line}" for line in table.values.index])
    meanings = {name: read_header(name, parse_unit(table.units.get(name, ""))) for name in cells}
    meanings |= {name: meaning for name, meaning in (dates or {}).items() if name in meanings}
    unknown = {name: [f"{table.name}:{line}" for line in lines] for name, lines in table.unknown.items()}
    sheet = Sheet(table.name, cells, meanings, table.notes, unknown=unknown)
    sheet = read_lists(replace(sheet, target=sheet.find(spec.target) or ""))
    units = {name: parse_unit(unit) or unit for key, unit in spec.units.items() if (name := sheet.find(key))}
    roles = {name: role for key, role in spec.roles.items() if (name := sheet.find(key))}
    for name, unit in units.items():
        meanings[name] = read_header(name, unit)
    for name, role in roles.items():
        meanings[name] = replace(meanings[name], role=role, options=())
    steps: tuple[Callable[[Sheet], Iterator[Change]], ...]
    steps = (amounts_out_of_range, _by_values, _letters, _sizes, _abbreviations)
    steps += (_unnamed_age, _one_age, _strength_ages, inputs_called_otherwise, _strength_units)
    notes = []
    for step in (*steps, counted_once, lone_binder, unnamed_cement, batch_units):
        # Each change is made at once, so that a step's later decisions can rest on its earlier ones.
        for name, new, note in step(sheet):
            is_overridden = name in (roles if new.unit == meanings[name].unit else units)
            meanings[name] = replace(new, role=roles.get(name, new.role), unit=units.get(name, new.unit))
            if note and not is_overridden:
                notes.append(note)
    if len(ages := sheet.having(Role.AGE)) > 1:
        raise PozzolanError(f"{quoted(ages)} are each the age. With --role, make all but one a condition.")
    return replace(sheet, notes=(*sheet.notes, *dict.fromkeys(notes)))


def _by_values(sheet: Sheet) -> Iterator[Change]:
    """Where the cells show that a header does not mean what it seems to."""
    has_masses = any(only_numbers(sheet.cells[name]).max() > 20 for name in sheet.having(*BINDERS))
    for name, meaning in sheet.meanings.items():
        column, role = sheet.cells[name], meaning.role
        numbers, may_count = only_numbers(column), not meaning.unit or meaning.has("identifier")
        if mostly_text(column):
            labels = as_labels(column.dropna().unique())
            if role in (None, Role.IDENTIFIER) and _are_specimens(labels):
                role = Role.SPECIMEN
            elif role in (*INGREDIENTS, Role.WATER_BINDER, Role.AGE):
                role = Role.CONDITION if role == Role.AGE else None
            meaning = replace(meaning, options=())
        elif role is None and may_count and _counts_rows(numbers, len(column)):
            role = Role.IDENTIFIER
        elif role in (Role.IDENTIFIER, Role.SOURCE) and not meaning.has("identifier", "note"):
            is_measure = (numbers % 1).any() or (meaning.has("unknown") and (numbers == 0).any())
            role = None if is_measure else role
        elif squeeze(split_unit(name)[0]) == "air" and numbers.median() > 100:  # Indonesian for water
            role, meaning = Role.WATER, replace(meaning, tags=frozenset({"water"}))
        elif meaning.tags == {"curing"} and not meaning.unit and (numbers == 28).any():
            role = Role.AGE
        elif has_masses and _is_flag_or_fraction(meaning, numbers):
            role, meaning = None, replace(meaning, options=(), tags=meaning.tags | {"ratio"})
        elif role in INGREDIENTS and role != Role.ADMIXTURE and meaning.has("unknown") and not meaning.unit:
            role = role if numbers[numbers > 0].median() >= 20 else None
        yield name, replace(meaning, role=role), ""


def _is_flag_or_fraction(meaning: Meaning, numbers: pd.Series) -> bool:
    """Such as `Has_SF` or a clinker content of 0.8. An admixture or a fibre may really be that little."""
    if meaning.unit or not (meaning.role in INGREDIENTS or meaning.options) or not 0 < numbers.max() <= 1:
        return False
    return bool(numbers.isin((0, 1)).all()) or meaning.role not in (None, Role.ADMIXTURE, Role.FIBRE)


def _are_specimens(labels: np.ndarray) -> bool:
    """Whether there are few labels, and most are shapes, or sizes like "150x300"."""
    shaped = (bool(read_header(text).shape or _SIZE.search(text)) for text in labels)
    return len(labels) <= 8 and sum(shaped) > len(labels) / 2


def _counts_rows(numbers: pd.Series, rows: int) -> bool:
    return len(numbers) == rows >= 10 and bool((numbers.diff()[1:] == 1).all())


def _letters(sheet: Sheet) -> Iterator[Change]:
    """C is cement in a table of concretes, but not among columns called A, B and C, nor beside "Cement"."""
    is_concrete = sheet.having(Role.WATER, Role.WATER_BINDER) and sheet.having(*BINDERS)
    letters = [name for name in sheet.meanings if re.fullmatch(r"[a-z]\d*", squeeze(name))]
    # With a number, a letter is only a material's code, unless its mass shows more.
    shares = (name for name, meaning in sheet.meanings.items() if quantity(meaning.unit) == "share")
    letters += [name for name in shares if re.fullmatch(r"[a-z]\d+", stem(name))]
    spelled = {sheet.meanings[name].role for name in sheet.having(*INGREDIENTS) if len(squeeze(name)) > 3}
    for name in letters:
        meaning = sheet.meanings[name]
        if not is_concrete and not meaning.has("identifier"):
            yield name, replace(meaning, role=None, options=()), ""
        elif not meaning.unit and spelled >= set(meaning.options or [meaning.role]):
            yield name, Meaning(), ""


def _sizes(sheet: Sheet) -> Iterator[Change]:
    """An S with only the sizes of moulds or of sieves is a size, unless the cement gives way to it."""
    cement = sum(np.nan_to_num(numbers_in(sheet, name)) for name in sheet.having(Role.CEMENT))
    for name, meaning in sheet.meanings.items():
        if meaning.unit or Role.SLAG not in meaning.options or len(squeeze(name)) > 1:
            continue
        values = numbers_in(sheet, name)
        if np.std(cement + values) < 0.5 * np.std(cement):
            continue
        if np.isin(values, MOULDS).mean() > 0.9:
            yield name, Meaning(Role.SPECIMEN, question=IS_SIZE), ""
        elif np.isin(values, SIEVES).mean() > 0.9:
            yield name, Meaning(tags=frozenset({"property"}), question=IS_SIZE), ""


def _abbreviations(sheet: Sheet) -> Iterator[Change]:
    """FA is fly ash or fine aggregate, and S is slag or sand."""
    unsettled = sorted(name for name, meaning in sheet.meanings.items() if meaning.options)
    # The first pass may find the sand, which tells the second what the other FA is.
    for is_last, name in product((False, True), unsettled):
        if (meaning := sheet.meanings[name]).role:
            continue
        numbers = only_numbers(sheet.cells[name])
        fitting = [role for role in meaning.options if _fits(role, meaning, numbers, sheet)]
        if len(fitting) > 1:
            fitting = [role for role in fitting if not sheet.having(role) or role == Role.CONDITION]
        words = " or ".join(role.replace("_", " ") for role in fitting or meaning.options)
        if len(fitting) == 1:
            yield name, replace(meaning, role=fitting[0]), f"{name!r} is read as {words}, from its values."
        elif is_last and quantity(meaning.unit) in AMOUNTS:
            text = f"Is {{}} {words}? Its values do not tell, so it has no role. To give it one:"
            yield (
                name,
                replace(meaning, question=Question(text, "--role", (fitting or meaning.options)[0])),
                "",
            )


def _fits(role: Role, meaning: Meaning, numbers: pd.Series, sheet: Sheet) -> bool:
    used, kind = numbers[numbers > 0], quantity(meaning.unit)
    has_age = bool(sheet.having(Role.AGE))
    # Recycled sand replaces a part of the natural sand, which must then be another column.
    sands = (sheet.meanings[name] for name in sheet.having(Role.FINE_AGGREGATE, Role.AGGREGATE))
    has_sand = any(not sand.has("recycled") for sand in sands)
    match role:
        case Role.AGE:
            return kind == "time" or (not kind and not has_age and (numbers == 28).mean() > 0.2)
        case Role.CONDITION:
            return kind == "temperature" or (not kind and has_age)
        case _ if kind not in AMOUNTS:
            return False
        case Role.FINE_AGGREGATE | Role.AGGREGATE:
            return used.median() >= 400 and (numbers > 0).mean() > 0.8
        case Role.FIBRE:
            return used.max() <= 4 if kind in ("share", None) else bool(sheet.having(Role.SILICA_FUME))
        case Role.SILICA_FUME:
            return used.max() > 4 and used.median() < 350
        case _:
            is_slight = kind is None and used.max() <= 8
            return not is_slight and (used.median() < 300 or has_sand)


def _unnamed_age(sheet: Sheet) -> Iterator[Change]:
    """Whatever its header, a column of 7, 28 and 90 is the age."""
    for name in sheet.having(None):
        meaning, numbers = sheet.meanings[name], only_numbers(sheet.cells[name])
        is_open = meaning.tags <= {"unknown"} and not meaning.unit and not sheet.having(Role.AGE)
        are_ages = (numbers == 28).mean() > 0.1 and numbers.isin((1, 3, *TEST_AGES)).mean() > 0.8
        if is_open and are_ages and numbers.nunique() > 1 and name != sheet.target:
            yield name, replace(meaning, role=Role.AGE), f"{name!r} is read as the age, from its values."


def _one_age(sheet: Sheet) -> Iterator[Change]:
    def rank(name: str) -> tuple[bool, bool, bool]:
        meaning, has_28 = sheet.meanings[name], (sheet.cells[name] == 28).any()
        return not meaning.has("age"), not has_28, meaning.unit not in ("days", None)

    # If each strength names its own age, a time of curing is how long the oven was on.
    strengths = [m for m in sheet.meanings.values() if m.role == Role.RESULT and m.is_strength]
    is_stated = bool(strengths) and all(m.age for m in strengths)
    for position, name in enumerate(sorted(sheet.having(Role.AGE), key=rank)):
        meaning = sheet.meanings[name]
        if position or (is_stated and meaning.has("curing") and not meaning.has("age")):
            yield name, replace(meaning, role=Role.CONDITION), ""
        elif not meaning.unit and only_numbers(sheet.cells[name]).isin(TEST_AGES).any():
            yield name, replace(meaning, unit="days"), f"{name!r} is taken to be in days, from its values."


def _strength_ages(sheet: Sheet) -> Iterator[Change]:
    """The numbers in "fc7" and "fc28" are ages, but those in "fc1", "fc2" and "fc3" count replicates."""
    numbered = {}
    for name, meaning in sheet.meanings.items():
        bare = split_unit(name)[0]
        terse = re.fullmatch(r"(?:[rf]|[rf]_)?\d+", bare, re.IGNORECASE) and not meaning.tags - {"unknown"}
        is_strength = meaning.role == Role.RESULT and meaning.is_strength
        if meaning.age is None and (is_strength or terse) and (numbers := re.findall(r"\d+", bare)):
            numbered[name] = int(numbers[0])
    found = set(numbered.values())
    are_strengths = 28 in found or any(sheet.meanings[name].is_strength for name in numbered)
    if are_strengths and found.intersection(TEST_AGES) and not found >= {4, 5, 6}:
        for name, number in numbered.items():
            meaning = sheet.meanings[name]
            if number in (1, 2, 3, *TEST_AGES):
                tags = meaning.tags - {"unknown"} | {"strength"}
                yield name, replace(meaning, role=Role.RESULT, tags=tags, age=number), ""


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
        if len(alike) != 1 and _is_kgf(sheet, name):
            yield name, replace(meaning, unit="kgf/cm2", question=IN_KGF), ""
        elif unit := alike.pop() if len(alike) == 1 else guess:
            note = f"{name!r} is taken to be in {unit}, from its values."
            yield name, replace(meaning, unit=unit), note


def _is_kgf(sheet: Sheet, name: str) -> bool:
    """Whether a strength is too high for MPa and too low for psi. Only a very rich mix passes 120 MPa."""
    typical = only_numbers(sheet.cells[name]).median()
    binder = sum(only_numbers(sheet.cells[other]).median() for other in sheet.having(*BINDERS))
    least = 120 if 150 < binder < 500 else 220
    return least < typical < 1000 and not sheet.meanings[name].has("other_strength")
