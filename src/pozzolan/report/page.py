"""The report's files: an HTML page that needs nothing else, and the same for Word, LaTeX and Excel."""

import base64
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import product
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from pozzolan.figures.labels import header_of
from pozzolan.figures.style import SAVING, save_figure
from pozzolan.formats.csv import save_csv
from pozzolan.formats.document import Document, Item, as_printed
from pozzolan.formats.excel import document_workbook
from pozzolan.formats.latex import document_latex
from pozzolan.formats.word import document_word
from pozzolan.report import (
    accuracy,
    comparison,
    contributions,
    data,
    effects,
    equation,
    leaderboard,
    rivals,
    search,
    synthesis,
)
from pozzolan.report.evidence import Evidence
from pozzolan.report.methods import methods
from pozzolan.report.summary import about, summary

PAGE = "report.html"
FILES = "report_files"
PRINT_DPI = 300
SECTIONS = {
    "Data": (data, synthesis),
    "Search": (leaderboard, search),
    "Accuracy": (accuracy,),
    "Comparison": (comparison, rivals, equation),
    "Explanation": (contributions, effects),
}


def write_report(
    targets: Sequence[Evidence],
    folder: Path,
    progress: Callable[[float], None],
    submit: Callable[..., Future],
) -> Path:
    """`targets` has the evidence for each of a version's targets. With several, each has its own sections.

    `submit(function, *arguments)` may use another process, since saving figures is most of the work.
    """
    (files := folder / FILES).mkdir(parents=True)
    sections: dict[str, list[Item]] = {}
    saving = []

    for (number, evidence), (title, parts) in product(enumerate(targets, 1), SECTIONS.items()):
        progress(len(sections) / (len(targets) * len(SECTIONS)))
        items = sections[about(evidence, title, targets)] = []
        for each in (exhibit for part in parts for exhibit in part.exhibits(evidence)):
            name = each.name if number == 1 else f"target{number}_{each.name}"
            if each.figure:
                saving.append(submit(_save_every_kind, each.figure, files / name))
            if each.table is not None:
                save_csv(each.table, files / f"{name}.csv")
            figure = files / name if each.figure else None
            items.append(Item(name, each.title, each.caption, figure, each.table, each.formula))
    answers = summary(targets)
    paragraphs = answers | {"Methods": [about(each, methods(each), targets) for each in targets]}
    document, page = Document(targets[0].title, paragraphs, sections), folder / PAGE
    page.with_suffix(".xlsx").write_bytes(document_workbook(document))
    page.with_suffix(".tex").write_text(document_latex(document, folder), encoding="utf-8")
    for future in saving:
        future.result()
    page.with_suffix(".docx").write_bytes(document_word(document))
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    html = environment.get_template("page.html").render(
        evidence=targets[0],
        sizes={header_of(each.schema.target): len(each.data) for each in targets},
        answers=answers,
        document=document,
        folder=FILES,
        as_printed=as_printed,
        image=lambda item: base64.b64encode(item.figure.with_suffix(".svg").read_bytes()).decode(),
        files=lambda item: sorted(path.name for path in files.glob(f"{item.name}.*")),
    )
    page.write_text(html, encoding="utf-8")
    return page


def _save_every_kind(figure: Figure, path: Path) -> None:
    for kind in SAVING:
        save_figure(figure, path.with_suffix(f".{kind}"), PRINT_DPI)
