"""What the tested mixes settle: the inputs that are not designed, and the volume that a mix fills."""

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.ingredients import Ingredients
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.request import Span
from pozzolan.wording import quoted

USUAL_MISS = 0.05  # of a cubic metre, by tested mixes under default densities
GREATEST_MISS = 0.3
ENOUGH_TO_FOLLOW = 0.25  # of the tested mixes
FEWEST_KINDRED = 10


def usual_row(
    data: Dataset, parts: Ingredients, held: list[int], limits: dict[int, Span], air: float
) -> np.ndarray:
    """A row with the commonest combination of the `held` inputs, which may only make sense together.

    It is sought among the rows that best keep the limits, fill a cubic metre, and have no stray blanks.
    """
    rows = pd.DataFrame(data.X)
    met = sum((rows[i].between(*span) * 1 for i, span in limits.items()), pd.Series(0, rows.index))
    rows = rows[met == met.max()]
    fills = _is_whole(parts.volume(rows.to_numpy()) + air / 100)
    rows = rows[fills] if fills.mean() >= ENOUGH_TO_FOLLOW else rows
    is_blank = rows[held].isna()
    strays = is_blank.loc[:, is_blank.mean() < 0.5].sum(axis=1)
    rows = rows[strays == strays.min()]
    combinations = pd.Series([row.tobytes() for row in rows[held].to_numpy()])
    return rows.to_numpy()[combinations.map(combinations.value_counts()).argmax()]


def kindred(data: Dataset, x: np.ndarray) -> Dataset:
    """The rows in the same categories as `x`, such as its supplier, or all if those are too few to go by."""
    labels = [i for i, column in enumerate(data.schema.inputs) if column.categories and not np.isnan(x[i])]
    kin = data.take((data.X[:, labels] == x[labels]).all(axis=1))
    return kin if kin.mix_count >= FEWEST_KINDRED else data


def volume_to_fill(data: Dataset, parts: Ingredients, air: float) -> tuple[float, str]:
    """In m3, without the air. Where few tested mixes come near a cubic metre, the densities must be wrong."""
    X = data.X[data.first_rows]
    unknown = [each.position for each in parts.each if not each.is_known]
    volumes = parts.volume(X[~(X[:, unknown] > 0).any(axis=1)]) + air / 100
    if not len(volumes):
        names = quoted([data.schema.names[i] for i in unknown])
        raise PozzolanError(f"Every tested mix has one of {names}. Give their constants with --materials.")
    typical = float(np.median(volumes))
    found = f"With these densities and {air:g}% air, the median tested mix fills {typical:.3f} m3"
    if _is_whole(volumes).mean() >= ENOUGH_TO_FOLLOW:
        return 1 - air / 100, f"{found}, and each proposal 1 m3."
    if abs(typical - 1) > GREATEST_MISS:
        raise PozzolanError(f"{found}, so the model's inputs are not a whole mix in masses per volume.")
    return typical - air / 100, (
        f"{found}. So a density is wrong or an ingredient is not listed, and the proposals fill as much as "
        "that mix does. Give the true specific gravities with --materials, or the air with --air."
    )


def _is_whole(volumes: np.ndarray) -> np.ndarray:
    return abs(volumes - 1) <= USUAL_MISS
