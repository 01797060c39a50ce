"""Where a column's values show that it is not what a word in its header suggests."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pozzolan.data.columns.doubts import Question
from pozzolan.data.columns.headers import stem
from pozzolan.data.columns.meaning import MATERIALS, STRENGTHS, Meaning
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.columns.values import mostly_text, only_numbers
from pozzolan.data.compiling.patterns import (
    FEW_LEVELS,
    TOO_FEW_TO_TELL,
    amounts_in,
    group_rows,
    is_crossed,
    is_reused,
    looks_chosen,
    numbers_in,
    share_varying,
)
from pozzolan.data.compiling.sheet import Change, Sheet
from pozzolan.data.schema import BINDERS, Role

STRONGEST_MPA = 400
CEMENT_CLASSES = (32.5, 42.5, 52.5, 33, 43, 53)  # of EN 197-1 and IS 269

IS_WATER = Question(
    "Is {} the water? Its values are too large for a ratio, so it is read so. If not:", "--role", "none"
)
IS_PROPERTY = Question(
    "Was {} measured on the concrete? Different mixes share its values, so it is read as a property of a "
    "material. If it is a result:",
    "--ignore",
)


def amounts_out_of_range(sheet: Sheet) -> Iterator[Change]:
    """A w/b of 170 is the water, a water of 0.45 is the w/b, and a cement of 42.5 is its class."""
    has_masses = any(only_numbers(sheet.cells[name]).median() > 100 for name in sheet.having(*BINDERS))
    # Beside small amounts of binder, a small water is a fraction or a batch's mass as they are.
    least_ratio = 0.1 if has_masses else np.inf if sheet.having(*BINDERS) else 0.25
    for name in sheet.having(Role.WATER_BINDER, Role.WATER, Role.CEMENT, Role.RESULT):
        meaning, numbers = sheet.meanings[name], only_numbers(sheet.cells[name])
        if meaning.unit or numbers.empty or (meaning.role == Role.RESULT and name == sheet.target):
            continue
        may_be_class = meaning.role == Role.CEMENT or (meaning.is_strength and len(numbers) > FEW_LEVELS)
        if meaning.role == Role.WATER_BINDER and numbers.median() > 100:
            if sheet.having(Role.WATER):
                yield name, replace(meaning, role=None), ""
            else:
                yield name, Meaning(Role.WATER, tags=frozenset({"water"}), question=IS_WATER), ""
        elif meaning.role == Role.WATER and numbers.between(least_ratio, 1.2).all():
            # It may be the share of water in a solution, or in the whole mix.
            if len(sheet.having(Role.WATER)) > 1 or (not has_masses and sheet.having(Role.WATER_BINDER)):
                continue
            note = f"{name!r} is read as the w/b, from its values."
            yield name, Meaning(Role.WATER_BINDER, tags=frozenset({"water_binder"})), note
        elif meaning.is_strength and len(stem(name)) <= 3 and numbers.max() <= 1 and _has_strength(sheet):
            yield name, Meaning(), f"{name!r} never exceeds 1, so it is no strength."
        elif may_be_class and numbers.isin(CEMENT_CLASSES).mean() > 0.9:
            note = f"{name!r} is read as the cement's strength class, from its values."
            yield name, _as_property(meaning), note


def inputs_called_otherwise(sheet: Sheet) -> Iterator[Change]:
    """Conditions and properties of materials whose headers sound like results or identifiers."""
    recipes = group_rows(sheet, amounts_in(sheet))
    tests = group_rows(sheet, amounts_in(sheet) + sheet.having(Role.AGE)) if amounts_in(sheet) else recipes
    # What is surely a property comes first, since others are known by moving in step with it.
    for name in sheet.having(Role.RESULT, None):
        if _is_too_strong(sheet, name):
            note = f"{name!r} is too high for concrete, so it is read as a property of a material."
            yield name, _as_property(sheet.meanings[name]), note
    for name in sheet.having(Role.RESULT, Role.IDENTIFIER):
        meaning, values = sheet.meanings[name], numbers_in(sheet, name)
        if name == sheet.target or meaning.has("compressive", "deviation", "estimate", "note", "mean"):
            continue
        if mostly_text(sheet.cells[name]):
            if meaning.tags <= {"other_strength", "unknown"} and meaning.role == Role.RESULT:
                yield name, Meaning(), f"{name!r} holds words, so it is no strength."
        elif _is_likeliest_target(sheet, name):
            continue
        elif is_crossed(values, tests) and _may_be_set(meaning, values):
            note = f"{name!r} takes the same levels in each mix, so it is read as a condition."
            yield name, replace(meaning, role=Role.CONDITION), note
        elif _may_describe_material(meaning) and _is_paired_with_property(sheet, name):
            note = f"{name!r} stands beside the same property of a material, so it is read as another's."
            yield name, _as_property(meaning), note
        elif _may_describe_material(meaning) and share_varying(values, tests) < 0.5:
            if _follows_material(sheet, name, recipes):
                note = f"{name!r} changes only with a material, so it is read as its property."
                yield name, _as_property(meaning), note
            elif is_reused(values, recipes) and _is_before_results(sheet, name):
                yield name, replace(_as_property(meaning), question=IS_PROPERTY), ""


def _has_strength(sheet: Sheet) -> bool:
    strengths = (name for name in sheet.having(Role.RESULT) if sheet.meanings[name].is_strength)
    return any(only_numbers(sheet.cells[name]).median() > 1 for name in strengths)


def _as_property(meaning: Meaning) -> Meaning:
    return replace(meaning, role=None, tags=meaning.tags - STRENGTHS | {"property"})


def _is_too_strong(sheet: Sheet, name: str) -> bool:
    """A few values above any concrete's strength. Many different ones are results in a mistaken unit."""
    meaning, numbers = sheet.meanings[name], only_numbers(sheet.cells[name])
    if name == sheet.target or not meaning.is_strength or quantity(meaning.unit) != "stress":
        return False
    if meaning.unit == "GPa" and not meaning.has(*STRENGTHS):  # it may be the concrete's modulus
        return False
    typical = convert(float(numbers[numbers > 0].median()), meaning.unit, "MPa")
    return typical > STRONGEST_MPA and numbers.nunique() <= len(numbers) / 2


