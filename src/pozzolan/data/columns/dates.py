"""Dates as people and spreadsheets write them. A date is a number of days since 1970, and a blank is NaN."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import plain
from pozzolan.data.schema import DateOrder

_EPOCH = datetime.date(1970, 1, 1).toordinal()
_EXCEL_EPOCH = datetime.date(1899, 12, 30).toordinal() - _EPOCH
_EXCEL_DAYS = (25_000, 73_000)  # from 1968 to 2099
# How each month's name begins, without accents, in the vocabulary's alphabetic languages.
_MONTHS = [
    re.compile(beginnings)
    for beginnings in (
        "jan|ene|gen|oca|sty|янв",
        "fe[bv]|sub|lut|фев",
        "mar|mrz|mrt|maa|мар",
        "a[pbv]r|nis|kwi|апр",
        "ma[yijg]|mei|ма[ия]",
        "jun|juin|giu|haz|cze|июн",
        "jul|juil|lug|tem|lip|июл",
        "aug|ag[ou]|aou|sie|авг",
        "se[pt]|eyl|wrz|сен",
        "o[cktu]t|eki|paz|окт",
        "nov|kas|lis|ноя",
        "de[czs]|dic|ara|gru|дек",
    )
]
_TIME = re.compile(r"[t\s,]+\d\d?[:h]\d\d.*")
_NUMERIC = re.compile(
    r"(?:[^\W\d]{2,10}\.?,? )?(\d{1,4}) ?([-/.年년]) ?(\d\d?) ?[-/.月월] ?(\d{1,4})[.日일]?"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_TOKENS = re.compile(r"(\d+)(?:st|nd|rd|th|er)?|([^\W\d]+)")


class Readings(NamedTuple):
    """What a cell says with the day first, and with the month first. NaN where that is no date."""

    day_first: float
    month_first: float


_NO_DATE = Readings(np.nan, np.nan)


@lru_cache(maxsize=16_384)  # a table is asked for its dates several times
def read_date(cell: object) -> Readings:
    """A number is taken for Excel's count of days, or for YYYYMMDD, so ask only where a date is expected."""
    if isinstance(cell, float):
        if _EXCEL_DAYS[0] <= cell <= _EXCEL_DAYS[1]:
            return _either_way(cell // 1 + _EXCEL_EPOCH)
        cell = f"{cell:.0f}"
    text = _TIME.sub("", " ".join(plain(str(cell)[:60]).split()))
    if compact := _COMPACT.fullmatch(text):
        return _either_way(_days(*compact.groups()))
    if not (numeric := _NUMERIC.fullmatch(text)):
        return _either_way(_with_month_name(text))
    first, mark, middle, last = numeric.groups()
    if len(first) == 4:
        return _either_way(_days(first, middle, last))
    readings = Readings(_days(last, middle, first), _days(last, first, middle))
    # Where dates are written with points, the day comes first.
    return _either_way(readings.day_first) if mark == "." and readings.day_first > 0 else readings


def read_dates(cells: np.ndarray) -> np.ndarray:
    """A row of `Readings` for each cell. Each distinct cell is read once."""
    codes, distinct = pd.factorize(cells)
    return np.array([*map(read_date, distinct), _NO_DATE])[codes]


def evident_orders(readings: np.ndarray) -> dict[DateOrder, int]:
    """Each order that some cell can only be read in, with the position of the first such cell."""
    day_first, month_first = ~np.isnan(readings.T)
    only: dict[DateOrder, np.ndarray] = {
        "day-first": day_first & ~month_first,
        "month-first": month_first & ~day_first,
    }
    return {order: int(cells.argmax()) for order, cells in only.items() if cells.any()}


def as_iso(days: float) -> str:
    """As in 2024-03-05."""
    return datetime.date.fromordinal(int(days) + _EPOCH).isoformat()


def _with_month_name(text: str) -> float:
    """As in 5-Mar-24, "Tuesday, March 5th, 2024" and "5 de marzo de 2024"."""
    tokens = _TOKENS.findall(text)
    numbers = [number for number, _ in tokens if number]
    months = [i for _, word in tokens for i, month in enumerate(_MONTHS, 1) if month.match(word)]
    if len(numbers) != 2 or not months or len(tokens) > 6:
        return np.nan
    day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return _days(year, str(months[-1]), day)  # the last, since "mardi" is a Tuesday


def _days(year: str, month: str, day: str) -> float:
    full_year = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
    if not 1900 <= full_year < 2100:
        return np.nan
    try:
        return datetime.date(full_year, int(month), int(day)).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return np.nan


def _either_way(days: float) -> Readings:
    return Readings(days, days)
