"""Finding what is to be predicted, and the columns that only restate it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import closest, suggest
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import quantity
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.compiling.patterns import (
    MOST,
    TOO_FEW_TO_TELL,
    amounts_in,
    group_rows,
    has_recipe,
    looks_chosen,
    numbers_in,
    share_varying,
    unnumbered,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import Measurement, Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import either


def choose_target(sheet: Sheet, spec: DataSpec) -> Sheet:
    """The sheet with its `target` set, or with the columns to be `gathered` into one."""
    sheet = _mark_replicates(replace(sheet, target=sheet.find(spec.target) or ""), spec)
    if sheet.target:
        return sheet
    spoken_for = sheet.find_all((*spec.ignore, *spec.inputs, *spec.formulas, spec.mix, spec.source))
    free = {n: m for n, m in sheet.meanings.items() if n not in spoken_for and sheet.cells[n].count()}
    results = [n for n, m in free.items() if m.role == Role.RESULT and not m.has("deviation", "estimate")]
    strengths = [n for n in results if free[n].is_strength and not mostly_text(sheet.cells[n])]
    strengths = [name for name in strengths if not free[name].has("other_strength")]
    recipes = group_rows(sheet, amounts_in(sheet))
    unnamed = [name for name in free if _may_be_result(sheet, name, recipes)]
    stresses = [name for name in unnamed if quantity(free[name].unit) == "stress"]
    tests = [name for name in results if not free[name].has("result.footprint")]
    # A lone word such as "slump" outweighs other measurements only in the last column. A rebound never does.
    is_last = tests == list(free)[-1:] and not free[tests[0]].has("result.nondestructive") if tests else False
    tiers = (
        [name for name in strengths if free[name].has("compressive")],
        [name for name in strengths if free[name].has("strength")],
        [name for name, meaning in free.items() if meaning.tags == {"target"}],
        stresses and stresses + [name for name in tests if free[name].is_strength],
        tests and (tests if is_last else tests + unnamed),
        unnamed if has_recipe(sheet) and unnamed == list(free)[-1:] else [],
    )
    candidates = _distinct(sheet, next(filter(None, tiers), []))
    if len(candidates) == 1:
        candidates += _responding(sheet, candidates[0], [*tests, *unnamed])
    if len(candidates) == 1:
        note = f"The target is taken to be {candidates[0]!r}. --target names another."
        return _mark_replicates(replace(sheet, target=candidates[0], notes=(*sheet.notes, note)), spec)
    if candidates and set(candidates) <= set(strengths) and _can_gather(sheet, candidates):
        return replace(sheet, gathered=tuple(measurement(sheet, name) for name in candidates))
    unexplained = [name for name, meaning in free.items() if meaning.role is None]
    likely = [*candidates, *results, *unnamed[::-1]]
    options = list(dict.fromkeys(likely if results else [*likely, *unexplained[::-1]])) or list(free)
    if spec.target:
        hint = suggest(spec.target, list(sheet.meanings))
        raise PozzolanError(f"{sheet.name} has no column {spec.target!r} to be the --target. {hint}")
    if not options:
        raise PozzolanError(f"{sheet.name} has no column with values that could be the --target.")
    raise PozzolanError(
        f"It is not evident what to predict from {sheet.name}. Name {either(options)} with --target."
    )


def names_every_age(name: str, headers: list[str]) -> bool:
    """Whether the name is no one column's, and may mean a strength that has a column for each age."""
    meaning = read_header(name)
    is_plain = meaning.is_strength and meaning.age is None and meaning.tags <= {"compressive", "strength"}
    return is_plain and len(closest(name, headers)) != 1


def measurement(sheet: Sheet, name: str) -> Measurement:
    meaning = sheet.meanings[name]
    return Measurement(name=name, unit=meaning.unit, age=meaning.age, specimen=meaning.shape)


def _may_be_result(sheet: Sheet, name: str, recipes: np.ndarray) -> bool:
    """Whether a column that no word explains holds what look like measurements."""
    meaning = sheet.meanings[name]
    if meaning.role or not meaning.tags <= {"unknown", "instrument"} or mostly_text(sheet.cells[name]):
        return False
    if len(recipes) <= TOO_FEW_TO_TELL:
        return meaning.is_strength
    return quantity(meaning.unit) != "content" and not looks_chosen(numbers_in(sheet, name), recipes)


