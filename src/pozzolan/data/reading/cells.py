"""What one cell says, before its column is considered."""

import datetime
import decimal
import math
import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from pozzolan.data.reading.words import MISSING, NO_VALUE, NOTHING, UNIT

Cell = str | float


class Kind(IntEnum):
    BLANK = 0
    MISSING = 1
    NUMBER = 2
    QUANTITY = 3  # a number with more to it, which may also be a header: 28 d, 5-10
    WORD = 4


class Written(NamedTuple):
    """A number as it was written. Its digits still hold their decimal and thousands marks."""

    digits: str
    upper: str = ""  # the other end of a range
    unit: str = ""
    treatment: str = ""  # what reading it as one number does, for a note
    doubtful: bool = False  # could as well be a label, such as 1-2 or 3b


_DIGITS = r"""[-+]?(?:
    [1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)? | [1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?
    | [1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)? | \d*[.,]\d+ | \d+\.?
)(?:e[-+]?\d{1,2})?"""
_WRITTEN = re.compile(
    rf"""'?(?:(?P<bound>[<>≤≥~≈]=?|ca\.|approx\.?)\ ?)? (?:(?P<currency>[$€£¥₹])\ ?)? (?P<digits>{_DIGITS})
    (?:\ ?(?P<dash>[-~〜]|to|\.\.\.?|÷)\ ?(?P<upper>{_DIGITS}))?
    (?P<spread>\ ?(?:±|\+/?-)\ ?{_DIGITS} | \ ?\(±?\ ?{_DIGITS}%?\))?
    (?:[ -]?(?P<unit>(?-x:{UNIT.pattern}))\.?)?
    (?:\ ?(?P<mark>[*\#※†‡§]+|\(\*+\)|\[\w{{1,3}}\]|\([a-z]\))|\ ?(?P<letters>[a-f]{{1,2}}))?""",
    re.VERBOSE,
)
_SIMPLE = re.compile(r"-?\d{1,30}(?:[.,]\d+)?")
_RAISED = re.compile(r"(?<=\d)[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]+⁾?$")
_PLAIN_SIGNS = str.maketrans("−–—‐‑’٫٬", "-----'.'", "\u200b\u200e\u200f\ufeff")
_LONGEST_NUMBER = 60


def normalise(text: str) -> str:
    """One spelling for the many kinds of space, dash, digit and case."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).lower().split())


def as_word(cell: Cell) -> str:
    """The form in which `words` lists it."""
    return normalise(str(cell)).rstrip(".: ")


def parse(text: str) -> Written | None:
    if _SIMPLE.fullmatch(text):
        return Written(text)
    match = len(text) <= _LONGEST_NUMBER and _WRITTEN.fullmatch(normalise(_RAISED.sub("*", text)))
    if not match:
        return None
    treatments = {
        "upper": "Ranges were read as their midpoints",
        "bound": "Bounds and estimates were read as the number alone",
        "spread": "Spreads after a number were left out",
        "mark": "Footnote marks were left out",
        "letters": "Footnote marks were left out",
    }
    return Written(
        digits=match["digits"],
        upper=match["upper"] or "",
        unit=match["unit"] or match["currency"] or "",
        treatment=next((said for part, said in treatments.items() if match[part]), ""),
        doubtful=bool(match["letters"]) or match["dash"] == "-",
    )


def kind_of(cell: Cell) -> Kind:
    if not isinstance(cell, str) or _SIMPLE.fullmatch(cell):
        return Kind.NUMBER
    if not cell:
        return Kind.BLANK
    if written := parse(cell):
        return Kind.QUANTITY if written.unit or written.treatment else Kind.NUMBER
    word = as_word(cell)
    return Kind.MISSING if word in MISSING or word in NOTHING or NO_VALUE.fullmatch(word) else Kind.WORD


def as_cell(value: object) -> Cell:
    """A workbook's or a frame's value as a number or as text."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip())
    if isinstance(value, float | np.floating | decimal.Decimal):
        return "" if math.isnan(value) else float(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return float(value) if abs(int(value)) < 2**53 else str(value)
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.date) else str(value)


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
