"""Which of the columns that a model cannot use may make a different concrete, and so call for a warning."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pozzolan.data.columns.headers import same
from pozzolan.data.columns.meaning import MATERIALS, Meaning
from pozzolan.data.columns.units import quantity
from pozzolan.data.columns.values import is_text
from pozzolan.data.schema import AGGREGATES, INGREDIENTS, Role

# What Pozzolan itself adds to a table, which may be sent again.
_ANSWERS = (
    *("prediction", "lower", "upper", "probability", "warning", "SHAP "),
    *("margin", "co2_saving", "cost_saving", "nearest_", "precedent", "batch ", "designed_"),
)


class Unused(NamedTuple):
    """Words in the column count only if it `has_labels`, as "Cement type" has and "Client" has not.

    A column that `was_left_out` of training says nothing against the mixes that were trained on.
    """

    position: int
    header: str
    has_labels: bool
    was_left_out: bool

    def is_used(self, cells: np.ndarray) -> np.ndarray:
        """The rows that have something other than a blank or a zero."""
        text = is_text(cells)
        return (text & self.has_labels) | (np.nan_to_num(np.where(text, 0, cells).astype(float)) != 0)


def classify_unused(
    headers: Sequence[str], others: Mapping[str, Meaning], used: Sequence[str], left_out: Sequence[str]
) -> tuple[Unused, ...]:
    """Those of the `others` that matter. `used` are the headers that the model reads."""
    unused = []
    for header, meaning in others.items():
        was_left_out = bool(same(header, left_out))
        is_index = header == "Column 1"  # the reader's name for a first column with no header
        if header.startswith(_ANSWERS) or is_index or not _may_matter(meaning):
            continue
        is_restated = bool(meaning.unit and same(header, used))  # "Slag (%)" beside "Slag (kg/m3)"
        if not is_restated and (not was_left_out or meaning.role in INGREDIENTS):
            has_labels = meaning.has(*MATERIALS, "curing", "condition", "shape") or bool(meaning.unit)
            unused.append(Unused(headers.index(header), header, has_labels, was_left_out))
    return tuple(unused)


def _may_matter(meaning: Meaning) -> bool:
    if meaning.role == Role.RESULT:
        # Air is measured, but it is also put there on purpose. So is whatever is weighed in.
        return meaning.has("result.air") or (quantity(meaning.unit) == "content" and not meaning.kinds)
    if meaning.role in (Role.IDENTIFIER, Role.SOURCE):  # but "Paper sludge" is no reference
        return meaning.has("unknown") and not meaning.has("identifier", "note")
    is_total = meaning.tags - {"total"} == {"binder"} or (
        meaning.has("total") and (meaning.role in AGGREGATES or meaning.tags == {"total"})
    )
    return not is_total and meaning.role != Role.WATER_BINDER and not meaning.has("specified")
