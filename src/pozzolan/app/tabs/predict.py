"""One mix, typed in."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from flask import Blueprint

from pozzolan.app.form import Field, Form, Group
from pozzolan.app.outputs import chart
from pozzolan.app.parts import part, span
from pozzolan.app.state import state
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.matching.conform import conform
from pozzolan.data.mixes.batch_tests import STANDARD_AGE, ages_in_days
from pozzolan.data.reading import Table, from_frame
from pozzolan.data.schema import AGGREGATES, BINDERS, CONDITIONS, Column, Role
from pozzolan.errors import PozzolanError
from pozzolan.explain.age_curve import over_age
from pozzolan.explain.shapley import explain
from pozzolan.figures.effect_plots import age_curve
from pozzolan.figures.labels import amount, name_of, names_of, output_label, with_unit
from pozzolan.models.model import Model
from pozzolan.wording import number

routes = Blueprint("predict", __name__, url_prefix="/predict")

HIGH_STRENGTH_MPA = 60
MOST_BARS, FEW_INPUTS, MOSTLY = 8, 12, 0.5
KINDS = {
    "Binders and fillers": (*BINDERS, Role.FILLER),
    "Water and admixtures": (Role.WATER, Role.WATER_BINDER, Role.ADMIXTURE),
    "Aggregates and fibres": (*AGGREGATES, Role.FIBRE),
    "Age and conditions": CONDITIONS,
}
OTHER, RARE = "Other inputs", "Inputs that most tested mixes left blank"


@dataclass(frozen=True)
class Input:
    column: Column
    field: Field
    group: str
    may_be_blank: bool


class Answer(NamedTuple):
    label: str
    headline: str
    details: list[str]


@routes.post("/fields")
def fields() -> str:
    inputs, groups = _inputs(state().chosen(form := Form.sent()).model, state().read_only), defaultdict(list)
    for each in inputs:
        groups[each.group].append(each.field)
    if len(inputs) <= FEW_INPUTS:
        return part(
            "controls.groups", form=form, groups=[Group("The mix", [each.field for each in inputs], True)]
        )
    titles = [title for title in (*KINDS, OTHER, RARE) if groups[title]]
    listed = [Group(title, groups[title], title in KINDS or title == titles[0]) for title in titles]
    return part("controls.groups", form=form, groups=listed)


@routes.post("/answer")
def answer() -> str:
    chosen = state().chosen(form := Form.sent())
    mix = _mix(chosen.model, form)
    rows = [(each, each.predict(mix).iloc[0]) for each in chosen.model.properties]
    return part(
        "predict.answer",
        chosen=chosen,
        answers=[_answer(model, row, not chosen.reservations) for model, row in rows],
        warnings=list(dict.fromkeys(row["warning"] for _, row in rows if row["warning"])),
    )


@routes.post("/reasons")
def reasons() -> str:
    try:
        whole = state().chosen(form := Form.sent()).model
        mix = _mix(whole, form)
        rows = [(model, conform(mix, model.schema, model.precedent)[0]) for model in whole.properties]
    except PozzolanError:
        return ""  # the answer says why
    return "".join(
        part("predict.reasons", curve=_curve(model, X[0]), **_contributions(model, X)) for model, X in rows
    )


def _answer(model: Model, row: pd.Series, is_sound: bool) -> Answer:
    target = model.schema.target
    if model.intervals is None:
        return Answer(
            name_of(target), row["prediction"], [f"Probability {row['probability']:.0%}"] * is_sound
        )
    level = f"{100 * model.intervals.confidence_level:g}% interval"
    details = [f"{level}: {number(row['lower'])} to {amount(row['upper'], target)}"]
    if target.is_strength and quantity(target.unit) == "stress":
        details += _strength_class(model, row)
    return Answer(name_of(target), amount(row["prediction"], target), details)


def _strength_class(model: Model, row: pd.Series) -> list[str]:
    target = model.schema.target
    if read_header(target.name).has("other_strength"):
        return []
    lower, middle, upper = (
        convert(row[name], target.unit, "MPa") >= HIGH_STRENGTH_MPA
        for name in ("lower", "prediction", "upper")
    )
    limit = amount(convert(HIGH_STRENGTH_MPA, "MPa", target.unit), target)
    grade = f"High strength ({limit} or more)" if middle else f"Normal strength (below {limit})"
    return [grade + (", but the interval spans both classes" if lower != upper else "")]


def _curve(model: Model, x: np.ndarray) -> Any:
    if model.schema.age is None or not np.nanstd(model.data.X[:, model.schema.age]) > 0:
        return None
    return chart("The prediction over age", lambda width: age_curve(over_age(model, x), width))


def _contributions(model: Model, X: np.ndarray) -> dict[str, Any]:
    """The SHAP values of the inputs that matter most, and the sum of the rest."""
    schema, every = model.schema, explain(model, X)
    if len(classes := schema.target.classes or ()) == 2:  # only the second of two is explained
        every.append(every[0].replace(values=-every[0].values, base=1 - every[0].base, label=classes[0]))
    found = max(every, key=lambda each: each.base + each.values.sum())
    values = found.values[0]
    names, (shown, rest) = names_of(schema), np.split(np.argsort(-abs(values), kind="stable"), [MOST_BARS])
    bars = {f"{names[i]} = {amount(X[0, i], schema.inputs[i])}": values[i] for i in shown}
    bars |= {f"{len(rest)} more": values[rest].sum()} if len(rest) else {}
    longest = max(map(abs, bars.values())) or 1
    decimals = int(np.clip(2 - np.floor(np.log10(longest)), 0, 6))
    return {
        "subject": output_label(schema.target, found.label, 200),
        "average": number(found.base),
        "bars": [(label, f"{value:+z.{decimals}f}", value / longest) for label, value in bars.items()],
    }


def _mix(model: Model, form: Form) -> Table:
    cells: dict[str, Any] = {}
    for each in _inputs(model, state().read_only):
        if each.column.categories:
            cells[each.column.name] = form.text(each.field) or np.nan
        else:
            value = (form.number if each.may_be_blank else form.required)(each.field)
            cells[each.column.name] = np.nan if value is None else value
    return from_frame(pd.DataFrame([cells]), "This mix")


@lru_cache(maxsize=4)
def _inputs(whole: Model, read_only: bool) -> list[Input]:
    """The inputs of every property, without those that follow from others, such as w/c.

    The boxes start from a tested mix, unless the data is not to be seen.
    """
    found: dict[str, Input] = {}
    roles = Counter(column.role for column in whole.whole_schema.inputs)
    for model in whole.properties:
        precedent, start = model.precedent, _typical(model)
        for i, (name, column) in enumerate(zip(names_of(model.schema), model.schema.inputs, strict=True)):
            if i in precedent.derived or column.name in found:
                continue
            # Named by role where that is clear, so that a typed amount stays when another model is chosen.
            key = f"{column.role if column.role and roles[column.role] == 1 else column.name}:{column.unit}"
            field = partial(Field, key, with_unit(name, column))
            value = np.nan if read_only else start[i]
            if labels := column.categories:
                choices = {"": "Not given"} | {label: label for label in labels}
                made = field(choices=choices, start="" if np.isnan(value) else labels[int(value)])
            else:
                hint = f"Tested: {span(model.domain.low[i], model.domain.high[i])}"
                made = field(start="" if np.isnan(value) else f"{value:.10g}", hint=hint)
            kind = next((title for title, own in KINDS.items() if column.role in own), OTHER)
            group = RARE if precedent.blank_shares[i] > MOSTLY else kind
            may_be_blank = column.role != Role.AGE and (precedent.usual_blanks[i] or not column.role)
            found[column.name] = Input(column, made, group, may_be_blank or precedent.blank_shares[i] > 0)
    source, known = whole.schema.source_column, tuple(filter(None, whole.sources))
    if source and source not in found and known[1:] and not read_only:
        choices = {"": "A new one"} | {name: name for name in known}
        made = Field(f"source:{source}", source, choices=choices, hint="The study or laboratory")
        found[source] = Input(Column(name=source, categories=known), made, list(KINDS)[-1], True)
    return list(found.values())


def _typical(model: Model) -> np.ndarray:
    """A tested row near the middle, at the standard age if any is. A mix of medians may be like none."""
    rows = pd.DataFrame(model.data.X)
    gaps = ((rows - rows.median()).abs() / rows.std().replace(0, 1)).fillna(1 - rows.isna().mean())
    is_other_age = ages_in_days(model.schema, model.data.X) != STANDARD_AGE
    return model.data.X[np.lexsort([gaps.sum(axis=1), is_other_age])[0]]
