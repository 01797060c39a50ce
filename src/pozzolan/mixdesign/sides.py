"""Requirements on what another model predicts, such as the slump."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.dataset import decode
from pozzolan.data.matching.conform import conform
from pozzolan.data.reading import from_frame
from pozzolan.data.schema import Schema
from pozzolan.mixdesign.checks import Check, in_domain, with_fractiles
from pozzolan.mixdesign.request import Span
from pozzolan.models.model import Model


@dataclass(frozen=True, eq=False)
class SideModel:
    """A second model, whose whole 90% interval must lie in `span`."""

    name: str
    model: Model
    span: Span

    @property
    def assures_workability(self) -> bool:
        return self.span.low > 0 and read_header(self.model.schema.target.name).has("result.slump")

    def inputs(self, schema: Schema, X: np.ndarray) -> np.ndarray:
        table = from_frame(decode(schema, X), f"The mix, as given to {self.name},")
        return conform(table, self.model.schema, self.model.precedent)[0]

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
