"""Requirements in, a front of mixes out."""

from dataclasses import dataclass, replace
from functools import partial

from flask import Blueprint, url_for

from pozzolan.api.design import design, of_strength
from pozzolan.app.form import Field, Form, Group
from pozzolan.app.limits import MixLimits, filled
from pozzolan.app.outputs import chart, file_link, table_links
from pozzolan.app.parts import part, span
from pozzolan.app.state import Chosen, Shelf, state
from pozzolan.data.mixes.batch_tests import STANDARD_AGE
from pozzolan.data.schema import INGREDIENTS, Target
from pozzolan.errors import PozzolanError
from pozzolan.figures.labels import name_of, with_unit
from pozzolan.listener import NoteRecorder
from pozzolan.mixdesign import tables
from pozzolan.mixdesign.plots import design_front
from pozzolan.mixdesign.proposals import Design
from pozzolan.wording import number

routes = Blueprint("design", __name__, url_prefix="/design")
_designs = Shelf(20)

AIR = Field("air", "Air (%)", hint="Usually 2")
SECOND_RANGE = Field("second_range", "It must predict", "range")


@dataclass(frozen=True)
class Fields:
    limits: MixLimits
    properties: dict[str, Field]
    second_model: Field
    current: dict[str, Field]

    @classmethod
    def of(cls, chosen: Chosen) -> "Fields":
        model = of_strength(chosen.model)
        if model.intervals is None:
            raise PozzolanError("Designing needs a model of strength, and this one predicts a class.")
        schema, ranges = model.schema, zip(model.domain.low, model.domain.high, strict=True)
        hints = {i: f"Tested: {span(low, high)}" for i, (low, high) in enumerate(ranges)}
        limits = MixLimits(schema, schema.target, schema.age is not None, hints)
        limits.strength = replace(limits.strength, start=f"{float(f'{model.data.y.mean():.2g}'):g}")
        targets = (each.schema.target for each in chosen.model.properties)
        others = {key: words for key, words in state().choices().items() if key != chosen.reference}
        return cls(
            limits,
            {each.name: _requirement(each) for each in targets if each != schema.target},
            Field("second_model", "Another model, as of slump", choices={"": "None"} | others),
            limits.by_ingredient("current", "{name} today ({unit})", INGREDIENTS),
        )


@routes.post("/fields")
def fields() -> str:
    own = Fields.of(state().chosen(form := Form.sent()))
    second = [own.second_model, SECOND_RANGE] * (len(own.second_model.choices) > 1)
    groups = [
        Group("Strength", [*own.limits.strengths, AIR], True),
        Group("Other properties", [*own.properties.values(), *second], bool(own.properties)),
        *own.limits.groups,
        Group("The mix in use today", list(own.current.values())),
    ]
    return part("controls.groups", form=form, groups=groups)


@routes.post("/mixes")
def mixes() -> str:
    chosen, recorder = state().chosen(form := Form.sent()), NoteRecorder()
    own = Fields.of(chosen)
    request, require = own.limits.read(form), filled(own.properties, form.limit)
    if request["exposure"] and not request["strength"] and request["age"] in ([], [STANDARD_AGE]):
        del request["age"]  # an exposure class has a strength of its own, at that age
    else:
        form.required(own.limits.strength)
    second, wanted = form.text(own.second_model), form.limit(SECOND_RANGE)
    if len(own.second_model.choices) > 1 and bool(second) != bool(wanted):
        raise PozzolanError(f"Fill in “{(SECOND_RANGE if second else own.second_model).label}” too.")
    found = design(
        chosen.reference,
        require=require | ({second: wanted} if second and wanted else {}),
        current=filled(own.current, form.number) or None,
        air=form.number(AIR),
        workspace=state().workspace.root,
        listener=recorder,
        **request,
    )
    token, caution = _designs.keep(found), tables.caution(found)
    labels = [
        f"Mix {mix}: {co2:.0f} kg CO₂e/m³, 5% fractile {number(lower)}"
        for mix, (co2, lower) in enumerate(found.mixes[["co2", "lower_5pct"]].to_numpy(), 1)
    ]
    return part(
        "design.mixes",
        chosen=chosen,
        headline=tables.headline(found),
        caution=caution,
        picks={url_for("design.pick", token=token, mix=mix): words for mix, words in enumerate(labels)},
        first=_picked(found, 0),
        overview=tables.overview(found),
        links=table_links("mixes", found.rounded),
        sheet=file_link("batch-sheet.html", lambda: tables.printable(found).encode()),
        notes=[note for note in recorder.notes if note != caution],
    )


@routes.post("/mixes/<token>/<int:mix>")
def pick(token: str, mix: int) -> str:
    return part("design.picked", **_picked(_designs.take(token), mix))


def _picked(found: Design, mix: int) -> dict:
    litres = found.problem.request.batch
    weights = tables.batches(found, litres).iloc[mix, 1:] if litres else {}
    return {
        "front": chart("Strength against carbon", partial(design_front, found, mix)),
        "beside": tables.beside_nearest(found, mix),
        "litres": litres,
        "weights": [f"{name}: {weight:g}" for name, weight in weights.items() if weight],
        "links": table_links(f"mix-{mix + 1}", found.rounded.iloc[[mix]]),
    }


def _requirement(target: Target) -> Field:
    choices = {"": "Any"} | {each: each for each in target.classes} if target.classes else {}
    return Field(f"require:{target.name}", with_unit(name_of(target), target), "range", choices)
