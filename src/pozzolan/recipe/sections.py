"""The sections of a recipe, each of which belongs to one stage."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pozzolan.record import Record

DEFAULT_BUDGET = 60
Sampler = Literal["fbio", "nsga2", "tpe", "random"]
Protocol = Literal["unseen_mix", "random_rows"]


class Validation(Record):
    """`folds` are the inner ones. `test_size` is the share of mixes held out, by default one fold of five."""

    protocol: Protocol = "unseen_mix"
    folds: Annotated[int, Field(ge=2, le=100)] = 5
    test_size: Annotated[float, Field(ge=0.01, le=0.9)] | None = None
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    all_folds: bool = False
    drop_outliers: bool = False


class Synthesis(Record):
    rows: Annotated[int, Field(ge=0, le=20_000)] = 0
    labels: Literal["copula", "model"] = "copula"


class Search(Record):
    families: tuple[str, ...] = ()
    sampler: Sampler = "fbio"
    trials: Annotated[int, Field(ge=1)] | None = None
    budget: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    pareto: tuple[str, ...] = ()
    engineered: bool = True
    trial_timeout: Annotated[float, Field(gt=0)] = 600
    replay: str | None = None  # an earlier search's file, as `pozzolan provenance --restore` writes it

    @model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if self.trials and self.budget:
            raise ValueError("give trials or budget, not both")
        return self

    @property
    def seconds(self) -> float | None:
        return None if self.trials else self.budget or DEFAULT_BUDGET


class Intervals(Record):
    confidence_level: Annotated[float, Field(gt=0, lt=1)] = 0.9


class Explain(Record):
    families: Literal["winner", "all"] = "winner"
    rows: Annotated[int, Field(ge=1)] = 150


class Report(Record):
    """`labels` give columns, by their headers, the names that the report shows."""

    labels: dict[str, Annotated[str, Field(pattern=r"\S")]] = {}


class Registry(Record):
    promote: bool = False
