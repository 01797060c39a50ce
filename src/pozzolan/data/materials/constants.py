"""Material constants: the defaults, a user's file over them, and which entry a column takes."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, cast

import yaml
from pydantic import Field

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.schema import AGGREGATES, Column, Role
from pozzolan.errors import PozzolanError
from pozzolan.record import Record
from pozzolan.settings import checked, read_yaml

DEFAULTS = Path(__file__).with_name("constants.yaml")

# For the roles that are not themselves the name of an entry.
KINDS: dict[Role | None, str] = {
    Role.WATER_BINDER: "water",
    Role.ADMIXTURE: "superplasticizer",
    Role.AGGREGATE: "coarse_aggregate",
    Role.FIBRE: "steel_fibre",
}
# In kg CO2e per kg, well above any published factor and below the same factor per tonne. Carbon fibre, at
# about 30, is the highest of all that goes into concrete.
MOST_CARBON: dict[Role | None, float] = {
    **dict.fromkeys((Role.CEMENT, Role.SLAG, Role.FLY_ASH, Role.SILICA_FUME, Role.FILLER), 2),
    **dict.fromkeys(AGGREGATES, 1),
    **dict.fromkeys((Role.WATER, Role.WATER_BINDER), 0.05),
}
MOST_CARBON_OF_ANY = 40
_NOT_STEEL = re.compile(
    r"poly|(?<![a-z])(?:ppf?|pva|pe)(?:fib|(?![a-z]))|basalt|glass|carbon|nylon|synth|sisal|jute"
)


class Material(Record):
    """`co2` is in kg per kg, and `price` is per kg. An aggregate's water is in % of its dry mass."""

    co2: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    specific_gravity: Annotated[float, Field(gt=0, lt=25)] | None = None
    price: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    k_value: Annotated[float, Field(ge=0, le=3)] | None = None
    moisture: Annotated[float, Field(ge=0, le=50)] | None = None
    absorption: Annotated[float, Field(ge=0, le=50)] | None = None

    def over(self, other: "Material") -> "Material":
        return other.replace(**self.model_dump(exclude_none=True))


Materials = Mapping[str, Material]


def read_materials(path: Path = DEFAULTS) -> dict[str, Material]:
    entries = read_yaml(path)
    _refuse_repeats(path)
    materials = checked(dict[str, Material], entries, path.name)
    for name, material in materials.items():
        check_carbon(Column(name=name), material)
    return materials


@cache
def default_materials() -> Materials:
    return read_materials()


def check_carbon(column: Column, material: Material) -> None:
    if material.co2 and material.co2 > MOST_CARBON.get(column.role, MOST_CARBON_OF_ANY):
        raise PozzolanError(
            f"The carbon factor of {column.name!r}, {material.co2:g}, is too high for kg CO2e per kg. "
            f"If it is per tonne, write {material.co2 / 1000:g}."
        )


def _refuse_repeats(path: Path) -> None:
    """YAML itself keeps the last of two equal keys, without a word."""
    entries = cast(yaml.MappingNode, yaml.compose(path.read_bytes(), yaml.SafeLoader))
    for mapping in (entries, *(entry for _, entry in entries.value if isinstance(entry, yaml.MappingNode))):
        seen = set()
        for key, _ in mapping.value:
            if key.value in seen:
                raise PozzolanError(
                    f"{path.name}, line {key.start_mark.line + 1}: {key.value!r} is given twice."
                )
            seen.add(key.value)


def kind_of(column: Column) -> str | None:
    """The kind of material that a column is taken for, unless it has an entry of its own."""
    if column.role == Role.FILLER and read_header(column.name).has("filler.limestone"):
        return "limestone_powder"
    if column.role == Role.FIBRE and _NOT_STEEL.search(column.name.casefold()):
        return None
    return KINDS.get(column.role, column.role)
