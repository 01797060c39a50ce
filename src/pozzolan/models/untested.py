"""Mixes with an ingredient or an age that a model's table lacks, which only general knowledge can speak for.

Each such mix is compared with a familiar one: the same, but with the addition counted as cement, recycled
aggregate as natural, no other new ingredient, and the nearest tested age. The model answers for the familiar
mix. General knowledge gives the ratio between the two, and how uncertain that ratio is.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pozzolan.data.columns.formula import Formula
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import parse_unit, quantity
from pozzolan.data.matching.conform import conform
from pozzolan.data.matching.unused import Unused
from pozzolan.data.reading import Table
from pozzolan.data.schema import BINDERS, Column, Role, Schema
from pozzolan.models.gaussian_process.space import Space, days_per_unit
from pozzolan.models.knowledge import design_matrix
from pozzolan.models.knowledge.terms import ADDITIONS, Ingredients

# For each material that general knowledge covers, the one that takes its place in the familiar mix.
STAND_INS = {
    **dict.fromkeys(ADDITIONS, "cement"),
    **{f"recycled_{kind}": kind for kind in ("fine_aggregate", "coarse_aggregate", "aggregate")},
    **dict.fromkeys(("filler", "fibre", "admixture")),
}


class Departure(NamedTuple):
    """How each row differs from its `familiar` mix: by a `factor` on strength, with the standard `deviation`
    of its logarithm. The `warnings` are empty for rows that are familiar themselves."""

    familiar: np.ndarray
    factor: np.ndarray
    deviation: np.ndarray
    warnings: np.ndarray

    def take(self, rows: np.ndarray) -> "Departure":
        return Departure(*(each[rows] for each in self))


class Untested:
    """Compares rows of the `schema` with familiar mixes.

    The first columns are those of the `tested` rows. Any that follow are columns that the model lacks,
    and if there are such, they alone count as untested.
    """

    def __init__(
        self, schema: Schema, tested: np.ndarray, space: Space, formulas: Sequence[Formula] = ()
    ) -> None:
        assert space.knowledge
        self.schema, self.space, self.knowledge, self.formulas = schema, space, space.knowledge, formulas
        self.width = tested.shape[1]
        further = len(schema.inputs) - self.width
        filled = np.pad(space.features.fill(tested), ((0, 0), (0, further)))
        self.ingredients = (further and Ingredients.find(schema, filled)) or self.knowledge.ingredients
        is_unused = ~np.nan_to_num(filled).any(axis=0)
        is_unused[: self.width] &= not further
        self.materials = {
            i: material
            for material, columns in self.ingredients.columns.items()
            for i, _ in columns
            if is_unused[i] and self._can_stand_in_for(material)
        }
        self.age = (
            schema.age if schema.age is not None and (not further or schema.age >= self.width) else None
        )
        if self.age is not None:
            known = tested[:, self.age] if self.age < self.width else space.days / days_per_unit(schema)
            self.ages = np.nanmin(known), np.nanmax(known)

    def finds(self, X: np.ndarray) -> np.ndarray:
        """The rows that have anything untested."""
        return (X[:, list(self.materials)] > 0).any(axis=1) | self._is_at_untested_age(X)

    def familiar(self, X: np.ndarray) -> np.ndarray:
        familiar, columns = X.copy(), self.ingredients.columns
        for i, material in self.materials.items():
            amount, familiar[:, i] = np.nan_to_num(X[:, i]) * dict(columns[material])[i], 0
            if material.removesuffix("_share") in ADDITIONS and material.endswith("_share"):
                amount, material = amount * self.ingredients.amount(X, "cement"), ADDITIONS[0]
            if stand_in := STAND_INS.get(material):
                position, factor = columns[stand_in][0]
                familiar[:, position] += amount / factor
        has_material = (X[:, list(self.materials)] > 0).any(axis=1)
        for formula in self.formulas:
            formula.apply(changed := familiar[has_material])
            familiar[has_material] = changed
        if self.age is not None:
            familiar[:, self.age] = X[:, self.age].clip(*self.ages)
        return familiar

    def compare(self, X: np.ndarray) -> Departure:
        rows, familiar, (logs, deviation) = self.finds(X), X.copy(), np.zeros((2, len(X)))
        warnings = np.full(len(X), "", dtype=object)
        if rows.any():
            familiar[rows] = self.familiar(X[rows])
            change = self._design(X[rows]) - self._design(familiar[rows])
            logs[rows] = change @ self.knowledge.around
            deviation[rows] = np.linalg.norm(change @ self.knowledge.root, axis=1)
            for i in self.materials:
                name = self.schema.names[i]
                warnings[X[:, i] > 0] += (
                    f"No tested mix has {name}, so its effect is from general knowledge. "
                )
            warnings[self._is_at_untested_age(X)] += self._about_age()
        return Departure(familiar[:, : self.width], np.exp(logs), deviation, warnings)

    def _can_stand_in_for(self, material: str) -> bool:
        kind = material.removesuffix("_share")
        return kind in STAND_INS and STAND_INS[kind] in (None, *self.knowledge.ingredients.columns)

    def _is_at_untested_age(self, X: np.ndarray) -> np.ndarray:
        if self.age is None:
            return np.zeros(len(X), dtype=bool)
        # A converted unit does not come back exactly.
        return (X[:, self.age] < 0.999 * self.ages[0]) | (X[:, self.age] > 1.001 * self.ages[1])

    def _about_age(self) -> str:
        if self.age is None or self.age < self.width:
            return "The change beyond the tested ages is from general knowledge. "
        days = self.space.days[0]
        return f"Training had no ages, so the change from {days:g} days is from general knowledge. "

    def _design(self, X: np.ndarray) -> np.ndarray:
        X = np.hstack([self.space.features.fill(X[:, : self.width]), X[:, self.width :]])
        age, usual = self.schema.age, self.space.days[0]
        days = np.full(len(X), usual) if age is None else X[:, age] * days_per_unit(self.schema)
        return design_matrix(
            self.ingredients, self.knowledge.names, np.nan_to_num(X), np.nan_to_num(days, nan=usual)
        )


def further_columns(table: Table, unused: Sequence[Unused], schema: Schema) -> tuple[Column, ...]:
    """The table's columns that training did not have, and that may be an ingredient's amount or the age.

    An admixture is not among them, since a table with no such column has often just not reported it. Nor is
    an addition in per cent, which may replace the cement or come on top of it.
    """
    columns, cement = [], schema.inputs[schema.positions(Role.CEMENT)[0]]
    for each in unused:
        meaning = read_header(each.header, parse_unit(table.units.get(each.header, "")))
        if each.was_left_out or table.values[each.header].dtype != float or meaning.question:
            continue
        if meaning.role == Role.AGE and schema.age is None:
            columns.append(Column(name=each.header, role=Role.AGE, unit=meaning.unit or "days"))
        elif meaning.role not in (None, Role.ADMIXTURE, Role.AGE):
            unit = meaning.unit or (cement.unit if meaning.role in BINDERS else None)
            is_mass = quantity(unit) == quantity(cement.unit)
            if is_mass or (unit == "%" and meaning.role not in BINDERS):
                columns.append(Column(name=each.header, role=meaning.role, unit=unit, blank_is_zero=True))
    return tuple(columns)


def read_further(table: Table, columns: tuple[Column, ...], schema: Schema) -> np.ndarray:
    return conform(
        only(table, [each.name for each in columns]), Schema(inputs=columns, target=schema.target)
    )[0]


def only(table: Table, headers: Sequence[str]) -> Table:
    return replace(table, values=table.values[list(headers)])
