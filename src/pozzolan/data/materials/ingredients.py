"""A model's columns as masses in a cubic metre, and the volume, carbon and cost that follow."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from pozzolan.data.columns.lookup import position_of
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, quantity, split_unit
from pozzolan.data.materials.constants import Material, Materials, check_carbon, default_materials, kind_of
from pozzolan.data.schema import BINDERS, INGREDIENTS, Column, Role, Schema
from pozzolan.errors import PozzolanError

LITRES_PER_KG_IN_OZ_PER_CWT = 0.0295735 / 45.359237
USUAL_GRAVITY = 2.65  # of a mineral powder or a stone
_OTHER_ADMIXTURE = re.compile(r"admixture\.(?!plasticizer)")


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

    @property
    def has_own_constants(self) -> bool:
        own, usual = self.material, default_materials().get(kind_of(self.column) or "", Material())
        return (own.co2, own.specific_gravity) != (usual.co2, usual.specific_gravity)


@dataclass(frozen=True)
class Ingredients:
    each: tuple[Ingredient, ...]
    _masks: dict[tuple[Role, ...], np.ndarray] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, schema: Schema, *own: Materials, derived: Container[int] = ()) -> Self:
        """Each of `own` stands over the defaults, and over those before it."""
        defaults = default_materials()
        layers = [(layer, _by_column(schema, layer)) for layer in own]
        found = []
        for i, column in enumerate(schema.inputs):
            is_named = any(i in named for _, named in layers)
            if is_named or (_is_amount(schema, column) and (column.role or i not in derived)):
                kind = kind_of(column) or ""
                material = defaults.get(kind, Material())
                for layer, named in layers:
                    material = named.get(i, Material()).over(layer.get(kind, Material()).over(material))
                check_carbon(column, material)
                found.append(_weigh(i, column, material))
        ingredients = cls(tuple(found))
        if not ingredients.having(*BINDERS).any():
            raise _refusal("it has no binder in such a unit")
        if not (ingredients.having(Role.WATER) | ingredients.activators).any():
            raise _refusal("it has no water in such a unit")
        return ingredients

    @cached_property
    def positions(self) -> list[int]:
        return [ingredient.position for ingredient in self.each]

    def having(self, *roles: Role) -> np.ndarray:
        if roles not in self._masks:
            self._masks[roles] = np.array([each.role in roles for each in self.each], dtype=bool)
        return self._masks[roles]

    @cached_property
    def activators(self) -> np.ndarray:
        return np.array([_is_activator(each.column) for each in self.each], dtype=bool)

    @cached_property
    def plasticizers(self) -> np.ndarray:
        """The admixtures, but for those whose headers name another job, such as entraining air."""
        jobs = (read_header(each.column.name).kinds for each in self.each)
        others = [any(map(_OTHER_ADMIXTURE.match, kinds)) for kinds in jobs]
        return self.having(Role.ADMIXTURE) & ~np.array(others)

    @property
    def additions(self) -> np.ndarray:
        """The ingredients that a k-value can apply to."""
        return self.having(*BINDERS, Role.FILLER) & ~self.having(Role.CEMENT)

    @property
    def is_priced(self) -> bool:
        return any(each.material.price is not None for each in self.each)

    def in_words(self, x: np.ndarray, between: str = "; ") -> str:
        present = (each for each in self.each if x[each.position] > 0)
        return between.join(f"{split_unit(each.column.name)[0]} {x[each.position]:.5g}" for each in present)

    def constant(self, name: str) -> np.ndarray:
        """A field of `Material` for each ingredient, and 0 where it has none."""
        return np.array([getattr(ingredient.material, name) or 0 for ingredient in self.each], dtype=float)

    def factors(self, X: np.ndarray) -> np.ndarray:
        """The kg/m3 in one unit of each ingredient's column, for each row."""
        return self._factors(self._amounts(X))

    def masses(self, X: np.ndarray) -> np.ndarray:
        amounts = self._amounts(X)
        return amounts * self._factors(amounts)

    def _amounts(self, X: np.ndarray) -> np.ndarray:
        amounts = X[:, self.positions]
        return np.where(np.isnan(amounts), 0, amounts)

    def _factors(self, amounts: np.ndarray) -> np.ndarray:
        kilograms, per_binder = self._units
        return kilograms * np.where(per_binder, (amounts @ (kilograms * self.having(*BINDERS)))[:, None], 1)

    @cached_property
    def _units(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array([each.kilograms for each in self.each]), np.array(
            [each.per_binder for each in self.each]
        )

    def total(self, X: np.ndarray, *roles: Role) -> np.ndarray:
        return self.masses(X) @ self.having(*roles)

    @cached_property
    def bulks(self) -> np.ndarray:
        """Cubic metres per kg, and 0 for an ingredient whose density is unknown."""
        return 1 / np.array([1000 * (each.material.specific_gravity or np.inf) for each in self.each])

    @cached_property
    def likely_bulks(self) -> np.ndarray:
        """As `bulks`, with a usual density for an unknown one. It is good enough to compare mixes by."""
        return np.where(self.bulks > 0, self.bulks, 0.001 / USUAL_GRAVITY)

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


def _by_column(schema: Schema, entries: Materials) -> dict[int, Material]:
    """The entries that are named after a column, not after a kind of material."""
    names: dict[int, str] = {}
    for name in entries:
        if name not in default_materials():
            position = position_of(name, schema.inputs)
            if position in names:
                raise PozzolanError(f"{names[position]!r} and {name!r} are one column. Give it once.")
            names[position] = name
    return {position: entries[name] for position, name in names.items()}


def _is_activator(column: Column) -> bool:
    """A weighed alkali, solid or in solution, and not the total of several."""
    tags = read_header(column.name, column.unit).tags - {"unknown"}
    return column.role is None and tags == {"activator"} and quantity(column.unit) == "content"


def _is_amount(schema: Schema, column: Column) -> bool:
    if column.categories:
        return False
    if column.role == Role.WATER_BINDER:  # it gives the water only where no column does
        return not schema.positions(Role.WATER) and column == schema.inputs[schema.positions(column.role)[0]]
    if column.role is None:
        return read_header(column.name, column.unit).is_unrecognised_mass or _is_activator(column)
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
