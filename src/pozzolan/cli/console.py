"""Results go to stdout, and progress and notes to stderr. Users' text is never read as markup."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from pozzolan.errors import PozzolanError
from pozzolan.stages.listener import Listener

if TYPE_CHECKING:
    import pandas as pd

    from pozzolan.data import reading


def _console(stderr: bool) -> Console:
    on_screen = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=None if on_screen else 200
    )


def note(text: str) -> None:
    Listener().note(text)


def read_aloud(file: Path, sheet: str | None, decimal: Literal[".", ","] | None) -> "reading.Table":
    """The file's table, after saying how it was read."""
    from pozzolan.data import reading

    table = reading.read_table(file, sheet, decimal)
    for text in table.notes:
        note(text)
    return table


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, header in enumerate(headers):
        numeric = any(isinstance(row[position], int | float) for row in rows)
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(figure, row))
    _console(stderr=False).print(table)


def figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)


def write_csv(frame: "pd.DataFrame", output: Path | None, never: Path | None = None) -> None:
    """To stdout, or to a file that Excel opens as UTF-8. `never` is a file that must not be replaced."""
    from pozzolan.data.writing import to_csv

    if output is None:
        sys.stdout.buffer.write(to_csv(frame).encode())
        return
    if never and output.exists() and output.samefile(never):
        raise PozzolanError(f"{output} is the file being read. Choose another name for the output.")
    text = to_csv(frame)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(text, encoding="utf-8" if text.isascii() else "utf-8-sig", newline="")


class _Bars(Listener):
    def __init__(self, bars: Progress) -> None:
        self._bars, self._step, self._task = bars, "", bars.add_task("", visible=False)

    def note(self, text: str) -> None:
        self._bars.console.print(text, soft_wrap=True)

    def progress(self, step: str, done: float | None = None) -> None:
        if step != self._step:
            self._bars.remove_task(self._task)
            self._step, self._task = step, self._bars.add_task(step, total=None if done is None else 1)
            if self._bars.disable:
                self.note(f"{step}...")
        self._bars.update(self._task, completed=done)


@contextmanager
def progress_bars() -> Iterator[Listener]:
    """A bar on a terminal, and elsewhere a line for each step."""
    console = _console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:
        yield _Bars(bars)
