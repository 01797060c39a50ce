"""Material constants: the defaults, a user's file over them, and which entry a column takes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from pozzolan.data.meaning import read_header
from pozzolan.data.schema import Column, Role
from pozzolan.record import Record
from pozzolan.settings import checked, read_yaml

DEFAULTS = Path(__file__).with_name("materials.yaml")

# For the roles that are not themselves the name of an entry.
KINDS: dict[Role | None, str] = {
    Role.WATER_BINDER: "water",
    Role.ADMIXTURE: "superplasticizer",
    Role.AGGREGATE: "coarse_aggregate",
    Role.FIBRE: "steel_fibre",
}
_NOT_STEEL = re.compile(
    r"poly|(?<![a-z])(?:ppf?|pva|pe)(?:fib|(?![a-z]))|basalt|glass|carbon|nylon|synth|sisal|jute"
)


class Material(Record):
    """`co2` is in kg per kg, and `price` is per kg."""

    co2: Annotated[float, Field(allow_inf_nan=False)] | None = None
    specific_gravity: Annotated[float, Field(gt=0, lt=25)] | None = None
    price: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    k_value: Annotated[float, Field(ge=0, le=3)] | None = None

    def over(self, other: "Material") -> "Material":
        return other.replace(**self.model_dump(exclude_none=True))


Materials = Mapping[str, Material]


def read_materials(path: Path = DEFAULTS) -> dict[str, Material]:
    return checked(dict[str, Material], read_yaml(path), path.name)


def kind_of(column: Column) -> str | None:
    """The kind of material that a column is taken for, unless it has an entry of its own."""
    if column.role == Role.FILLER and read_header(column.name).has("filler.limestone"):
        return "limestone_powder"
    if column.role == Role.FIBRE and _NOT_STEEL.search(column.name.casefold()):
        return None
    return KINDS.get(column.role, column.role)
