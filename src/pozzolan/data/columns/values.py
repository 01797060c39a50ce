"""A column's cells as numbers or as labels."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from pozzolan.errors import PozzolanError


def as_numbers(
    cells: np.ndarray, column: str, place: Callable[[int], str], missing_words: Iterable[str] = ()
) -> np.ndarray:
    """The cells as floats. `place` words where the cell at a position is, for the error about text."""
    if cells.dtype == object:
        words = {label_key(word) for word in missing_words}
        text = is_text(cells)
        for row in np.flatnonzero(text):
            if label_key(cells[row]) not in words:
                raise PozzolanError(
                    f"{place(row)}, column {column!r}: {cells[row][:60]!r} is not a number. Correct or empty "
                    "the cell, or list it under missing_words in the recipe."
                )
        cells = np.where(text, np.nan, cells)
    numbers = cells.astype(float)
    if np.isinf(numbers).any():
        raise PozzolanError(
            f"{place(int(np.isinf(numbers).argmax()))}, column {column!r}: the number is infinite."
        )
    return numbers


def as_labels(cells: np.ndarray) -> np.ndarray:
    """The cells as text: "3" for 3.0, and "" for a blank."""
    return np.array([label(cell) for cell in cells.tolist()], dtype=object)


def as_positions(labels: np.ndarray, categories: Sequence[str]) -> np.ndarray:
    """Where each label stands among the categories, however it is spelt, or NaN."""
    exact, loose = (
        {key(category): float(position) for position, category in enumerate(categories)}
        for key in (label_key, spelling_key)
    )
    found = {text: exact.get(label_key(text), loose.get(spelling_key(text), np.nan)) for text in set(labels)}
    return np.array([found[text] for text in labels], dtype=float)


def is_among(labels: np.ndarray, words: Iterable[str]) -> np.ndarray:
    """Which labels are one of these words, whatever their case."""
    return ~np.isnan(as_positions(labels, list(words)))


def categories_of(labels: np.ndarray) -> tuple[str, ...]:
    """The distinct labels, with numbers in their own order. Spellings of one label are one."""
    spellings = {spelling_key(text): text for text in sorted(set(labels) - {""}, reverse=True)}
    texts = sorted(spellings.values(), key=label_key)
    order = np.argsort(pd.to_numeric(np.array(texts, dtype=object), errors="coerce"), kind="stable")
    return tuple(texts[i] for i in order)


def only_numbers(column: pd.Series) -> pd.Series:
    """The numeric cells of a column."""
    cells = column.to_numpy()
    return pd.Series(cells[~is_text(cells)], dtype=float).dropna()


def mostly_text(column: pd.Series) -> bool:
    return bool(is_text(column.to_numpy()).sum() > column.count() / 2)


def is_text(cells: np.ndarray) -> np.ndarray:
    if cells.dtype != object or pd.api.types.infer_dtype(cells, skipna=False) == "floating":
        return np.zeros(len(cells), dtype=bool)
    return np.array([isinstance(cell, str) for cell in cells], dtype=bool)


def label(cell: float | str) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return "" if cell != cell else f"{cell:.15g}"


@lru_cache(maxsize=4096)
def label_key(text: str) -> str:
    """What is left of a label when its case, spacing and final full stop are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".") or text


def spelling_key(text: str) -> str:
    """The same for "CEM I 42.5", "CEMI 42,5" and "cem-i 42.5". What stands between two digits is kept."""
    key = re.sub(r"(?<=\d),(?=\d)", ".", label_key(text))
    return re.sub(r"(?<=[^\W\d_])[ _./-]+(?=\w)|(?<=\d)[ _./-]+(?=[^\W\d_])", "", key)