def _responding(sheet: Sheet, name: str, others: list[str]) -> list[str]:
    """The results that change with a mix's conditions, if this one was measured before them."""
    unchanged = group_rows(sheet, [*amounts_in(sheet), name])
    conditions = sheet.having(Role.AGE, Role.CONDITION)
    if not conditions or share_varying(group_rows(sheet, conditions), unchanged) < MOST:
        return []
    return [other for other in others if share_varying(group_rows(sheet, [other]), unchanged) > MOST / 2]


def _distinct(sheet: Sheet, names: list[str]) -> list[str]:
    """For each age and shape, the mean rather than its replicates, in one unit."""
    if sheet.having(Role.AGE):
        names = [name for name in names if sheet.meanings[name].age is None] or names
    tests = defaultdict(list)
    for name in names:
        tests[sheet.meanings[name].age, sheet.meanings[name].shape].append(name)
    kept = []
    for alike in tests.values():
        alike = [name for name in alike if sheet.meanings[name].has("mean")] or alike
        first = sheet.meanings[alike[0]]
        restated = [n for n in alike if (m := sheet.meanings[n]).tags == first.tags and m.unit != first.unit]
        kept += [name for name in alike if name not in restated]
    # "Cube 1" and "Cube 2" beside a plain "Mean" are still its replicates.
    return [name for name in kept if not sheet.meanings[name].has("replicate")] or kept


def _can_gather(sheet: Sheet, names: list[str]) -> bool:
    """Whether the columns differ only in their age, their specimen or the number of the replicate."""
    meanings = [sheet.meanings[name] for name in names]
    aged = {meaning.age is not None for meaning in meanings}
    if len(aged) > 1 or (aged == {True} and sheet.having(Role.AGE)):
        return False
    tests = {(meaning.age, meaning.shape) for meaning in meanings}
    return len({(m.age, m.shape, unnumbered(n)) for n, m in zip(names, meanings, strict=True)}) == len(tests)


def _mark_replicates(sheet: Sheet, spec: DataSpec) -> Sheet:
    """Finds replicates, their mean and their spread by arithmetic, whatever they are called."""
    meanings = dict(sheet.meanings)
    names = [*sheet.having(None, Role.RESULT, Role.IDENTIFIER), *sheet.find_all([sheet.target])]
    numbers = sheet.cells[list(dict.fromkeys(names))].select_dtypes(float)
    results = {sheet.target, *sheet.having(Role.RESULT)}
    families = defaultdict(list)
    for name in numbers:
        families[unnumbered(name), meanings[name].age].append(name)
    for family in (family for family in families.values() if len(family) > 1):
        tests, first = numbers[family], meanings[family[0]]
        average = tests.mean(axis=1)
        others = [name for name in numbers if name not in family]
        means = [n for n in others if results & {n, *family} and _agree(numbers[n], average, 0.01)]
        if not means and not results.intersection(family):
            continue
        deviations = [tests.std(axis=1, ddof=lost) for lost in (0, 1)]
        spreads = [*deviations, tests.max(axis=1) - tests.min(axis=1)]
        spreads += [scale * deviation / average for deviation in deviations for scale in (1, 100)]
        # A spread needs its replicates, so a column that is mostly filled without them agrees by chance.
        beside = [name for name in others if (tests[numbers[name] > 0].count(axis=1) > 1).mean() > 0.5]
        found = {
            name: {"deviation"} for name in beside if any(_agree(numbers[name], s, 0.06) for s in spreads)
        }
        found |= {name: {"replicate"} for name in family if means}
        found |= {name: {"mean", *first.tags - {"replicate", "unknown"}} for name in means}
        for name in found.keys() - (set(sheet.find_all(spec.roles)) - results):
            meanings[name] = replace(meanings[name], role=Role.RESULT, tags=meanings[name].tags | found[name])
        for name in means:
            own = meanings[name]
            meanings[name] = replace(own, unit=own.unit or first.unit, age=own.age or first.age)
    return replace(sheet, meanings=meanings)


def _agree(first: pd.Series, second: pd.Series, tolerance: float) -> bool:
    both = first.notna() & second.notna() & (second != 0)
    return both.sum() >= 3 and np.isclose(first[both], second[both], rtol=tolerance).mean() > 0.6
