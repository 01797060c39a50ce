"""Which columns of a table can tell two concretes apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri  # scipy.stats would add a third to the time of `inspect`

from pozzolan.data.columns.derived import find_formula
from pozzolan.data.columns.meaning import MATERIALS, read_header
from pozzolan.data.columns.units import quantity
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.schema import BINDERS, INGREDIENTS, Column, Role, Schema

FEWEST_AMOUNTS = 3  # a binder, water and an aggregate
MOST_CHOICES = 8  # a study seldom tries more values of one property on one set of amounts
WOBBLE = 0.01  # of a column's range: what rounding leaves in a share that was worked out for each row
MOSTLY_NEW = 0.8  # distinct values per row, in a column that was measured and not chosen
BY_CHANCE = 0.001  # strict, since every unknown column is tested


@dataclass(frozen=True)
class MixColumns:
    """Positions among the inputs, in the order of their names.

    `properties` are known to make a different concrete from the same `amounts`, as a type of cement does.
    If too few amounts are `recognised`, every number counts as an amount and every label as a property.
    """

    amounts: list[int]
    properties: list[int]
    unknown: list[int]
    recognised: bool

    @property
    def all(self) -> list[int]:
        return [*self.amounts, *self.properties, *self.unknown]


def sort_columns(schema: Schema, X: np.ndarray) -> MixColumns:
    columns = sorted(_defining(schema, X), key=lambda i: schema.inputs[i].name)
    amounts = [i for i in columns if i in schema.positions(*INGREDIENTS, Role.WATER_BINDER)]
    if len(amounts) < FEWEST_AMOUNTS:
        aged = _following_age(schema, X, columns)
        labels = [i for i in columns if schema.inputs[i].categories and i not in aged]
        return MixColumns([i for i in columns if i not in labels + aged], labels, [], recognised=False)
    properties = [i for i in columns if i not in amounts and describes_a_material(schema.inputs[i])]
    unknown = [i for i in columns if i not in amounts + properties]
    return MixColumns(amounts, properties, unknown, recognised=True)


def is_mass(column: Column) -> bool:
    return quantity(column.unit) == "content" and not column.categories


def was_chosen(values: np.ndarray, groups: np.ndarray) -> bool:
    """Whether a number was set by someone, rather than measured on each specimen or batch of a group."""
    known = pd.Series(values).dropna()
    within = known.groupby(groups[known.index])
    wobbles = 0 < (within.max() - within.min()).max() <= WOBBLE * (known.max() - known.min())
    mostly_new = known.nunique() >= max(2 * MOST_CHOICES, MOSTLY_NEW * len(known))
    return not (wobbles or mostly_new or within.transform("nunique").median() > MOST_CHOICES)


def is_studied(values: np.ndarray, mixes: np.ndarray, tests: np.ndarray, y: np.ndarray | None) -> bool:
    """Whether a table of a few mixes is a study of this column, such as an additive that has no known name.

    Rows that share a number in `tests` are of one mix, at one age and in the same conditions.
    """
    levels = number_rows(values)
    count, test_count = levels.max() + 1, tests.max() + 1
    if number_rows(tests, levels).max() + 1 == test_count:
        return False
    if len(np.unique(mixes)) >= FEWEST_AMOUNTS and count > len(values) / 2:
        return False  # a dose would have been tried on the other mixes too
    freedom = len(values) - test_count - (count - 1)
    if y is None or freedom < 1:
        return True
    # An analysis of variance: do the column's values explain the differences within tests?
    rest = y - pd.Series(y).groupby(tests).transform("mean")
    effect = rest.groupby(levels).transform("mean")
    explained, left = (effect**2).sum() / (count - 1), ((rest - effect) ** 2).sum() / freedom
    return bool(explained > fdtri(count - 1, freedom, 1 - BY_CHANCE) * left)


def describes_a_material(column: Column) -> bool:
    meaning = read_header(column.name, column.unit)
    is_amount = quantity(column.unit) in ("content", "share") and not column.categories
    return is_amount or meaning.has(*MATERIALS, "property", "recycled", "replacement", "abbreviated")


def names_a_material(column: Column) -> bool:
    """Whether the header is surely of the recipe, so that twins which differ in it are a series."""
    meaning = read_header(column.name, column.unit)
    is_amount = meaning.has("ratio", "water_binder") or quantity(column.unit) in ("content", "share")
    is_named = meaning.has(*MATERIALS, "water_binder", "abbreviated", "property")
    return is_amount and is_named and not meaning.has("unknown", "result", "property.height")


def _defining(schema: Schema, X: np.ndarray) -> list[int]:
    """The inputs that tell mixes apart: not what is measured on a mix, or worked out from its amounts."""
    amounts = schema.positions(*INGREDIENTS)
    spare = set(schema.positions(Role.RESULT)) if len(amounts) > 1 else set()
    weighed = {column.role for column in schema.inputs if is_mass(column)}
    if Role.WATER in weighed and weighed.intersection(BINDERS):
        spare.update(schema.positions(Role.WATER_BINDER))
    bases = amounts + schema.positions(Role.AGE)
    for i, column in enumerate(schema.inputs):
        is_open = column.role in (None, Role.WATER_BINDER) and not column.categories
        if amounts and is_open and i not in spare and find_formula(schema, X, i, bases):
            spare.add(i)
    return [i for i in schema.composition if i not in spare]


def _following_age(schema: Schema, X: np.ndarray, columns: list[int]) -> list[int]:
    """Columns with no role that change as a mix ages, such as its maturity or the mass of a specimen."""
    if schema.age is None or len(columns) < 2:
        return []
    ages = pd.Series(np.nan_to_num(X[:, schema.age]))
    cells = {i: pd.util.hash_array(X[:, i].astype(float)) for i in columns}
    whole = np.sum(list(cells.values()), axis=0)
    within = ages.groupby(whole).transform("nunique")
    following = []
    for i in (i for i in columns if schema.inputs[i].role is None):
        without = ages.groupby(whole - cells[i]).transform("nunique")
        aged = without > 1
        # A true part of the mix keeps its value through most of the ages at which the mix was tested.
        if aged.mean() > 0.25 and np.mean((within[aged] - 1) / (without[aged] - 1)) < 0.4:
            following.append(i)
    return following
