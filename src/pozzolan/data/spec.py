"""The `data` section of a recipe: which files to read, and the decisions that override inference."""

from pozzolan.data.schema import Role
from pozzolan.record import Record


class DataSpec(Record):
    files: tuple[str, ...]
    sheet: str | None = None
    target: str | None = None
    threshold: float | None = None
    ignore: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    mix: str | None = None
    source: str | None = None
    roles: dict[str, Role | None] = {}
    units: dict[str, str] = {}
