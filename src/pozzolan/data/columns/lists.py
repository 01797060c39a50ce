"""Reading a cell that lists several numbers, as "1.5, 0.5" does for a mix with two fibres."""

import re

import numpy as np

from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.values import is_text
from pozzolan.data.schema import INGREDIENTS

_SEPARATOR = r"\s*(?:[,;+&/]|and)\s*"
_LIST = re.compile(rf"\d+(?:\.\d+)?%?(?:{_SEPARATOR}\d+(?:\.\d+)?%?)+")
_SIEVE = re.compile(r"(?:(\d)[ -])?([1357])/([248])")  # in inches, as 3/4 and 1 1/2


def read_lists(cells: np.ndarray, meaning: Meaning) -> tuple[np.ndarray, dict[str, float]]:
    """The cells with a number for each list, and what each list became.

    Listed amounts are added up, and listed properties of a material, such as lengths, are averaged.
    """
    is_amount = not set(INGREDIENTS).isdisjoint((meaning.role, *meaning.options))
    if not is_amount and (meaning.role or not (meaning.has("property") or meaning.unit)):
        return cells, {}
    numbers = {}
    for text in dict.fromkeys(cells[is_text(cells)]):
        if not is_amount and (sieve := _SIEVE.fullmatch(text)):
            numbers[text] = int(sieve[1] or 0) + int(sieve[2]) / int(sieve[3])
        elif _LIST.fullmatch(text):
            listed = [float(number) for number in re.findall(r"[\d.]+", text)]
            numbers[text] = sum(listed) / (1 if is_amount else len(listed))
    return (
        np.array([numbers.get(cell, cell) for cell in cells], dtype=object) if numbers else cells
    ), numbers
