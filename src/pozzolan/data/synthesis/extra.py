"""SDV is an optional extra, and slow to import."""

from importlib.util import find_spec

from pozzolan.errors import PozzolanError


def has_sdv() -> bool:
    return find_spec("sdv") is not None


def require_sdv() -> None:
    if not has_sdv():
        raise PozzolanError(
            "Synthetic rows need SDV, which is not installed. In a clone of the project, run "
            '`pip install ".[synthesis]"`, or `make install`, which leaves out torch.'
        )
