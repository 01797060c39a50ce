"""The page's HTML. Everything is built with `Markup`, which escapes whatever is put into it."""

import base64
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import gradio as gr
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from pozzolan.errors import PozzolanError
from pozzolan.figures.style import render

NOTHING = Markup()


def paragraph(text: object, kind: str = "") -> Markup:
    """`kind` is a class in page.css. Empty text gives nothing."""
    role = "alert" if kind in ("problem", "caution") else "paragraph"
    return Markup('<p class="{}" role="{}">{}</p>').format(kind, role, text) if text else NOTHING


def bullets(title: str, lines: Iterable[str]) -> Markup:
    items = NOTHING.join(Markup("<li>{}</li>").format(line) for line in lines)
    return (
        Markup('<div class="notes"><h4>{}</h4><ul>{}</ul></div>').format(title, items) if items else NOTHING
    )


def table(frame: pd.DataFrame) -> Markup:
    html = frame.to_html(index=False, border=0, na_rep="", float_format="{:.5g}".format, justify="left")
    return Markup('<div class="scrolls" tabindex="0">{}</div>').format(Markup(html))


def picture(figure: Figure, description: str) -> Markup:
    content = base64.b64encode(render(figure, "svg")).decode()
    return Markup('<img alt="{}" src="data:image/svg+xml;base64,{}">').format(description, content)


def reporting(place: gr.HTML, *hidden: gr.blocks.Block) -> Callable[[Callable], Callable]:
    """Shows a handler's PozzolanError in `place`, as the command line words it, and hides stale results."""

    def decorate(handler: Callable) -> Callable:
        @wraps(handler)
        def guarded(*arguments: Any) -> Any:
            try:
                return handler(*arguments)
            except PozzolanError as error:
                return {
                    place: paragraph(error, "problem"),
                    **{each: gr.update(visible=False) for each in hidden},
                }

        return guarded

    return decorate
