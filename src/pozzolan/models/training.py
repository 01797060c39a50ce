"""Training rows, made ready once for every learner that is fitted on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.models.features import Features
from pozzolan.models.scale import Scale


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
        scale = None if data.schema.target.classes else Scale.fit(data.y, engineered)
        z = scale.forward(data.y) if scale else data.y
        rising = features.column_of(data.schema.age) if engineered and gains_with_age(data) else None
        return cls(data, features, scale, features.transform(data.X), z, rising)

    @property
    def classifies(self) -> bool:
        return self.scale is None


def gains_with_age(data: Dataset) -> bool:
    """True of a strength, unless a third or more of its mixes' steps in age lose over 5% of it."""
    if (age := data.schema.age) is None or not data.schema.target.is_strength:
        return False
    order = np.lexsort((data.X[:, age], data.mixes))
    mixes, ages, y = data.mixes[order], data.X[order, age], data.y[order]
    steps = (np.diff(mixes) == 0) & (np.diff(ages) > 0)
    losses = steps & (y[1:] < 0.95 * y[:-1])
    return bool(losses.sum() < max(5, steps.sum() / 3))
