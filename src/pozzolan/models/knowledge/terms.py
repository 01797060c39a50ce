"""The terms in which general knowledge of strength is written, and the columns that they come from.

Log strength is a sum of coefficients, each times a term of the mix and a function of age. Every term but
the level is zero for a plain Portland concrete with a w/b of 0.45, and every function but the first is zero
at 28 days. Stored models name their terms, so a term keeps its meaning: to change one, add another.
"""

from collections import defaultdict
from functools import partial
from typing import Self

import numpy as np

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.schema import BINDERS, INGREDIENTS, Column, Role, Schema
from pozzolan.record import Record

ADDITIONS = ("slag", "fly_ash", "silica_fume", "metakaolin", "nano_silica", "other_binder")
ADDITION_TERMS = tuple(name + ending for name in ADDITIONS for ending in ("", "_squared", "_first"))
AGE_FUNCTIONS = ("lasting", "early", "late")

# The concrete that the terms are measured from. It also stands in for what a table does not report.
WATER_BINDER, BINDER, SAND_SHARE, DAYS = 0.45, 380, 0.42, 28
# By judgement, the shares of the binder at which an addition has given most of its gain from packing.
FIRST_DOSE, FIRST_NANO_DOSE = 0.1, 0.02
STEEL_PER_PERCENT = 78.5  # kg/m3 of steel fibre in 1% by volume
MIN_CEMENT_SHARE = 0.1  # with less in its median mix, a table is not one of Portland concretes


class Ingredients(Record):
    """Where each material stands among the inputs, with the factor that turns its column into kg/m3.

    Without `per_cubic_metre`, the amounts are parts of a batch, and only their ratios mean anything. A
    percentage among masses is listed as the material's "_share": of the cement, the aggregate or the volume.
    """

    columns: dict[str, tuple[tuple[int, float], ...]]
    per_cubic_metre: bool

    @classmethod
    def find(cls, schema: Schema, X: np.ndarray) -> Self | None:
        """None unless these are mixes of Portland cement, with no alkali activator."""
        cement = schema.positions(Role.CEMENT)
        if not cement or any(read_header(each.name, each.unit).is_activator for each in schema.inputs):
            return None
        unit = _per_volume(schema.inputs[cement[0]].unit)
        per_cubic_metre = convertible(unit, "kg/m3")
        columns = defaultdict(list)
        for i in schema.positions(*INGREDIENTS, Role.WATER_BINDER):
            column = schema.inputs[i]
            own = _per_volume(column.unit)
            if column.role == Role.WATER_BINDER:
                columns["water_binder"].append((i, 0.01 if np.nanmedian(X[:, i]) > 5 else 1.0))
            elif own == "%" and (unit != "%" or column.role == Role.FIBRE):
                columns[f"{material_of(column)}_share"].append((i, 0.01))
            elif convertible(own, unit):
                columns[material_of(column)].append(
                    (i, convert(1.0, own, "kg/m3") if per_cubic_metre else 1.0)
                )
            elif column.role in BINDERS:
                return None  # the binder cannot be added up
        found = cls(
            columns={name: tuple(each) for name, each in columns.items()}, per_cubic_metre=per_cubic_metre
        )
        is_portland = np.median(1 - found.terms(X)["replaced"]) >= MIN_CEMENT_SHARE
        return found if is_portland else None

    def amount(self, X: np.ndarray, *names: str) -> np.ndarray:
        """The sum of these materials in each row."""
        parts = [factor * X[:, i] for name in names for i, factor in self.columns.get(name, ())]
        return np.maximum(sum(parts[1:], parts[0]), 0) if parts else np.zeros(len(X))

    def terms(self, X: np.ndarray) -> dict[str, np.ndarray]:
        """Each term of the mix, for inputs with no gaps."""
        amount = partial(self.amount, X)
        cement = amount("cement")
        used = [name for name in ADDITIONS if name in self.columns or f"{name}_share" in self.columns]
        additions = {name: amount(name) + amount(f"{name}_share") * cement for name in used}
        binder = cement + sum(additions.values())
        sand = amount("fine_aggregate", "recycled_fine_aggregate")
        stone = amount("coarse_aggregate", "recycled_coarse_aggregate")
        ungraded = amount("aggregate", "recycled_aggregate")
        ratio = _share(amount("water"), binder) if "water" in self.columns else amount("water_binder")
        log_ratio = np.log(np.where(ratio > 0, ratio, WATER_BINDER).clip(0.1, 2) / WATER_BINDER)
        content = binder.clip(100, 1500) if self.per_cubic_metre else np.full(len(X), BINDER)
        replaced = 1 - _share(cement, binder)
        recycled = _share(amount("recycled_coarse_aggregate", "recycled_aggregate"), stone + ungraded)
        recycled += amount("recycled_coarse_aggregate_share", "recycled_aggregate_share")
        recycled_sand = _share(amount("recycled_fine_aggregate"), sand) + amount(
            "recycled_fine_aggregate_share"
        )
        admixture = 100 * (_share(amount("admixture"), binder) + amount("admixture_share"))
        fibre = _share(amount("fibre"), binder) * content / STEEL_PER_PERCENT + 100 * amount("fibre_share")
        terms = {
            "level": np.ones(len(X)),
            "water_binder": log_ratio,
            "water_binder_squared": log_ratio**2,
            "binder": np.log(content / BINDER),
            "sand": np.where(sand > 0, _share(sand, sand + stone + ungraded) - SAND_SHARE, 0),
            "admixture": np.tanh(admixture),
            "filler": np.tanh(_share(amount("filler"), binder)),
            "fibre": np.tanh(fibre / 2),
            "recycled_stone": recycled,
            "recycled_stone_squared": recycled**2,
            "recycled_stone_by_water": recycled * log_ratio,
            "recycled_sand": recycled_sand,
            "replaced": replaced,
            "replaced_squared": replaced**2,
            "replaced_by_water": replaced * log_ratio,
        }
        terms |= dict.fromkeys(ADDITION_TERMS, np.zeros(len(X)))
        for name, addition in additions.items():
            share = _share(addition, binder)
            dose = FIRST_NANO_DOSE if name == "nano_silica" else FIRST_DOSE
            terms |= {name: share, f"{name}_squared": share**2, f"{name}_first": 1 - np.exp(-share / dose)}
        return terms


def age_functions(days: np.ndarray) -> np.ndarray:
    """A column for each of AGE_FUNCTIONS. All level off, so no age is too great.

    `early` is the exponent in formula 3.2 of EN 1992-1-1:2004, and `late` the hyperbola of a slow reaction.
    """
    days = np.maximum(days, 0.5)
    return np.column_stack([np.ones(len(days)), 1 - np.sqrt(DAYS / days), days / (days + DAYS) - 0.5])


def material_of(column: Column) -> str:
    """The column's role, or the kind within it that the prior tells apart, such as "metakaolin"."""
    meaning, role = read_header(column.name, column.unit), str(column.role)
    if role.endswith("aggregate") and meaning.has("recycled"):
        return f"recycled_{role}"
    return next((kind for kind in ADDITIONS if meaning.has(f"{role}.{kind}")), role)


def _per_volume(unit: str | None) -> str | None:
    return "kg/m3" if unit == "l/m3" else unit


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)
