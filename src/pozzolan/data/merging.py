"""Making one long sheet of several files, in the first file's names and units."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.cells import mostly_text
from pozzolan.data.gathering import gather
from pozzolan.data.headers import closest, listing
from pozzolan.data.meaning import Meaning
from pozzolan.data.schema import INGREDIENTS, Column, Header, Role
from pozzolan.data.sheet import Sheet
from pozzolan.data.spec import DataSpec
from pozzolan.data.targets import measurement
from pozzolan.data.units import convert, convertible
from pozzolan.errors import PozzolanError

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
    sheet = replace(
        sheet, gathered=tuple(t.model_copy(update={"unit": t.unit or unit}) for t in sheet.gathered)
    )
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
    note = f"Each result in {listing(names, 4)} of {sheet.name} became a row, with {listing(list(added))}."
    return replace(sheet, cells=cells, meanings=meanings, target=target, notes=(*sheet.notes, note))


def _append(first: Sheet, other: Sheet, spec: DataSpec) -> Sheet:
    pairs = _pair(first, other)
    ignored = other.find_all(spec.ignore)
    meanings, columns = dict(first.meanings), {}
    for name, theirs in other.meanings.items():
        own = pairs.get(name) or (f"{name} of {other.name}" if name in first.meanings else name)
        columns[own] = other.cells[name].to_numpy()
        if name not in pairs:
            meanings[own] = replace(theirs, optional=True)
            continue
        ours = meanings[own]
        is_used = name == other.target or (ours.role != Role.RESULT and name not in ignored)
        if is_used and ours.unit and theirs.unit and ours.unit != theirs.unit:
            if not convertible(theirs.unit, ours.unit):
                raise PozzolanError(
                    f"{name!r} of {other.name} is in {theirs.unit}, which cannot be converted to the "
                    f"{ours.unit} of {own!r}. Correct it under `units`, or leave it out with --ignore."
                )
            numbers = other.numbers(name, spec.missing_words)
            is_code = (numbers < 0) & (ours.role != Role.CONDITION)  # or else a slip, but no measurement
            columns[own] = np.where(is_code, numbers, convert(numbers, theirs.unit, ours.unit))
        alias = (Header(name=name, unit=theirs.unit or ours.unit),) if name != own else ()
        meanings[own] = replace(ours, aliases=tuple(dict.fromkeys(ours.aliases + alias)))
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
        first.filled_down or other.filled_down,
    )


def _pair(first: Sheet, other: Sheet) -> dict[str, str]:
    """For each of the other's columns that the first has too, its name there."""
    ours, theirs = first.meanings, other.meanings
    if ours[first.target].is_strength and ours[first.target].has("other_strength") != theirs[
        other.target
    ].has("other_strength"):
        raise PozzolanError(f"{other.name} has no result like {first.target!r}, the target in {first.name}.")

    def kinds(meaning: Meaning) -> set[str]:
        return {tag for tag in meaning.tags if "." in tag or tag == "recycled"}

    def alike(a: str, b: str) -> bool:
        return ours[a].role == theirs[b].role and mostly_text(first.cells[a]) == mostly_text(other.cells[b])

    def named(a: str, b: str) -> bool:
        return bool(closest(b, [a, *(alias.name for alias in ours[a].aliases)]))

    tests: tuple[Callable[[str, str], bool], ...] = (
        lambda a, b: a == b and ours[a].role == theirs[b].role,
        lambda a, b: ours[a].role == theirs[b].role and named(a, b),
        lambda a, b: (
            alike(a, b)
            and ours[a].tags == theirs[b].tags
            and bool(ours[a].tags)
            and not ours[a].has("unknown")
        ),
        lambda a, b: (
            alike(a, b)
            and ours[a].role in (*INGREDIENTS, Role.CONDITION)
            and kinds(ours[a]) == kinds(theirs[b])
        ),
        lambda a, b: (
            alike(a, b)
            and ours[a].role not in (None, Role.RESULT, Role.CONDITION, Role.IDENTIFIER)
            and ours[a].has("recycled") == theirs[b].has("recycled")
            and not (kinds(ours[a]) - {"recycled"} and kinds(theirs[b]) - {"recycled"})
        ),
        lambda a, b: None in (ours[a].role, theirs[b].role) and named(a, b),
    )
    pairs = {other.target: first.target}
    for test in tests:
        free = [a for a in ours if a not in pairs.values()]
        fits = [(a, b) for b in theirs if b not in pairs for a in free if test(a, b)]
        sides = [[pair[side] for pair in fits] for side in (0, 1)]
        pairs |= {b: a for a, b in fits if sides[0].count(a) == sides[1].count(b) == 1}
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
            notes.append(f"{listing(alone)}: only in {sheet.name}, and blank in the other rows.")
    return notes
