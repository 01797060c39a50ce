"""Which of a model's inputs each column of a new file is."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pozzolan.app.columns import UNIT_NAMES, Columns, Reading, Row
from pozzolan.app.form import Form
from pozzolan.app.uploads import DATES
from pozzolan.data.matching.matches import Match, find_column, match_inputs
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.matching.stated_units import FRACTION
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Target
from pozzolan.errors import PozzolanError
from pozzolan.models.model import Model

ASIDE, DATE, INPUT = "aside", "date", "is:"


class Matching:
    def __init__(self, form: Form, table: Table, model: Model) -> None:
        self._form, self._table, self._model = form, table, model
        names = [*model.whole_schema.names, model.schema.target.name]
        uses = {ASIDE: "Leave out", DATE: "Date of casting"} | {INPUT + name: name for name in names}
        self._columns = Columns(form, list(table.values), uses, UNIT_NAMES | {FRACTION: "A fraction of 1"})

    @property
    def options(self) -> dict[str, Any]:
        """The user's matches, as predicting and monitoring take them."""
        uses = self._columns.chosen("use")
        named = {header: use for header, use in uses.items() if use != DATE}
        return {
            "columns": {h: None if use == ASIDE else use.removeprefix(INPUT) for h, use in named.items()},
            "units": self._columns.chosen("unit"),
            "date": next((header for header in uses if header not in named), None),
            "dates": self._form.text(DATES) or None,
        }

    def rows(self) -> tuple[list[Row], bool]:
        """A row for each column, and whether the model has found all that it needs."""
        options, readings, is_whole = self.options, dict[str, Reading](), True
        table = name_columns(self._table, self._model.whole_schema, options["columns"], options["units"])
        with suppress(PozzolanError):  # the answer below the table gives the cause
            table = self._model.lengthen(table)
        for model in self._model.properties:
            schema = model.schema
            matched: dict[Column | Target, Sequence[Match]] = {}
            try:
                layout = match_inputs(table, schema, model.precedent.derived)
                matched |= zip(schema.inputs, layout.matches, strict=True)
            except PozzolanError:
                is_whole = False
            columns: list[Column | Target] = [*schema.inputs, schema.target]
            for column in columns:
                with suppress(PozzolanError):
                    for match in matched.get(column) or filter(None, [find_column(table, column)]):
                        readings[match.header] = Reading(column.name, match.unit, match.doubt)
        unmatched = {header: Reading("Not an input") for header in table.values}
        schema = self._model.schema
        for header, use in (
            (schema.date_column, "Date of casting"),
            (schema.mix_column, "The name of the mix"),
        ):
            unmatched |= {header: Reading(use)} if header else {}
        gathered = {header: Reading("Results at one age") for header in self._table.values}
        return self._columns.rows(gathered | unmatched | readings), is_whole
