"""Lists and numbers as they are written in messages."""

import math
from collections.abc import Iterable


def listed(items: Iterable[object], most: int = 5, joined_by: str = "and") -> str:
    """As in "a, b and c", or with more than `most`, "a, b and 7 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {joined_by} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def quoted(names: Iterable[str], most: int = 8) -> str:
    return listed(map(repr, names), most)


def either(names: Iterable[str], most: int = 30) -> str:
    return listed(map(repr, names), most, "or")


def number(value: float, sign: str = "") -> str:
    """Three significant figures, or a whole number from 100 on."""
    if not math.isfinite(value):
        return ""
    return f"{value:{sign}.0f}" if 100 <= abs(value) < 1e9 else f"{value + 0.0:{sign}.3g}"
