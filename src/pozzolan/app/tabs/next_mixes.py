"""What to cast next, from a laboratory's sheet."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import Blueprint

from pozzolan.api.rounds import log_round
from pozzolan.api.suggest import read_sheets, suggest
from pozzolan.app import columns
from pozzolan.app.form import Field, Form, Group
from pozzolan.app.limits import AGE, MixLimits, filled
from pozzolan.app.outputs import chart, file_link, table_links
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.app.uploads import UNDECIDED, Upload, uploaded
from pozzolan.campaign.goal import MAIN, Goal
from pozzolan.campaign.logbook import Logbook
from pozzolan.campaign.progress import progress_plot
from pozzolan.campaign.results import measured_columns
from pozzolan.campaign.tables import overview
from pozzolan.data.reading import Table
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError

routes = Blueprint("next_mixes", __name__, url_prefix="/next_mixes")

CANDIDATES = Field("candidates", "Candidates", "file")
COUNT = Field("count", "How many mixes", start="4")
UNTESTED = Field(
    "untested",
    "Rows with no result",
    choices=UNDECIDED | {"waiting": "Are cast, and waiting", "candidates": "Are candidates"},
)
LEARN = "learn"


@dataclass
class Sheet:
    """The laboratory's sheet as it is now read, and the fields that follow from its columns."""

    form: Form
    upload: Upload

    @cached_property
    def tables(self) -> tuple[Table, Table | None]:
        spec = DataSpec(files=(), **self.upload.options)
        return read_sheets(self.upload.path, uploaded(self.form, CANDIDATES), spec)

    @cached_property
    def columns(self) -> columns.Columns:
        uses = {use: words for use, words in columns.USES.items() if use != columns.MIX}
        return columns.Columns(self.form, list(self.tables[0].values), uses, columns.UNIT_NAMES)

    @cached_property
    def decisions(self) -> tuple[list[str], dict[str, Any]]:
        """The results that the user marked, and the other corrections."""
        data = columns.decisions(self.columns) | self.upload.options
        return data.pop("target"), data

    @cached_property
    def book(self) -> Logbook:
        targets, data = self.decisions
        return Logbook.read(*self.tables, DataSpec(files=(), **data), targets, Goal())

    @cached_property
    def limits(self) -> MixLimits:
        return MixLimits(self.book.schema, self.book.main.target, bool(self.book.main.days), {})

    @cached_property
    def properties(self) -> dict[str, Field]:
        """A range for each result but the strength, which has fields of its own."""
        main = self.book.main
        names = dict.fromkeys([*self.book.properties, *measured_columns(self.book.sheet)])
        others = (name for name in names if not (main.target.is_strength and name in main.columns))
        return {name: Field(f"require:{name}", name, "range") for name in others}

    @cached_property
    def goal(self) -> Field:
        is_strength = self.book.main.target.is_strength
        choices = {
            f"minimize:{name}": f"Least {words}" for name, words in (("co2", "carbon"), ("cost", "cost"))
        }
        choices |= {f"maximize:{MAIN}": "Greatest strength"} if is_strength else {}
        for name in self.properties:
            choices |= {f"maximize:{name}": f"Greatest {name}", f"minimize:{name}": f"Least {name}"}
        start = "minimize:co2" if is_strength else LEARN
        return Field("goal", "Goal", choices=choices | {LEARN: "Teach the model most"}, start=start)


@routes.post("/reading")
def reading() -> str:
    if not (upload := Upload.of(form := Form.sent())):
        return ""
    sheet = Sheet(form, upload)
    try:
        book = sheet.book
    except PozzolanError as problem:
        return part("controls.unread", form=form, rows=sheet.columns.rows({}), fault=problem)
    units = {name: meaning.unit for name, meaning in book.sheet.meanings.items()}
    readings = {name: columns.Reading("Not an input") for name in units}
    readings |= {name: columns.Reading("Another result", units[name]) for name in sheet.properties}
    readings |= {name: columns.Reading("To predict", units[name]) for name in book.main.columns}
    readings |= {column.name: columns.input_reading(column) for column in book.schema.inputs}
    readings |= {name: columns.Reading("Age", units[name]) for name in filter(None, [book.age_column])}
    return part("controls.matches", form=form, rows=sheet.columns.rows(readings), is_whole=True)


@routes.post("/fields")
def fields() -> str:
    if not (upload := Upload.of(form := Form.sent())):
        return ""
    sheet = Sheet(form, upload)
    try:
        main = sheet.book.main
    except PozzolanError:
        return ""  # the reading says why
    strengths = sheet.limits.strengths if main.target.is_strength else [AGE] * bool(main.days)
    groups = [
        Group("This round", [sheet.goal, *strengths, COUNT, UNTESTED], True),
        Group("Other properties", list(sheet.properties.values()), True),
        *sheet.limits.groups,
    ]
    return part("controls.groups", form=form, groups=groups)


@routes.post("/round")
def next_round() -> str:
    sheet = Sheet(form := Form.sent(), upload := Upload.required(form))
    request, require = sheet.limits.read(form), filled(sheet.properties, form.limit)
    aim, _, name = form.text(sheet.goal).partition(":")
    if name in ("co2", "cost") and not (require or request["exposure"]):
        form.required(sheet.limits.strength)
    request[aim] = name or True
    found = suggest(
        upload.path,
        uploaded(form, CANDIDATES),
        target=sheet.decisions[0],
        data=sheet.decisions[1],
        require=require,
        count=form.number(COUNT),
        untested=form.text(UNTESTED) or None,
        **request,
    )
    history, logged = log_round(found, upload.path, state().workspace.root)
    litres = request["batch"]
    return part(
        "next_mixes.round",
        found=found,
        overview=overview(found.round),
        rows=found.rows.dropna(axis=1, how="all"),
        links=table_links(f"{upload.path.stem}-next", found.mixes),
        sheet=litres and file_link("batch-sheet.html", lambda: found.batch_sheet(litres).encode()),
        progress=chart("The campaign so far", lambda width: progress_plot(found.round, history, width)),
        notes=[*found.notes, *logged],
    )
