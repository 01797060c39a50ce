"""A version's report: its opening sentences, its page and its files."""

import io
import threading
import zipfile
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, send_file, send_from_directory

from pozzolan.api.equation import equation
from pozzolan.api.report import kept_report
from pozzolan.app.form import Form
from pozzolan.app.outputs import file_link
from pozzolan.app.parts import part
from pozzolan.app.state import AppState, state
from pozzolan.listener import Quiet

routes = Blueprint("report", __name__, url_prefix="/report")
_drawing = threading.Lock()  # a second click waits for the first, and then finds the report made


@routes.post("/links")
def links() -> str:
    return part("report.links", version=state().version(state().chosen(Form.sent()).reference))


@routes.post("/opening")
def opening() -> str:
    return part("controls.summary", answers=state().summary(state().chosen(Form.sent()).reference))


@routes.post("/equation")
def closed_form() -> str:
    chosen, found = state().chosen(Form.sent()), []
    for model in [each for each in chosen.model.properties if each.intervals] or [chosen.model]:
        target = model.schema.target.name
        form = equation(chosen.reference, target=target, workspace=state().workspace.root, listener=Quiet())
        folder, saved = state().new_folder(), {}
        for words, name in (("Excel", "equation.xlsx"), ("LaTeX", "equation.tex")):
            form.save(folder / name)
            saved[words] = file_link(name, (folder / name).read_bytes)
        found.append((form, saved))
    return part("report.equations", found=found)


@routes.get("/<name>/<int:number>/")
def waiting(name: str, number: int) -> str:
    return part("report.waiting")


@routes.get("/<name>/<int:number>/<path:file>")
def file(name: str, number: int, file: str) -> Response:
    return send_from_directory(_folder(f"{name}/{number}"), file)


@routes.get("/<name>/<int:number>.zip")
def everything(name: str, number: int) -> Response:
    folder = _folder(f"{name}/{number}")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in folder.rglob("[!.]*.*"):
            archive.write(path, path.relative_to(folder))
    content.seek(0)
    return send_file(content, download_name=f"{name}-{number}-report.zip", as_attachment=True)


def _folder(reference: str) -> Path:
    with _drawing:
        return _report(state(), reference).parent


@lru_cache(maxsize=32)
def _report(shared: AppState, reference: str) -> Path:
    return kept_report(reference, shared.new_folder(), shared.workspace.root, Quiet())
