"""Requirements on what another model predicts, such as the slump. It may be that of a further target."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.values import spelling_key
from pozzolan.data.dataset import decode
from pozzolan.data.matching.conform import conform
from pozzolan.data.reading import from_frame
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.checks import FRACTILE_LEVEL, Check, in_domain, with_fractiles
from pozzolan.mixdesign.request import Limit, Span
from pozzolan.models.model import Model
from pozzolan.wording import either, number


@dataclass(frozen=True, eq=False)
class SideModel:
    """A second model, whose whole 90% interval must lie in `span`."""

    name: str
    model: Model
    span: Span

    @property
    def wanted(self) -> str:
        return str(self.span)

    @property
    def assures_workability(self) -> bool:
        return self.span.low > 0 and read_header(self.model.schema.target.name).has("result.slump")

    def inputs(self, schema: Schema, X: np.ndarray) -> np.ndarray:
        table = from_frame(decode(schema, X), f"The mix, as given to {self.name},")
        return conform(table, self.model.schema, self.model.precedent)[0]

    def columns(self, schema: Schema, X: np.ndarray) -> dict[str, np.ndarray]:
        """Its answers, as they stand in the table of proposed mixes."""
        answers = self.model.answer(self.inputs(schema, X))
        return {f"{key}_{self.name}": values for key, values in answers.items() if key != "warning"}

    def printed(self, mixes: pd.DataFrame) -> list[str]:
        ends = mixes[[f"lower_{self.name}", f"upper_{self.name}"]].to_numpy()
        return [f"{number(low)} to {number(high)}" for low, high in ends]

    def checks(self, schema: Schema, X: np.ndarray) -> Iterator[Check]:
        own = self.inputs(schema, X)
        answers, whose = with_fractiles(self.model).answer(own), f", by {self.name},"
        target, (low, high) = self.model.schema.target.name, self.span
        for end, span in (("lower", Span(low=low)), ("upper", Span(high=high))):
            yield Check(f"The {end} end of the 90% interval of {target}{whose}", answers[end], span)
        failure = (
            f"{self.name} is too uncertain to hold {target} to {self.span}: widen the range, give only its "
            "lower end, or leave --require out."
        )
        yield Check("The width", answers["upper"] - answers["lower"], Span(high=high - low), failure)
        yield from in_domain(self.model, own, f", for {self.name},")


@dataclass(frozen=True, eq=False)
class SideClass(SideModel):
    """A model of classes, whose probability of the class `label` must lie in `span`."""

    label: str

    @property
    def wanted(self) -> str:
        return f"{self.label}, with a probability of at least {self.span.low:.0%}"

    @property
    def assures_workability(self) -> bool:
        return False

    def printed(self, mixes: pd.DataFrame) -> list[str]:
        return [f"{self.label} ({share:.0%})" for share in mixes[f"probability_{self.name}"]]

    def checks(self, schema: Schema, X: np.ndarray) -> Iterator[Check]:
        own, classes = self.inputs(schema, X), self.model.schema.target.classes or ()
        chances = self.model.estimate(own)[:, classes.index(self.label)]
        yield Check(f"The probability that {self.name} is {self.label!r}", chances, self.span)
        yield from in_domain(self.model, own, f", for {self.name},")


def side_of(name: str, model: Model, limit: Limit) -> SideModel:
    """`limit` is a range, or for a model of classes one of them."""
    if not (classes := model.schema.target.classes):
        return SideModel(name, model, Span.of(name, limit))
    for label in classes:
        if spelling_key(label) == spelling_key(str(limit)):
            return SideClass(name, model, Span(low=FRACTILE_LEVEL), label)
    raise PozzolanError(f"{name} is a class, so require it to be {either(classes)}.")
