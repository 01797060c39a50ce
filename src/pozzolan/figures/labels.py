"""Users' headers, units and values as they are written in figures."""

import textwrap
import unicodedata

import numpy as np

from pozzolan.data.columns.units import split_unit
from pozzolan.data.schema import Column, Schema, Target
from pozzolan.models.families import FAMILIES
from pozzolan.wording import number

_UNITS = {"C": "°C", "F": "°F", "um": "µm"}


def unit_of(column: Column | Target) -> str:
    unit = column.unit or ""
    return _UNITS.get(unit, unit.replace("2", "²").replace("3", "³"))


def name_of(column: Column | Target) -> str:
    """The label, or else the header, without its unit."""
    text = column.label or column.name
    name, unit = split_unit(text)
    return " ".join((name if name and unit and column.unit else text).split())


def header_of(column: Column | Target) -> str:
    """The header as it was written, or in its place the label and the unit."""
    return with_unit(name_of(column), column) if column.label else column.name


def headers_of(schema: Schema) -> list[str]:
    return list(map(header_of, schema.inputs))


def names_of(schema: Schema) -> list[str]:
    """Inputs that differ only in their units keep them."""
    names = [name_of(column) for column in schema.inputs]
    return [
        name if names.count(name) == 1 else header_of(column)
        for name, column in zip(names, schema.inputs, strict=True)
    ]


def with_unit(text: str, column: Column | Target) -> str:
    return f"{text} ({unit_of(column)})" if column.unit else text


def axis_label(column: Column | Target, width: int = 30, after: str = "") -> str:
    """On about two lines. A long name is shortened, and its unit never is."""
    ending = with_unit(after, column)
    return wrap(shorten(name_of(column), 2 * width - len(ending) - 8) + ending, width)


def output_label(target: Target, label: str | None, width: int = 60) -> str:
    """What a model's number is: the target, or the probability of the class `label`."""
    if label is None:
        return axis_label(target, width, ", predicted")
    return wrap(f"Probability of class {shorten(label, 24)}", width)


def shorten(text: str, width: int = 34) -> str:
    """Cuts out the middle of a long text, since long headers often differ only in their ends."""
    room = _letters_in(text, width)
    if len(text) <= room:
        return text
    return f"{text[: room - room // 3 - 1].rstrip()}…{text[-(room // 3) :].lstrip()}"


def wrap(text: str, width: int) -> str:
    return textwrap.fill(text, _letters_in(text, width))


def before_numbers(name: str) -> str:
    """Adds invisible marks around Arabic or Hebrew, so that numbers after the name stay after it."""
    runs_leftwards = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\N{LEFT-TO-RIGHT MARK}{name}\N{LEFT-TO-RIGHT MARK}" if runs_leftwards else name


def amount(value: float, column: Column | Target) -> str:
    """A value as the user would write it, with its unit."""
    if np.isnan(value):
        return "blank"
    if isinstance(column, Column) and column.categories:
        return column.categories[int(value)]
    return f"{number(value)} {unit_of(column)}".strip()


def _letters_in(text: str, width: int) -> int:
    """How many of these letters fit in the room of `width` Latin ones."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return max(4, round(width / (1 + 0.8 * wide / max(len(text), 1))))


def family_name(name: str) -> str:
    """A family, a study of one or the blend, as a paper would write it."""
    family = name.removesuffix("_pareto")
    label = FAMILIES[family].label if family in FAMILIES else family.replace("_", " ").capitalize()
    return label + " (Pareto)" * (family != name)
