"""Whether the model still holds on a plant's log."""

from flask import Blueprint

from pozzolan.api.monitor import monitor
from pozzolan.app.form import Field, Form
from pozzolan.app.matching import Matching
from pozzolan.app.outputs import file_link
from pozzolan.app.parts import part
from pozzolan.app.state import state
from pozzolan.app.uploads import Upload
from pozzolan.listener import Quiet
from pozzolan.models.model import Model

routes = Blueprint("monitor", __name__, url_prefix="/monitor")


@routes.post("/fields")
def fields() -> str:
    model = state().chosen(form := Form.sent()).model
    return part("controls.row", form=form, fields=[_target(model)]) if model.further else ""


@routes.post("/findings")
def findings() -> str:
    chosen, upload = state().chosen(form := Form.sent()), Upload.required(form)
    found = monitor(
        chosen.reference,
        upload.path,
        target=form.text(_target(chosen.model)),
        output=(page := state().new_folder() / "monitor.html"),
        workspace=state().workspace.root,
        listener=Quiet(),
        **upload.options,
        **Matching(form, upload.table, chosen.model).options,
    )
    return part("monitor.findings", chosen=chosen, found=found, page=file_link(page.name, page.read_bytes))


def _target(model: Model) -> Field:
    names = [each.schema.target.name for each in model.properties]
    return Field("target", "Property", choices={name: name for name in names}, start=names[0])
