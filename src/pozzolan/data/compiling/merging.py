"""Making one long sheet of several files, in the first file's names and units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import same
from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.compiling.targets import measurement
from pozzolan.data.matching.gathering import gather
from pozzolan.data.matching.likeness import pair_by_meaning
from pozzolan.data.schema import Column, Header, Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

AGE = Column(name="Age (days)", role=Role.AGE, unit="days")
SPECIMEN = Column(name="Specimen shape", role=Role.SPECIMEN)


def merge(sheets: Sequence[Sheet], spec: DataSpec) -> Sheet:
    """What some headers say of age or specimen becomes a column, unless all of the results agree on it."""
    tests = [sheet.gathered or (measurement(sheet, sheet.target),) for sheet in sheets]
    by_age = len({test.age for own in tests for test in own}) > 1
    by_shape = len({test.specimen for own in tests for test in own}) > 1
    long = []
    for sheet, own in zip(sheets, tests, strict=True):
        age = AGE if by_age and own[0].age is not None and not sheet.having(Role.AGE) else None
        is_shaped = by_shape and any(test.specimen for test in own)
        has_shapes = any(mostly_text(sheet.cells[name]) for name in sheet.having(Role.SPECIMEN))
        specimen = SPECIMEN if is_shaped and not has_shapes else None
        is_wide = sheet.gathered or age or specimen
        long.append(_lengthen(replace(sheet, gathered=own), age, specimen, spec) if is_wide else sheet)
    merged = long[0]
    for sheet in long[1:]:
        merged = _append(merged, sheet, spec)
    return merged


def _lengthen(sheet: Sheet, age: Column | None, specimen: Column | None, spec: DataSpec) -> Sheet:
    names = [test.name for test in sheet.gathered]
    unit = next((test.unit for test in sheet.gathered if test.unit), None)
    sheet = replace(sheet, gathered=tuple(t.replace(unit=t.unit or unit) for t in sheet.gathered))
    results = np.column_stack(
        [convert(sheet.numbers(test.name, spec.missing_words), test.unit, unit) for test in sheet.gathered]
    )
    wanted = ~np.isnan(results)
    wanted[~wanted.any(axis=1), 0] = True  # to be counted as a row with no target
    tags = frozenset.intersection(*(sheet.meanings[name].tags for name in names))
    stem = "Compressive strength" if "compressive" in tags else "Strength"
    target = names[0] if len(names) == 1 and not age else f"{stem} ({unit})" if unit else stem
    rows, added = gather(results, wanted, sheet.gathered, target, age, specimen)
    meanings = {name: meaning for name, meaning in sheet.meanings.items() if name not in names}
    meanings |= {column.name: Meaning(column.role, column.unit) for column in (age, specimen) if column}
    meanings[target] = Meaning(
        Role.RESULT, unit, tags | {"strength"}, age=None if age else sheet.gathered[0].age
    )
    cells = sheet.cells.drop(columns=names).iloc[rows].assign(**added)
    note = f"Each result in {quoted(names, 4)} of {sheet.name} became a row, with {quoted(added)}."
    return replace(sheet, cells=cells, meanings=meanings, target=target, notes=(*sheet.notes, note))


def _append(first: Sheet, other: Sheet, spec: DataSpec) -> Sheet:
    pairs = _pair(first, other)
    ignored, formulas = other.find_all(spec.ignore), other.find_all(spec.formulas)
    meanings, columns, unknown = dict(first.meanings), {}, dict(first.unknown)
    for name, theirs in other.meanings.items():
        own = pairs.get(name) or (f"{name} of {other.name}" if name in first.meanings else name)
        columns[own] = other.cells[name].to_numpy()
        unknown[own] = [*unknown.get(own, ()), *other.unknown.get(name, ())]
        if name not in pairs:
            meanings[own] = replace(theirs, optional=True)
            continue
        ours = meanings[own]
        is_restated = convertible(theirs.unit, ours.unit) and other.cells[name].dtype == float
        is_formula = name in formulas or (ours.has("estimate") and is_restated)
        is_used = name == other.target or is_formula or (ours.role != Role.RESULT and name not in ignored)
        if is_used and ours.unit and theirs.unit and ours.unit != theirs.unit:
            if not convertible(theirs.unit, ours.unit):
                raise PozzolanError(
                    f"{name!r} of {other.name} is in {theirs.unit}, which cannot be converted to the "
                    f"{ours.unit} of {own!r}. Correct it with --unit, or leave it out with --ignore."
                )
            numbers = other.numbers(name, spec.missing_words)
            is_code = (numbers < 0) & (ours.role != Role.CONDITION)  # or else a slip, but no measurement
            columns[own] = np.where(is_code, numbers, convert(numbers, theirs.unit, ours.unit))
        alias = (Header(name=name, unit=theirs.unit or ours.unit),) if name != own else ()
        meanings[own] = replace(
            ours, unit=ours.unit or theirs.unit, aliases=tuple(dict.fromkeys(ours.aliases + alias))
        )
    for name in first.meanings.keys() - columns.keys():
        meanings[name] = replace(meanings[name], optional=True)
    target = meanings[first.target]
    if target.shape != other.meanings[other.target].shape:
        meanings[first.target] = replace(target, tags=target.tags - {"cube", "cylinder", "prism"})
    return Sheet(
        f"{first.name} and {other.name}",
        pd.concat([first.cells, pd.DataFrame(columns, index=other.cells.index)]),
        meanings,
        (*first.notes, *other.notes, *_notes(first, other, pairs)),
        first.target,
        tuple(dict.fromkeys(first.gathered + other.gathered)),
        unknown,
    )


def _pair(first: Sheet, other: Sheet) -> dict[str, str]:
    """For each of the other's columns that the first has too, its name there."""
    ours, theirs = first.meanings[first.target], other.meanings[other.target]
    if ours.is_strength and theirs.is_strength:
        is_same_result = ours.has("other_strength") == theirs.has("other_strength")
    else:
        is_same_result = bool(_pair_among(first, [first.target], other, [other.target]))
    if not is_same_result:
        raise PozzolanError(f"{other.name} has no result like {first.target!r}, the target in {first.name}.")
    names, headers = ([name for name in each.meanings if name != each.target] for each in (first, other))
    return {other.target: first.target} | _pair_among(first, names, other, headers)


