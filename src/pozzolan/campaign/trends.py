"""Rules of thumb for what the prior for strength does not cover: alkali-activated concretes, and slump.

Each says only which way a result usually goes. Its size is in doubt by as much as itself, so a few results
overrule it. The directions are the textbook's, and the sizes were set by judgement.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pozzolan.data.columns.meaning import Meaning, read_header
from pozzolan.data.schema import BINDERS, Role, Schema
from pozzolan.models.features import ROUNDING, Term
from pozzolan.models.gaussian_process.covariance import Rows
from pozzolan.models.gaussian_process.space import Space
from pozzolan.record import Record

STRONG, MILD = 0.5, 0.25  # standard deviations of the result, for one of the cause


class Trend(Record):
    """The result moves by `effect` for each `spread` by which the `term` is above its `centre`."""

    term: Term
    effect: float
    centre: float
    spread: float


class TrendedSpace(Space):
    """A process's view of a table, with `trends` in the place of general knowledge."""

    trends: tuple[Trend, ...]

    @classmethod
    def of(cls, space: Space, schema: Schema, tested: np.ndarray, everywhere: np.ndarray) -> Space:
        trends = []
        for term, effect in _rules_of_thumb(schema):
            values = np.ma.masked_invalid(term.compute(space.features.fill(everywhere)))
            if values.count() and values.std() > ROUNDING * abs(values.mean()):
                centre = (
                    np.ma.masked_invalid(term.compute(space.features.fill(tested)))
                    .filled(values.mean())
                    .mean()
                )
                trends.append(Trend(term=term, effect=effect, centre=centre, spread=values.std()))
        fields = {name: getattr(space, name) for name in Space.model_fields}
        return cls(**fields, trends=tuple(trends)) if trends else space

    def rows(self, X: np.ndarray, sources: np.ndarray) -> Rows:
        filled = self.features.fill(X)
        causes = np.column_stack([(t.term.compute(filled) - t.centre) / t.spread for t in self.trends])
        effects = np.nan_to_num(causes).clip(-3, 3) * [each.effect for each in self.trends]
        return super().rows(X, sources)._replace(basis=np.column_stack([effects.sum(axis=1), effects]))


def _rules_of_thumb(schema: Schema) -> Iterator[tuple[Term, float]]:
    meanings = [read_header(each.name, each.unit) for each in schema.inputs]
    binder, result = tuple(schema.positions(*BINDERS)), read_header(schema.target.name)

    def where(test: Callable[[Meaning], bool]) -> tuple[int, ...]:
        return tuple(i for i, each in enumerate(meanings) if test(each) and not schema.inputs[i].categories)

    def per_binder(columns: Sequence[int], effect: float) -> Iterator[tuple[Term, float]]:
        if columns and binder:
            yield Term(over=tuple(columns), under=binder), effect

    def each_of(columns: Sequence[int], effect: float) -> Iterator[tuple[Term, float]]:
        yield from ((Term(over=(i,)), effect / len(columns)) for i in columns)

    water = schema.positions(Role.WATER)
    if result.has("result.slump"):
        yield from each_of(water or schema.positions(Role.WATER_BINDER), STRONG)
        yield from per_binder(
            where(lambda each: each.role == Role.ADMIXTURE and each.has("admixture.plasticizer")), STRONG
        )
    elif schema.target.is_strength:
        yield from per_binder(water, -MILD) if water else each_of(schema.positions(Role.WATER_BINDER), -MILD)
        if activators := where(lambda each: each.is_activator):
            yield from per_binder(schema.positions(Role.SLAG), STRONG)
            yield from per_binder(activators, MILD)
            yield from each_of(where(lambda each: each.tags == {"activator", "property"}), MILD)  # molarity
            cured = where(lambda each: each.has("curing"))
            yield from each_of([i for i in cured if meanings[i].has("condition.temperature")], MILD)
            yield from each_of([i for i in cured if meanings[i].has("time") and i != schema.age], MILD)
