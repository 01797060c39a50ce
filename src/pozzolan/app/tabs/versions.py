"""A model's versions side by side, and moving one into Production."""

from typing import Any

from flask import Blueprint

from pozzolan.api.compare import compare
from pozzolan.api.promote import promote
from pozzolan.app.form import Form
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.targets import describe_target
from pozzolan.figures.labels import family_name
from pozzolan.pipeline.promote import GatesFailed
from pozzolan.scoring.metrics import LABELS
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.moves import WAS_PRODUCTION
from pozzolan.tracking.registry import Version

routes = Blueprint("versions", __name__, url_prefix="/versions")


@routes.post("/table")
def table(**outcome: Any) -> str:
    with plain_faults():
        found = compare(state().workspace, state().chosen(Form.sent()).reference)
    evaluations = (found.evaluation, *found.further)
    # A version's tags number its targets from the second on.
    endings = ["", *(f"_{number}" for number in range(2, len(evaluations) + 1))]
    errors = {
        f"{LABELS[each.loss]} of {describe_target(each.held_out.target)}": (each.loss, ending)
        for each, ending in zip(evaluations, endings, strict=True)
    }
    rows = [(each, _facts(each, errors), WAS_PRODUCTION in each.tags) for each in found.versions]
    return part("versions.versions", name=found.version.name, rows=rows, outcome=outcome)


@routes.post("/promote/<name>/<int:number>", defaults={"force": False})
@routes.post("/force/<name>/<int:number>", defaults={"force": True})
def move(name: str, number: int, force: bool) -> str:
    Form.sent()
    try:
        moved = promote(name, number, force=force, workspace=state().workspace.root)
    except PozzolanError as problem:
        return table(problem=problem, may_force=number if isinstance(problem, GatesFailed) else None)
    return table(moved=moved)


def _facts(version: Version, errors: dict[str, tuple[str, str]]) -> dict[str, str]:
    tags = version.tags
    splitting = SPLITTINGS.get(tags.get("protocol", ""))
    facts = {"Stage": "Experiment" if version.is_experiment else version.stage}
    for title, (loss, ending) in errors.items():
        facts[title] = f"{tags.get(f'test_{loss}{ending}', '')} {tags.get(f'unit{ending}', '')}"
    return facts | {
        "Tested on": splitting.label if splitting else "",
        "Family": family_name(tags.get("family", "")),
        "Table": tags.get("data_hash", "")[:8],
    }
