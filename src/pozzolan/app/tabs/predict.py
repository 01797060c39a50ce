"""The answer for one typed mix, and the reasons for it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from flask import Blueprint

from pozzolan.app.form import Form
from pozzolan.app.mix import mix_groups, typed_mix
from pozzolan.app.outputs import chart
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.matching.conform import conform
from pozzolan.errors import PozzolanError
from pozzolan.explain.age_curve import over_age
from pozzolan.explain.shapley import explain
from pozzolan.figures.effect_plots import age_curve
from pozzolan.figures.labels import amount, name_of, names_of, output_label
from pozzolan.models.model import Model
from pozzolan.wording import number

routes = Blueprint("predict", __name__, url_prefix="/predict")

HIGH_STRENGTH_MPA = 60
MOST_BARS = 8


class Answer(NamedTuple):
    label: str
    headline: str
    details: list[str]


@routes.post("/fields")
def fields() -> str:
    model = state().chosen(form := Form.sent()).model
    return part("controls.groups", form=form, groups=mix_groups(model))


@routes.post("/answer")
def answer() -> str:
    chosen = state().chosen(form := Form.sent())
    mix = typed_mix(chosen.model, form)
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
        mix = typed_mix(whole, form)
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
