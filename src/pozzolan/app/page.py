"""The page: the three jobs with their tabs, and the choice of model."""

from flask import Blueprint, Flask, render_template
from jinja2 import StrictUndefined

from pozzolan.app import outputs, uploads
from pozzolan.app.messages import plainly
from pozzolan.app.parts import cell, part
from pozzolan.app.state import AppState, state
from pozzolan.app.tabs import design, file, monitor, next_mixes, predict, report, train, versions
from pozzolan.data.reading.grid import MAX_BYTES
from pozzolan.errors import PozzolanError

JOBS = {
    "Write a paper": {"Train": train.routes, "Report": report.routes},
    "Develop a mix": {"Predict": predict.routes, "Design": design.routes, "Next mixes": next_mixes.routes},
    "Run a plant": {"File": file.routes, "Monitor": monitor.routes, "Versions": versions.routes},
}
READ_ONLY = {"": {"Predict": predict.routes, "File": file.routes}}
REFUSED = 422

routes = Blueprint("page", __name__)


def build_app(shared: AppState) -> Flask:
    """A tab that is not offered has no routes either."""
    app = Flask(__package__)
    app.extensions["pozzolan"] = shared
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.add_template_filter(plainly)
    app.add_template_filter(cell)
    tabs = (each for job in _jobs(shared).values() for each in job.values())
    for blueprint in (routes, uploads.routes, outputs.routes, *tabs):
        app.register_blueprint(blueprint)
    app.register_error_handler(PozzolanError, lambda error: (part("controls.problem", text=error), REFUSED))
    return app


@routes.get("/")
def page() -> str:
    shared = state()
    models, is_training = shared.choices(), shared.training and shared.training.is_running
    return render_template(
        "page.html",
        jobs=_jobs(shared),
        models=models,
        first="predict" if shared.read_only or (models and not is_training) else "train",
        most_bytes=MAX_BYTES,
    )


@routes.get("/models")
def models() -> str:
    return part("controls.options", models=state().choices())


def _jobs(shared: AppState) -> dict[str, dict[str, Blueprint]]:
    return READ_ONLY if shared.read_only else JOBS
