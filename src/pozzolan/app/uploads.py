"""A user's spreadsheet: its upload, and the choice of its sheet."""

import re
import shutil
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from flask import Blueprint, request

from pozzolan.app.form import Field, Form
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.data.catalogue import locate_file
from pozzolan.data.reading import Table, read_table
from pozzolan.data.reading.workbook import sheet_titles
from pozzolan.errors import PozzolanError

routes = Blueprint("uploads", __name__)

SAMPLE = "public:hpc"
UNDECIDED = {"": "Work it out"}
FILE = Field("file", "Spreadsheet", "file")
DECIMAL = Field("decimal", "Decimal mark", choices=UNDECIDED | {".": "Point", ",": "Comma"})
DATES = Field("dates", "Dates", choices=UNDECIDED | {"day-first": "Day first", "month-first": "Month first"})


@dataclass(frozen=True)
class Upload:
    path: Path
    sheet: str | None
    decimal: Any

    @classmethod
    def of(cls, form: Form) -> Self | None:
        if not (path := uploaded(form, FILE)):
            return None
        return cls(path, form.text(_sheet_field(path)) or None, form.text(DECIMAL) or None)

    @classmethod
    def required(cls, form: Form) -> Self:
        if not (upload := cls.of(form)):
            raise PozzolanError("Choose a spreadsheet first.")
        return upload

    @property
    def table(self) -> Table:
        return _read(self.path, self.sheet, self.decimal)

    @property
    def options(self) -> dict[str, Any]:
        return {"sheet": self.sheet, "decimal": self.decimal}


def uploaded(form: Form, field: Field) -> Path | None:
    if not (token := form.text(field)):
        return None
    if token == SAMPLE:
        return locate_file(SAMPLE)
    if token not in state().uploads:
        raise PozzolanError("The app has been restarted since this file was chosen. Choose it again.")
    return state().uploads[token]


@routes.put("/uploads")
def upload() -> str:
    """Keeps the file under its own name, which messages quote, and answers with its token."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "-", request.args["name"]).strip(". ")[-80:] or "table"
    path = state().new_folder() / name
    with path.open("wb") as file:
        shutil.copyfileobj(request.stream, file)
    state().uploads[path.parent.name] = path
    return path.parent.name


@routes.post("/sheets")
def sheets() -> str:
    if not (path := uploaded(form := Form.sent(), FILE)):
        return ""
    sheet = _sheet_field(path)
    return part(
        "controls.sheets", form=form, sheets=[sheet] * (len(sheet.choices) > 2), formats=[DECIMAL, DATES]
    )


@lru_cache(maxsize=16)
def _sheet_field(path: Path) -> Field:
    return Field("sheet", "Sheet", choices=UNDECIDED | {title: title for title in sheet_titles(path)})


_read = lru_cache(maxsize=4)(read_table)
