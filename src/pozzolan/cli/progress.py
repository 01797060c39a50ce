"""Progress and notes on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from pozzolan.cli.console import console_for
from pozzolan.listener import Listener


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
    console = console_for(stderr=True)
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
