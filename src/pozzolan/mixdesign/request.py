"""What a user asks of a mix."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from pozzolan.errors import PozzolanError
from pozzolan.record import Record

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Positives = Annotated[
    tuple[Positive, ...], BeforeValidator(lambda given: given if hasattr(given, "__len__") else (given,))
]
# A number, a category, "LOW:HIGH" or a pair. Either end may be left open.
Limit = float | str | tuple[float | None, float | None]
# By name. A name may come twice, and then both limits hold.
Limits = Annotated[
    tuple[tuple[str, Limit], ...],
    BeforeValidator(lambda given: tuple(given.items()) if isinstance(given, Mapping) else given),
]
USUAL_AIR = 2.0  # in % of the volume, as is entrapped in concrete with no air entrainer


class Span(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of(cls, name: str, limit: Limit) -> Self:
        ends: Sequence[Any] = limit if isinstance(limit, tuple) else str(limit).split(":")
        try:
            low, high = (*ends, *ends) if len(ends) == 1 else ends
            span = cls(
                -math.inf if low in (None, "") else float(low),
                math.inf if high in (None, "") else float(high),
            )
        except ValueError:
            raise PozzolanError(f"{name}: {limit!r} should be a number, LOW:HIGH, LOW: or :HIGH.") from None
        if math.isnan(span.low + span.high) and span != cls():
            raise PozzolanError(f"{name}: {limit!r} should be a number, LOW:HIGH, LOW: or :HIGH.")
        if span.low > span.high:
            raise PozzolanError(f"{name}: in {limit!r}, the lower end should come first.")
        return span

    def within(self, other: "Span", name: str) -> "Span":
        """What both allow."""
        both = Span(max(self.low, other.low), min(self.high, other.high))
        if both.low > both.high:
            raise PozzolanError(f"{name} cannot be both {other} and {self}.")
        return both

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.low:.5g}"
        if math.isinf(self.low):
            return f"at most {self.high:.5g}"
        return f"at least {self.low:.5g}" if math.isinf(self.high) else f"{self.low:.5g} to {self.high:.5g}"


class MixLimits(Record):
    """What a mix must keep to, whatever its strength.

    `limits` are by column, in the column's unit unless the name gives another. `replacement` is the binder's
    share that is not cement, and `air` a share of the volume, both in %.
    """

    exposure: Annotated[tuple[str, ...], BeforeValidator(lambda x: (x,) if isinstance(x, str) else x)] = ()
    specimen: Literal["cube", "cylinder"] | None = None
    limits: Limits = ()
    water_binder: Limit | None = None
    replacement: Limit | None = None
    air: Annotated[float, Field(ge=0, le=30)] | None = None


class Request(MixLimits):
    """Strengths are in the model's own unit, ages in days, and `batch` in litres.

    With `specified`, the strength at the latest age is ACI's f'c. `deviation` and `tests` are the plant's.
    """

    strength: Positives = ()
    age: Positives = ()
    specified: bool = False
    deviation: Positive | None = None
    tests: Annotated[int, Field(ge=0)] | None = None
    batch: Positive | None = None
    count: Annotated[int, Field(ge=1, le=200)] = 20
    seed: Annotated[int, Field(ge=0)] = 0

    def check_use(self, k_values: object, moisture: object) -> None:
        """Refuses material constants that this request would ignore."""
        if k_values and not self.exposure:
            raise PozzolanError("A k-value counts only under EN 206. Add --exposure, or leave it out.")
        if moisture and not self.batch:
            raise PozzolanError("Moisture and absorption correct a trial batch. Add --batch LITRES.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.strength and (self.specified or self.age or not self.exposure):
            raise ValueError("Give the strength to be met, with --strength")
        if len(self.age) != len(self.strength) and (self.age or len(self.strength) > 1):
            raise ValueError("Give each --strength its own --age")
        if len(self.strength) > 6:
            raise ValueError("Give at most 6 strengths")
        if (self.deviation is None) != (self.tests is None) or (self.deviation and not self.specified):
            raise ValueError("--deviation and --tests go together, and with --specified")
        return self
