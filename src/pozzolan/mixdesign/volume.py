"""The volume that a mix is to fill."""

import numpy as np

from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import AGGREGATES
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

USUAL_MISS = 0.05  # of a cubic metre, by tested mixes under default densities
GREATEST_MISS = 0.3
ENOUGH_TO_FOLLOW = 0.25  # of the tested mixes


def volume_to_fill(
    X: np.ndarray, parts: Ingredients, air: float, low: np.ndarray, high: np.ndarray
) -> tuple[float, str]:
    """In m3, without the air. It is a cubic metre if enough of the tested mixes `X` come near one, and can
    reach it with aggregates from `low` to `high`. Otherwise the densities must be wrong."""
    unknown = [each for each in parts.each if not each.is_known]
    X = X[~(X[:, [each.position for each in unknown]] > 0).any(axis=1)]
    if not len(X):
        names = quoted([each.column.name for each in unknown])
        raise PozzolanError(f"Every tested mix has one of {names}. Give their constants with --materials.")
    is_stone = np.isin(np.arange(X.shape[1]), np.compress(parts.having(*AGGREGATES), parts.positions))
    volumes, least, most = (parts.volume(np.where(is_stone, ends, X)) + air / 100 for ends in (X, low, high))
    can_fill = (least <= 1) & (most >= 1) if is_stone.any() else True
    typical = float(np.median(volumes))
    found = f"With these densities and {air:g}% air, the median tested mix fills {typical:.3f} m3"
    if (is_whole(volumes) & can_fill).mean() >= ENOUGH_TO_FOLLOW:
        return 1 - air / 100, f"{found}, and each proposal 1 m3."
    if abs(typical - 1) > GREATEST_MISS:
        raise PozzolanError(f"{found}, so the model's inputs are not a whole mix in masses per volume.")
    return typical - air / 100, (
        f"{found}. So a density is wrong or an ingredient is not listed, and the proposals fill as much as "
        "that mix does. Give the true specific gravities with --materials."
    )


def is_whole(volumes: np.ndarray) -> np.ndarray:
    return abs(volumes - 1) <= USUAL_MISS
