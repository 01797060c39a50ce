"""Which columns of a table are dates, and when each row's concrete was cast and tested."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.columns.dates import as_iso, evident_orders, read_dates
from pozzolan.data.columns.doubts import Doubt
from pozzolan.data.columns.headers import closest, plain, suggest
from pozzolan.data.columns.meaning import MATERIALS, read_header
from pozzolan.data.columns.units import convert
from pozzolan.data.reading import Table
from pozzolan.data.schema import DateOrder, Role
from pozzolan.errors import PozzolanError

MOSTLY = 0.7  # of a column's cells. The rest are slips, or words such as "pending".
SAMPLE = 200  # cells that decide whether a column holds dates
OLDEST = 4000  # days between casting and testing

_DATE_WORD = re.compile(r"dat[aeu]|day|time|when|fecha|tarih|tanggal|дата|日|날짜|일자|تاریخ")
_CASTING = re.compile(
    r"cast|sampl|pour|mou?ld|made|batch|produ|placed|placing|placement|manufact|herstell|entnahme|betonier"
    r"|probenahme|moldag|moldeo|coleta|colado|vaciado|hormigonado|muestreo|elabora|fabrica|coulage|prelev"
    r"|confection|getto|prelievo|dokum|numune|изготов|отбор|浇筑|成型|取样|打設|採取|타설"
)
_TESTING = re.compile(
    r"test|crush|break|broke|pruf|pruef|ensa[iy]o|r[ou]p?tura|rottura|essai|ecrase|prova|kirim|deney|испыт"
    r"|试验|试压|試験|시험"
)
_BOOKKEEPING = re.compile(r"report|approv|enter|creat|updat|modif|print|receiv|calibr|expir|publi|invoic")


@dataclass(frozen=True, eq=False)
class Timeline:
    """`readings` has both readings of each date column. `cast` and `tested` name two of those columns."""

    table: Table
    readings: dict[str, np.ndarray]
    cast: str | None
    tested: str | None
    order: DateOrder | None

    @cached_property
    def doubt(self) -> Doubt | None:
        """Set if the day and the month could be swapped, and nothing in the table settles it."""
        for header in filter(None, (self.cast, self.tested)):
            day_first, month_first = self.readings[header].T
            only = evident_orders(self.readings[header])
            if len(only) == 2:
                (one, first), (other, second) = only.items()
                cause = f"{self._cell(header, first)} is {one}, but {self._cell(header, second)} is {other}"
                question = f"{cause}. Write the dates in one way, or say which the others follow:"
            elif (is_open := abs(day_first - month_first) > 0).any():
                row = int(is_open.argmax())
                both = f"{as_iso(day_first[row])} or {as_iso(month_first[row])}"
                question = f"Is {self._cell(header, row)} {both}? Say which comes first:"
            else:
                continue
            if not self.order:
                option = "--dates day-first"
                question = f"In {header!r} of {self.table.name}: {question} {option} or --dates month-first"
                return Doubt(columns=(header,), question=question, option=option)
        return None

    def days(self, header: str) -> np.ndarray:
        if self.doubt:
            raise PozzolanError(self.doubt.question)
        preferred, other = self.readings[header].T[:: -1 if self.order == "month-first" else 1]
        return np.where(np.isnan(preferred), other, preferred)

    def cast_on(self, ages: np.ndarray | float) -> np.ndarray | None:
        """Each row's date of casting. `ages` are in days, for a table that gives only the date of testing."""
        if self.cast:
            return self.days(self.cast)
        return self.days(self.tested) - np.nan_to_num(np.round(ages)) if self.tested else None

    @property
    def gives_ages(self) -> bool:
        """Whether the ages are told by two dates, and by nothing else."""
        others = (header for header in self.table.values if header not in self.readings)
        return bool(self.cast and self.tested) and not any(map(_tells_age, others))

    def with_ages(self, header: str, unit: str | None = None) -> Table:
        """The table with a column of the time from casting to testing."""
        assert self.cast and self.tested
        table, days = self.table, self.days(self.tested) - self.days(self.cast)
        if (days < 0).any():
            where = table.place(int((days < 0).argmax()))
            raise PozzolanError(f"{where}: {self.tested!r} is before {self.cast!r}. Correct one of them.")
        added = {header: convert(days, "days", unit or "days")}
        return replace(
            table,
            values=table.values.assign(**added),
            cells=lambda: table.cells().assign(**added),
            notes=(*table.notes, f"{header!r} is the time from {self.cast!r} to {self.tested!r}."),
        )

    def _cell(self, header: str, row: int) -> str:
        return f"{self.table.values[header].iloc[row]!r} (row {self.table.values.index[row]})"


