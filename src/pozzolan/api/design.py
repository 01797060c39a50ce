"""Designing mixes with a registered model, and logging the result as a run."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pozzolan.api.predict import load
from pozzolan.data.materials import Material, read_materials
from pozzolan.data.writing import save_csv
from pozzolan.learn.model import Model
from pozzolan.mixdesign.problem import DesignProblem, SideModel
from pozzolan.mixdesign.proposals import Design, propose
from pozzolan.mixdesign.request import Limit, Request, Span
from pozzolan.present.design_plots import design_front
from pozzolan.present.design_tables import caution
from pozzolan.present.style import save_figure
from pozzolan.settings import checked, given
from pozzolan.stages.listener import Listener
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.ui import link
from pozzolan.tracking.workspace import Workspace

EXPERIMENT = "mix designs"  # no model can have this name


def design(
    model: str | Model,
    strength: float | Sequence[float] | None = None,
    age: float | Sequence[float] | None = None,
    *,
    require: Mapping[str, Limit] | None = None,
    materials: str | os.PathLike | None = None,
    prices: Mapping[str, float | str] | None = None,
    k_values: Mapping[str, float | str] | None = None,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
    **options: Any,
) -> Design:
    """The Pareto set of mixes that meet `strength`. The result's `mixes` is a DataFrame.

    `require` gives other registered models the range that they must predict, and `options` are the fields
    of `Request`, such as `limits` and `exposure`. With a model's name, the design is logged as a run.
    """
    listener = listener or Listener()
    request = checked(Request, given({"strength": strength, "age": age, **options}))
    constants = read_materials(Path(materials)) if materials else {}
    for field, values in (("price", prices), ("k_value", k_values)):
        entries = {name: {field: value} for name, value in (values or {}).items()}
        for name, material in checked(
            dict[str, Material], entries, f"the {field.replace('_', '-')}s"
        ).items():
            constants[name] = material.over(constants.get(name, Material()))
    witness = _Witness(listener)
    loaded = load(model, workspace, witness) if isinstance(model, str) else model
    sides = tuple(
        SideModel(name, load(name, workspace, witness), Span.of(name, limit))
        for name, limit in (require or {}).items()
    )
    problem = DesignProblem.of(loaded, request, constants, sides)
    for note in problem.notes:
        witness.note(note)
    listener.progress("Searching for mixes")
    found = propose(problem)
    witness.note(caution(found))
    if isinstance(model, str):
        listener.note(f"Logged with its plot: {_log(found, model, witness.notes, Workspace(workspace))}")
    return found


class _Witness(Listener):
    """Keeps what is said, which includes the versions that answered."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        self._listener.note(text)


def _log(found: Design, model: str, notes: list[str], workspace: Workspace) -> str:
    problem = found.problem
    workspace.create()
    name = f"{model}: {problem.strengths[-1].lower:.5g}{problem.strengths[-1].when}"
    run = Run.start(workspace, EXPERIMENT, name, {"data_hash": problem.model.data.digest})
    co2, shortfall = found.front.objectives.min(axis=0)[:2]
    run.log(
        metrics={"least_co2": co2, "greatest_margin": -shortfall, "mixes": len(found.mixes)},
        params={"model": model, **problem.request.model_dump(exclude_none=True)}
        | ({"require": {side.name: str(side.span) for side in problem.sides}} if problem.sides else {}),
    )
    with scratch() as folder:
        save_csv(found.mixes, folder / "mixes.csv")
        (folder / "notes.txt").write_text("\n".join(notes) + "\n", encoding="utf-8")
        save_figure(design_front(found), folder / "front.png")
        run.log_files(folder, "design")
    run.end()
    return link(workspace, run.id)
