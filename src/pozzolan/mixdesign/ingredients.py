"""A model's columns as masses in a cubic metre, and the volume, carbon and cost that follow."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pozzolan.data.materials import Material, Materials, kind_of, read_materials
from pozzolan.data.meaning import read_header
from pozzolan.data.schema import BINDERS, INGREDIENTS, Column, Role, Schema
from pozzolan.data.units import convert, quantity
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.request import position_of

LITRES_PER_KG_IN_OZ_PER_CWT = 0.0295735 / 45.359237


@dataclass(frozen=True)
class Ingredient:
    """One of its column's units is `kilograms` in a cubic metre or, if `per_binder`, per kg of binder.

    `reading` says how a unit that leaves room for doubt was taken.
    """

    position: int
    column: Column
    material: Material
    kilograms: float
    per_binder: bool = False
    reading: str = ""

    @property
    def role(self) -> Role | None:
        return Role.WATER if self.column.role == Role.WATER_BINDER else self.column.role

    @property
    def is_known(self) -> bool:
        return self.material.co2 is not None and self.material.specific_gravity is not None


@dataclass(frozen=True)
class Ingredients:
    each: tuple[Ingredient, ...]

    @classmethod
    def of(cls, schema: Schema, own: Materials, derived: Container[int] = ()) -> Self:
        """`own` entries, by kind of material or by column, stand over the defaults."""
        kinds = read_materials()
        named: dict[int, Material] = {}
        for name, material in own.items():
            if name in kinds:
                kinds[name] = material.over(kinds[name])
            else:
                position = position_of(name, schema.inputs)
                named[position] = material.over(named.get(position, Material()))
        found = []
        for i, column in enumerate(schema.inputs):
            if i in named or (_is_amount(schema, column) and (column.role or i not in derived)):
                material = named.get(i, Material()).over(kinds.get(kind_of(column) or "", Material()))
                found.append(_weigh(i, column, material))
        ingredients = cls(tuple(found))
        for roles, what in ((BINDERS, "binder"), ((Role.WATER,), "water")):
            if not ingredients.having(*roles).any():
                raise _refusal(f"it has no {what} in such a unit")
        return ingredients

    @cached_property
    def positions(self) -> list[int]:
        return [ingredient.position for ingredient in self.each]

    def having(self, *roles: Role) -> np.ndarray:
        return np.array([ingredient.role in roles for ingredient in self.each], dtype=bool)

    def constant(self, name: str) -> np.ndarray:
        """A field of `Material` for each ingredient, and 0 where it has none."""
        return np.array([getattr(ingredient.material, name) or 0 for ingredient in self.each], dtype=float)

    def factors(self, X: np.ndarray) -> np.ndarray:
        """The kg/m3 in one unit of each ingredient's column, for each row."""
        kilograms = np.array([ingredient.kilograms for ingredient in self.each])
        binder = np.nan_to_num(X[:, self.positions]) @ (kilograms * self.having(*BINDERS))
        return kilograms * np.where([ingredient.per_binder for ingredient in self.each], binder[:, None], 1)

    def masses(self, X: np.ndarray) -> np.ndarray:
        return np.nan_to_num(X[:, self.positions]) * self.factors(X)

    def total(self, X: np.ndarray, *roles: Role) -> np.ndarray:
        return self.masses(X) @ self.having(*roles)

    @cached_property
    def bulks(self) -> np.ndarray:
        """Cubic metres per kg, and 0 for an ingredient whose density is unknown."""
        return 1 / np.array([1000 * (each.material.specific_gravity or np.inf) for each in self.each])

    def volume(self, X: np.ndarray) -> np.ndarray:
        return self.masses(X) @ self.bulks

    def co2(self, X: np.ndarray) -> np.ndarray:
        return self.masses(X) @ self.constant("co2")

    def cost(self, X: np.ndarray) -> np.ndarray:
        return self.masses(X) @ self.constant("price")

    def water_binder(self, X: np.ndarray) -> np.ndarray:
        return self.total(X, Role.WATER) / np.maximum(self.total(X, *BINDERS), 1e-9)

    def replacement(self, X: np.ndarray) -> np.ndarray:
        """In % of the binder."""
        return 100 * (1 - self.total(X, Role.CEMENT) / np.maximum(self.total(X, *BINDERS), 1e-9))


def _is_amount(schema: Schema, column: Column) -> bool:
    if column.categories:
        return False
    if column.role == Role.WATER_BINDER:  # it gives the water only where no column does
        return not schema.positions(Role.WATER) and column == schema.inputs[schema.positions(column.role)[0]]
    if column.role is None:
        meaning = read_header(column.name, column.unit)
        return meaning.is_unrecognised_mass or (meaning.is_activator and quantity(column.unit) == "content")
    # A share of an aggregate or a filler describes another column's mass, as "recycled aggregate (%)" does.
    is_part = column.unit == "%" and column.role not in (*BINDERS, Role.WATER, Role.ADMIXTURE, Role.FIBRE)
    return column.role in INGREDIENTS and not is_part


def _weigh(position: int, column: Column, material: Material) -> Ingredient:
    gravity, unit = material.specific_gravity or 1, column.unit
    if quantity(unit) == "content":
        return Ingredient(position, column, material, convert(1.0, unit, "kg/m3"))
    if unit == "l/m3":
        return Ingredient(position, column, material, gravity)
    if column.role == Role.WATER_BINDER:
        share = 0.01 if unit == "%" else 1
        return Ingredient(position, column, material, share, True, "water over all of the binder, by mass")
    if column.role == Role.FIBRE and unit == "%":
        return Ingredient(position, column, material, 10 * gravity, False, "% of the concrete's volume")
    doses = {"%": 0.01, "kg/t": 0.001, "oz/cwt": LITRES_PER_KG_IN_OZ_PER_CWT * gravity}
    if column.role == Role.ADMIXTURE and unit in doses:
        return Ingredient(position, column, material, doses[unit], True, f"{unit} of the binder's mass")
    if unit is None:
        raise _refusal(f"{column.name!r} has no unit. If it has one, train again with --unit COL=kg/m3")
    raise _refusal(f"{column.name!r} is in {unit}")


def _refusal(reason: str) -> PozzolanError:
    return PozzolanError(
        "Designing a mix needs a model whose ingredients are masses per volume, such as kg/m3 or lb/yd3, "
        f"and {reason}."
    )
