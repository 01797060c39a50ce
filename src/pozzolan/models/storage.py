"""A model as a folder of files. Every later release must open what this writes.

model.json      the format version, weights, domain, intervals, level, library versions and known answers
schema.json     the columns
table.parquet   the training rows
members/NAME/   each learner with its preprocessing
property-2/     the model of a second target, in the same form, and so on
"""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from pozzolan.data.columns.formula import Formula
from pozzolan.data.dataset import Dataset
from pozzolan.errors import PozzolanError
from pozzolan.models.domain import Domain
from pozzolan.models.families import load_member
from pozzolan.models.further import further_folder, further_folders
from pozzolan.models.intervals import Intervals, OwnIntervals
from pozzolan.models.level import Level
from pozzolan.models.model import Model
from pozzolan.models.requirements import ALWAYS_NEEDED, pip_command, requirements, versions
from pozzolan.record import Array, Record

FORMAT_VERSION = 2
KNOWN_ANSWERS = 16  # predictions kept with the model, to check it against as it loads


class Manifest(Record):
    format_version: int
    libraries: dict[str, str]
    weights: dict[str, float]
    domain: Domain
    intervals: Intervals | OwnIntervals | None
    formulas: tuple[Formula, ...]
    known_rows: Array
    known_answers: Array
    level: Level | None = None
    new_source: Intervals | None = None


def save_model(model: Model, folder: Path) -> None:
    rows = np.linspace(0, len(model.data) - 1, KNOWN_ANSWERS, dtype=int)
    packages = [name for member in model.members.values() for name in member.library.packages]
    Manifest(
        format_version=FORMAT_VERSION,
        libraries=versions((*ALWAYS_NEEDED, *packages)),
        weights=model.weights,
        domain=model.domain,
        intervals=model.intervals,
        formulas=model.formulas,
        level=model.level,
        new_source=model.new_source,
        known_rows=rows,
        known_answers=model.estimate(model.data.X[rows]),
    ).save(folder / "model.json")
    model.data.save(folder)
    for name, member in model.members.items():
        member.save(folder / "members" / name)
    for number, further in enumerate(model.further, 2):
        save_model(further, further_folder(folder, number))


def served_requirements(folder: Path) -> list[str]:
    """The requirements of the model in this folder, on any platform."""
    libraries: dict[str, str] = {}
    for each in (folder, *further_folders(folder)):
        libraries |= json.loads((each / "model.json").read_bytes())["libraries"]
    return requirements(libraries)


def load_model(folder: Path) -> Model:
    """Loads a model, and checks that it predicts what it did when it was saved."""
    stored = json.loads((folder / "model.json").read_bytes())
    if stored["format_version"] > FORMAT_VERSION:
        raise PozzolanError("This model was saved by a newer Pozzolan. Upgrade to open it.")
    manifest = Manifest.model_validate(stored)
    try:
        with warnings.catch_warnings(action="ignore"):  # about versions, which the check below covers
            members = {name: load_member(folder / "members" / name) for name in manifest.weights}
            data = Dataset.load(folder)
            domain = manifest.domain.knowing(data)
            model = Model(data, members, manifest.weights, domain, manifest.intervals, manifest.formulas)
            answers = model.estimate(model.data.X[manifest.known_rows])
        if not np.allclose(answers, manifest.known_answers, rtol=1e-4, atol=1e-6):
            raise ValueError("it does not predict what it did when it was saved")
    except PozzolanError:
        raise
    except Exception as error:  # unpickling across versions can raise anything
        command = pip_command(manifest.libraries)
        advice = f"Install the libraries that saved it: {command}" if command else "Its files are damaged."
        raise PozzolanError(f"This model cannot be used here: {error}. {advice}") from error
    return replace(
        model,
        level=manifest.level,
        new_source=manifest.new_source,
        further=tuple(map(load_model, further_folders(folder))),
    )
