"""Designing mixes with a registered model, and logging the result as a run."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from pozzolan.api.predict import load
from pozzolan.data.materials.given import ByName, given_materials
from pozzolan.data.reading import Table, from_frame, read_table
from pozzolan.errors import PozzolanError
from pozzolan.figures.style import save_figure
from pozzolan.formats.csv import save_csv
from pozzolan.listener import Listener, NoteRecorder
from pozzolan.mixdesign.plots import design_front
from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.proposals import Design, propose
from pozzolan.mixdesign.request import Limit, Request
from pozzolan.mixdesign.sides import side_of
from pozzolan.mixdesign.tables import caution, headline, printable
from pozzolan.models.model import Model
from pozzolan.settings import checked, given
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.ui import link
from pozzolan.tracking.workspace import Workspace
from pozzolan.wording import quoted

EXPERIMENT = "mix designs"  # no model can have this name

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def design(
    model: str | Model,
    strength: float | Sequence[float] | None = None,
    age: float | Sequence[float] | None = None,
    *,
    require: Mapping[str, Limit] | None = None,
    materials: str | os.PathLike | None = None,
    prices: ByName | None = None,
    k_values: ByName | None = None,
    moisture: ByName | None = None,
    absorption: ByName | None = None,
    current: ByName | pd.DataFrame | str | os.PathLike | None = None,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
    **options: Any,
) -> Design:
    """The Pareto set of mixes that meet `strength`. The result's `mixes` is a DataFrame.

    `require` gives the range or the class wanted of another of its targets, or of another registered model.
    `current` is the mix in use today, as amounts by name or as a table of one row. `options` are the fields
    of `Request`, such as `limits` and `exposure`. With a model's name, the design is logged as a run.
    """
    listener = listener or Listener()
    request = checked(Request, given({"strength": strength, "age": age, **options}))
    request.check_use(k_values, moisture or absorption)
    recorder = NoteRecorder()
    whole = load(model, workspace, recorder) if isinstance(model, str) else model
    loaded = of_strength(whole)
    source = recorder.notes[0].removeprefix("Using ").split(". ")[0].rstrip(".") if recorder.notes else ""
    constants = given_materials(
        loaded.schema, materials, price=prices, k_value=k_values, moisture=moisture, absorption=absorption
    )
    sides = tuple(
        side_of(name, _required(whole, name, workspace, recorder), limit)
        for name, limit in (require or {}).items()
    )
    problem = DesignProblem.of(loaded, request, constants, sides, _read_current(current), source)
    if absorption and not any(each.material.moisture is not None for each in problem.space.ingredients.each):
        raise PozzolanError("An absorption corrects nothing without the aggregate's --moisture.")
    listener.progress("Searching for mixes")
    found = propose(problem)
    notes = [caution(found), *found.notes, *recorder.notes]
    if isinstance(model, str):
        try:
            with plain_faults():
                notes.append(f"Logged with its plot: {_log(found, model, notes, Workspace(workspace))}")
        except (PozzolanError, OSError) as error:  # as in a read-only workspace, which still has an answer
            notes.append(f"The design is not logged: {error}")
    for note in notes:
        listener.note(note)
    return found


def of_strength(model: Model) -> Model:
    """Of a model's targets, the one that `strength` is asked of: its first strength, or its first number."""
    return min(model.properties, key=lambda each: (not each.schema.target.is_strength, not each.intervals))


def _required(model: Model, name: str, workspace: str | os.PathLike, listener: Listener) -> Model:
    """The model's own target of this name, or else the registered model."""
    try:
        return (model.for_target(name) if model.further else None) or load(name, workspace, listener)
    except PozzolanError as error:
        if not model.further:
            raise
        targets = quoted([each.schema.target.name for each in model.properties])
        raise PozzolanError(
            f"--require: {name!r} is none of the model's targets, {targets}. {error}"
        ) from None


def _read_current(
    current: ByName | pd.DataFrame | str | os.PathLike | None,
) -> Mapping[str, float] | Table | None:
    if isinstance(current, pd.DataFrame):
        return from_frame(current, "The current mix")
    if isinstance(current, str | os.PathLike):
        return read_table(Path(current))
    return None if current is None else checked(dict[str, Amount], dict(current), "--current")


def _log(found: Design, model: str, notes: list[str], workspace: Workspace) -> str:
    problem = found.problem
    workspace.create()
    name = f"{model}: {problem.strengths[-1].lower:.5g}{problem.strengths[-1].when}"
    run = Run.start(workspace, EXPERIMENT, name, {"data_hash": problem.model.data.digest})
    co2, shortfall = found.front.objectives.min(axis=0)[:2]
    run.log(
        metrics={"least_co2": co2, "greatest_margin": -shortfall, "mixes": len(found.mixes)},
        params={"model": model, **problem.request.model_dump(exclude_none=True)}
        | ({"require": {side.name: side.wanted for side in problem.sides}} if problem.sides else {}),
    )
    with scratch() as folder:
        save_csv(found.mixes, folder / "mixes.csv")
        (folder / "notes.txt").write_text("\n".join([headline(found), *notes]) + "\n", encoding="utf-8")
        if problem.request.batch:
            (folder / "batch-sheet.html").write_text(printable(found), encoding="utf-8")
        save_figure(design_front(found), folder / "front.png")
        run.log_files(folder, "design")
    run.end()
    return link(workspace, run.id)
