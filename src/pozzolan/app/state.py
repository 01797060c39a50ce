"""What the tabs share: the workspace's models, and the folder that downloads come from."""

import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import gradio as gr
import pandas as pd

from pozzolan.api.predict import load
from pozzolan.errors import PozzolanError
from pozzolan.formats.csv import save_csv
from pozzolan.listener import Listener
from pozzolan.models.model import Model
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace

MODELS_KEPT = 4


class AppState:
    def __init__(self, workspace: Workspace, outputs: Path, first: str | None) -> None:
        self.workspace, self.outputs, self._first = workspace, outputs, first
        self._load: Callable[[str], Model] = lru_cache(MODELS_KEPT)(lambda name: load(name, workspace.root))

    def model(self, reference: str | None) -> Model:
        if not reference:
            raise PozzolanError("There is no model yet. Make one under Train.")
        return self._load(reference)

    def choices(self) -> list[tuple[str, str]]:
        """A label and a reference for each version, starting with the one that the page opens on."""
        if self.workspace.database and not self.workspace.database.exists():
            return [(self._first, self._first)] if self._first else []
        registry = Registry(self.workspace)
        names = registry.names()
        listed = {f"{v.name}/{v.number}": str(v) for name in names for v in registry.versions(name)}
        first = self._first or next(iter(names), None)
        if first and first.partition("/")[0].partition("@")[0] in names:
            version = registry.find(first)
            first = f"{version.name}/{version.number}"
        ordered = {first: first} | listed if first else listed
        return [(label, reference) for reference, label in ordered.items()]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.outputs))

    def offer(self, frame: pd.DataFrame, name: str) -> dict[str, Any]:
        """An update that shows a download button for this table."""
        save_csv(frame, path := self.new_folder() / name)
        return gr.update(value=str(path), visible=True)


class PageListener(Listener):
    """Keeps the notes for the page, and moves its progress bar."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._bar = gr.Progress()

    def note(self, text: str) -> None:
        self.notes.append(text)

    def progress(self, step: str, done: float | None = None) -> None:
        self._bar((0, None) if done is None else done, desc=step, unit="")


def reading_options() -> tuple[gr.Textbox, gr.Dropdown]:
    with gr.Accordion("If the file is read wrongly", open=False), gr.Row():
        sheet = gr.Textbox(label="Sheet (--sheet)", max_lines=1)
        marks = [("Work it out", ""), ("Point", "."), ("Comma", ",")]
        return sheet, gr.Dropdown(marks, value="", label="Decimal mark (--decimal)")
