"""Reading a user's data for a recipe, whether it comes as files, as a recipe's file or as a DataFrame."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from pozzolan.data.compiling import Compiled, compile_files, compile_tables
from pozzolan.data.compiling.inspection import Inspection
from pozzolan.data.reading import from_frame
from pozzolan.errors import PozzolanError
from pozzolan.recipe import Recipe, build_recipe, name_after, read_recipe
from pozzolan.settings import given

Files: TypeAlias = str | os.PathLike | Sequence[str | os.PathLike]
Data: TypeAlias = Files | pd.DataFrame


def inspect(data: Data, *, save: str | os.PathLike | None = None, **decisions: Any) -> Inspection:
    """How the data is read, and its audit. `decisions` are keys of a recipe's `data` section.

    `save` writes a recipe with every inferred decision spelled out.
    """
    recipe, compiled = read_data(data, {"data": decisions})
    if save:
        try:
            with Path(save).open("x", encoding="utf-8") as file:
                file.write(recipe.replace(data=compiled.spec).to_yaml())
        except FileExistsError:
            raise PozzolanError(f"{save} exists already. Delete it, or save under another name.") from None
    return compiled.inspection


def file_names(files: Files) -> list[str]:
    return [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]


def read_data(data: Data, options: Mapping[str, Any]) -> tuple[Recipe, Compiled]:
    """`options` have a recipe's shape and override it. Those that are None were not given."""
    options = {
        key: given(each) if isinstance(each, Mapping) else each for key, each in given(options).items()
    }
    if isinstance(data, pd.DataFrame):
        recipe = build_recipe({"name": "model", "data": {"files": ()}}, options)
        return recipe, compile_tables([from_frame(data)], recipe.data)
    files = file_names(data)
    if len(files) == 1 and files[0].lower().endswith((".yaml", ".yml")):
        recipe = read_recipe(Path(files[0]), Path("params.yaml"), options)
    else:
        recipe = build_recipe({"name": name_after(next(iter(files), "")), "data": {"files": files}}, options)
    return recipe, compile_files(recipe.data, Path())
