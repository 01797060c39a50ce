"""How a sheet's columns were read, as a table to correct in place."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pozzolan.app.form import Field, Form
from pozzolan.data.columns.doubts import Doubt
from pozzolan.data.columns.units import UNITS
from pozzolan.data.schema import Column, Role
from pozzolan.figures.labels import unit_of

TARGET, IGNORE, INPUT, NO_ROLE, CATEGORY, MIX = "target", "ignore", "input", "none", "category", "mix"
ROLES = {role.value: role.replace("_", " ").capitalize() for role in Role} | {
    Role.WATER_BINDER.value: "Water over binder",
    Role.DATE.value: "Date of casting",
    Role.RESULT.value: "Another result",
}
USES = {
    TARGET: "To predict",
    IGNORE: "Leave out",
    INPUT: "An input",
    NO_ROLE: "An input with no role",
    CATEGORY: "Labels, not numbers",
    MIX: "The name of the mix",
} | ROLES
UNIT_NAMES = {unit: unit_of(Column(name="", unit=unit)) for unit in UNITS}
_NOT_INPUTS = (TARGET, IGNORE, MIX, Role.SOURCE, Role.DATE, Role.IDENTIFIER, Role.RESULT)


class Reading(NamedTuple):
    """What a column is taken for, in words, with its unit and a remark such as the range of its values."""

    use: str = ""
    unit: str | None = ""  # None if it has none, and empty if that is not known
    remark: str = ""


class Row(NamedTuple):
    header: str
    use: Field
    unit: Field
    remark: str


@dataclass(frozen=True)
class Columns:
    """The user's corrections. A list holds only a correction, so all else goes on being worked out."""

    form: Form
    headers: Iterable[str]
    uses: Mapping[str, str]
    units: Mapping[str, str]

    def chosen(self, kind: str) -> dict[str, str]:
        """Each corrected column's "use" or "unit"."""
        given = {header: self.form.text(self._field(kind, header)) for header in self.headers}
        return {header: value for header, value in given.items() if value}

    def rows(self, readings: Mapping[str, Reading]) -> list[Row]:
        rows = []
        for header in self.headers:
            use, unit, remark = readings.get(header, Reading())
            unit = "None" if unit is None else UNIT_NAMES.get(unit, unit)
            rows.append(
                Row(header, self._field("use", header, use), self._field("unit", header, unit), remark)
            )
        return rows

    def _field(self, kind: str, header: str, as_read: str = "") -> Field:
        name, choices = f"{kind}:{header}", self.uses if kind == "use" else self.units
        is_corrected = self.form.values.get(name) in choices
        first = "Work it out" if is_corrected or not as_read else as_read
        return Field(
            name, f"{header}: {'read as' if kind == 'use' else 'unit'}", choices={"": first, **choices}
        )


def decisions(columns: Columns) -> dict[str, Any]:
    """The corrections, as the keys of a recipe's `data` section."""
    uses = columns.chosen("use")

    def having(use: str) -> list[str]:
        return [header for header in uses if uses[header] == use]

    return {
        "target": having(TARGET),
        "ignore": having(IGNORE),
        "inputs": [header for header, use in uses.items() if use not in _NOT_INPUTS],
        "categories": having(CATEGORY),
        "mix": next(iter(having(MIX)), None),
        "roles": {header: use for header, use in uses.items() if use in ROLES}
        | dict.fromkeys(having(NO_ROLE)),
        "units": columns.chosen("unit"),
    }


def input_reading(column: Any, remark: str = "") -> Reading:
    return Reading(ROLES[column.role] if column.role else USES[INPUT], column.unit, remark)


def question(doubt: Doubt) -> tuple[str, dict[str, dict[str, str]]]:
    """The doubt's words, and for each button that answers it, the lists that it sets."""
    option, first, *_ = shlex.split(doubt.option)
    text = doubt.question.partition(doubt.option)[0].strip()
    if option == "--dates":
        return text, {"Day first": {"dates": "day-first"}, "Month first": {"dates": "month-first"}}
    value = first.rpartition("=")[2] if option in ("--role", "--unit") else option.removeprefix("--")
    kind, words = ("unit", UNIT_NAMES) if option == "--unit" else ("use", USES)
    return text, {words[value]: {f"{kind}:{header}": value for header in doubt.columns}}
