"""A recipe: everything that defines one experiment, and how it is read."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, field_validator, model_validator

from pozzolan.data.spec import DataSpec
from pozzolan.recipe.paper import Paper
from pozzolan.recipe.sections import Explain, Intervals, Registry, Report, Search, Synthesis, Validation
from pozzolan.record import Record
from pozzolan.settings import checked, read_yaml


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
    report: Report = Report()
    paper: Paper | None = None

    @field_validator("name")
    @classmethod
    def _fits_a_path_and_a_uri(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w.-]{0,79}", name):
            raise ValueError("use up to 80 letters, digits, '_', '-' and '.'")
        return name

    @model_validator(mode="after")
    def _paper_has_one_target(self) -> Self:
        if self.paper and self.data.further_targets:
            raise ValueError("a paper's protocol is for one target")
        return self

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
    return checked(Recipe, values, origin)


def read_recipe(path: Path, defaults: Path, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """The recipe at `path`, over the defaults in params.yaml if there is one."""
    inherited = read_yaml(defaults) if defaults.exists() else {}
    inherited.pop("recipes", None)
    layers = inherited, {"name": name_after(path)}, read_yaml(path), overrides or {}
    return build_recipe(*layers, origin=f"{path.name} or {defaults.name}" if inherited else path.name)
