"""Clauses of design codes, one function each. Strengths are in MPa."""

from typing import Literal, NamedTuple

import numpy as np

from pozzolan.errors import PozzolanError

FEWEST_TESTS = 15


def deviation_factor(tests: int) -> float:
    """What the standard deviation of a record of 15 or more tests is multiplied by.

    ACI 301; ACI 318M-08, Table 5.3.1.2, interpolated. No unit.
    """
    return float(np.interp(tests, (FEWEST_TESTS, 20, 25, 30), (1.16, 1.08, 1.03, 1.00)))


def required_average_with_record(specified: float, deviation: float) -> float:
    """f'cr from f'c and the standard deviation s, which already includes its factor.

    ACI 301; ACI 318M-08, Table 5.3.2.1. MPa, on cylinders.
    """
    single_test = (
        specified + 2.33 * deviation - 3.5 if specified <= 35 else 0.9 * specified + 2.33 * deviation
    )
    return max(specified + 1.34 * deviation, single_test)


def required_average_without_record(specified: float) -> float:
    """f'cr from f'c, for a plant with fewer than 15 tests.

    ACI 301; ACI 318M-08, Table 5.3.2.2. MPa, on cylinders.
    """
    if specified < 21:
        return specified + 7.0
    return specified + 8.3 if specified <= 35 else 1.1 * specified + 5.0


class Exposure(NamedTuple):
    """Characteristic strengths at 28 days in MPa, the most w/c, the least cement in kg/m3 and air in %."""

    cylinder: float
    cube: float
    water_cement: float | None = None
    cement: float | None = None
    air: float | None = None

    def strength(self, specimen: Literal["cube", "cylinder"]) -> float:
        return self.cube if specimen == "cube" else self.cylinder


EXPOSURES = {
    "X0": Exposure(12, 15),
    "XC1": Exposure(20, 25, 0.65, 260),
    "XC2": Exposure(25, 30, 0.60, 280),
    "XC3": Exposure(30, 37, 0.55, 280),
    "XC4": Exposure(30, 37, 0.50, 300),
    "XS1": Exposure(30, 37, 0.50, 300),
    "XS2": Exposure(35, 45, 0.45, 320),
    "XS3": Exposure(35, 45, 0.45, 340),
    "XD1": Exposure(30, 37, 0.55, 300),
    "XD2": Exposure(30, 37, 0.55, 300),
    "XD3": Exposure(35, 45, 0.45, 320),
    "XF1": Exposure(30, 37, 0.55, 300),
    "XF2": Exposure(25, 30, 0.55, 300, air=4),
    "XF3": Exposure(30, 37, 0.50, 320, air=4),
    "XF4": Exposure(30, 37, 0.45, 340, air=4),
    "XA1": Exposure(30, 37, 0.55, 300),
    "XA2": Exposure(30, 37, 0.50, 320),
    "XA3": Exposure(35, 45, 0.45, 360),
}


def exposure_limits(name: str) -> Exposure:
    """The recommended limits of an exposure class. National annexes differ.

    EN 206-1:2000, Table F.1. MPa, kg/m3 and % of air.
    """
    if name.upper() not in EXPOSURES:
        raise PozzolanError(f"{name!r} is not an exposure class. They are {', '.join(EXPOSURES)}.")
    return EXPOSURES[name.upper()]


def equivalent_cement(cement: np.ndarray, additions: np.ndarray, k_values: np.ndarray) -> np.ndarray:
    """Cement + k × addition, which stands for the cement in both w/c and the least content.

    EN 206-1:2000, 5.2.5.2. kg/m3, with a column of `additions` for each k-value.
    """
    return cement + additions @ k_values