def find_timeline(
    table: Table, order: DateOrder | None = None, cast: str | None = None, aside: Container[str] = ()
) -> Timeline:
    """`cast` names the column with the date of casting, where the headers do not tell."""
    headers = [header for header in table.values if header not in aside]
    if cast and cast not in headers:
        if len(found := closest(cast, headers)) != 1:
            raise PozzolanError(f"{table.name} has no column {cast!r} of dates. {suggest(cast, headers)}")
        cast = found[0]
    dated = (header for header in headers if holds_dates(header, table.values[header], header == cast))
    readings = {header: read_dates(table.values[header].to_numpy()) for header in dated}
    if cast and cast not in readings:
        raise PozzolanError(f"{cast!r} of {table.name} does not hold dates such as 2024-03-05 or 5/3/2024.")
    cast, tested = _cast_and_tested(readings, cast)
    used = [readings[header] for header in (cast, tested) if header]
    evident = {each for column in used for each in evident_orders(column)}
    if len(evident) == 1:  # the cells outrank the option, which may have been meant for another file
        order = evident.pop()
    return Timeline(table, readings, cast, tested, order)


def holds_dates(header: str, column: pd.Series, is_named: bool) -> bool:
    words = plain(header)
    may_be_numbers = is_named or _DATE_WORD.search(words) or _CASTING.search(words) or _TESTING.search(words)
    if not (may_be_numbers or column.dtype == object):
        return False
    cells = column.dropna().to_numpy()
    cells = cells[:: len(cells) // SAMPLE + 1]
    is_date = ~np.isnan(read_dates(cells)).all(axis=1)
    if column.dtype != object and not is_named:
        # A batch's number or a load may be as large as Excel's count of days.
        meaning = read_header(header)
        is_other = meaning.unit or meaning.role == Role.RESULT or meaning.has("identifier", "mix", "specimen")
        if is_other and not (_DATE_WORD.search(words) and meaning.has("note")):
            return False
    return bool(len(cells)) and is_date.mean() >= MOSTLY


def _tells_age(header: str) -> bool:
    """As "Age", "7-day strength" and "fc28" do."""
    meaning = read_header(header)
    is_aged_result = meaning.role == Role.RESULT and (meaning.age is not None or "28" in header)
    return meaning.role == Role.AGE or is_aged_result


def _cast_and_tested(readings: dict[str, np.ndarray], cast: str | None) -> tuple[str | None, str | None]:
    """By their headers, and where those do not tell, the earlier and the later of two."""

    def having(words: re.Pattern) -> list[str]:
        return [header for header in readings if words.search(plain(header))]

    middles = {header: np.nanmedian(days) for header, days in readings.items()}
    aside = [*having(_BOOKKEEPING), *(header for header in readings if read_header(header).has(*MATERIALS))]
    usable = sorted((header for header in readings if header not in aside), key=middles.__getitem__)
    testing = [header for header in usable if header in having(_TESTING) and header != cast]
    others = [header for header in usable if header not in testing]
    cast = cast or next((header for header in others if header in having(_CASTING)), next(iter(others), None))
    later = testing or [h for h in others if h != cast and h not in having(_CASTING)]
    later = [h for h in later if not cast or middles[h] - middles[cast] < OLDEST]
    # Several dates of testing belong to several columns of results.
    tested = later[0] if len(later) == 1 and read_header(later[0]).age is None else None
    return cast, tested
