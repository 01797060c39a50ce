"""From a spreadsheet to a registered model."""

import json
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from flask import Blueprint

from pozzolan.api.inspect import inspect
from pozzolan.app.columns import (
    TARGET,
    UNIT_NAMES,
    USES,
    Columns,
    Reading,
    decisions,
    input_reading,
    question,
)
from pozzolan.app.form import Field, Form, Group
from pozzolan.app.parts import part, span
from pozzolan.app.state import state
from pozzolan.app.training import Training
from pozzolan.app.uploads import DATES, FILE, Upload, uploaded
from pozzolan.data.compiling.inspection import Finding, Inspection, Statistics
from pozzolan.data.spec import Flagged
from pozzolan.errors import PozzolanError
from pozzolan.recipe import name_after
from pozzolan.wording import listed

routes = Blueprint("train", __name__, url_prefix="/train")

LEAVE_OUT = {kind: Field(f"leave_out:{kind}", "Leave these rows out", "tick") for kind in get_args(Flagged)}
GATHERED = Reading("One of the results to predict")  # such as a column for one age, which became rows
BUDGET = Field("budget", "Seconds to search", hint="Empty: until searching stops paying")
FAMILIES = Field("families", "Families", choices={"": "The usual ones", "all": "All, to compare in a paper"})
FOLDS = Field("folds", "Folds", hint="Of the cross-validation. Usually 5")
TEST_SIZE = Field("test_size", "Share held out", hint="Such as 0.3")
REPEATS = Field("repeats", "Repeats", hint="Of the whole split and test")
BORROW = Field("borrow", "A table to borrow from", "file", hint="Its rows train, and never test")


@routes.post("/reading")
def reading() -> str:
    if not (upload := Upload.of(form := Form.sent())):
        return ""
    columns = _columns(form, upload)
    try:
        found = _inspect(upload.path, json.dumps(_decisions(form, upload)))
    except PozzolanError as problem:  # the table stays, since the remedy is in it
        ticked = [field for field in LEAVE_OUT.values() if form.text(field)]
        return part("controls.unread", form=form, rows=columns.rows({}), fault=problem, ticks=ticked)
    every, flagged, findings = (found, *found.further), defaultdict[str, list](list), list[Finding]()
    for finding in dict.fromkeys(finding for each in every for finding in each.findings):
        (flagged[finding.kind] if finding.kind in LEAVE_OUT else findings).append(finding)
    return part(
        "train.reading",
        form=form,
        size=found.size,
        targets=listed((each.target.name for each in every), len(every)),
        questions=[question(doubt) for doubt in found.doubts],
        rows=columns.rows(dict.fromkeys(columns.headers, GATHERED) | _readings(found)),
        flagged=[(LEAVE_OUT[kind], own) for kind, own in flagged.items()],
        notes=[*dict.fromkeys(note for each in every for note in each.notes), *findings],
    )


@routes.post("/settings")
def settings() -> str:
    if not (path := uploaded(form := Form.sent(), FILE)):
        return ""
    more = Group("Search and testing", [BUDGET, FAMILIES, FOLDS, TEST_SIZE, REPEATS, BORROW])
    return part("train.settings", form=form, name=_name(path), more=more)


@routes.post("/start")
def start() -> str:
    shared, upload = state(), Upload.required(form := Form.sent())
    options = {
        "data": upload.path,
        "name": name_after(f"{form.text(_name(upload.path)) or upload.path.stem}.csv"),
        "budget": form.number(BUDGET),
        "families": [form.text(FAMILIES)] if form.text(FAMILIES) else None,
        **{field.name: form.number(field) for field in (FOLDS, TEST_SIZE, REPEATS)},
        "borrow": uploaded(form, BORROW),
        "workspace": shared.workspace.root,
        **_decisions(form, upload),
    }
    with shared.starting:
        if not (shared.training and shared.training.is_running):
            shared.training = Training(upload.path.name, form.values, options, shared.summary)
    return progress()


@routes.post("/stop")
def stop() -> str:
    Form.sent()
    if training := state().training:
        training.stop()
    return progress()


@routes.post("/progress")
def progress() -> str:
    """The latest training. Its figures are not shown beside another file or other settings."""
    form, training = Form.sent(), state().training
    if not training:
        return ""
    is_own = not form.text(FILE) or form.values == training.asked
    return part("train.running" if training.is_running else "train.trained", training=training, is_own=is_own)


def _name(path: Path) -> Field:
    return Field("name", "Name of the model", "text", start=name_after(path))


def _columns(form: Form, upload: Upload) -> Columns:
    # A recipe names files on the server, which a visitor may not read.
    if upload.path.suffix.lower() in (".yaml", ".yml"):
        raise PozzolanError("This is a recipe. Choose the spreadsheet itself.")
    return Columns(form, list(upload.table.values), USES, UNIT_NAMES)


def _decisions(form: Form, upload: Upload) -> dict[str, Any]:
    """A column that is marked "To predict" joins the one that was found, unless that is given another use."""
    columns, plain = _columns(form, upload), upload.options | {"dates": form.text(DATES) or None}
    chosen = decisions(columns) | {"leave_out": [kind for kind, tick in LEAVE_OUT.items() if form.text(tick)]}
    marked, corrected = chosen.pop("target"), plain | {key: value for key, value in chosen.items() if value}
    if not marked:
        return corrected
    with suppress(PozzolanError):
        before, after = (_inspect(upload.path, json.dumps(each)) for each in (plain, corrected))
        results = _results(before, columns)
        is_one_age = len(results) > 1 and not results.isdisjoint(marked)
        if _results(after, columns) <= results and not is_one_age:
            marked = list(dict.fromkeys([after.target.name, *marked]))
    return corrected | {"target": marked}


def _results(found: Inspection, columns: Columns) -> set[str]:
    """The target's own column, or those that it was gathered from."""
    headers = set(columns.headers)
    return headers & {found.target.name} or headers - set(_readings(found))


@lru_cache(maxsize=8)
def _inspect(path: Path, decisions: str) -> Inspection:
    return inspect(path, **json.loads(decisions))


def _readings(found: Inspection) -> dict[str, Reading]:
    """A column that one target leaves out may be another's input or result."""
    every = (*found.further, found)
    unused = set.intersection(*({column.name for column in each.ignored} for each in every))
    ignored = (column for column in found.ignored if column.name in unused)
    inputs = (column for each in every for column in each.inputs)
    return {
        **{each.name: Reading("Not an input", "", f"It {each.reason}") for each in ignored},
        **{each.name: input_reading(each, _values(each, each.categories)) for each in inputs},
        **{t.name: Reading(USES[TARGET], t.unit, _values(t, t.classes)) for t in (e.target for e in every)},
    }


def _values(column: Statistics, labels: Any) -> str:
    if labels:
        return listed(labels)
    return "" if column.min is None or column.max is None else span(column.min, column.max)
