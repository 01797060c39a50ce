"""Reading columns of cells as numbers. What a cell leaves open, its column and then the table settle."""

import math
import re
from collections import Counter, defaultdict
from statistics import median

import numpy as np
import pandas as pd

from pozzolan.data.reading.cells import Cell, Kind, Written, as_word, kind_of, normalise, parse
from pozzolan.data.reading.words import DAYS_IN, ERROR, NO_VALUE, NOTHING, UNKNOWN
from pozzolan.data.spec import DecimalMark
from pozzolan.errors import PozzolanError
from pozzolan.wording import listed

_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,108 and 162.500
_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d+)?")
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def read_columns(
    cells: pd.DataFrame, name: str, decimal: DecimalMark | None, separator: str | None = None
) -> tuple[pd.DataFrame, dict[str, str], list[str], dict[str, pd.Index]]:
    """The values, the units written in cells, notes, and the rows in which a column's value is unknown."""
    columns = {header: _Column(header, column) for header, column in cells.items() if column.dtype == object}
    votes = sum((column.votes for column in columns.values() if column.is_numeric), Counter[str]())
    usual = next((mark for mark in ".," if votes[mark] > 0.8 * votes.total()), None)
    notes = ["The decimal mark is a comma."] if (decimal or usual) == "," else []
    if votes and not usual:
        notes.append("Both the point and the comma are used as decimal marks.")

    values, units, treated = {}, {}, defaultdict(list)
    for header in cells:
        if (column := columns.get(header)) is None:
            values[header] = cells[header].to_numpy()
            continue
        values[header] = column.read(decimal or column.decimal_mark(usual, separator, name))
        if column.unit:
            units[header] = column.unit
        for treatment, example in column.treated.items():
            treated[treatment].append(f"'{header}' ({column.locate(example)})")
    notes += [f"{treatment} in {listed(places)}." for treatment, places in treated.items()]
    unknown = {header: rows for header, column in columns.items() if len(rows := column.unknown_rows())}
    return pd.DataFrame(values, cells.index), units, notes, unknown


