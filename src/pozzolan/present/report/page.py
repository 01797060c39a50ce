"""The report as one HTML file that needs nothing else, with every figure and table also as a file."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from pozzolan.data.writing import save_csv
from pozzolan.present.labels import number
from pozzolan.present.report import accuracy, contributions, data, effects, search, synthesis
from pozzolan.present.report.evidence import Evidence, Exhibit
from pozzolan.present.report.methods import methods
from pozzolan.present.report.summary import answers
from pozzolan.present.style import save_figure

PAGE = "report.html"
FILES = "report_files"
PRINT_DPI = 300
MOST_ROWS_SHOWN = 100
SECTIONS = {
    "Data": (data, synthesis),
    "Search": (search,),
    "Accuracy": (accuracy,),
    "Explanation": (contributions, effects),
}


@dataclass(frozen=True)
class Shown:
    """An exhibit as the template takes it. `numeric` is true for each column of numbers."""

    name: str
    title: str
    caption: str
    files: list[str]
    image: str
    headers: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    more_rows: int


def write_report(evidence: Evidence, folder: Path, progress: Callable[[float], None]) -> Path:
    (folder / FILES).mkdir(parents=True)
    sections: dict[str, list[Shown]] = {}
    for title, parts in SECTIONS.items():
        progress(len(sections) / len(SECTIONS))
        sections[title] = [_keep(each, folder / FILES) for part in parts for each in part.exhibits(evidence)]
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    html = environment.get_template("page.html").render(
        evidence=evidence,
        answers=answers(evidence),
        sections=sections,
        methods=methods(evidence),
        folder=FILES,
    )
    (folder / PAGE).write_text(html, encoding="utf-8")
    return folder / PAGE


def _keep(exhibit: Exhibit, folder: Path) -> Shown:
    """Writes an exhibit's files. Its figure is then let go, so that only one is in memory at a time."""
    svg, png, csv = (folder / f"{exhibit.name}.{kind}" for kind in ("svg", "png", "csv"))
    table = pd.DataFrame()
    if exhibit.figure:
        for path in (svg, png):
            save_figure(exhibit.figure, path, PRINT_DPI)
    if exhibit.table is not None:
        save_csv(exhibit.table, csv)
        table = table if exhibit.figure else exhibit.table
    return Shown(
        name=exhibit.name,
        title=exhibit.title,
        caption=exhibit.caption,
        files=[path.name for path in (svg, png, csv) if path.exists()],
        image=base64.b64encode(svg.read_bytes()).decode() if exhibit.figure else "",
        headers=list(table.columns),
        numeric=[dtype.kind in "if" for dtype in table.infer_objects().dtypes],
        rows=[list(map(_cell, row)) for row in table.head(MOST_ROWS_SHOWN).itertuples(index=False)],
        more_rows=max(len(table) - MOST_ROWS_SHOWN, 0),
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        # Trailing zeros keep a column's digits in line, but an exact whole number needs none.
        return f"{value:#.3g}" if 1e-3 < abs(value) < 99.9 and value % 1 else number(value)
    return "" if value is None else str(value)