def _pair_among(first: Sheet, names: list[str], other: Sheet, headers: list[str]) -> dict[str, str]:
    """The other's `headers` that are among the first's `names`: by name, or else by meaning."""
    pairs: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name not in headers):
        ours = first.meanings[name]
        # The values may have shown that "FA" is fly ash in one file and sand in the other.
        free = [h for h in headers if h not in pairs]
        free = [h for h in free if not ours.role or other.meanings[h].role in (ours.role, None)]
        namesakes = (same(known, free) for known in (name, *(alias.name for alias in ours.aliases)))
        if len(found := next(filter(None, namesakes), [])) == 1:
            pairs[found[0]] = name
    columns = [
        Column(name=name, role=first.meanings[name].role, unit=first.meanings[name].unit)
        for name in names
        if name not in pairs.values()
    ]
    meanings = {h: replace(other.meanings[h], options=()) for h in headers if h not in pairs}
    for name, found in pair_by_meaning(columns, meanings).items():
        if len(found) == 1 and mostly_text(first.cells[name]) == mostly_text(other.cells[found[0]]):
            pairs[found[0]] = name
    return pairs


def _notes(first: Sheet, other: Sheet, pairs: dict[str, str]) -> list[str]:
    notes = []
    for name, own in pairs.items():
        theirs, ours = other.meanings[name].unit, first.meanings[own].unit
        if theirs != ours and theirs and ours:
            notes.append(f"{name!r} of {other.name} is {own!r}, converted from {theirs} to {ours}.")
        elif theirs != ours:
            notes.append(
                f"{name!r} of {other.name} is {own!r}. Only one has a unit, so both are taken in it."
            )
        elif name != own:
            notes.append(f"{name!r} of {other.name} is {own!r}.")
    for sheet, paired in ((first, pairs.values()), (other, pairs.keys())):
        if alone := [name for name in sheet.meanings if name not in paired]:
            notes.append(f"{quoted(alone)}: only in {sheet.name}, and blank in the other rows.")
    return notes
