"""A request's strengths and code clauses, in the model's own units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.meaning import read_header
from pozzolan.data.schema import BINDERS, CylinderFactors, Role, Schema
from pozzolan.data.units import convert, quantity
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign import codes
from pozzolan.mixdesign.limits import specimen_columns
from pozzolan.mixdesign.request import Request, Span
from pozzolan.mixdesign.space import Space

STANDARD_AGE = 28.0
# How far a ratio that is fixed may stray, since the masses are rounded.
WATER_BINDER_SLACK = 0.004
REPLACEMENT_SLACK = 0.4


@dataclass(frozen=True)
class Strength:
    """At `age` days, the interval's lower end reaches `lower`, and the prediction reaches `average`."""

    age: float | None
    lower: float
    average: float = -np.inf

    @property
    def when(self) -> str:
        return f" at {self.age:g} days" if self.age else ""


@dataclass(frozen=True)
class Rule:
    """A limit on something that is worked out from a mix without the model."""

    name: str
    measure: Callable[[np.ndarray], np.ndarray]
    span: Span


def strengths(data: Dataset, request: Request, space: Space) -> tuple[list[Strength], list[str]]:
    """One requirement for each age, the latest last."""
    target, notes = data.schema.target, []
    usual_age = STANDARD_AGE if data.schema.age is not None else target.age
    ages = request.age or [usual_age] * len(request.strength)
    wanted = sorted(map(Strength, ages, request.strength), key=lambda each: (each.age or 0, each.lower))
    if request.specified or request.exposure:
        specimen = _specimen(data.schema, request, space)
        if request.specified:
            wanted[-1], note = _by_aci(wanted[-1], request, specimen, target.unit)
            notes.append(note)
        for name in request.exposure:
            least = convert(codes.exposure_limits(name).strength(specimen), "MPa", target.unit)
            wanted.append(Strength(STANDARD_AGE, least))
    merged: dict[float | None, Strength] = {}
    for each in wanted:
        age = each.age or (STANDARD_AGE if request.exposure else None)
        other = merged.get(age, each)
        merged[age] = Strength(age, max(each.lower, other.lower), max(each.average, other.average))
    notes += _check_ages(data, [age for age in merged if age])
    return sorted(merged.values(), key=lambda each: each.age or 0), notes


def rules(schema: Schema, request: Request, space: Space, limits: dict[int, Span]) -> Iterator[Rule]:
    parts = space.ingredients
    if request.water_binder is not None:
        yield Rule("w/b", parts.water_binder, _loosened(space.water_binder, WATER_BINDER_SLACK))
    if request.replacement is not None:
        yield Rule("replacement (%)", parts.replacement, _loosened(space.replacement, REPLACEMENT_SLACK))
    for i in {formula.column for formula in space.formulas} & set(limits):
        yield Rule(schema.names[i], _column(i), _loosened(limits[i], 0.01 * abs(limits[i].low)))
    additions = parts.having(*BINDERS, Role.FILLER) & ~parts.having(Role.CEMENT)

    def cement(X: np.ndarray) -> np.ndarray:
        k_values = parts.constant("k_value")[additions]
        return codes.equivalent_cement(parts.total(X, Role.CEMENT), parts.masses(X)[:, additions], k_values)

    def water_cement(X: np.ndarray) -> np.ndarray:
        return parts.total(X, Role.WATER) / np.maximum(cement(X), 1)

    for name in request.exposure:
        exposure = codes.exposure_limits(name)
        if exposure.cement and exposure.water_cement:
            yield Rule(f"{name.upper()}'s cement + k × additions (kg/m3)", cement, Span(low=exposure.cement))
            yield Rule(f"{name.upper()}'s w/c", water_cement, Span(high=exposure.water_cement))


def _column(position: int) -> Callable[[np.ndarray], np.ndarray]:
    return lambda X: X[:, position]


def _loosened(span: Span, slack: float) -> Span:
    return Span(span.low - slack, span.high + slack) if span.low == span.high else span


def _specimen(schema: Schema, request: Request, space: Space) -> Literal["cube", "cylinder"]:
    target = schema.target
    if quantity(target.unit) != "stress" or read_header(target.name).has("other_strength"):
        raise PozzolanError(
            f"The codes need a compressive strength with a unit, and the model predicts {target.name!r}. "
            "If only its unit is missing, train again with --unit COL=MPa."
        )
    held = (shapes[int(space.low[i])] for i, shapes in specimen_columns(schema).items() if space.low[i] >= 0)
    of_mix = next((shape for shape in held if shape), None)
    known = "cylinder" if target.conversion else target.specimen or of_mix
    if known and request.specimen not in (None, known):
        raise PozzolanError(f"The model's strengths are of {known}s, not {request.specimen}s.")
    specimen = known or request.specimen
    if specimen not in ("cube", "cylinder"):
        raise PozzolanError(
            "Are the model's strengths of cubes or of cylinders? The codes depend on it, and the data does "
            "not say. Add --specimen cube or --specimen cylinder."
        )
    return "cube" if specimen == "cube" else "cylinder"


def _by_aci(asked: Strength, request: Request, specimen: str, unit: str | None) -> tuple[Strength, str]:
    """The plant's scatter and the model's interval overlap, so their margins are met apart, not added."""
    specified = convert(asked.lower, unit, "MPa")
    if request.deviation and request.tests and request.tests >= codes.FEWEST_TESTS:
        deviation = convert(request.deviation, unit, "MPa") * codes.deviation_factor(request.tests)
        average, basis = codes.required_average_with_record(specified, deviation), f"{request.tests} tests"
    else:
        average, basis = codes.required_average_without_record(specified), "no record of 15 tests or more"
    average = convert(average, "MPa", unit)
    note = f"ACI 301, with {basis}: f'c = {asked.lower:g} {unit} on cylinders needs f'cr = {average:.5g}."
    share = CylinderFactors().cube if specimen == "cube" else 1
    if specimen == "cube":
        note += f" The model's strengths are of cubes, so both are divided by {share:g}."
    return Strength(asked.age, asked.lower / share, average / share), note


def _check_ages(data: Dataset, ages: list[float]) -> list[str]:
    schema = data.schema
    if schema.age is not None:
        days = convert(data.X[:, schema.age], schema.inputs[schema.age].unit or "days", "days")
        tested = Span(np.nanmin(days), np.nanmax(days))
        if outside := [age for age in ages if not tested.low - 1e-9 <= age <= tested.high + 1e-9]:
            raise PozzolanError(f"The model knows ages of {tested} days, and not {outside[0]:g}. See --age.")
    elif schema.target.age and set(ages) - {schema.target.age}:
        raise PozzolanError(f"The model knows the strength at {schema.target.age:g} days only.")
    elif len(ages) > 1:
        raise PozzolanError("The model has no age among its inputs, so it cannot tell two ages apart.")
    elif not schema.target.age:
        return ["The data gives no age, so the strength is at whatever age its mixes were tested."]
    return []
