"""The files that the stages leave for each other. Each stage writes one folder, which DVC versions."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from pozzolan.data.compiling.inspection import Inspection
from pozzolan.data.dataset import Dataset
from pozzolan.data.synthesis import Quality
from pozzolan.evaluation.record import Evaluation
from pozzolan.explain.shapley import Explanation
from pozzolan.models.further import further_folder, further_folders
from pozzolan.recipe import Recipe
from pozzolan.record import Array, Record
from pozzolan.scoring.folds import Plan
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import Tuning

WINNER = "winner"
BORROWED = "borrowed"
EVIDENCE = (
    *((stage, "*.json") for stage in ("compile", "synthesize", "tune", "evaluate", "explain")),
    ("compile", "*.parquet"),
    ("compile", "folds.csv"),
    ("compile", f"{BORROWED}/*"),
    ("synthesize", "all-rows/*"),
)


class Folds(Record):
    """The name of the way in which the rows of folds.csv were split."""

    splitting: str


class Formulas(Record):
    """The user's columns of a formula's predictions, with a value or NaN for each row."""

    by_header: dict[str, Array] = {}


class RunIds(Record):
    """The parent run, and the run of each study of the last search."""

    parent: str
    studies: dict[str, str]


class SynthesisReport(Record):
    """`quality` is of the expansion of all rows. `rejected` counts impossible rows, for each table."""

    quality: Quality | None = None
    rejected: dict[str, int] = {}


class Explanations(Record):
    """For the winner, and for each family that was explained. Three or more classes have one each."""

    by_name: dict[str, tuple[Explanation, ...]]


class Provenance(Record):
    """What made a version. `files` gives the SHA-256 of each raw file."""

    format_version: int = 1
    recipe: Recipe
    data_hash: str
    files: dict[str, str]
    git_commit: str
    libraries: dict[str, str]


@dataclass(frozen=True)
class Results:
    """A registered model holds a copy of these files, so their places and contents are a stored format.

    With several targets, `number` counts them from 1. Those after the first have their files within the
    first one's folders, so that dvc.yaml is the same for any number of targets.
    """

    folder: Path
    number: int = 1

    @property
    def further(self) -> list["Results"]:
        """The results of the other targets, if these are the first one's."""
        count = len(further_folders(self.of("compile")))
        return [Results(self.folder, number) for number in range(2, count + 2)]

    @property
    def properties(self) -> list["Results"]:
        return [self, *self.further]

    def of(self, stage: str) -> Path:
        """The folder of a stage's files."""
        if self.number == 1:
            return self.folder / stage
        # Of the evaluation's folder, DVC keeps only some files and `tables`.
        return further_folder(
            self.folder / ("evaluate/tables" if stage == "evaluate" else stage), self.number
        )

    def fresh(self, stage: str) -> Path:
        folder = self.of(stage)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    @cached_property
    def data(self) -> Dataset:
        return Dataset.load(self.of("compile"))

    @cached_property
    def plan(self) -> Plan:
        path = self.of("compile") / "folds.json"  # which versions stored by 0.1.0 lack
        name = Folds.load(path).splitting if path.exists() else self.provenance.recipe.validation.protocol
        return Plan.load(path.with_suffix(".csv"), SPLITTINGS[name])

    def problem(self, recipe: Recipe) -> Problem:
        folder = self.of("compile") / BORROWED
        borrowed = Dataset.load(folder) if folder.exists() else None
        return Problem(self.data, self.plan, recipe.search.engineered, recipe.seed, borrowed)

    @cached_property
    def formulas(self) -> Formulas:
        path = self.of("compile") / "formulas.json"  # which only a table with such columns has
        return Formulas.load(path) if path.exists() else Formulas()

    @cached_property
    def inspection(self) -> Inspection:
        return Inspection.load(self.of("compile") / "audit.json")

    @cached_property
    def synthesis(self) -> SynthesisReport:
        return SynthesisReport.load(self.of("synthesize") / "synthesis.json")

    def synthetic(self, name: str) -> Dataset:
        return Dataset.load(self.of("synthesize") / name)

    @cached_property
    def tuning(self) -> Tuning:
        return Tuning.load(self.of("tune") / "tuning.json")

    @cached_property
    def runs(self) -> RunIds:
        return RunIds.load(self.of("tune") / "runs.json")

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation.load(self.of("evaluate") / "evaluation.json")

    def model_folder(self, name: str = WINNER) -> Path:
        if name == WINNER and self.number > 1:  # the served model holds every target's winner
            return further_folder(self.folder / "models" / WINNER, self.number)
        return self.of("models") / name

    @cached_property
    def explanations(self) -> Explanations:
        return Explanations.load(self.of("explain") / "shap.json")

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.load(self.folder / "provenance.json")

    def copy_evidence(self, folder: Path) -> None:
        """What a version must keep to be reported on and compared: all but raw files, figures and models."""
        for each, (stage, pattern) in product(self.properties, EVIDENCE):
            for path in each.of(stage).glob(pattern):
                copy = folder / path.relative_to(self.folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
