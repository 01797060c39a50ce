"""Loading a registered model, and predicting a file's rows with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from pozzolan.data.gathering import lengthen
from pozzolan.data.reading import Table
from pozzolan.data.writing import with_plain_numbers
from pozzolan.learn.model import Model
from pozzolan.learn.storage import load_model
from pozzolan.stages.listener import Listener
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import MODEL, Registry
from pozzolan.tracking.workspace import Workspace


def load(model: str, workspace: str | os.PathLike = ".", listener: Listener | None = None) -> Model:
    """`model` is NAME (Production, else the newest version), NAME/3, NAME@alias or an MLflow URI."""
    with plain_faults(), _model_files(model, Workspace(workspace), listener or Listener()) as folder:
        return load_model(folder / MODEL)


@contextmanager
def _model_files(model: str, workspace: Workspace, listener: Listener) -> Iterator[Path]:
    """The folder of an MLflow model of ours, after saying which one it is."""
    if Path(model, "MLmodel").exists():
        listener.note(f"Using the model in {model}.")
        yield Path(model)
        return
    registry = Registry(workspace)
    registered = ":" not in model.removeprefix("models:") and not model.startswith("models:/m-")
    found = registry.find(model) if registered else model
    listener.note(f"Using {found}.")
    with registry.files(found) as folder:
        yield folder


def predict_table(model: Model, table: Table) -> pd.DataFrame:
    """The table's cells as they were written, then the model's columns."""
    table = lengthen(table, model.schema)
    answers = model.predict(table)
    given = with_plain_numbers(table.text, table.values)
    given = given.rename(columns={name: f"{name} (given)" for name in answers})
    return pd.concat([given.reset_index(drop=True), answers.reset_index(drop=True)], axis=1)
