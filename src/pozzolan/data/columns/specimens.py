"""Converting the strengths of cubes and prisms to those of the standard cylinder."""

from collections.abc import Callable

import numpy as np

from pozzolan.data.columns.units import convert
from pozzolan.data.columns.values import label_key
from pozzolan.data.schema import Conversion, CylinderFactors
from pozzolan.errors import PozzolanError


def cube_factor(cube_mpa: np.ndarray | float, factors: CylinderFactors) -> np.ndarray:
    """A cylinder's strength over a cube's. It rises evenly across the transition to high strength."""
    above = np.asarray(cube_mpa) - factors.high_strength_mpa
    share = np.clip(0.5 + above / factors.transition_mpa, 0, 1) if factors.transition_mpa else above >= 0
    return factors.cube + share * (factors.high_strength_cube - factors.cube)


def cube_strength(cylinder: float, unit: str | None) -> float:
    """The strength of the cube that converts to this cylinder's, by the default factors."""
    from scipy.optimize import brentq  # slow to load, and reading a table does not need it

    factors, mpa = CylinderFactors(), convert(cylinder, unit, "MPa")
    cube = brentq(lambda cube: cube * cube_factor(cube, factors) - mpa, 0, 2 * mpa)
    return convert(cube, "MPa", unit)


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
    cube = cube_factor(convert(strengths, unit, "MPa"), factors)
    return strengths * np.select([shapes == "cube", shapes == "prism"], [cube, factors.prism], 1)
