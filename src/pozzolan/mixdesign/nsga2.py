"""NSGA-II (Deb et al. 2002) on whole arrays, since a model predicts hundreds of rows as fast as a few."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pozzolan.mixdesign.problem import DesignProblem

POPULATION = 300
BATCH = 1000
GENERATIONS = 100
# Each strength and each further model costs a prediction, so more of them get fewer generations.
FEWEST_GENERATIONS = 40


@dataclass(frozen=True, eq=False)
class Population:
    X: np.ndarray
    objectives: np.ndarray
    violations: np.ndarray

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.X[rows], self.objectives[rows], self.violations[rows])

    def join(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def front(self) -> Self:
        """The feasible mixes that no other beats in every objective."""
        feasible = self.take(self.violations.sum(axis=1) == 0)
        return feasible.take(ranks(feasible.objectives) == 0)


def evolve(problem: DesignProblem) -> Population:
    """The last generation, best first. The first is the tested mixes and as many random ones."""
    rng, space = np.random.default_rng(problem.request.seed), problem.space
    seen: set[bytes] = set()

    def born(rows: np.ndarray) -> Population:
        fresh = {row.tobytes(): row for row in problem.repair(rows)}
        X = np.array([row for key, row in fresh.items() if key not in seen]).reshape(-1, rows.shape[1])
        seen.update(fresh)
        return Population(X, *problem.evaluate(X))

    tested = space.kin.X[space.kin.first_rows]
    random = space.low + (space.high - space.low) * rng.random((POPULATION, tested.shape[1]))
    # Ranking compares every pair, so the many mixes of a large table come in a batch at a time.
    first = np.concatenate([tested, random])
    population, *batches = map(born, np.array_split(first, 1 + len(first) // BATCH))
    population = _survivors(population)
    for batch in batches:
        population = _survivors(population.join(batch))
    predictions = len(problem.strengths) + len(problem.sides)
    for _ in range(max(GENERATIONS // predictions, FEWEST_GENERATIONS)):
        population = _survivors(population.join(born(_offspring(population.X, tested, problem, rng))))
    return population


def ranks(objectives: np.ndarray) -> np.ndarray:
    """0 for the points that nothing dominates, 1 for those that only these dominate, and so on."""
    no_worse = np.logical_and.reduce([column[:, None] <= column for column in objectives.T])
    dominates = no_worse & ~no_worse.T
    above, rank = dominates.sum(axis=0), np.full(len(objectives), -1)
    while (front := (above == 0) & (rank < 0)).any():
        rank[front] = rank.max() + 1
        above -= dominates[front].sum(axis=0)
    return rank


def crowding(objectives: np.ndarray) -> np.ndarray:
    """The size of the gap that each point of a front would leave, which is infinite at the ends."""
    gaps = np.zeros(len(objectives))
    for column in objectives.T:
        order = np.argsort(column, kind="stable")
        gaps[order[1:-1]] += (column[order[2:]] - column[order[:-2]]) / (np.ptp(column) or 1)
        gaps[order[[0, -1]]] = np.inf
    return gaps


def _survivors(population: Population) -> Population:
    """Feasible mixes by rank and crowding, then the others by their violations, tier by tier."""
    feasible = np.flatnonzero(~population.violations.any(axis=1))
    rank, gaps = np.zeros((2, len(population.X)))
    rank[feasible] = ranks(population.objectives[feasible])
    for level in np.unique(rank[feasible]):
        front = feasible[rank[feasible] == level]
        gaps[front] = crowding(population.objectives[front])
    return population.take(np.lexsort((-gaps, rank, *population.violations.T[::-1]))[:POPULATION])


def _offspring(
    X: np.ndarray, tested: np.ndarray, problem: DesignProblem, rng: np.random.Generator
) -> np.ndarray:
    """Crossover along the line between two parents, then mutation at every scale from fine to coarse."""
    space, shape = problem.space, (POPULATION, X.shape[1])
    # The rows are in order of merit, so the smaller of two positions wins a binary tournament.
    first, second = X[rng.integers(len(X), size=(2, 2, POPULATION)).min(axis=0)]
    # The domain is islands around the tested mixes, and a few parents from those reach the other islands.
    outsiders = tested[rng.integers(len(tested), size=POPULATION)]
    is_outsider = rng.random((POPULATION, 1)) < 0.15
    first = np.where(is_outsider & ~np.isnan(outsiders), outsiders, first)
    is_crossed = rng.random((POPULATION, 1)) < 0.5
    children = first + is_crossed * rng.laplace(0, 0.2, (POPULATION, 1)) * (second - first)
    sizes = (space.high - space.low) * 10 ** rng.uniform(-2.3, -0.7, (POPULATION, 1))
    is_mutated = rng.random(shape) < 2.5 / max(space.free.sum(), 1)
    children += is_mutated * sizes * rng.standard_normal(shape)
    is_dropped = (space.low == 0) & (rng.random(shape) < 0.02)
    return np.where(is_dropped, 0, children)
