"""A recipe: everything that defines one experiment, in sections that each belong to one stage."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import Field, ValidationError, field_validator, model_validator

from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.paper import Paper
from pozzolan.record import Record

DEFAULT_BUDGET = 60
Sampler = Literal["fbio", "nsga2", "tpe", "random"]
Protocol = Literal["unseen_mix", "random_rows"]


class Validation(Record):
    protocol: Protocol = "unseen_mix"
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


class Registry(Record):
    promote: bool = False


class Recipe(Record):
    name: str
    data: DataSpec
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    validation: Validation = Validation()
    synthesis: Synthesis = Synthesis()
    search: Search = Search()
    intervals: Intervals = Intervals()
    explain: Explain = Explain()
    registry: Registry = Registry()
    paper: Paper | None = None

    @field_validator("name")
    @classmethod
    def _fits_a_path_and_a_uri(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w.-]{0,79}", name):
            raise ValueError("use up to 80 letters, digits, '_', '-' and '.'")
        return name

    @property
    def stand_in(self) -> str | None:
        """The table that takes the place of a paper's own, if that is what the recipe reads."""
        return self.paper.stand_in if self.paper and self.paper.stand_in in self.data.files else None

    def to_yaml(self) -> str:
        """What differs from the defaults. The name is the file's own."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude={"name"})
        return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)


def name_after(path: str | Path) -> str:
    return re.sub(r"[^\w.-]+", "-", Path(path).stem.removeprefix("public:")).strip("-.")[:80] or "model"


def build_recipe(*layers: Mapping[str, Any], origin: str = "the options") -> Recipe:
    """Later layers override earlier ones, key by key within a section."""
    values: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, Mapping) and isinstance(earlier := values.get(key), Mapping):
                replaces_limit = {"trials": None, "budget": None} if {"trials", "budget"} & set(value) else {}
                value = {**earlier, **replaces_limit, **value}
            values[key] = value
    try:
        return Recipe.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(_describe(fault["loc"], fault["type"], fault["msg"]) for fault in error.errors())
        raise PozzolanError(f"In {origin}: {faults}") from None


def read_recipe(path: Path, defaults: Path, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """The recipe at `path`, over the defaults in params.yaml if there is one."""
    inherited = read_yaml(defaults) if defaults.exists() else {}
    inherited.pop("recipes", None)
    layers = inherited, {"name": name_after(path)}, read_yaml(path), overrides or {}
    return build_recipe(*layers, origin=f"{path.name} or {defaults.name}" if inherited else path.name)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes())
    except FileNotFoundError:
        raise PozzolanError(f"There is no file {path}.") from None
    except yaml.YAMLError as error:
        raise PozzolanError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise PozzolanError(f"{path.name} should hold keys and their values, such as 'seed: 0'.")
    return values


def _describe(place: tuple[int | str, ...], kind: str, message: str) -> str:
    key = ".".join(map(str, place))
    if kind != "extra_forbidden":
        return f"'{key}': {message.removeprefix('Value error, ')}."
    section: Any = Recipe
    for name in place[:-1]:
        field = getattr(section, "model_fields", {}).get(name)
        section = field and field.annotation
    known = list(getattr(section, "model_fields", ()))
    guesses = get_close_matches(str(place[-1]), known, n=1)
    hint = (
        f" Did you mean '{guesses[0]}'?" if guesses else f" Known keys: {', '.join(known)}." if known else ""
    )
    return f"unknown key '{key}'.{hint}"