class _Column:
    """The distinct cells of one column, each parsed once."""

    def __init__(self, header: str, cells: pd.Series) -> None:
        self.header, self.rows = header, cells.index
        self.codes, self.distinct = pd.factorize(cells.to_numpy())
        self.plain: dict[Cell, float] = {}
        self.written: dict[str, Written] = {}
        self.missing: list[str] = []
        self.words: list[str] = []
        self.votes = Counter[str]()  # for each decimal mark, the cells that can only be read with it
        self.treated: dict[str, str] = {}  # what was done -> the first cell that it was done to
        for cell in self.distinct:
            self._sort(cell)
        sure = len(self.plain) + sum(not written.doubtful for written in self.written.values())
        self.is_numeric = sure > len(self.words)
        if 2 * sure < len(self.plain) + len(self.written) or not self.is_numeric:
            self._leave_as_text([cell for cell, written in self.written.items() if written.doubtful])
        self.unit, self.factors = self._common_unit()

    def _sort(self, cell: Cell) -> None:
        if not isinstance(cell, str):
            self.plain[cell] = cell
        elif _PLAIN.fullmatch(cell) and not _AMBIGUOUS.fullmatch(cell):
            self.plain[cell] = float(cell)
            self.votes["."] += "." in cell
        elif written := parse(cell):
            self.written[cell] = written
            if mark := _evident_mark(written.digits):
                self.votes[mark] += 1
        else:
            (self.words if kind_of(cell) == Kind.WORD else self.missing).append(cell)

    def _leave_as_text(self, cells: list[str]) -> None:
        self.words += cells
        for cell in cells:
            del self.written[cell]

    def _common_unit(self) -> tuple[str, dict[str, float]]:
        """The column's unit, and factors into it. A number in a unit that cannot be reconciled stays text."""
        found = Counter(written.unit for written in self.written.values() if written.unit)
        if not found:
            return "", {}
        unit = found.most_common(1)[0][0]
        bare = sum(map(bool, self.plain.values())) + len(self.written) - found.total()
        if bare > found.total():  # a few cells do not say what unit the others are in
            header = re.split(r"[\s()\[\],_]+", normalise(self.header))
            unit, kept = "", {u for u in found if u == "%" or u in header or DAYS_IN.get(u) == 1}
        elif found.keys() <= DAYS_IN.keys() and len({DAYS_IN[u] for u in found}) > 1:
            example = next(c for c, written in self.written.items() if DAYS_IN.get(written.unit, 1) != 1)
            self.treated["Times were converted to days"] = example
            return "days", DAYS_IN
        else:
            kept = {u for u in found if DAYS_IN.get(u, u) == DAYS_IN.get(unit, unit)}
        self._leave_as_text([c for c, written in self.written.items() if written.unit not in {"", *kept}])
        if unit:
            example = next(cell for cell, written in self.written.items() if written.unit == unit)
            as_typed = re.search(re.escape(unit), example, re.IGNORECASE)
            unit = as_typed[0] if as_typed else unit
        return unit, {}

    def decimal_mark(self, usual: str | None, separator: str | None, name: str) -> str:
        """The mark with which to read cells such as 1,108, given the one that the table usually has."""
        open_cells = [cell for cell, written in self.written.items() if _AMBIGUOUS.fullmatch(written.digits)]
        if not open_cells:
            return usual or "."
        digits = [self.written[cell].digits for cell in open_cells]
        seen = digits[0][-4]
        other = "," if seen == "." else "."
        if self.votes[seen] > self.votes[other] or seen == usual == ".":
            return seen
        peers = [_number(w.digits, ".") for w in self.written.values() if not _AMBIGUOUS.fullmatch(w.digits)]
        if sizes := [abs(peer) for peer in (*peers, *self.plain.values()) if peer]:
            for mark in (seen, other):
                if 0.1 < median(abs(_number(text, mark)) for text in digits) / median(sizes) < 10:
                    return mark
        if self.votes[other]:
            return other
        if usual or not self.is_numeric:
            return usual or "."
        # The separator hints at the writer's locale, but no quantity here runs to hundreds of thousands.
        whole_digits = max(len(text.lstrip("+-")) for text in digits) - 4
        if seen == "." and (separator != ";" or whole_digits > 1):
            return "."
        if separator == "," and whole_digits < 3:
            return "."
        raise PozzolanError(
            f"{name}, column '{self.header}': {self.locate(open_cells[0])} could be "
            f"{_number(digits[0], '.'):g} or {_number(digits[0], ','):g}. "
            "Name the decimal mark with --decimal . or --decimal , to settle it."
        )

    def read(self, mark: str) -> np.ndarray:
        values: dict[Cell, Cell] = {word: " ".join(word.split()) for word in self.words}
        values |= self.plain
        for cell, written in self.written.items():
            number = _number(written.digits, mark)
            if written.upper:
                upper = _number(written.upper, mark)
                if upper < number:
                    values[cell] = cell
                    continue
                number = (number + upper) / 2
            values[cell] = number * self.factors.get(written.unit, 1)
            if written.treatment:
                self.treated.setdefault(written.treatment, cell)
            if mark not in written.digits and _AMBIGUOUS.fullmatch(written.digits):
                self.treated.setdefault("Thousands separators were recognised", cell)
        for cell in self.missing:
            word = as_word(cell)
            if not (self.is_numeric or NO_VALUE.fullmatch(word)) and (self.words or word in NOTHING):
                values[cell] = cell
            elif cell:
                self.treated.setdefault("Words and signs were read as missing", cell)
        read = [values.get(cell, math.nan) for cell in self.distinct]
        return np.array(read, dtype=object if str in map(type, read) else float)[self.codes]

    def unknown_rows(self) -> pd.Index:
        cells = [cell for cell in self.missing if as_word(cell) in UNKNOWN or ERROR.fullmatch(as_word(cell))]
        return self.rows[pd.Index(self.distinct).isin(cells)[self.codes]] if cells else self.rows[:0]

    def locate(self, cell: str) -> str:
        code = np.argmax(self.distinct == cell)
        return f"'{cell}' in row {self.rows[np.argmax(self.codes == code)]}"


def _evident_mark(digits: str) -> str | None:
    points, commas = digits.count("."), digits.count(",")
    if points and commas:
        return max(".,", key=digits.rfind)
    if not (points or commas) or _AMBIGUOUS.fullmatch(digits):
        return None
    return "." if points == 1 or commas > 1 else ","


def _number(digits: str, mark: str) -> float:
    return float(digits.translate(_TO_PYTHON[_evident_mark(digits) or mark]))
