"""The material constants that a user gives: in a file, and as options."""

import os
from collections.abc import Mapping
from pathlib import Path

from pozzolan.data.materials.constants import Material, Materials, read_materials
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.settings import checked

ByName = Mapping[str, float | str]


def given_materials(
    schema: Schema, file: str | os.PathLike | None, **fields: ByName | None
) -> list[Materials]:
    """The file's entries, and over them the values of each field of `Material`, by ingredient."""
    own = [read_materials(Path(file))] if file else []
    return own + [_entries(field, values, schema) for field, values in fields.items() if values]


def _entries(field: str, values: ByName, schema: Schema) -> Materials:
    """One constant of several materials. Unlike an entry in a file, each must apply to this model."""
    option = f"--{field.replace('_', '-')}"
    entries = checked(dict[str, Material], {name: {field: value} for name, value in values.items()}, option)
    for name, material in entries.items():
        parts = Ingredients.of(schema, {name: material})
        applies = [getattr(each.material, field) is not None for each in parts.each]
        if not any(applies):
            raise PozzolanError(f"{option}: the model has no ingredient that is taken as {name!r}.")
        if field == "k_value" and not parts.additions[applies].all():
            raise PozzolanError(f"{option}: {name!r} is not an addition, such as fly ash or slag.")
    return entries
