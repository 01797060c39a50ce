"""The versions of the libraries that decide what a model answers."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "pydantic", "scikit-learn", "xgboost", "xgboost-cpu")


def installed_libraries(*more: str) -> dict[str, str]:
    found = {}
    for name in (*LIBRARIES, *more):
        with suppress(PackageNotFoundError):  # XGBoost goes by one name or the other
            found[name] = version(name)
    return found


def pip_command(wanted: Mapping[str, str]) -> str | None:
    """What would install these versions here, unless they are installed already."""
    lacking = sorted(wanted.items() - installed_libraries(*wanted).items())
    pins = [f"{name}=={number}" for name, number in lacking]
    return shlex.join(["pip", "install", *pins]) if pins else None
