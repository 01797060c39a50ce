"""The versions of the libraries that decide what a model predicts."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from pozzolan.models.families import LIBRARIES

ALWAYS_NEEDED = ("numpy", "scipy", "pandas", "pyarrow", "pydantic", "scikit-learn")
_LIBRARY_OF = {package: library for library in LIBRARIES.values() for package in library.packages}


def versions(packages: Iterable[str]) -> dict[str, str]:
    """The version of each of these packages that is installed."""
    found = {}
    for name in packages:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def installed_libraries(*more: str) -> dict[str, str]:
    """The versions of all that any family uses, and of `more`."""
    return versions((*ALWAYS_NEEDED, *_LIBRARY_OF, *more))


def requirements(wanted: Mapping[str, str]) -> list[str]:
    """Lines of a requirements file that install these versions on any platform."""
    lines = []
    for name, number in wanted.items():
        lines += (
            _LIBRARY_OF[name].requirements(name, number) if name in _LIBRARY_OF else [f"{name}=={number}"]
        )
    return lines


def pip_command(wanted: Mapping[str, str]) -> str | None:
    """What would install these versions here, or None if they are installed, under any of their names."""
    pins = []
    for name, number in sorted(wanted.items()):
        names = _LIBRARY_OF[name].packages if name in _LIBRARY_OF else (name,)
        if number not in (installed := versions(names)).values():
            pins.append(f"{next(iter(installed), names[0])}=={number}")
    return f"pip install {' '.join(pins)}" if pins else None
