"""Clauses of design codes, one function each. Strengths are in MPa, unless a function says otherwise."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError

FEWEST_TESTS = 15
# EN 206:2013, 5.2.5.2 and Annex L: the most of an addition that counts, as a share of the cement's mass.
COUNTED_UP_TO: dict[Role | None, float] = {Role.FLY_ASH: 0.33, Role.SILICA_FUME: 0.11, Role.SLAG: 1.0}
CEMENT_THAT_SILICA_FUME_SAVES = 30  # kg/m3 under a class's least cement, at most


class AciTable(NamedTuple):
    """The figures in ACI's formulas for f'cr. Those in psi are not conversions of those in MPa."""

    low: float
    high: float
    single_test: float
    margins: tuple[float, float, float]


ACI = {"MPa": AciTable(21, 35, 3.5, (7.0, 8.3, 5.0)), "psi": AciTable(3000, 5000, 500, (1000, 1200, 700))}


def deviation_factor(tests: int) -> float:
    """What the standard deviation of a record of 15 or more tests is multiplied by.

    ACI 301; ACI 318M-08, Table 5.3.1.2, interpolated. No unit.
    """
    return float(np.interp(tests, (FEWEST_TESTS, 20, 25, 30), (1.16, 1.08, 1.03, 1.00)))


def required_average_with_record(specified: float, deviation: float, unit: str = "MPa") -> float:
    """f'cr from f'c and the standard deviation s, which already includes its factor.

    ACI 301; ACI 318-08 and 318M-08, Table 5.3.2.1. psi or MPa, on cylinders.
    """
    table = ACI[unit]
    least_test = specified - table.single_test if specified <= table.high else 0.9 * specified
    return max(specified + 1.34 * deviation, least_test + 2.33 * deviation)


def required_average_without_record(specified: float, unit: str = "MPa") -> float:
    """f'cr from f'c, for a plant with fewer than 15 tests.

    ACI 301; ACI 318-08 and 318M-08, Table 5.3.2.2. psi or MPa, on cylinders.
    """
    table = ACI[unit]
    if specified < table.low:
        return specified + table.margins[0]
    return specified + table.margins[1] if specified <= table.high else 1.1 * specified + table.margins[2]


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


def unchecked_demand(name: str) -> str:
    """What an exposure class asks of the materials, which no model can check. EN 206-1:2000, Table F.1."""
    name = name.upper()
    if name in ("XA2", "XA3"):
        return f"{name} also needs sulfate-resisting cement where the attack is by sulfate."
    return f"{name} also needs frost-resistant aggregate." if name.startswith("XF") else ""


def greatest_silica_fume_k(name: str) -> float:
    """1 in the XC and XF classes that allow a w/c over 0.45, and otherwise 2. EN 206:2013, 5.2.5.2.3."""
    is_open = (exposure_limits(name).water_cement or 1) > 0.45
    return 1.0 if is_open and name.upper().startswith(("XC", "XF")) else 2.0


def equivalent_cement(
    cement: np.ndarray, additions: np.ndarray, k_values: np.ndarray, roles: Sequence[Role | None]
) -> np.ndarray:
    """Cement + k × addition, which stands for the cement in both w/c and the least content.

    EN 206:2013, 5.2.5.2. kg/m3, with a column of `additions` for each k-value and role. Columns of one role
    share its cap, and additions that the clause does not name share that of fly ash.
    """
    groups = np.array([role if role in COUNTED_UP_TO else Role.FLY_ASH for role in roles])
    total = cement.astype(float)
    for role, cap in COUNTED_UP_TO.items():
        columns = (groups == role) & (k_values > 0)
        counted = np.minimum(1, cap * cement / np.maximum(additions @ columns, 1e-9))
        total += counted * (additions @ (k_values * columns))
    return total
