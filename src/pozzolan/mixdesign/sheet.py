"""A batch sheet to print: one page for each mix, with what to weigh out and room to write the results."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from pozzolan.data.columns.units import convert
from pozzolan.data.schema import AGGREGATES
from pozzolan.figures.labels import unit_of
from pozzolan.mixdesign.batching import Batches


@dataclass(frozen=True)
class Line:
    material: str
    in_mix: str
    stated: str
    moisture: str
    absorption: str
    weighed: str
    millilitres: str


def batch_sheet(
    batches: Batches, X: np.ndarray, request: str, facts: Sequence[Sequence[str]], notes: Sequence[str]
) -> str:
    """One HTML file that needs nothing else. There are `facts` for each mix, such as its forecast."""
    parts = batches.parts
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    stones = [each for each in parts.each if each.role in AGGREGATES and X[:, each.position].any()]
    return environment.get_template("sheet.html").render(
        batches=batches,
        mixes=[(_lines(batches, X, mix), facts[mix]) for mix in range(len(X))],
        uncorrected=[each.column.name for each in stones if each.material.moisture is None],
        request=request,
        notes=notes,
    )


def _lines(batches: Batches, X: np.ndarray, mix: int) -> list[Line]:
    def weight(kilograms: float) -> str:
        value = convert(kilograms, "kg", batches.unit)
        return f"{value:.{4 if value < 1 else 3 if value < 10 else 2}f}"

    def share(value: float | None, applies: bool) -> str:
        return "–" if not applies else "" if value is None else f"{value:g}"

    columns = (batches.names, batches.stated[mix], batches.weighed[mix], batches.millilitres[mix])
    return [
        Line(
            material=name,
            in_mix=f"{X[mix, each.position]:.5g} {unit_of(each.column) or 'w/b'}",
            stated=weight(stated),
            moisture=share(each.material.moisture, each.role in AGGREGATES),
            absorption=share(each.material.absorption, each.role in AGGREGATES),
            weighed=weight(weighed),
            millilitres="" if np.isnan(millilitres) else f"{millilitres:.1f}",
        )
        for each, name, stated, weighed, millilitres in zip(batches.parts.each, *columns, strict=True)
        if stated or weighed
    ]
