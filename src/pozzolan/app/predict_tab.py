"""One mix, typed in."""

from typing import Any

import gradio as gr
import numpy as np
import pandas as pd
from markupsafe import Markup

from pozzolan.app.markup import NOTHING, paragraph, picture, reporting
from pozzolan.app.state import AppState
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.dataset import decode
from pozzolan.data.matching.conform import conform
from pozzolan.data.reading import Table, from_frame
from pozzolan.errors import PozzolanError
from pozzolan.explain.age_curve import over_age
from pozzolan.explain.shapley import explain
from pozzolan.figures.effect_plots import age_curve
from pozzolan.figures.labels import amount, name_of, names_of, number, with_unit
from pozzolan.figures.shap_plots import shap_waterfall
from pozzolan.models.model import Model

HIGH_STRENGTH_MPA = 60


def predict_tab(state: AppState, chosen: gr.Dropdown) -> None:
    @gr.render(inputs=chosen, triggers=[chosen.change], show_progress="hidden")
    def draw(reference: str | None) -> None:
        try:
            model = state.model(reference)
        except PozzolanError as error:
            gr.HTML(paragraph(error, "problem"))
            return
        start = _typical(model)
        with gr.Row():
            with gr.Column(scale=2, min_width=300), gr.Row():
                fields = [_field(model, i, value) for i, value in enumerate(start)]
            with gr.Column(scale=3, min_width=300):
                result = gr.HTML(answer(model, start), elem_id="answer")
                charts = gr.HTML(figures(model, start), elem_id="figures")

        @reporting(result)
        def update(*values: Any) -> Markup:
            return answer(model, values)

        # The number is sent ahead of the figures, which take longer to draw.
        quick: Any = {
            "inputs": fields,
            "queue": False,
            "show_progress": "hidden",
            "trigger_mode": "always_last",
        }
        changed = gr.on([field.change for field in fields], update, outputs=result, **quick)
        changed.then(lambda *values: figures(model, values), outputs=charts, **quick)


def answer(model: Model, values: Any) -> Markup:
    target, row = model.schema.target, model.predict(_mix(model, values)).iloc[0]
    if model.intervals is None:
        headline, details = row["prediction"], [f"Probability {row['probability']:.0%}"]
    else:
        level = f"{100 * model.intervals.confidence_level:g}% interval"
        headline = amount(row["prediction"], target)
        details = [f"{level}: {number(row['lower'])} to {amount(row['upper'], target)}"]
        if target.is_strength and quantity(target.unit) == "stress":
            details += _strength_class(model, row)
    return (
        paragraph(name_of(target), "label")
        + paragraph(headline, "headline")
        + paragraph(" · ".join(details))
        + paragraph(row["warning"] and f"Do not rely on this. {row['warning']}", "caution")
    )


def figures(model: Model, values: Any) -> Markup:
    try:
        X = conform(_mix(model, values), model.schema, model.precedent)[0]
    except PozzolanError:
        return NOTHING  # the answer says why
    explanations = explain(model, X)
    likeliest = max(explanations, key=lambda each: each.base + each.values.sum())
    waterfall = picture(shap_waterfall(model.schema, likeliest, 0), "What each input adds (SHAP)")
    has_ages = model.schema.age is not None and np.nanstd(model.data.X[:, model.schema.age]) > 0
    return (
        picture(age_curve(over_age(model, X[0])), "The prediction over age") if has_ages else NOTHING
    ) + waterfall


def _strength_class(model: Model, row: pd.Series) -> list[str]:
    target = model.schema.target
    if read_header(target.name).has("other_strength"):
        return []
    lower, middle, upper = (
        convert(row[name], target.unit, "MPa") >= HIGH_STRENGTH_MPA
        for name in ("lower", "prediction", "upper")
    )
    grade = (
        f"High strength ({HIGH_STRENGTH_MPA} MPa or more)"
        if middle
        else f"Normal strength (below {HIGH_STRENGTH_MPA} MPa)"
    )
    return [grade + (", but the interval spans both classes" if lower != upper else "")]


def _mix(model: Model, values: Any) -> Table:
    """Without the inputs that follow from others, such as w/c, which the model works out."""
    typed = pd.DataFrame([values], columns=model.schema.names)
    return from_frame(typed.drop(columns=typed.columns[list(model.precedent.derived)]), "This mix")


def _typical(model: Model) -> list[Any]:
    """A tested row near the middle of them all, since a mix of medians may be like none."""
    rows = pd.DataFrame(model.data.X)
    gaps = ((rows - rows.median()).abs() / rows.std().replace(0, 1)).fillna(3).sum(axis=1)
    # A number box cannot start empty, and the model reads a blank number as the mean.
    is_label = [bool(column.categories) for column in model.schema.inputs]
    row = rows.iloc[gaps.argmin()].fillna(rows.mean().mask(is_label)).round(6)
    return [
        None if pd.isna(value) else value
        for value in decode(model.schema, row.to_numpy()[None]).iloc[0].tolist()
    ]


def _field(model: Model, position: int, value: Any) -> gr.Number | gr.Dropdown:
    column = model.schema.inputs[position]
    label = with_unit(names_of(model.schema)[position], column)
    if column.categories:
        return gr.Dropdown(list(column.categories), value=value, label=label, interactive=True, min_width=140)
    low, high = model.domain.low[position], model.domain.high[position]
    step = 1 if high - low > 20 else 10 ** np.floor(np.log10((high - low) / 10 or 1))
    info = f"Tested: {low:.5g} to {high:.5g}"
    is_typed = position not in model.precedent.derived
    return gr.Number(
        value, label=label, info=info, step=step, interactive=True, visible=is_typed, min_width=140
    )
