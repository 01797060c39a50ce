"""Training rows, made ready once for every learner that is fitted on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Role
from pozzolan.models.features import Features
from pozzolan.models.knowledge.terms import Ingredients
from pozzolan.models.possible import ceiling_of
from pozzolan.models.scale import Scale

# Both are judgements.
CLEAR_LOSS = 0.15  # about three times the scatter between two tests of one concrete
WEAKENING_SHARE = 0.1  # of the concretes: more than a few bad tests would explain


@dataclass(frozen=True, eq=False)
class Training:
    """`F` and `z` are the inputs and the target as learners see them. `scale` is None for classes.

    `rising` is the column of `F` along which predictions may not fall. Without `engineered`, learners get
    the user's columns and target as they are, with no constraint, as in most papers.
    """

    data: Dataset
    features: Features
    scale: Scale | None
    F: np.ndarray
    z: np.ndarray
    rising: int | None

    @classmethod
    def prepare(cls, data: Dataset, engineered: bool = True) -> Self:
        features = Features.fit(data.schema, data.X, engineered)
        scale = None if data.schema.target.classes else Scale.fit(data.y, engineered, ceiling_of(data))
        z = scale.forward(data.y) if scale else data.y
        rising = features.column_of(data.schema.age) if engineered and gains_with_age(data) else None
        return cls(data, features, scale, features.transform(data.X), z, rising)

    @property
    def classifies(self) -> bool:
        return self.scale is None

    @property
    def wetter(self) -> list[int]:
        """For a Portland concrete's strength, the way in which more water moves each feature: 1, -1 or 0."""
        schema, terms = self.data.schema, self.features.terms
        is_strength = self.features.engineered and schema.target.is_strength
        if not is_strength or not Ingredients.find(schema, self.features.fill(self.data.X)):
            return [0] * len(terms)
        water = set(schema.positions(Role.WATER, Role.WATER_BINDER))
        return [water.issuperset(term.over) - bool(water.intersection(term.under)) for term in terms]


def gains_with_age(data: Dataset) -> bool:
    """Whether to keep predictions from falling with age: for a strength, unless the table shows weakening.

    It shows that when a tenth of the concretes tested at several ages, and at least two, end over 15% below
    their peak, or when a third of all steps in age, and at least five, lose over 5%.
    """
    if (age := data.schema.age) is None or not data.schema.target.is_strength:
        return False
    # One mix in two exposures is two concretes.
    conditions = np.nan_to_num(data.X[:, data.schema.positions(Role.CONDITION) + _categories(data)])
    concrete = np.unique(
        np.column_stack([pd.factorize(data.mixes)[0], conditions]), axis=0, return_inverse=True
    )[1]
    curves = pd.Series(data.y).groupby([concrete, data.X[:, age]]).mean().groupby(level=0)
    steps = (curves.diff() / curves.shift()).dropna()  # pct_change would loop over the groups
    weakening = (curves.last() < (1 - CLEAR_LOSS) * curves.max()).sum()
    few_weaken = weakening < max(2, WEAKENING_SHARE * (curves.size() > 1).sum())
    return bool(few_weaken and (steps < -0.05).sum() < max(5, len(steps) / 3))


def _categories(data: Dataset) -> list[int]:
    return [i for i, column in enumerate(data.schema.inputs) if column.categories]
