"""From a problem to the mixes that are proposed, each beside its nearest tested mix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pozzolan.data.dataset import decode
from pozzolan.data.schema import CONDITIONS
from pozzolan.data.units import convert, split_unit
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.nsga2 import Population, evolve
from pozzolan.mixdesign.problem import DesignProblem


@dataclass(frozen=True, eq=False)
class Design:
    """`mixes` are spread along the `front`, from the least carbon, and `X` holds their inputs.

    `nearest` has the training row that is most like each.
    """

    problem: DesignProblem
    front: Population
    X: np.ndarray
    nearest: np.ndarray
    mixes: pd.DataFrame

    @property
    def notes(self) -> tuple[str, ...]:
        return self.problem.notes


def propose(problem: DesignProblem) -> Design:
    population = evolve(problem)
    front = population.front()
    if not len(front.X):
        raise PozzolanError(problem.obstacle(population.X[0]))
    chosen = front.take(spread(front.objectives, problem.request.count))
    X, model, parts = chosen.X, problem.model, problem.space.ingredients
    answers = model.answer(X)
    columns = {name: answers[name] for name in ("prediction", "lower", "upper")}
    columns |= {"margin": -chosen.objectives[:, 1], "co2": parts.co2(X).round(2)}
    if problem.is_priced:
        columns["cost"] = parts.cost(X).round(2)
    columns |= {"mix_wb": parts.water_binder(X).round(3), "mix_replacement": parts.replacement(X).round(1)}
    for each in problem.strengths[:-1]:
        earlier = model.answer(problem.at_age(X, each.age))
        columns |= {f"{name}_{each.age:g}d": earlier[name] for name in ("prediction", "lower", "upper")}
    for side in problem.sides:
        other = side.model.answer(side.inputs(model.schema, X))
        columns |= {f"{name}_{side.name}": other[name] for name in ("prediction", "lower", "upper")}
    alike = [_most_alike(problem, x) for x in X]
    nearest = np.array([rows[0] for rows in alike])
    columns["nearest_tested"] = model.data.origins[nearest]
    if model.schema.age is not None:
        columns["nearest_age"] = model.data.X[nearest, model.schema.age]
    columns["nearest_measured"] = np.array([model.data.y[rows].mean() for rows in alike]).round(4)
    columns["nearest_amounts"] = np.array([_amounts(problem, model.data.X[row]) for row in nearest])
    if litres := problem.request.batch:
        columns |= batch_weights(problem, X, litres)
    inputs = decode(model.schema, X)
    # A model may itself have an input called "co2" or "cost", which `predict` has to find.
    added = pd.DataFrame(columns).rename(columns={name: f"designed_{name}" for name in inputs})
    return Design(problem, front, X, nearest, pd.concat([inputs, added], axis=1))


def spread(objectives: np.ndarray, count: int) -> np.ndarray:
    """The best point in each objective, then again and again the one furthest from all that are chosen."""
    scaled = objectives / np.maximum(np.ptp(objectives, axis=0), 1e-12)
    chosen = list(dict.fromkeys(scaled.argmin(axis=0)))[:count]
    while len(chosen) < min(count, len(scaled)):
        gaps = np.linalg.norm(scaled[:, None] - scaled[chosen], axis=2).min(axis=1)
        gaps[chosen] = -1
        chosen.append(gaps.argmax())
    return np.array(sorted(chosen, key=lambda row: objectives[row, 0]))


def batch_weights(problem: DesignProblem, X: np.ndarray, litres: float) -> dict[str, np.ndarray]:
    """What to weigh out for a trial batch: in pounds for a model in pounds, and otherwise in kg."""
    parts = problem.space.ingredients
    unit = "lb" if any((each.column.unit or "").startswith("lb") for each in parts.each) else "kg"
    weights = convert(parts.masses(X) * litres / 1000, "kg", unit).round(4)
    names = [
        "water" if each.role != each.column.role else split_unit(each.column.name)[0] for each in parts.each
    ]
    if len(set(names)) < len(names):
        names = [each.column.name for each in parts.each]
    return {f"batch {name} ({unit})": column for name, column in zip(names, weights.T, strict=True)}


def _most_alike(problem: DesignProblem, x: np.ndarray) -> np.ndarray:
    """The rows of the nearest tested mix whose age, and then other conditions, are closest."""
    data, schema = problem.model.data, problem.model.schema
    rows = np.flatnonzero(data.mixes == data.mixes[problem.model.domain.nearest(x[None])[1][0]])
    conditions = [i for i, column in enumerate(schema.inputs) if column.role in CONDITIONS]
    for i in sorted(conditions, key=lambda i: i != schema.age):
        gaps = np.nan_to_num(abs(data.X[rows, i] - x[i]), nan=np.inf)
        rows = rows[gaps == gaps.min()]
    return rows


def _amounts(problem: DesignProblem, x: np.ndarray) -> str:
    present = (each for each in problem.space.ingredients.each if x[each.position] > 0)
    return "; ".join(f"{split_unit(each.column.name)[0]} {x[each.position]:.5g}" for each in present)
