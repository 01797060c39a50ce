"""The boxes in which a mix is typed, and the table that they make."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from pozzolan.app.form import Field, Form, Group
from pozzolan.app.parts import span
from pozzolan.app.state import state
from pozzolan.data.mixes.batch_tests import STANDARD_AGE, ages_in_days
from pozzolan.data.reading import Table, from_frame
from pozzolan.data.schema import AGGREGATES, BINDERS, CONDITIONS, Column, Role
from pozzolan.figures.labels import names_of, with_unit
from pozzolan.models.model import Model

FEW_INPUTS, MOSTLY = 12, 0.5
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


def mix_groups(model: Model) -> list[Group]:
    """Many inputs are grouped by their kind, and the unusual ones are folded away."""
    inputs, groups = _inputs(model, state().read_only), defaultdict(list)
    if len(inputs) <= FEW_INPUTS:
        return [Group("The mix", [each.field for each in inputs], True)]
    for each in inputs:
        groups[each.group].append(each.field)
    titles = [title for title in (*KINDS, OTHER, RARE) if groups[title]]
    return [Group(title, groups[title], title in KINDS or title == titles[0]) for title in titles]


def typed_mix(model: Model, form: Form) -> Table:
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
