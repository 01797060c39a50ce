"""What each column of a table means. A schema is stored in every model, so its fields are a format."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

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
    DATE = "date"
    IDENTIFIER = "identifier"
    RESULT = "result"


BINDERS = (Role.CEMENT, Role.SLAG, Role.FLY_ASH, Role.SILICA_FUME, Role.OTHER_BINDER)
AGGREGATES = (Role.FINE_AGGREGATE, Role.COARSE_AGGREGATE, Role.AGGREGATE)
INGREDIENTS = (*BINDERS, Role.FILLER, Role.WATER, Role.ADMIXTURE, *AGGREGATES, Role.FIBRE)
NEVER_NEGATIVE = (*INGREDIENTS, Role.WATER_BINDER, Role.AGE)
CONDITIONS = (Role.AGE, Role.CONDITION, Role.SPECIMEN)

DateOrder = Literal["day-first", "month-first"]
Shape = Literal["cube", "cylinder", "prism"]
Label = Annotated[str | None, Field(exclude=True)]  # a report's name for a column; never stored or hashed


class Header(Record):
    """Another header that a training file gave to the same quantity, and the unit it had there."""

    name: str
    unit: str | None = None


class Measurement(Header):
    """One of several columns of results that each became rows of their own. The age is in days."""

    age: float | None = None
    specimen: Shape | None = None


class CylinderFactors(Record):
    """What a strength is multiplied by to give the standard cylinder's, as in Abbas & Khan 2023.

    The factor for cubes rises evenly over a band `transition_mpa` wide, centred on `high_strength_mpa`.
    """

    cube: float = 0.80
    high_strength_cube: float = 0.90
    high_strength_mpa: float = 60
    transition_mpa: Annotated[float, Field(ge=0, le=100)] = 20  # the paper has a step, which is 0
    prism: float = 0.96


class Conversion(Record):
    """How strengths became cylinder strengths: by the labels in `column`, or else all from one `shape`."""

    factors: CylinderFactors
    shape: Shape | None = None
    column: str | None = None
    labels: tuple[tuple[str, Shape], ...] = ()

    @field_validator("factors", mode="before")
    @classmethod
    def _keep_the_step(cls, stored: Any) -> Any:
        """A model that was stored without a transition learned from strengths converted with none."""
        return {"transition_mpa": 0, **stored} if isinstance(stored, dict) else stored


class Column(Record):
    """One input, under the user's own header and in the user's own unit.

    An ingredient's role marks an amount of it (kg/m3, lb/yd3, %, ...), never a property such as its size.
    An `optional` column was absent from one of the training files, so it may be absent from any file.
    """

    name: str
    role: Role | None = None
    unit: str | None = None
    categories: tuple[str, ...] | None = None
    blank_is_zero: bool = False
    missing_code: float | None = None
    aliases: tuple[Header, ...] = ()
    optional: bool = False
    label: Label = None


class Target(Record):
    """What is predicted. With a `threshold`, a measured number below it is the first of two classes.

    `age` is in days, and is known when the header gives it. `gathered` lists the columns, such as one for
    each age, that were gathered into this one.
    """

    name: str
    unit: str | None = None
    classes: tuple[str, ...] | None = None
    threshold: float | None = None
    is_strength: bool = False
    specimen: Literal["cube", "cylinder"] | None = None
    age: float | None = None
    missing_code: float | None = None
    aliases: tuple[Header, ...] = ()
    gathered: tuple[Measurement, ...] = ()
    conversion: Conversion | None = None
    label: Label = None


class Schema(Record):
    """`left_out` are the training files' other columns. `mix_labels` are those met in `mix_column`.

    `blank_inputs` had a blank in training. It is None in models that did not record this.
    `once_per_mix` says that the target is one result, such as a slump, however many rows repeat it.
    `source_column` named each row's study or laboratory.
    `date_column` had the dates of casting, and `date_order` is set if they could be spelt either way.
    """

    inputs: tuple[Column, ...]
    target: Target
    missing_words: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    mix_column: str | None = None
    mix_labels: tuple[str, ...] = ()
    blank_inputs: tuple[str, ...] | None = None
    once_per_mix: bool = False
    source_column: str | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None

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
