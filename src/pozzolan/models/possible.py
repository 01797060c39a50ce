"""The greatest value that a property can have. The least is 0, for any that was never measured below it."""

import math

from pozzolan.data.columns.meaning import STRENGTHS, read_header
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.dataset import Dataset

CONE_MM, CONE_INCHES = 300, 12  # the height of the slump cone, in EN 12350-2 and in ASTM C143


def ceiling_of(data: Dataset) -> float:
    """The cone's height for a slump, 100% for a share, and otherwise infinity.

    A result above the limit shows that the column is something else than its header suggests.
    """
    unit, meaning = data.schema.target.unit, read_header(data.schema.target.name)
    ceiling = math.inf
    if meaning.has("result.slump"):
        if not meaning.has("spread") and quantity(unit) in ("length", None):
            ceiling = CONE_INCHES if unit == "in" else convert(CONE_MM * 1.0, "mm", unit or "mm")
    elif unit == "%" and not meaning.has("ratio", "result.elasticity", *STRENGTHS):  # those can pass 100%
        ceiling = 100
    return ceiling if data.y.max() <= ceiling else math.inf
