"""What each column of a table means. A schema is stored in every model, so its fields are a format."""

from enum import StrEnum
from typing import Literal

from pozzolan.record import Record


class Role(StrEnum):
    CEMENT = "cement"
    SLAG = "slag"
    FLY_ASH = "fly_ash"
    SILICA_FUME = "silica_fume"
    OTHER_BINDER = "other_binder"
    FILLER = "filler"
    WATER = "water"
    ADMIXTURE = "admixture"
    FINE_AGGREGATE = "fine_aggregate"
    COARSE_AGGREGATE = "coarse_aggregate"
    AGGREGATE = "aggregate"
    FIBRE = "fibre"
    WATER_BINDER = "water_binder"
    AGE = "age"
    CONDITION = "condition"
    SPECIMEN = "specimen"
    SOURCE = "source"
    IDENTIFIER = "identifier"
    RESULT = "result"


BINDERS = (Role.CEMENT, Role.SLAG, Role.FLY_ASH, Role.SILICA_FUME, Role.OTHER_BINDER)
AGGREGATES = (Role.FINE_AGGREGATE, Role.COARSE_AGGREGATE, Role.AGGREGATE)
INGREDIENTS = (*BINDERS, Role.FILLER, Role.WATER, Role.ADMIXTURE, *AGGREGATES, Role.FIBRE)
CONDITIONS = (Role.AGE, Role.CONDITION, Role.SPECIMEN)


class Column(Record):
    """One input, under the user's own header and in the user's own unit.

    An ingredient's role marks an amount of it (kg/m3, lb/yd3, %, ...), never a property such as its size.
    """

    name: str
    role: Role | None = None
    unit: str | None = None
    categories: tuple[str, ...] | None = None
    blank_is_zero: bool = False
    missing_code: float | None = None


class Target(Record):
    """What is predicted. With a `threshold`, a measured number below it is the first of two classes."""

    name: str
    unit: str | None = None
    classes: tuple[str, ...] | None = None
    threshold: float | None = None
    is_strength: bool = False
    specimen: Literal["cube", "cylinder"] | None = None


class Schema(Record):
    inputs: tuple[Column, ...]
    target: Target

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.inputs]

    def positions(self, *roles: Role) -> list[int]:
        """Where the numeric inputs with any of these roles stand."""
        return [i for i, column in enumerate(self.inputs) if column.role in roles and not column.categories]

    @property
    def age(self) -> int | None:
        return next(iter(self.positions(Role.AGE)), None)

    @property
    def composition(self) -> list[int]:
        """Where the inputs that make a mix stand: all but the conditions it was cured and tested in."""
        return [i for i, column in enumerate(self.inputs) if column.role not in CONDITIONS]
