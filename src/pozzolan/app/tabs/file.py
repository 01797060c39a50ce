"""A spreadsheet of mixes, given back with predictions."""

import pandas as pd
from flask import Blueprint

from pozzolan.api.predict import match_table, predict_table
from pozzolan.app.form import Form
from pozzolan.app.matching import Matching
from pozzolan.app.outputs import table_links
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.app.uploads import Upload
from pozzolan.errors import PozzolanError
from pozzolan.figures.labels import name_of, with_unit
from pozzolan.listener import NoteRecorder
from pozzolan.models.model import Model

routes = Blueprint("file", __name__, url_prefix="/file")

ROWS_SHOWN, WARNINGS_SHOWN = 20, 50


@routes.post("/matches")
def matches() -> str:
    """Monitor shows these too."""
    try:
        upload = Upload.required(form := Form.sent())
        rows, is_whole = Matching(form, upload.table, state().chosen(form).model).rows()
    except PozzolanError:
        return ""  # the result says why
    return part("controls.matches", form=form, rows=rows, is_whole=is_whole)


@routes.post("/predictions")
def predictions() -> str:
    if not (upload := Upload.of(form := Form.sent())):
        return ""
    chosen, recorder = state().chosen(form), NoteRecorder()
    model = chosen.model
    table = match_table(model, upload.table, recorder, **Matching(form, upload.table, model).options)
    rows = predict_table(model, table)
    numbered = rows.set_axis(table.values.index).rename_axis("Row")
    warned = numbered.loc[numbered["warning"] != "", ["warning"]].rename(columns={"warning": "Warning"})
    warned = warned.reset_index().drop_duplicates()
    first, given = numbered.head(ROWS_SHOWN), list(numbered)[: len(table.values.columns)]
    # A sheet with a column for each age gets a row for each, and that age belongs beside the answer.
    added = [name for name in given if name not in upload.table.values and name != model.schema.target.name]
    answers = first.drop(columns=given).dropna(axis=1, how="all")
    answers["warning"] = answers["warning"].map(lambda text: "Yes" * bool(text))
    own = first[given].drop(columns=added)
    preview = pd.concat([first[added], answers.rename(columns=_headers(model)), own], axis=1)
    return part(
        "file.predictions",
        chosen=chosen,
        name=upload.path.name,
        count=len(rows),
        preview=preview.reset_index(allow_duplicates=True),
        warned=len(warned),
        warnings=warned.head(WARNINGS_SHOWN),
        links=table_links(f"{upload.path.stem}-predicted", rows),
        notes=[*upload.table.notes, *recorder.notes],
    )


def _headers(model: Model) -> dict[str, str]:
    """For the model's own columns, with their units."""
    headers = {"warning": "Warning"}
    for position, each in enumerate(model.properties):
        target = each.schema.target
        words = {"prediction": f"{name_of(target)}, predicted"}
        if each.intervals:
            level = f"{100 * each.intervals.confidence_level:g}%"
            words |= {"lower": f"{level} from", "upper": f"{level} to"}
            words = {key: with_unit(text, target) for key, text in words.items()}
        headers |= {f"{target.name} " * bool(position) + key: text for key, text in words.items()}
    return headers
