"""A spreadsheet of mixes, given back with predictions."""

from pathlib import Path
from typing import Any

import gradio as gr

from pozzolan.api.predict import predict_table
from pozzolan.app.markup import NOTHING, bullets, paragraph, reporting, table
from pozzolan.app.state import AppState, reading_options
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.reading import read_table
from pozzolan.evaluation.targets import describe_target

ROWS_SHOWN = 20


def file_tab(state: AppState, chosen: gr.Dropdown) -> None:
    upload = gr.File(label="Mixes to predict: CSV or a workbook", height=150, elem_id="mixes-file")
    sheet, decimal = reading_options()
    download = gr.DownloadButton("Download with predictions", variant="primary", visible=False)
    result = gr.HTML(elem_id="predicted")

    @reporting(result, download)
    def predict(reference: str | None, file: str | None, sheet: str, decimal: Any) -> dict:
        if not file:
            return {result: NOTHING, download: gr.update(visible=False)}
        mixes = read_table(Path(file), sheet or None, decimal or None)
        model = state.model(reference)
        mixes = lengthen(mixes, model.schema)
        rows = predict_table(model, mixes)
        warned = (rows["warning"] != "").sum()
        added = list(rows.columns[rows.columns.get_loc("prediction") :])
        preview = rows.head(ROWS_SHOWN)[[*added, *rows.columns[: -len(added)]]]
        return {
            result: paragraph(f"{len(rows):,} rows, predicted by {reference}. The first {len(preview)}:")
            + paragraph(f"The prediction is of {describe_target(model.schema.target)}.")
            + paragraph(warned and f"{warned:,} of the {len(rows):,} rows have a warning.", "caution")
            + table(preview.round(2))
            + bullets("How the file was read", (*mixes.notes, *model.notes(mixes))),
            download: state.offer(rows, f"{Path(file).stem[:80]}-predicted.csv"),
        }

    triggers = [upload.change, chosen.change, sheet.submit, sheet.blur, decimal.change]
    gr.on(triggers, predict, [chosen, upload, sheet, decimal], [result, download], trigger_mode="always_last")
