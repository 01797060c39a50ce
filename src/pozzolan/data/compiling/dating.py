"""Giving each file's dates their roles, and each row its date of casting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.columns.doubts import Doubt
from pozzolan.data.columns.headers import closest
from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.timeline import Timeline, find_timeline
from pozzolan.data.compiling.merging import AGE
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.mixes.batch_tests import ages_in_days
from pozzolan.data.reading import Table
from pozzolan.data.schema import Role, Schema
from pozzolan.data.spec import DataSpec


@dataclass(frozen=True)
class Dating:
    """A timeline for each file. Dates that are in doubt are not used, which is the safe reading."""

    timelines: tuple[Timeline, ...]

    @classmethod
    def of(cls, tables: Sequence[Table], spec: DataSpec) -> Self:
        def timeline(table: Table) -> Timeline:
            roles = {h: role for name, role in spec.roles.items() for h in closest(name, list(table.values))}
            aside = [h for name in (*spec.ignore, *spec.inputs) for h in closest(name, list(table.values))]
            aside += [header for header, role in roles.items() if role != Role.DATE]
            cast = next((h for h, role in roles.items() if role == Role.DATE and h not in aside), None)
            return find_timeline(table, spec.dates, cast, aside)

        return cls(tuple(map(timeline, tables)))

    @property
    def tables(self) -> list[Table]:
        """Each with a column of ages, if two of its dates give them."""
        return [each.with_ages(AGE.name) if each.gives_ages else each.table for each in self.timelines]

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        found = (each.doubt for each in self.timelines if each.doubt)
        return tuple(each.replace(question=f"The dates are not used. {each.question}") for each in found)[:1]

    @property
    def used(self) -> set[str]:
        return {header for each in self.timelines for header in (each.cast, each.tested) if header}

    def meanings(self, file: int) -> dict[str, Meaning]:
        """Of one file's columns of dates."""
        timeline = self.timelines[file]
        roles = dict.fromkeys(timeline.readings, Role.IDENTIFIER)
        roles |= {timeline.cast: Role.DATE} if timeline.cast and not timeline.doubt else {}
        return {header: Meaning(role, tags=frozenset({"note"})) for header, role in roles.items()}

    def dated(self, schema: Schema) -> Schema:
        first = self.timelines[0]
        return schema if first.doubt else schema.replace(date_column=first.cast, date_order=first.order)

    def dates(self, sheet: Sheet, schema: Schema, X: np.ndarray) -> np.ndarray | None:
        """For each of the sheet's rows, whose inputs are `X`."""
        dates, ages = np.full(len(X), np.nan), np.round(ages_in_days(schema, X))
        for each in self.timelines:
            if not each.doubt and (header := each.cast or each.tested):
                origins = [f"{each.table.name}:{line}" for line in each.table.values.index]
                days = pd.Series(each.days(header), origins).reindex(sheet.cells.index).to_numpy()
                dates = np.fmax(dates, days if each.cast else days - ages)
        return dates if np.isfinite(dates).any() else None
