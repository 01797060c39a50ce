"""Requirements in, a front of mixes out."""

from typing import Any

import gradio as gr

from pozzolan.api.design import design
from pozzolan.app.design_form import DesignForm
from pozzolan.app.markup import bullets, paragraph, picture, reporting, table
from pozzolan.app.state import AppState, PageListener
from pozzolan.errors import PozzolanError
from pozzolan.figures.labels import number
from pozzolan.mixdesign import tables as design_tables
from pozzolan.mixdesign.plots import design_front
from pozzolan.mixdesign.proposals import Design


def design_tab(state: AppState, chosen: gr.Dropdown) -> None:
    @gr.render(inputs=chosen, triggers=[chosen.change], show_progress="hidden")
    def draw(reference: str) -> None:
        try:
            model = state.model(reference)
            if model.intervals is None:
                raise PozzolanError("Designing needs a model of strength, and this one predicts a class.")
        except PozzolanError as error:
            gr.HTML(paragraph(error, "problem"))
            return
        form = DesignForm(model, [each for each in state.choices() if each[1] != reference])
        search = gr.Button("Find mixes", variant="primary")
        status = gr.HTML(elem_id="design-status", min_height=60)
        found = gr.State()
        with gr.Column(visible=False) as results:
            with gr.Row():
                front = gr.HTML(elem_id="front")
                with gr.Column(min_width=300):
                    picked = gr.Dropdown([], label="Pick a mix", interactive=True)
                    detail = gr.HTML(elem_id="picked")
                    with gr.Row():
                        one = gr.DownloadButton("Download this mix", variant="primary")
                        every = gr.DownloadButton("Download all")
            overview = gr.HTML(elem_id="mixes")

        def pick(result: Design, mix: int) -> dict:
            shown = table(design_tables.beside_nearest(result, mix))
            if litres := result.problem.request.batch:
                weights = design_tables.batches(result, litres).iloc[mix, 1:]
                listed = " · ".join(f"{name}: {weight:g}" for name, weight in weights.items() if weight)
                shown += paragraph(f"To weigh out for {litres:g} litres. {listed}")
            return {
                front: picture(design_front(result, mix), "Strength against carbon"),
                detail: shown,
                one: state.offer(result.mixes.iloc[[mix]], f"mix-{mix + 1}.csv"),
            }

        @reporting(status, results)
        def find(values: dict) -> dict:
            listener = PageListener()
            result = design(reference, workspace=state.workspace.root, listener=listener, **form.read(values))
            labels = [
                (f"Mix {i + 1}: {co2:.0f} kg CO₂e/m³, 5% fractile {number(lower)}", i)
                for i, (co2, lower) in enumerate(result.mixes[["co2", "lower_5pct"]].to_numpy())
            ]
            return pick(result, 0) | {
                found: result,
                status: paragraph(design_tables.headline(result))
                + paragraph(design_tables.caution(result), "caution"),
                results: gr.update(visible=True),
                picked: gr.update(choices=labels, value=0),
                every: state.offer(result.mixes, "mixes.csv"),
                overview: table(design_tables.overview(result)) + bullets("What was assumed", result.notes),
            }

        outputs: list[Any] = [front, detail, one, found, status, results, picked, every, overview]
        search.click(find, form.fields, outputs, show_progress_on=status)
        picked.input(pick, [found, picked], outputs[:3], show_progress="hidden")
