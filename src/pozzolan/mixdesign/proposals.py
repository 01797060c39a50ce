"""From a problem to the mixes that are proposed, each beside its nearest tested mix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.dataset import decode
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.batching import Batches
from pozzolan.mixdesign.current import savings
from pozzolan.mixdesign.nsga2 import Population, evolve
from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.statement import statement
from pozzolan.models.rounding import decimals_for


@dataclass(frozen=True, eq=False)
class Design:
    """`mixes` are spread along the `front`, from the least carbon, and `X` holds their inputs.

    `nearest` holds the inputs of the tested mix that is most like each.
    """

    problem: DesignProblem
    front: Population
    X: np.ndarray
    nearest: np.ndarray
    mixes: pd.DataFrame

    @property
    def rounded(self) -> pd.DataFrame:
        """`mixes` as a file has them, with each prediction rounded for the model that made it."""
        problem, decimals = self.problem, {}
        added = self.mixes.iloc[:, len(problem.model.schema.inputs) :].select_dtypes(float)
        for name in added:
            kind, _, suffix = name.removeprefix("designed_").partition("_")
            if kind in ("prediction", "lower", "upper", "margin", "probability"):
                model = next((side.model for side in problem.sides if side.name == suffix), problem.model)
                decimals[name] = decimals_for(model.data)
        return self.mixes.round(decimals)

    @property
    def notes(self) -> tuple[str, ...]:
        found, asked = len(self.X), self.problem.request.count
        few = [f"Only {found} of {asked} mixes are given, as they beat every other."] if found < asked else []
        return (*few, *self.problem.notes)


def propose(problem: DesignProblem) -> Design:
    population = evolve(problem)
    front = population.front()
    if not len(front.X):
        raise PozzolanError(problem.obstacle(population.X[0]))
    chosen = front.take(spread(front.objectives, problem.request.count))
    X, schema, parts = chosen.X, problem.model.schema, problem.space.ingredients
    columns = problem.forecast(X, problem.strengths[-1].age)
    columns |= {"margin": -chosen.objectives[:, 1], "co2": parts.co2(X).round(2)}
    if problem.is_priced:
        columns["cost"] = parts.cost(X).round(2)
    if problem.current is not None:
        columns |= savings(parts, X, problem.current)
    columns |= {"mix_wb": parts.water_binder(X).round(3), "mix_replacement": parts.replacement(X).round(1)}
    for each in problem.strengths[:-1]:
        columns |= {f"{name}_{each.age:g}d": values for name, values in problem.forecast(X, each.age).items()}
    for side in problem.sides:
        columns |= side.columns(schema, X)
    evidence = problem.evidence[-1]
    nearest = evidence.tested.take(evidence.nearest(X)[1][:, 0])
    columns["nearest_tested"] = nearest.origins
    if schema.age is not None:
        columns["nearest_age"] = nearest.X[:, schema.age]
    columns["nearest_measured"] = nearest.y.round(4)
    columns["nearest_amounts"] = np.array([parts.in_words(x) for x in nearest.X])
    precedents = problem.precedents.kin.take(problem.precedents.find(X)[0])
    columns["precedent"] = precedents.origins
    columns["precedent_amounts"] = np.array([parts.in_words(x) for x in precedents.X])
    if litres := problem.request.batch:
        columns |= Batches.of(parts, X, litres).columns()
    columns["request"] = np.full(len(X), statement(problem))
    inputs = decode(schema, X)
    # A model may itself have an input called "co2" or "cost", which `predict` has to find.
    added = pd.DataFrame(columns).rename(columns={name: f"designed_{name}" for name in inputs})
    return Design(problem, front, X, nearest.X, pd.concat([inputs, added], axis=1))


def spread(objectives: np.ndarray, count: int) -> np.ndarray:
    """The best point in each objective, then again and again the one furthest from all that are chosen."""
    scaled = objectives / np.maximum(np.ptp(objectives, axis=0), 1e-12)
    chosen = list(dict.fromkeys(scaled.argmin(axis=0)))[:count]
    while len(chosen) < min(count, len(scaled)):
        gaps = np.linalg.norm(scaled[:, None] - scaled[chosen], axis=2).min(axis=1)
        gaps[chosen] = -1
        chosen.append(gaps.argmax())
    return np.array(sorted(chosen, key=lambda row: objectives[row, 0]))
