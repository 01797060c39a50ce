"""The page: a choice of model above four tabs."""

import gradio as gr

from pozzolan.app.design_tab import design_tab
from pozzolan.app.file_tab import file_tab
from pozzolan.app.predict_tab import predict_tab
from pozzolan.app.state import AppState
from pozzolan.app.train_tab import train_tab

TABS = {"Predict": predict_tab, "File": file_tab, "Train": train_tab, "Design": design_tab}
DAY = 24 * 3600


def build_page(state: AppState) -> gr.Blocks:
    with gr.Blocks(title="Pozzolan", analytics_enabled=False, delete_cache=(DAY, DAY)) as page:
        with gr.Row(equal_height=True):
            with gr.Column(min_width=300):
                gr.HTML("<h1>Pozzolan</h1><p>Predict concrete, and design it, from tested mixes.</p>")
            chosen = gr.Dropdown([], label="Model", interactive=True, min_width=300)
        with gr.Tabs() as tabs:
            for title, fill in TABS.items():
                with gr.Tab(title, id=title):
                    fill(state, chosen)

        def arrive() -> dict:
            choices = state.choices()
            offered = choices or [("None yet", "")]
            return {
                chosen: gr.update(choices=offered, value=offered[0][1]),
                tabs: gr.update(selected="Predict" if choices else "Train"),
            }

        page.load(arrive, outputs=[chosen, tabs], show_progress="hidden")
    return page
