"""The `paper` section of a recipe: a published protocol, its models, and the figures that it reports."""

import re
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from pozzolan.data.schema import Role
from pozzolan.recipe.sections import Sampler
from pozzolan.record import Record

Count = Annotated[int, Field(ge=1)]
Folds = Annotated[int, Field(ge=2)]
ShareOrRows = Count | Annotated[float, Field(gt=0, lt=1)]
Grid = dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]]

TEST = "test"


class Figure(NamedTuple):
    """A metric and what it was measured on: "kfold_r2", or just "r2" for the real test rows."""

    part: str
    metric: str

    @classmethod
    def parse(cls, name: str) -> Self:
        found = re.fullmatch(r"(train|overall|kfold|synthetic|outside|sensitivity|quality)_(.+)", name)
        return cls(*found.groups()) if found else cls(TEST, name)

    def __str__(self) -> str:
        return self.metric if self.part == TEST else f"{self.part}_{self.metric}"


class Span(Record):
    """Whole numbers at both ends make a setting of whole numbers."""

    low: int | float
    high: int | float
    log: bool = False

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("low must not pass high, and must be above 0 on a log scale")
        return self


class Sampling(Record):
    """With `pareto`, the sampler has two objectives: the score on training rows and on held-out ones."""

    sampler: Sampler
    trials: Count
    space: dict[str, Span]
    pareto: bool = False

    @model_validator(mode="after")
    def _sampler_can(self) -> Self:
        if self.pareto and self.sampler == "fbio":
            raise ValueError("fbio has one objective, so choose nsga2 for a Pareto front")
        return self


class Pick(Record):
    """What chooses among settings: the test rows, their mean with the training rows, or folds of those."""

    rows: Literal["test", "train_and_test", "folds"] = "folds"
    metric: Literal["rmse", "mae", "r2", "accuracy", "f1"]
    folds: Folds = 5


class PaperModel(Record):
    """`settings` are fixed. `grid`, `search` and the ensemble's `sizes` give `pick` its candidates.

    `sensitivity` asks for each input's range sensitivity, and holds those that were published, in percent.
    """

    family: str
    settings: dict[str, Any] = {}
    grid: tuple[Grid, ...] = ()
    search: Sampling | None = None
    sizes: tuple[Count, ...] = ()
    pick: Pick | None = None
    real_only: bool = False
    published: dict[str, float] = {}
    sensitivity: dict[str, float] | None = None

    @model_validator(mode="after")
    def _has_one_way_to_choose(self) -> Self:
        if self.grid and self.search:
            raise ValueError("give grid or search, not both")
        if bool(self.grid or self.search or self.sizes) != bool(self.pick):
            raise ValueError("a grid, a search or sizes need a pick, and a pick needs one of them")
        return self


class PaperSynthesis(Record):
    """Models train on synthetic rows alone, bar a test share of them. `published` is their quality."""

    rows: Annotated[int, Field(ge=10, le=20_000)]
    test_size: Annotated[float, Field(gt=0, lt=1)] = 0.2
    published: dict[
        Literal["overall", "column_shapes", "pair_trends", "range_coverage", "novelty"], float
    ] = {}


class Outside(Record):
    """Mixes from elsewhere that only test. `columns` gives their file's header for a column of the table."""

    file: str
    columns: dict[str, str] = {}


class PaperColumn(Record):
    """An input of the paper's own table. It is found by any of its `names`, or else by its role."""

    names: Annotated[tuple[str, ...], Field(min_length=1)]
    role: Role | None = None
    unit: str | None = None
    min: int | float
    max: int | float


class Paper(Record):
    """`stand_in` is a file that takes the place of the paper's own table, which has `rows` and `columns`.

    On unseen mixes, `inner_folds` of the five do the choosing that the paper leaves to its test rows.
    """

    citation: str
    remarks: tuple[str, ...] = ()
    stand_in: str | None = None
    rows: Count | None = None
    columns: tuple[PaperColumn, ...] = ()
    seeds: Annotated[int, Field(ge=1, le=1000)] = 10
    test_size: ShareOrRows
    kfold: Folds = 10
    inner_folds: Annotated[int, Field(ge=1, le=5)] = 5
    synthesis: PaperSynthesis | None = None
    outside: Outside | None = None
    metrics: Annotated[tuple[str, ...], Field(min_length=1)]
    models: Annotated[dict[str, PaperModel], Field(min_length=1)]

    @model_validator(mode="after")
    def _measures_what_it_lists(self) -> Self:
        for label, model in self.models.items():
            if unlisted := model.published.keys() - self.metrics:
                raise ValueError(f"{label} has a published '{min(unlisted)}', which is not under metrics")
        for part, key in (("synthetic", "synthesis"), ("outside", "outside")):
            if self.measures(part) and not getattr(self, key):
                raise ValueError(f"the {part}_ metrics need the key '{key}'")
        return self

    @property
    def figures(self) -> list[Figure]:
        return [Figure.parse(name) for name in self.metrics]

    def measures(self, part: str) -> bool:
        return any(figure.part == part for figure in self.figures)
