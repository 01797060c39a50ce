"""Finding each of a model's columns among a table's headers, with the unit that it has there.

A column is the one that the user names, or else the one with its name, or else the one with its meaning.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from pozzolan.data.columns.headers import closest, same, suggest
from pozzolan.data.columns.meaning import Meaning, read_header
from pozzolan.data.columns.units import parse_unit
from pozzolan.data.matching.likeness import (
    are_parts,
    is_like_target,
    may_be_other_material,
    numbers_in,
    pair_by_meaning,
)
from pozzolan.data.matching.naming import Names, names_of
from pozzolan.data.matching.stated_units import FRACTION, Stated, stated_unit, without_brackets
from pozzolan.data.matching.unused import Unused, classify_unused
from pozzolan.data.reading import Table
from pozzolan.data.schema import INGREDIENTS, Column, Header, Role, Schema, Target
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted


class Match(NamedTuple):
    """Where a column stands in a table, and its `Stated` unit there. `note` tells the user of the match."""

    position: int
    header: str
    unit: str | None
    written: str | None
    doubt: str
    factor: float
    note: str


class Layout(NamedTuple):
    """For each input, the columns that add up to it: one as a rule, and none if it is absent."""

    matches: tuple[tuple[Match, ...], ...]
    unused: tuple[Unused, ...]
    notes: tuple[str, ...]


def match_inputs(table: Table, schema: Schema, derived: frozenset[int] = frozenset()) -> Layout:
    """An input that is absent is an error, unless it is optional or its position is among the `derived`."""
    return _layout(_Headers.of(table), schema.inputs, schema.target, schema.left_out, derived)


def find_column(table: Table, column: Column | Target) -> Match | None:
    """One column on its own. Of those with no role, such as a label, only the name counts."""
    return _find(_Headers.of(table), column)


def find_inputs(table: Table, schema: Schema) -> set[str]:
    """The names of the inputs that a table has."""
    return set(_pair(_Headers.of(table), schema.inputs, (*schema.left_out, schema.target.name)))


@dataclass(frozen=True)
class _Headers:
    """All that matching knows of a table. A server is sent the same again and again, so it is a cache key."""

    table: str
    headers: tuple[str, ...]
    units: tuple[tuple[str, str], ...]
    names: Names

    @classmethod
    def of(cls, table: Table) -> "_Headers":
        return cls(table.name, tuple(table.values.columns), tuple(table.units.items()), names_of(table))

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        """Of the headers that the user has not named."""
        units, named = dict(self.units), dict(self.names)
        return {h: read_header(h, parse_unit(units.get(h, ""))) for h in self.headers if h not in named}

    def named(self, column: Column | Target) -> list[str]:
        return [header for header, name in self.names if name == column.name]

    def ambiguous(self, found: Sequence[str], column: Column | Target) -> PozzolanError:
        return PozzolanError(
            f"{self.table} has {quoted(found)}, and any could be {column.name!r}. "
            "Keep one, or name it with --column."
        )

    def match(self, header: str, column: Column | Target) -> Match:
        known = (Header(name=column.name, unit=column.unit), *column.aliases)
        namesakes = [each for each in known if each.name == header] or [
            each for each in known if closest(header, [each.name])
        ]
        trained, role = (namesakes or known)[0], column.role if isinstance(column, Column) else Role.RESULT
        place, apart = f"{self.table}, column {header!r}", dict(self.units).get(header, "")
        if isinstance(column, Column) and column.categories:
            unit, written, doubt, factor = Stated(None)
        else:
            unit, written, doubt, factor = stated_unit(place, header, apart, trained, role)
        is_guessed = not namesakes and not written and header in self.meanings
        # A unit in the header may be the word that is not known, and these two have no tell-tale range.
        if is_guessed and role in (Role.AGE, Role.ADMIXTURE) and self.meanings[header].has("unknown"):
            raise PozzolanError(
                f"{place} may be {column.name!r}, but its unit is not evident. Name it with --unit."
            )
        is_by_meaning = not namesakes and header in self.meanings
        if is_by_meaning and isinstance(column, Column) and may_be_other_material(column, header):
            doubt = doubt or f"{header} is taken as {column.name}, but may be another material"
        unit, how = unit or column.unit, ""
        if unit != column.unit or factor != 1 or (written == FRACTION and unit):
            how = f", converted from {written or unit}"
        elif not namesakes and not written and unit:
            how = f", taken to be in {unit}"
        note = f"{header!r} is the model's {column.name!r}{how}." if how or not namesakes else ""
        return Match(self.headers.index(header), header, unit, written, doubt, factor, note)


@lru_cache(maxsize=32)
def _layout(
    table: _Headers,
    inputs: tuple[Column, ...],
    target: Target,
    left_out: tuple[str, ...],
    derived: frozenset[int],
) -> Layout:
    results = (target.name, *(each.name for each in (*target.aliases, *target.gathered)))
    pairs = _pair(table, inputs, (*left_out, target.name))
    taken = [header for found in pairs.values() for header in found]
    absent = [(i, column) for i, column in enumerate(inputs) if column.name not in pairs]
    if missing := [column.name for i, column in absent if not column.optional and i not in derived]:
        # A strange unit such as "(bags/m3)" hides a header's meaning. Matching it gives the truer message.
        bare = {h: read_header(without_brackets(h)) for h in table.meanings if h not in taken}
        for _, column in absent:
            for header in pair_by_meaning([column], bare).get(column.name, ()):
                table.match(header, column)
        raise PozzolanError(
            f"{table.table} has no column {quoted(missing)}, which the model needs. "
            f'{suggest(missing[0], table.headers, taken)} --column "HEADER={missing[0]}" names one.'
        )
    matches = tuple(tuple(table.match(h, column) for h in pairs.get(column.name, ())) for column in inputs)
    notes = [match.note for found in matches for match in found if match.note]
    notes += [f"{quoted(found)} are added up." for found in pairs.values() if len(found) > 1]
    if worked_out := [column.name for i, column in absent if i in derived]:
        notes.append(f"Worked out from the other columns: {quoted(worked_out)}.")
    others = {h: m for h, m in table.meanings.items() if h not in taken and not same(h, results)}
    unused = classify_unused(table.headers, others, taken, left_out)
    if new := [h for h, m in others.items() if not same(h, left_out) and not is_like_target(target, m)]:
        notes.append(f"Not used by the model: {quoted(new, 20)}.")
    return Layout(matches, unused, tuple(notes))


@lru_cache(maxsize=32)
def _pair(table: _Headers, inputs: tuple[Column, ...], others: tuple[str, ...]) -> dict[str, list[str]]:
    """The headers of each input that the table has. `others` were in training, but were no inputs."""
    owners = {header: closest(header, [column.name for column in inputs]) for header in table.meanings}
    pairs = {c.name: found for c in inputs if (found := table.named(c) or _by_name(table, owners, c))}
    taken = {header for found in pairs.values() for header in found}
    # Old headers keep their old meaning: a column that training left out does not stand in for an input.
    free = {
        header: meaning
        for header, meaning in table.meanings.items()
        if header not in taken and not owners[header] and not same(header, others)
    }
    pairs |= pair_by_meaning([column for column in inputs if column.name not in pairs], free)
    for column in inputs:
        found = pairs.get(column.name, [])
        if len(found) > 1 and not (
            column.role in INGREDIENTS
            if table.named(column)
            else are_parts(column, {header: free[header] for header in found})
        ):
            raise table.ambiguous(found, column)
    taken = {header for found in pairs.values() for header in found}
    numbered = {h: meaning for h, meaning in free.items() if h not in taken and numbers_in(h)}
    unnamed = [column for column in inputs if column.name in pairs and not table.named(column)]
    for column in unnamed if numbered else ():
        rivals = [other for other in inputs if other.role == column.role]
        parts = pair_by_meaning([column], numbered).get(column.name, []) if len(rivals) == 1 else []
        together = [*pairs[column.name], *parts]
        if are_parts(column, {header: table.meanings[header] for header in together}):
            pairs[column.name] = together
    return pairs


@lru_cache(maxsize=32)
def _find(table: _Headers, column: Column | Target) -> Match | None:
    owners = {header: closest(header, [column.name]) for header in table.meanings}
    found = table.named(column) or _by_name(table, owners, column)
    if not found and isinstance(column, Target):
        alike = {h: m for h, m in table.meanings.items() if is_like_target(column, m)}
        alike = {h: m for h, m in alike.items() if m.age is None or m.age == column.age}
        found = [header for header, meaning in alike.items() if meaning.has("mean")] or list(alike)
    elif not found and isinstance(column, Column) and column.role:
        found = pair_by_meaning([column], table.meanings).get(column.name, [])
    if len(found) > 1:
        raise table.ambiguous(found, column)
    return table.match(found[0], column) if found else None


def _by_name(table: _Headers, owners: dict[str, list[str]], column: Column | Target) -> list[str]:
    """`owners` has, for each of the table's headers, the model's columns that it most resembles."""
    names = [column.name, *(alias.name for alias in column.aliases)]
    # A header that is plainly one input's cannot stand in for a missing one, as "Slag (%)" for "Slag (kg)".
    free = [header for header, owner in owners.items() if not owner or owner == [column.name]]
    options = [[name] for name in names if name in owners] or [same(name, free) for name in names]
    found = next(filter(None, [*options, [header for header in free if owners[header]]]), [])
    if len(found) > 1:
        raise table.ambiguous(found, column)
    return found
