"""Settling what kind of mix is to be designed: the inputs that are held, and those that are worked out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.columns.formula import Formula
from pozzolan.data.dataset import Dataset, decode
from pozzolan.data.materials.constants import kind_of
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import CONDITIONS, Column
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.comparable import FEWEST_KIN, at_age, candidates, filling, kindred, usual_row
from pozzolan.mixdesign.followers import follow_the_masses, tied_to_masses
from pozzolan.mixdesign.limits import air_column
from pozzolan.mixdesign.request import Span
from pozzolan.wording import quoted

MEAN_OVER_FRACTILE = 1.25  # about what a mix must be predicted at on the public tables, for its 5% fractile


@dataclass(frozen=True, eq=False)
class Kind:
    """The kind of mix to be designed. Its `settled` inputs are those that are neither weighed nor worked
    out, and they lie from `low` to `high`, which hold every input's tested range within the limits.

    `wanted` are the limits, with 0 for each ingredient that has to be left out.
    """

    data: Dataset
    parts: Ingredients
    wanted: dict[int, Span]
    formulas: tuple[Formula, ...]
    settled: list[int]
    tied: list[int]
    low: np.ndarray
    high: np.ndarray
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        data: Dataset,
        proven: Sequence[Formula],
        parts: Ingredients,
        limits: dict[int, Span],
        days: float | None,
        strength: float = -np.inf,
    ) -> Self:
        """Inputs are held as is usual or, if too few such mixes had the `strength`, as in those that did."""
        schema, rows = data.schema, pd.DataFrame(data.X)
        low, high = rows.min().to_numpy(copy=True), rows.max().to_numpy(copy=True)
        for i, span in limits.items():
            low[i], high[i] = max(low[i], span.low), min(high[i], span.high)
        notes, present = list(_readings(parts)), dict(limits)
        for each in parts.each:
            if not each.is_known:
                notes.append(_leave_out(each.column, low[each.position], limits.get(each.position)))
                high[each.position] = 0
                present[each.position] = Span(0, 0)
        tested, has_mortars = candidates(at_age(data, days), parts, present)
        if has_mortars:
            notes.append("These are concretes. For a mortar, --fix the coarse aggregate at 0.")
        # An input that is usually blank stays so.
        formulas = tuple(
            formula
            for formula in follow_the_masses(data, proven, parts)
            if formula in proven
            or formula.column in limits
            or np.isnan(tested.X[:, formula.column]).mean() < 0.5
        )
        settled = [i for i in rows if i not in (*parts.positions, *(f.column for f in formulas), schema.age)]
        held = [i for i in settled if i not in limits or i == air_column(schema)]
        usual = usual_row(tested, parts, held, limits)
        conditions = [i for i in settled if schema.inputs[i].role in CONDITIONS]
        cured_alike = filling(kindred(tested, parts, usual, usual, conditions, []), parts)
        for needed in (strength, MEAN_OVER_FRACTILE * strength):
            is_strong, of_usual = cured_alike.y >= needed, kindred(cured_alike, parts, usual, usual, held, [])
            if (of_usual.y >= needed).sum() < FEWEST_KIN <= is_strong.sum():
                usual = usual_row(cured_alike.take(is_strong), parts, held, limits)
        low[held] = high[held] = np.clip(usual[held], low[held], high[held])
        tied = list(tied_to_masses(data, parts, settled))
        return cls(data, parts, present, formulas, settled, tied, low, high, tuple(notes))

    def tested(self, days: float | None) -> Dataset:
        """The mixes of this kind that have a result at about that age."""
        rows = candidates(at_age(self.data, days), self.parts, self.wanted)[0]
        return kindred(rows, self.parts, self.low, self.high, self.settled, self.tied)

    @property
    def held(self) -> list[str]:
        """The settled inputs that the user left open, each with the value that it was given."""
        schema = self.data.schema
        values = decode(schema, self.low[None]).iloc[0]
        held = (i for i in self.settled if i not in self.wanted and not np.isnan(self.low[i]))
        return [f"{schema.names[i]} = {values.iloc[i]}" for i in held]


def _readings(parts: Ingredients) -> Iterator[str]:
    known = [each for each in parts.each if each.is_known]
    constants = (
        f"{each.column.name} as {(kind_of(each.column) or 'given').replace('_', ' ')} "
        f"({each.material.co2:g}, {each.material.specific_gravity:g})"
        for each in known
    )
    yield f"Materials (kg CO2e per kg, specific gravity): {'; '.join(constants)}."
    yield "The default cement is plain Portland. For a blended one, set its carbon in --materials."
    yield from (f"{each.column.name} is taken as {each.reading}." for each in known if each.reading)
    if plain := [each.column.name for each in known if not each.role]:
        yield f"Not counted as binder or water, for want of a --role in training: {quoted(plain)}."


def _leave_out(column: Column, low: float, limit: Span | None) -> str:
    lack = f"{column.name} has no carbon factor or specific gravity"
    remedy = f'put `"{column.name}": {{co2: ..., specific_gravity: ...}}` in a file for --materials'
    if column.role is None:
        remedy += ", or train again with its --role"
    if low > 0 or (limit and limit.high > 0):
        raise PozzolanError(f"{lack}, and the mix needs it: {remedy}.")
    return f"{lack}, so it is left out. To use it, {remedy}."
