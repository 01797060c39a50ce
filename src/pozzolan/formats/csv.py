"""The one place that writes CSV for users."""

import re
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SIGNED_NUMBER = re.compile(r"\s*[+-][\d.,]*(?:(?<=\d)[eE][+-]?\d+)?\s*%?\s*")
_MARKED = re.compile(r"([+-]?\d+(?:[.,'’\s]\d+)+)(\s*%?)")
_DECIMAL = re.compile(r"[+-]?\d+\.\d+")


def to_csv(frame: pd.DataFrame) -> str:
    """The frame without its index. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = frame.set_axis(range(frame.shape[1]), axis="columns")
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe[position] = safe[position].astype(object).map(_escape)
    return safe.to_csv(index=False, header=[_escape(str(name)) for name in frame], lineterminator="\n")


def csv_file(frame: pd.DataFrame) -> bytes:
    """The frame as a CSV file. Unless all ASCII, it starts with the mark that tells Excel it is UTF-8."""
    text = to_csv(frame)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def save_csv(frame: pd.DataFrame, path: Path) -> None:
    """Saves a table in a folder of our own. For a path that the user chose, see `pozzolan.outputs`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(csv_file(frame))


def with_plain_numbers(text: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """Cells as they were written, but numbers as CSV has them: a German 1.080 would be read back as 1.08."""

    def plain(cell: str, value: object) -> str:
        if not isinstance(value, float) or value != value or not (marked := _MARKED.fullmatch(cell)):
            return cell
        is_plain = _DECIMAL.fullmatch(marked[1]) and float(marked[1]) == value
        return cell if is_plain else f"{value:.15g}{marked[2]}"

    return pd.DataFrame({name: list(map(plain, text[name], values[name])) for name in text}, text.index)


def unescape(cell: str) -> str:
    """The text that `to_csv` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _escape(cell[1:]) == cell else cell


def _escape(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # The CSV writer leaves a bare carriage return unquoted, where it would start a new row.
    cell = re.sub(r"\r\n?", "\n", cell) if "\r" in cell else cell
    return f"'{cell}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell
