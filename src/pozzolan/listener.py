"""How a long job tells its caller what is going on."""

import sys


class Listener:
    """Prints notes to stderr and ignores progress. The command line and the app show both their own way."""

    def note(self, text: str) -> None:
        print(text, file=sys.stderr)

    def progress(self, step: str, done: float | None = None) -> None:
        """`done` runs from 0 to 1, and is None for a step of unknown length."""


class Quiet(Listener):
    """Drops the notes too."""

    def note(self, text: str) -> None:
        pass


class NoteRecorder(Listener):
    """Keeps notes, so that they can follow the answer."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
