"""A form's fields, each described once, and what the user has put in them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from flask import request

from pozzolan.errors import PozzolanError

LARGEST = 1e9
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Field:
    """`choices` has the words for each value. `start` is the value until the user gives another."""

    name: str
    label: str
    kind: Literal["number", "range", "text", "tick", "file"] = "number"
    choices: Mapping[str, str] = field(default_factory=dict)
    start: str = ""
    hint: str = ""

    @property
    def ends(self) -> tuple["Field", "Field"]:
        """The two boxes of a range."""
        low, high = (Field(f"{self.name}:{end}", f"{self.label}, {end}") for end in ("from", "to"))
        return low, high


@dataclass(frozen=True)
class Group:
    title: str
    fields: Sequence[Field]
    is_open: bool = False


@dataclass(frozen=True)
class Form:
    values: Mapping[str, str]

    @classmethod
    def sent(cls) -> Self:
        return cls(request.get_json())

    def text(self, field: Field) -> str:
        """A choice that is no longer offered, as after a change of model, is as if it were not made."""
        text = self.values.get(field.name, field.start)
        return (text if text in field.choices else field.start) if field.choices else text.strip()

    def number(self, field: Field) -> float | None:
        """With a decimal point or comma. None if the box is empty."""
        if not (text := self.text(field).replace("\N{MINUS SIGN}", "-")):
            return None
        if not _NUMBER.fullmatch(text):
            raise PozzolanError(f"{field.label}: {text!r} is not a number.")
        value = float(text.replace(",", "."))
        if _THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise PozzolanError(f"{field.label}: {text} could be {1000 * value:g} or {value:g}. Type which.")
        if abs(value) > LARGEST:
            raise PozzolanError(f"{field.label}: {text} is too large.")
        return value

    def required(self, field: Field) -> float:
        if (value := self.number(field)) is None:
            raise PozzolanError(f"Fill in “{field.label}”.")
        return value

    def limit(self, field: Field) -> str | tuple[float | None, float | None] | None:
        """A category, or the ends of a range, of which one may be open."""
        if field.choices:
            return self.text(field) or None
        low, high = map(self.number, field.ends)
        if low is not None and high is not None and low > high:
            raise PozzolanError(f"{field.label}: the lower end should come first.")
        return None if low is None and high is None else (low, high)
