"""Results go to stdout, and progress and notes to stderr. Users' text is never read as markup."""

import sys
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from pozzolan.listener import Listener


def console_for(stderr: bool) -> Console:
    on_screen = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=None if on_screen else 200
    )


def note(text: str) -> None:
    Listener().note(text)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, header in enumerate(headers):
        numeric = any(isinstance(row[position], int | float) for row in rows)
        table.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    console_for(stderr=False).print(table)


def show_sections(sections: Mapping[str, Sequence[object]]) -> None:
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}", *(f"  {line}" for line in lines), sep="\n")


def span(interval: Iterable[float] | None) -> str:
    return " to ".join(map(cell, interval or ()))


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)
