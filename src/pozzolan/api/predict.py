"""Loading a registered model, and predicting or scoring a file's rows with it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from pozzolan.data.matching.matches import find_column
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.reading import Table
from pozzolan.data.schema import DateOrder, Target
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.new_rows import NewScore, score_new_rows
from pozzolan.evaluation.targets import describe_target
from pozzolan.formats.csv import with_plain_numbers
from pozzolan.listener import Listener
from pozzolan.models.model import Model
from pozzolan.models.rounding import rounded
from pozzolan.models.storage import load_model
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import MODEL, Registry, Version
from pozzolan.tracking.workspace import Workspace
from pozzolan.wording import either, listed


def load(model: str, workspace: str | os.PathLike = ".", listener: Listener | None = None) -> Model:
    """`model` is NAME (Production, else the newest version), NAME/3, NAME@alias or an MLflow URI."""
    return load_version(model, workspace, listener or Listener())[0]


def load_version(
    model: str, workspace: str | os.PathLike, listener: Listener
) -> tuple[Model, Version | None]:
    """The model, and its version if it is a registered one."""
    with plain_faults():
        if pulled := Registry(Workspace(workspace)).pulled(model):
            listener.note(f"Using the model in {pulled}. `dvc repro` registers it here.")
            return load_model(pulled), None
        with model_files(model, Workspace(workspace), listener) as (folder, version):
            return load_model(folder / MODEL), version


@contextmanager
def model_files(
    model: str, workspace: Workspace, listener: Listener
) -> Iterator[tuple[Path, Version | None]]:
    """The folder of an MLflow model of ours, after saying which one it is."""
    if Path(model, "MLmodel").exists():
        listener.note(f"Using the model in {model}.")
        yield Path(model), None
        return
    registry = Registry(workspace)
    registered = ":" not in model.removeprefix("models:") and not model.startswith("models:/m-")
    found = registry.find(model) if registered else model
    listener.note(f"Using {found}.")
    with registry.files(found) as folder:
        yield folder, found if isinstance(found, Version) else None


def match_table(
    model: Model,
    table: Table,
    listener: Listener,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    only_results: bool = False,
    date: str | None = None,
    dates: DateOrder | None = None,
) -> Table:
    """The table as the model will read it, after saying what is predicted and how the columns match."""
    listener.note(f"It predicts {listed(describe_target(each.schema.target) for each in model.properties)}.")
    long = model.lengthen(name_columns(table, model.whole_schema, columns, units, date, dates), only_results)
    for text in (*long.notes[len(table.notes) :], *model.notes(long)):
        listener.note(text)
    return long


def evaluate_table(
    model: Model,
    table: Table,
    listener: Listener,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    date: str | None = None,
    dates: DateOrder | None = None,
) -> NewScore:
    """The model's scores on the table's measured rows, leaving out those that it was trained on."""
    table = match_table(model, table, listener, columns, units, only_results=True, date=date, dates=dates)
    if (results := find_column(table, model.schema.target)) and results.note:
        listener.note(results.note)
    return score_new_rows(model, table)


def evaluate_targets(
    model: Model,
    table: Table,
    listener: Listener,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    date: str | None = None,
    dates: DateOrder | None = None,
) -> dict[Target, NewScore]:
    """The scores of each target that the table has new results for. A note says why another has none."""
    table = name_columns(table, model.whole_schema, columns, units, date, dates)
    scores, refusals = {}, {}
    for each in model.properties:
        try:
            scores[each.schema.target] = evaluate_table(each, table, listener)
        except PozzolanError as refusal:
            refusals[each.schema.target.name] = refusal
    if not scores:
        raise refusals[model.schema.target.name]
    for name, cause in refusals.items():
        listener.note(f"{name!r} is not scored. {cause}")
    return scores


def one_target(model: Model, name: str | None, listener: Listener) -> Model:
    """The model of the named target alone, by default of the first."""
    names = [each.schema.target.name for each in model.properties]
    if not (chosen := model.for_target(name) if name else model.properties[0]):
        raise PozzolanError(f"The model does not predict {name!r}. Name {either(names)} with --target.")
    if not name and model.further:
        listener.note(f"This is for {names[0]!r}. --target names {either(names[1:])} in its place.")
    return chosen


def predict_table(model: Model, table: Table) -> pd.DataFrame:
    """The table's cells as they were written, then the model's columns, rounded."""
    table = model.lengthen(table)
    answers = rounded(model.predict(table), model)
    given = with_plain_numbers(table.text, table.values)
    given = given.rename(columns={name: f"{name} (given)" for name in answers})
    return pd.concat([given.reset_index(drop=True), answers.reset_index(drop=True)], axis=1)
