"""The `data` section of a recipe: which files to read, and the decisions that override inference."""

from typing import Any, Literal

from pydantic import Field, field_serializer, model_validator

from pozzolan.data.schema import CylinderFactors, DateOrder, Role, Shape
from pozzolan.record import Record

DecimalMark = Literal[".", ","]
# The kinds of the audit's findings that concern some rows, and keep them by default.
Flagged = Literal[
    "conflict", "duplicate", "falls_with_age", "missing", "mixed_units", "outlier", "stray", "volume", "zero"
]


class Filter(Record):
    """What a column's cell must be for its row to stay. A blank passes `without` and nothing else."""

    min: float | None = None
    max: float | None = None
    only: tuple[float | str, ...] | None = None
    without: tuple[float | str, ...] = ()


class DataSpec(Record):
    """`target` may be given as a list. It then keeps the first name, and `further_targets` the rest.

    `borrow` are other tables, which train and never test. The decisions are about `files` alone.
    `formulas` are columns that hold a formula's prediction of the first target.
    `leave_out` are kinds of the audit's findings, such as "duplicate", whose rows are not to be used.
    """

    files: tuple[str, ...]
    borrow: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    target: str | None = None
    further_targets: tuple[str, ...] = Field(default=(), exclude=True)
    threshold: float | None = None
    ignore: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()
    mix: str | None = None
    source: str | None = None
    roles: dict[str, Role | None] = {}
    units: dict[str, str] = {}
    categories: tuple[str, ...] = ()
    blank_is_zero: dict[str, bool] = {}
    missing_codes: dict[str, float | None] = {}
    missing_words: tuple[str, ...] = ()
    where: dict[str, Filter] = {}
    specimen: Shape | None = None
    to_cylinder: bool = False
    cylinder_factors: CylinderFactors = CylinderFactors()
    keep_impossible: bool = False
    leave_out: tuple[Flagged, ...] = ()

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.further_targets) if self.target else ()

    @model_validator(mode="before")
    @classmethod
    def _split_targets(cls, values: Any) -> Any:
        if isinstance(values, dict) and isinstance(names := values.get("target"), list | tuple):
            return values | {"target": next(iter(names), None), "further_targets": names[1:]}
        return values

    @field_serializer("target")
    def _list_targets(self, target: str | None) -> str | list[str] | None:
        return list(self.targets) if self.further_targets else target
