"""The Design tab's fields."""

from typing import Any

import gradio as gr

from pozzolan.data.schema import BINDERS, INGREDIENTS, Role
from pozzolan.figures.labels import names_of, with_unit
from pozzolan.mixdesign.codes import EXPOSURES
from pozzolan.mixdesign.requirements import STANDARD_AGE
from pozzolan.mixdesign.tables import TRIAL_LITRES
from pozzolan.models.model import Model

RANGE = "LOW:HIGH"


class DesignForm:
    """The fields, under the names of the arguments of `design`."""

    def __init__(self, model: Model, others: list[tuple[str, str]]) -> None:
        schema, self.fields = model.schema, set[Any]()
        target, has_age = schema.target, schema.age is not None
        with gr.Row():
            usual = float(f"{model.data.y.mean():.2g}")
            self._strength = self._number(with_unit("Strength", target), usual)
            self._age = self._number("At age (days)", STANDARD_AGE if has_age else None, visible=has_age)
            self._early = self._number(with_unit("Early strength, if any", target), visible=has_age)
            self._early_age = self._number("At early age (days)", visible=has_age)
            self._plain = {"batch": self._number("Trial batch (litres)", TRIAL_LITRES)}
        with gr.Accordion("Codes: ACI 301 and EN 206", open=False), gr.Row():
            specimens = [("As the data says", ""), "cube", "cylinder"]
            self._plain |= {
                "specimen": self._add(
                    gr.Dropdown, "Strengths are of (--specimen)", choices=specimens, value=""
                ),
                "exposure": self._add(
                    gr.Dropdown, "Exposure classes", choices=list(EXPOSURES), multiselect=True
                ),
                "specified": self._add(gr.Checkbox, "The strength is ACI's f'c"),
                "deviation": self._number(with_unit("Plant's deviation", target)),
                "tests": self._number("From how many tests"),
            }
            additions = schema.positions(*BINDERS[1:], Role.FILLER)
            k_values = {i: self._number(f"k-value of {names_of(schema)[i]}") for i in additions}
        with gr.Accordion("Limits: a value, or LOW:HIGH", open=False), gr.Row():
            self._plain["water_binder"] = self._text("w/b", RANGE)
            self._plain["replacement"] = self._text("Cement replaced (%)", RANGE)
            limits = {i: self._limit(model, i) for i in range(len(schema.inputs)) if i != schema.age}
            self._other = self._add(
                gr.Dropdown, "Second model, as of slump", choices=[("None", ""), *others], value=""
            )
            self._other_range = self._text("It must predict", RANGE)
        with gr.Accordion("Prices and materials", open=False):
            with gr.Row():
                priced = schema.positions(*INGREDIENTS)
                prices = {i: self._number(f"{names_of(schema)[i]}, per kg") for i in priced}
                self._plain["air"] = self._number("Air (%), if not the usual")
            self._plain["materials"] = self._add(gr.File, "Your own constants (--materials)", height=120)
        self._by_column = {
            argument: {schema.names[i]: field for i, field in fields.items()}
            for argument, fields in (("limits", limits), ("prices", prices), ("k_values", k_values))
        }

    def read(self, values: dict) -> dict[str, Any]:
        def given(fields: dict[str, Any]) -> dict[str, Any]:
            return {name: values[field] for name, field in fields.items() if values[field] not in (None, "")}

        strengths, ages = (
            [values[field] for field in pair if values[field]]
            for pair in ((self._strength, self._early), (self._age, self._early_age))
        )
        require = {values[self._other]: values[self._other_range] or ":"} if values[self._other] else None
        by_column = {argument: given(fields) for argument, fields in self._by_column.items()}
        return {"strength": strengths, "age": ages, "require": require, **given(self._plain), **by_column}

    def _limit(self, model: Model, position: int) -> Any:
        column = model.schema.inputs[position]
        label = with_unit(names_of(model.schema)[position], column)
        if column.categories:
            return self._add(gr.Dropdown, label, choices=[("The usual", ""), *column.categories], value="")
        return self._text(label, f"{model.domain.low[position]:.5g}:{model.domain.high[position]:.5g}")

    def _number(self, label: str, value: float | None = None, visible: bool = True) -> Any:
        """A text box, since Gradio's number box starts at 0 where it should be empty."""
        return self._add(gr.Textbox, label, value=f"{value:g}" if value else "", visible=visible, max_lines=1)

    def _text(self, label: str, placeholder: str) -> Any:
        return self._add(gr.Textbox, label, placeholder=placeholder, max_lines=1)

    def _add(self, kind: Any, label: str, **settings: Any) -> Any:
        field = kind(label=label, interactive=True, min_width=140, **settings)
        self.fields.add(field)
        return field
