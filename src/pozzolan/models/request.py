"""Reading a table of new mixes as a model takes them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pozzolan.data.columns.values import as_labels, as_positions
from pozzolan.data.matching.conform import conform
from pozzolan.data.matching.matches import find_column, match_inputs
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column
from pozzolan.models.untested import Departure, Untested, further_columns, only, read_further

if TYPE_CHECKING:
    from pozzolan.models.model import Model


class Request(NamedTuple):
    """The inputs, the `warnings` from reading them, and what `Forecast` takes besides."""

    X: np.ndarray
    warnings: np.ndarray
    sources: np.ndarray | None
    further: Departure | None

    def take(self, rows: np.ndarray) -> "Request":
        sources = None if self.sources is None else self.sources[rows]
        return Request(self.X[rows], self.warnings[rows], sources, self.further and self.further.take(rows))


def read_request(model: "Model", table: Table) -> Request:
    sources, (rest, untested) = _sources(model, table), _split(model, table)
    X, warnings = conform(rest, model.schema, model.precedent)
    if not untested:
        return Request(X, warnings, sources, None)
    further = read_further(table, untested.schema.inputs[untested.width :], model.schema)
    departure = untested.compare(np.hstack([X, further]))
    return Request(departure.familiar, warnings, sources, departure)


def notes_on(model: "Model", table: Table) -> tuple[str, ...]:
    """Each match that is not by name, each conversion, and the columns of the table that are not used."""
    notes = match_inputs(_split(model, table)[0], model.schema, model.precedent.derived).notes
    if (
        model.intervals
        and "" not in model.sources
        and (name := model.schema.source_column)
        and not _source_header(model, table)
    ):
        return (*notes, f"There is no column {name!r}, so the intervals are those for a new source.")
    return notes


def _split(model: "Model", table: Table) -> tuple[Table, Untested | None]:
    """The table without the columns that only general knowledge can use, and how it compares those."""
    schema, known = model.schema, model.untested
    unused = match_inputs(table, schema, model.precedent.derived).unused if known else ()
    if not known or not (columns := further_columns(table, unused, schema)):
        return table, None

    def comparing(columns: tuple[Column, ...]) -> Untested:
        longer = schema.replace(inputs=(*schema.inputs, *columns))
        return Untested(longer, model.data.X[model.data.first_rows], known.space, model.precedent.formulas)

    # General knowledge has no use for a second sand, say, so that stays among the columns that are ignored.
    every = comparing(columns)
    columns = tuple(every.schema.inputs[i] for i in (*every.materials, every.age) if i is not None)
    rest = [header for header in table.values if header not in {each.name for each in columns}]
    return only(table, rest), comparing(columns) if columns else None


def _source_header(model: "Model", table: Table) -> str | None:
    name = model.schema.source_column if model.intervals else None
    match = find_column(table, Column(name=name)) if name else None
    return match.header if match else None


def _sources(model: "Model", table: Table) -> np.ndarray | None:
    """Each row's source, spelt as in training if it was there."""
    if not (header := _source_header(model, table)):
        return None
    labels = as_labels(table.values[header].to_numpy())
    positions = as_positions(labels, model.sources)
    is_known = ~np.isnan(positions)
    labels[is_known] = np.array(model.sources, dtype=object)[positions[is_known].astype(int)]
    return labels
