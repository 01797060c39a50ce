"""Keys and values as a user gives them, in a YAML file or as options."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from pozzolan.errors import PozzolanError

Checked = TypeVar("Checked")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes())
    except FileNotFoundError:
        raise PozzolanError(f"There is no file {path}.") from None
    except yaml.YAMLError as error:
        raise PozzolanError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise PozzolanError(f"{path.name} should hold keys and their values, such as 'seed: 0'.")
    return values


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given, which are those that are not None."""
    return {key: value for key, value in options.items() if value is not None}


def checked(kind: type[Checked], values: Mapping[str, Any], origin: str = "the options") -> Checked:
    """The values as that kind of record, or an error that names each key at fault."""
    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        raise PozzolanError(
            f"In {origin}: {' '.join(_describe(kind, each) for each in error.errors())}"
        ) from None


def _describe(section: Any, fault: Mapping[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] != "extra_forbidden":
        message = fault["msg"].removeprefix("Value error, ")
        return f"'{key}': {message}." if key else f"{message}."
    *parents, unknown = fault["loc"]
    for name in parents:
        field = getattr(section, "model_fields", {}).get(name)
        section = field and field.annotation
    known = list(getattr(section, "model_fields", ()))
    if guesses := get_close_matches(str(unknown), known, n=1):
        return f"unknown key '{key}'. Did you mean '{guesses[0]}'?"
    return f"unknown key '{key}'." + (f" Known keys: {', '.join(known)}." if known else "")
