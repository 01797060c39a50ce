"""The `data` section of a recipe: which files to read, and the decisions that override inference."""

from typing import Literal

from pozzolan.data.schema import CylinderFactors, DateOrder, Role, Shape
from pozzolan.record import Record

DecimalMark = Literal[".", ","]


class Filter(Record):
    """What a column's cell must be for its row to stay. A blank passes `without` and nothing else."""

    min: float | None = None
    max: float | None = None
    only: tuple[float | str, ...] | None = None
    without: tuple[float | str, ...] = ()


class DataSpec(Record):
    """`borrow` are other tables, which train and never test. The decisions are about `files` alone."""

    files: tuple[str, ...]
    borrow: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    target: str | None = None
    threshold: float | None = None
    ignore: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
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
