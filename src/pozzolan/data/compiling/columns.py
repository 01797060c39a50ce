"""Describing each input and the target, and turning their cells into numbers."""

import numpy as np
import pandas as pd

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.meaning import Meaning, read_header
from pozzolan.data.columns.specimens import to_cylinder
from pozzolan.data.columns.units import quantity
from pozzolan.data.columns.values import (
    as_positions,
    categories_of,
    is_among,
    is_text,
    mostly_text,
    only_numbers,
)
from pozzolan.data.compiling.patterns import FEW_LEVELS
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import (
    AGGREGATES,
    INGREDIENTS,
    NEVER_NEGATIVE,
    Column,
    Conversion,
    Role,
    Shape,
    Target,
)
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

MISSING_CODES = (-1, -9, -99, -999, -9999)
MOST_CATEGORIES = 60
MOST_CLASSES = 50

HAS_WORDS = Question(
    "Is {} a set of labels? It has words among its numbers, which are taken as missing. If it is:",
    "--category",
)


def read_input(sheet: Sheet, name: str, spec: DataSpec) -> tuple[Column, np.ndarray]:
    """A column's description, and its values, with NaN where they are missing."""
    meaning, cells = sheet.meanings[name], sheet.cells[name]
    role = None if meaning.role in (Role.SOURCE, Role.IDENTIFIER) else meaning.role
    column = Column(
        name=name, role=role, unit=meaning.unit, aliases=meaning.aliases, optional=meaning.optional
    )
    if name in sheet.find_all(spec.categories) or _is_category(meaning, cells):
        labels = sheet.labels(name)
        categories = categories_of(labels)
        role = None if role in NEVER_NEGATIVE else role
        return column.replace(categories=categories, role=role), as_positions(labels, categories)
    values = sheet.numbers(name, spec.missing_words)
    code = _missing_code(sheet, name, values, spec)
    overrides = {sheet.find(key): value for key, value in spec.blank_is_zero.items()}
    is_zero = overrides.get(name, _may_be_absent(sheet, name))
    is_unknown = (values == code) | cells.index.isin(sheet.unknown.get(name, ()))
    values = np.where(is_unknown, np.nan, np.nan_to_num(values) if is_zero else values)
    return column.replace(missing_code=code, blank_is_zero=is_zero), values


def stray_words(sheet: Sheet, name: str, spec: DataSpec) -> list[str]:
    """Words among an input's numbers that may count as missing. In an amount or an age they are an error."""
    meaning, cells = sheet.meanings[name], sheet.cells[name]
    if (
        meaning.role in NEVER_NEGATIVE
        or name in sheet.find_all(spec.categories)
        or _is_category(meaning, cells)
    ):
        return []
    words = cells[is_text(cells.to_numpy())].unique()
    return list(words[~is_among(words, spec.missing_words)])


def _is_category(meaning: Meaning, cells: pd.Series) -> bool:
    if mostly_text(cells):
        return True
    if meaning.role in NEVER_NEGATIVE or meaning.unit or not 0 < cells.nunique() <= FEW_LEVELS:
        return False
    is_coded = meaning.has("type", "shape") and not (only_numbers(cells) % 1).any()
    return is_coded or bool(is_text(cells.to_numpy()).any())


def _may_be_absent(sheet: Sheet, name: str) -> bool:
    """Whether a blank means that none was used: so for slag, but not for water or the only sand."""
    role = sheet.meanings[name].role
    if role in (Role.CEMENT, Role.WATER, *AGGREGATES):
        kin = [other for other in sheet.having(role) if other != name]
        stood_in = sheet.cells.loc[sheet.cells[name].isna(), kin].notna().any(axis=1)
        return bool(kin) and (stood_in.mean() > 0.5 if len(stood_in) else role != Role.WATER)
    return role in INGREDIENTS


def _missing_code(sheet: Sheet, name: str, values: np.ndarray, spec: DataSpec) -> float | None:
    overrides = {sheet.find(key): value for key, value in spec.missing_codes.items()}
    if name in overrides:
        return overrides[name]
    meaning, negatives = sheet.meanings[name], np.unique(values[values < 0])
    if len(negatives) != 1 or negatives[0] not in MISSING_CODES:
        return None
    is_cold = quantity(meaning.unit) == "temperature" or meaning.has("condition.temperature")
    is_coded_level = meaning.role not in NEVER_NEGATIVE and np.isin(values[values >= 0], (0, 0.5, 1)).all()
    may_be_real = is_cold or is_coded_level or (name == sheet.target and not meaning.is_strength)
    return None if may_be_real and negatives[0] > -99 else float(negatives[0])


def read_target(sheet: Sheet, spec: DataSpec) -> tuple[Target, np.ndarray]:
    """The target's description, and its measured numbers or class positions, with NaN where there is none."""
    name, meaning = sheet.target, sheet.meanings[sheet.target]
    target = Target(name=name, unit=meaning.unit, aliases=meaning.aliases, gathered=sheet.gathered)
    labels = sheet.labels(name)
    labels[is_among(labels, spec.missing_words)] = ""
    classes = categories_of(labels)
    if not classes:
        raise PozzolanError(
            f"No row of {sheet.name} has a value of {name!r}, so there is nothing to learn from."
        )
    is_words = mostly_text(sheet.cells[name][labels != ""])
    if spec.threshold is None and (is_words or len(classes) == 2):
        if len(classes) > MOST_CLASSES:
            raise PozzolanError(
                f"{name!r} is text with {len(classes)} different values, such as {quoted(classes, 3)}. "
                f"A target is a number or at most {MOST_CLASSES} classes. Name another with --target."
            )
        return target.replace(classes=classes), as_positions(labels, classes)
    values = sheet.numbers(name, spec.missing_words)
    code = _missing_code(sheet, name, values, spec)
    values = np.where(values == code, np.nan, values)
    target = target.replace(missing_code=code, is_strength=meaning.is_strength, age=meaning.age)
    return _with_specimen(sheet, target, values, spec)


def _with_specimen(
    sheet: Sheet, target: Target, values: np.ndarray, spec: DataSpec
) -> tuple[Target, np.ndarray]:
    """Says which shape the strengths are of, if they are all of one, or converts them to cylinders."""
    column, shapes = _specimens(sheet)
    labels = sheet.labels(column)
    found = (
        {shapes.get(text) for text in labels[~np.isnan(values)]}
        if column
        else {sheet.meanings[target.name].shape}
    )
    shape = spec.specimen or (found.pop() if len(found) == 1 else None)
    if not spec.to_cylinder:
        return target.replace(specimen=None if shape == "prism" else shape), values
    if quantity(target.unit) != "stress" or not (column or shape):
        raise PozzolanError(
            f"To convert {target.name!r} to cylinders it needs a unit of strength, and a column of specimen "
            "shapes. Set `units`, or `specimen` if all of the specimens are alike."
        )
    conversion = Conversion(
        factors=spec.cylinder_factors, shape=shape, column=column, labels=tuple(shapes.items())
    )
    converted = to_cylinder(values, target.unit, labels, conversion, sheet.place)
    return target.replace(specimen="cylinder", conversion=conversion), converted


def _specimens(sheet: Sheet) -> tuple[str | None, dict[str, Shape]]:
    """The column that names the specimens' shapes, if there is one, and the shape that each label means."""
    for name in sheet.having(Role.SPECIMEN):
        labels = categories_of(sheet.labels(name))[:MOST_CATEGORIES]
        if shapes := {text: shape for text in labels if (shape := read_header(text).shape)}:
            return name, shapes
    return None, {}
