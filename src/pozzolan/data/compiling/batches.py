"""Whether a row's amounts make up a unit volume of concrete."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pozzolan.data.columns.units import convert
from pozzolan.data.materials.constants import KINDS, read_materials
from pozzolan.data.schema import AGGREGATES, BINDERS, Role

# Specific gravities for what the table of materials lacks.
ACTIVATOR, OTHER_POWDER = 1.45, 2.65


def volumes(roles: Sequence[Role | None], masses: np.ndarray) -> np.ndarray:
    """The absolute volume of each row of kilograms, in cubic metres. No role stands for an activator."""
    known = _gravities()
    gravities = [known.get(KINDS.get(role, role)) or OTHER_POWDER if role else ACTIVATOR for role in roles]
    return np.nan_to_num(masses) @ (0.001 / np.array(gravities))


def batch_unit(roles: Sequence[Role | None], amounts: np.ndarray) -> str | None:
    """The unit in which the typical row is a concrete, if there is one."""

    def typical(*wanted: Role) -> float:
        return float(np.median(np.nansum(amounts[:, [role in wanted for role in roles]], axis=1)))

    if not len(amounts):
        return None
    volume = float(np.median(volumes(roles, amounts)))
    for unit in ("kg/m3", "lb/yd3"):
        if typical(*AGGREGATES) and 0.87 < convert(volume, unit, "kg/m3") < 1.15:
            return unit
    # Light aggregates, or amounts that the table leaves out, spoil the volume. The paste still tells.
    water, binder = typical(Role.WATER), typical(*BINDERS)
    is_mortar = (
        Role.FINE_AGGREGATE in roles and Role.COARSE_AGGREGATE not in roles and typical(*AGGREGATES) > 1000
    )
    has_paste = 120 <= water <= 240 and 200 <= binder <= 1200 if water else 200 <= binder <= 480
    return "kg/m3" if has_paste and not is_mortar and volume < 1.3 else None


@cache
def _gravities() -> dict[str, float | None]:
    return {kind: material.specific_gravity for kind, material in read_materials().items()}
