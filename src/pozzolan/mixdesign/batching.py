"""What to weigh out for a trial batch, with the aggregates as wet as they are today."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.data.columns.units import convert, split_unit
from pozzolan.data.materials.ingredients import Ingredient, Ingredients
from pozzolan.data.schema import AGGREGATES, Role
from pozzolan.errors import PozzolanError


@dataclass(frozen=True, eq=False)
class Batches:
    """A row for each mix and a column for each ingredient, in kg.

    Mixes are `stated` with their aggregates saturated and surface-dry, and `weighed` as they really are.
    """

    parts: Ingredients
    litres: float
    stated: np.ndarray
    weighed: np.ndarray

    @classmethod
    def of(cls, parts: Ingredients, X: np.ndarray, litres: float) -> Self:
        stated = parts.masses(X) * litres / 1000
        weighed = stated * wet_over_stated(parts)
        brought = (weighed - stated).sum(axis=1)
        if brought.any():
            water = np.flatnonzero(parts.having(Role.WATER))
            if not len(water) or (brought > weighed[:, water[0]]).any():
                raise PozzolanError(
                    "The aggregates would bring more water than the mix has. Check --moisture, or dry them."
                )
            weighed[:, water[0]] -= brought
        return cls(parts, litres, stated, weighed)

    @property
    def unit(self) -> str:
        """Pounds for a model in pounds, and otherwise kg."""
        return "lb" if any((each.column.unit or "").startswith("lb") for each in self.parts.each) else "kg"

    @property
    def names(self) -> list[str]:
        each = self.parts.each
        names = ["water" if one.role != one.column.role else split_unit(one.column.name)[0] for one in each]
        return names if len(set(names)) == len(names) else [one.column.name for one in each]

    @property
    def millilitres(self) -> np.ndarray:
        """Of each admixture, and NaN for what is only weighed."""
        return np.where(self.parts.having(Role.ADMIXTURE), 1e6 * self.weighed * self.parts.bulks, np.nan)

    def columns(self) -> dict[str, np.ndarray]:
        weights, found = convert(self.weighed, "kg", self.unit).round(4), {}
        for name, weight, volume in zip(self.names, weights.T, self.millilitres.round(1).T, strict=True):
            found[f"batch {name} ({self.unit})"] = weight
            if not np.isnan(volume).any():
                found[f"batch {name} (mL)"] = volume
        return found


def wet_over_stated(parts: Ingredients) -> np.ndarray:
    """(1 + moisture) / (1 + absorption) for each aggregate whose moisture is known, and 1 for the rest."""
    return np.array([_wet_over_stated(each) for each in parts.each])


def _wet_over_stated(ingredient: Ingredient) -> float:
    name, material = ingredient.column.name, ingredient.material
    if material.moisture is None:
        return 1
    if ingredient.role not in AGGREGATES:
        raise PozzolanError(f"Only an aggregate is corrected for moisture, and {name!r} is none.")
    if material.absorption is None:
        raise PozzolanError(f"The moisture of {name!r} needs its --absorption too. Give 0 if it has none.")
    return (100 + material.moisture) / (100 + material.absorption)
