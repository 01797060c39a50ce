"""From a spreadsheet to a registered model and its report."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr
import pandas as pd
from markupsafe import Markup

from pozzolan.api.inspect import inspect
from pozzolan.api.report import report
from pozzolan.api.train import Trained, train
from pozzolan.app.markup import NOTHING, bullets, paragraph, reporting, table
from pozzolan.app.state import AppState, PageListener, reading_options
from pozzolan.data.compiling.inspection import Inspection
from pozzolan.data.reading import read_table
from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError
from pozzolan.recipe import name_after
from pozzolan.scoring.metrics import LABELS
from pozzolan.scoring.splittings import SPLITTINGS

PLAIN, IGNORED = "an input with no role", "not an input"
# For each corrected column, what it is and its unit. Either may be empty.
Corrections = dict[str, tuple[str, str]]


def train_tab(state: AppState, chosen: gr.Dropdown) -> None:
    upload = gr.File(label="Tested mixes: CSV or a workbook", height=150, elem_id="training-file")
    sheet, decimal = reading_options()
    corrections = gr.State({})
    reading = gr.HTML(elem_id="reading")
    with gr.Column(visible=False) as controls:
        target = gr.Dropdown([], label="Column to predict (--target)", interactive=True)
        with gr.Row(equal_height=True):
            column = gr.Dropdown([], label="Correct a column", interactive=True)
            roles: list[Any] = [PLAIN, IGNORED, *((role.replace("_", " "), role.value) for role in Role)]
            role = gr.Dropdown(roles, value=None, label="It is (--role)")
            unit = gr.Textbox(label="Its unit (--unit)", placeholder="as it was read", max_lines=1)
            correct = gr.Button("Apply")
        with gr.Row(equal_height=True):
            name = gr.Textbox(label="Name of the model", max_lines=1)
            budget = gr.Number(
                0, label="Seconds to search", info="With 0, it stops when searching stops paying."
            )
            start = gr.Button("Train the model", variant="primary")
        outcome = gr.HTML(elem_id="trained", min_height=90)
    choices: list[Any] = [upload, sheet, decimal, target, corrections]

    def opened(file: str | None, sheet: str, decimal: Any) -> dict:
        """Decisions about one table do not carry over to the next."""
        try:
            headers = list(read_table(_table(file), sheet or None, decimal or None).values)
        except PozzolanError:
            headers = []  # `show` comes next, and says why
        return {
            controls: gr.update(visible=bool(headers)),
            target: gr.update(choices=[("Work it out", ""), *headers], value=""),
            column: gr.update(choices=headers, value=None),
            corrections: {},
            name: name_after(file or ""),
            outcome: NOTHING,
        }

    @reporting(reading)
    def show(file: str | None, *settings: Any) -> Markup:
        return _describe(inspect(_table(file), **_decisions(*settings))) if file else NOTHING

    def corrected(earlier: Corrections, column: str | None, role: str | None, unit: str) -> Corrections:
        return earlier | ({column: (role or "", unit.strip())} if column else {})

    @reporting(outcome)
    def fit(name: str, budget: float | None, file: str | None, *settings: Any) -> dict:
        listener, root = PageListener(), state.workspace.root
        listener.progress("Reading the table")
        decisions = _decisions(*settings)
        trained = train(
            _table(file),
            name=name or None,
            budget=budget or None,
            workspace=root,
            listener=listener,
            **decisions,
        )
        reference = f"{trained.name}/{trained.version}"
        page = report(reference, state.new_folder(), workspace=root, listener=listener)
        link = Markup('<p><a href="gradio_api/file={}" target="_blank">Open the report</a></p>')
        return {
            outcome: _summary(trained) + link.format(quote(str(page))),
            chosen: gr.update(choices=state.choices(), value=reference),
        }

    reset: list[Any] = [controls, target, column, corrections, name, outcome]
    gr.on([upload.change, sheet.submit, decimal.change], opened, choices[:3], reset).then(
        show, choices, reading
    )
    target.input(show, choices, reading)
    correct.click(corrected, [corrections, column, role, unit], corrections).then(show, choices, reading)
    start.click(fit, [name, budget, *choices], [outcome, chosen], show_progress_on=outcome)


def _table(file: str | None) -> Path:
    if not file:
        raise PozzolanError("Upload a table first.")
    if file.lower().endswith((".yaml", ".yml")):
        # A recipe names files on the server, which a visitor may not read.
        raise PozzolanError("Upload the table itself. A recipe is trained with `pozzolan train RECIPE.yaml`.")
    return Path(file)


def _decisions(sheet: str, decimal: str, target: str | None, corrections: Corrections) -> dict[str, Any]:
    roles = {column: role for column, (role, _) in corrections.items() if role}
    no_inputs = (IGNORED, Role.SOURCE, Role.IDENTIFIER, Role.RESULT)
    return {
        "sheet": sheet or None,
        "decimal": decimal or None,
        "target": target or None,
        "ignore": [column for column, role in roles.items() if role == IGNORED],
        "inputs": [column for column, role in roles.items() if role not in no_inputs],
        "roles": {
            column: None if role == PLAIN else role for column, role in roles.items() if role != IGNORED
        },
        "units": {column: unit for column, (_, unit) in corrections.items() if unit},
    }


def _describe(found: Inspection) -> Markup:
    target = [(found.target, "TO PREDICT", found.target.classes)]
    inputs = [(each, (each.role or "").replace("_", " "), each.categories) for each in found.inputs]
    frame = pd.DataFrame(
        [
            (each.name, role, each.unit or "", each.min, each.max, ", ".join(labels or ()))
            for each, role, labels in (*target, *inputs)
        ],
        columns=["Column", "Role", "Unit", "Min", "Max", "Categories"],
    )
    return (
        paragraph(found.size)
        + bullets("Doubts", map(str, found.doubts))
        + table(frame.astype({"Min": float, "Max": float}))
        + bullets("How the file was read", found.notes)
        + bullets("Not inputs", found.not_inputs)
        + bullets("Findings", map(str, found.findings))
    )


def _summary(trained: Trained) -> Markup:
    evaluation = trained.evaluation
    target = evaluation.held_out.target
    tests = {evaluation.subject(trained.protocol): trained.test}
    tests |= {SPLITTINGS[name].label: test.scores for name, test in evaluation.stricter.items()}
    text = paragraph(f"Registered {trained.name} version {trained.version}, which the other tabs now use.")
    for subject, test in tests.items():
        scores = [f"{LABELS[name]} {value:.3g}" for name, value in list(test.items())[:3]]
        if target.unit and not target.classes:
            scores[0] += f" {target.unit}"
        text += paragraph(f"On {subject}: {', '.join(scores)}.")
    return text