def _is_likeliest_target(sheet: Sheet, name: str) -> bool:
    """Whether it is the only strength in a table whose target is yet to be found, however few its values.

    It is not if it stands before the inputs, and they end with another test's result.
    """
    names = [n for n in sheet.meanings if n == name or n not in sheet.having(Role.IDENTIFIER, Role.SOURCE)]
    last = sheet.meanings[names[-1]]
    if names[0] == name != names[-1] and last.role == Role.RESULT and not last.has("result.footprint"):
        return False
    strengths = [other for other in sheet.having(Role.RESULT, None) if sheet.meanings[other].is_strength]
    return not sheet.target and strengths == [name]


def _may_be_set(meaning: Meaning, values: np.ndarray) -> bool:
    """Whole numbers in a row under a word such as "No." are only labels."""
    steps = np.diff(np.unique(values[~np.isnan(values)]))
    return not meaning.has("mix", "specimen", "result.slump") and not (steps == 1).all()


def _may_describe_material(meaning: Meaning) -> bool:
    """Aggregates and fibres have a density, an absorption, a modulus and a strength, just as concrete has."""
    shared = meaning.has("result.density", "result.absorption", "result.elasticity", *STRENGTHS)
    return shared and meaning.age is None and not meaning.has("concrete")


def _is_paired_with_property(sheet: Sheet, name: str) -> bool:
    """As "Absorption of NA" is with "Absorption of RCA", though no word says what NA is."""
    names, meaning = list(sheet.meanings), sheet.meanings[name]
    beside = (sheet.meanings[other] for other in names[max(0, names.index(name) - 1) :][:3])
    is_paired = any(not m.role and m.has(*MATERIALS) and m.kinds & meaning.kinds for m in beside)
    return is_paired and meaning.has("unknown") and _is_before_results(sheet, name)


def _follows_material(sheet: Sheet, name: str, recipes: np.ndarray) -> bool:
    """Whether the column has one value for each value of a material's type or property, over many recipes."""
    values = numbers_in(sheet, name)
    if len(np.unique(values[values > 0])) < 2 or not looks_chosen(values, recipes):
        return False
    known = ~np.isnan(values)
    for other in sheet.having(None):
        if sheet.meanings[other].has("property", "type", *MATERIALS):
            materials = group_rows(sheet, [other])[known]
            spare = len(np.unique(recipes[known])) - len(np.unique(materials))
            if spare >= TOO_FEW_TO_TELL and share_varying(values[known], materials) < 0.1:
                return True
    return False


def _is_before_results(sheet: Sheet, name: str) -> bool:
    """Sheets have their inputs on the left, so a property stands before every strength."""
    names = list(sheet.meanings)
    results = [other for other in sheet.having(Role.RESULT) if sheet.meanings[other].is_strength]
    results = [other for other in results if not mostly_text(sheet.cells[other])]
    results = [other for other in (*results, sheet.target) if other and other != name] or names[-1:]
    return all(names.index(other) > names.index(name) for other in results)
