"""A request's strengths and code clauses, in the model's own units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.specimens import cube_strength
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.batch_tests import STANDARD_AGE
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign import codes
from pozzolan.mixdesign.limits import air_column, specimen_columns
from pozzolan.mixdesign.request import USUAL_AIR, Request, Span
from pozzolan.mixdesign.space import Space

# The usual rule of thumb for entrained air, and the most air that it is trusted for, in %.
LOSS_PER_POINT_OF_AIR = 0.05
MOST_AIR = 10


@dataclass(frozen=True)
class Strength:
    """At `age` days, the 5% fractile reaches `lower`, and the prediction reaches `average`."""

    age: float | None
    lower: float
    average: float = -np.inf

    @property
    def when(self) -> str:
        return f" at {self.age:g} days" if self.age else ""


def latest_age(data: Dataset, request: Request) -> float:
    """In days, after checking that the model knows it."""
    ages = [*(request.age or [STANDARD_AGE]), *([STANDARD_AGE] if request.exposure else [])]
    if data.schema.age is not None:
        _check_ages(data, ages)
    return max(ages)


def strengths(data: Dataset, request: Request, mix: np.ndarray) -> tuple[list[Strength], list[str]]:
    """One requirement for each age, the latest last. The specimen is that of `mix`, a row of inputs."""
    target, notes = data.schema.target, []
    usual_age = STANDARD_AGE if data.schema.age is not None else target.age
    ages = request.age or [usual_age] * len(request.strength)
    wanted = sorted(map(Strength, ages, request.strength), key=lambda each: (each.age or 0, each.lower))
    if request.specified or request.exposure or request.specimen:
        specimen = _specimen(data.schema, request, mix)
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


def retained_with_air(schema: Schema, space: Space) -> tuple[float, list[str]]:
    """The share of the predicted strength that is left with air that the model does not know of."""
    extra = space.air - USUAL_AIR
    if air_column(schema) is not None or extra <= 0:
        return 1, []
    if space.air > MOST_AIR or not schema.target.is_strength:
        raise PozzolanError(
            f"The model has no air content among its inputs, so the effect of {space.air:g}% is unknown. "
            f"A strength can be corrected for up to {MOST_AIR}%."
        )
    loss = LOSS_PER_POINT_OF_AIR * extra
    return 1 - loss, [
        f"The model knows nothing of air, so its strengths are cut by {loss:.0%} for {space.air:g}% air: "
        f"{LOSS_PER_POINT_OF_AIR:.0%} for each point over {USUAL_AIR:g}%. `predict` gives them uncut. "
        "Find the dose of air entrainer by trial."
    ]


def _specimen(schema: Schema, request: Request, mix: np.ndarray) -> Literal["cube", "cylinder"]:
    target = schema.target
    is_compressive = quantity(target.unit) == "stress" and not read_header(target.name).has("other_strength")
    if (request.specified or request.exposure) and not is_compressive:
        raise PozzolanError(
            f"The codes need a compressive strength with a unit, and the model predicts {target.name!r}. "
            "If only its unit is missing, train again with --unit COL=MPa."
        )
    held = (shapes[int(mix[i])] for i, shapes in specimen_columns(schema).items() if mix[i] >= 0)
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
    table = "psi" if unit in ("psi", "ksi") else "MPa"
    specified = round(convert(asked.lower, unit, table), 9)
    if request.deviation and request.tests and request.tests >= codes.FEWEST_TESTS:
        deviation = convert(request.deviation, unit, table) * codes.deviation_factor(request.tests)
        average = codes.required_average_with_record(specified, deviation, table)
        basis = f"{request.tests} tests"
    else:
        average = codes.required_average_without_record(specified, table)
        basis = "no record of 15 tests or more"
    lower, average = asked.lower, convert(average, table, unit)
    note = f"ACI 301, with {basis}: f'c = {lower:g} {unit} on cylinders needs f'cr = {average:.5g}."
    if specimen == "cube":
        lower, average = cube_strength(lower, unit), cube_strength(average, unit)
        note += f" The model's strengths are of cubes, on which these are {lower:.5g} and {average:.5g}."
    return Strength(asked.age, lower, average), note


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
