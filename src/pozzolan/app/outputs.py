"""Downloads and charts. Each is made when the browser asks for it, from the result that is on the page."""

import io
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from flask import Blueprint, Response, send_file, url_for
from matplotlib.figure import Figure

from pozzolan.app.state import Shelf
from pozzolan.figures.style import WIDTHS, render
from pozzolan.formats.csv import csv_file
from pozzolan.formats.excel import table_workbook

routes = Blueprint("outputs", __name__)
_files, _charts = Shelf(200), Shelf(200)  # apart, since typing a mix makes many charts
SCREENS = {"phone": WIDTHS[0], "desktop": WIDTHS[1]}


class Chart(NamedTuple):
    description: str
    phone: str
    desktop: str


def file_link(name: str, content: Callable[[], bytes]) -> str:
    """An HTML file opens in the browser, and any other is saved."""
    return url_for("outputs.file", token=_files.keep((name, content)))


def table_links(stem: str, frame: pd.DataFrame) -> dict[str, str]:
    return {
        "CSV": file_link(f"{stem}.csv", lambda: csv_file(frame)),
        "Excel": file_link(f"{stem}.xlsx", lambda: table_workbook(frame)),
    }


def chart(description: str, draw: Callable[[float], Figure]) -> Chart:
    """`draw` is given a width in inches. A phone gets a narrower figure, so that its text is not shrunk."""
    token = _charts.keep(draw)
    return Chart(description, *(url_for("outputs.figure", token=token, screen=each) for each in SCREENS))


@routes.get("/files/<token>")
def file(token: str) -> Response:
    name, content = _files.take(token)
    return send_file(io.BytesIO(content()), download_name=name, as_attachment=not name.endswith(".html"))


@routes.get("/charts/<token>/<any(phone, desktop):screen>")
def figure(token: str, screen: str) -> Response:
    return Response(render(_charts.take(token)(SCREENS[screen]), "svg"), mimetype="image/svg+xml")
