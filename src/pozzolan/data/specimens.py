"""Converting the strengths of cubes and prisms to those of the standard cylinder."""

from collections.abc import Callable

import numpy as np

from pozzolan.data.schema import Conversion
from pozzolan.data.units import convert
from pozzolan.data.values import label_key
from pozzolan.errors import PozzolanError


def to_cylinder(
    strengths: np.ndarray,
    unit: str | None,
    labels: np.ndarray,
    conversion: Conversion,
    place: Callable[[int], str],
) -> np.ndarray:
    known = {label_key(label): shape for label, shape in conversion.labels}
    shapes = np.array(
        [known.get(label_key(label), None if label else conversion.shape) or "" for label in labels]
    )
    if (unknown := (shapes == "") & ~np.isnan(strengths)).any():
        row = int(unknown.argmax())
        raise PozzolanError(
            f"{place(row)}: the specimen {str(labels[row])!r} is not known as a cube, a cylinder or a prism. "
            "Name its shape in the cell, or set `specimen` in the recipe for rows that have none."
        )
    factors = conversion.factors
    high = convert(strengths, unit, "MPa") >= factors.high_strength_mpa
    cube = np.where(high, factors.high_strength_cube, factors.cube)
    return strengths * np.select([shapes == "cube", shapes == "prism"], [cube, factors.prism], 1)
