"""FBIO beside other samplers, on shifted test functions and on tuning XGBoost. Prints a Markdown table.

    python -m benchmarks.samplers [--seeds 20]

mealpy's FBIO is included if it is installed. It pins an old NumPy that it does not need, so use
`pip install --no-deps mealpy`.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from importlib.util import find_spec

import numpy as np
import optuna
import pandas as pd
import xgboost
from optuna.samplers import BaseSampler, CmaEsSampler, RandomSampler, TPESampler

from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.schema import Column, Role, Schema, Target
from pozzolan.search.fbio import FBIOSampler

DIMENSIONS = 6
POPULATION = 10
FOLDS = 3
TREES = 40

# Every objective takes a point of [-1, 1] on each axis, so that all the samplers search the same space.
Objective = Callable[[np.ndarray], float]


@dataclass(frozen=True)
class Problem:
    name: str
    budgets: tuple[int, ...]
    objective: Callable[[int], Objective]


def sphere(x: np.ndarray) -> float:
    return np.sum(x**2)


def rastrigin(x: np.ndarray) -> float:
    return np.sum(x**2 + 10 * (1 - np.cos(2 * np.pi * x)))


def rosenbrock(x: np.ndarray) -> float:
    z = 1 + 0.4 * x  # its usual box is about [-2, 2], with the optimum at 1
    return np.sum(100 * (z[1:] - z[:-1] ** 2) ** 2 + (1 - z[:-1]) ** 2)


def shifted(function: Objective, seed: int) -> Objective:
    """On [-5, 5], with the optimum somewhere in [-4, 4]. FBIO drifts to the centre, which must not pay."""
    optimum = np.random.default_rng([seed, DIMENSIONS]).uniform(-4, 4, DIMENSIONS)
    return lambda point: float(function(5 * point - optimum))


def tuning() -> Objective:
    """Cross-validated RMSE in MPa of a small XGBoost model on the UCI table, with mixes kept whole."""
    table = pd.read_csv(files("pozzolan.data") / "bundled" / "hpc.csv")
    X, y = table.to_numpy()[:, :-1], table.to_numpy()[:, -1]
    *masses, age, strength = table.columns
    inputs = (*(Column(name=name, unit="kg/m3") for name in masses), Column(name=age, role=Role.AGE))
    folds = find_mixes(Schema(inputs=inputs, target=Target(name=strength)), X) % FOLDS
    splits = [
        (xgboost.QuantileDMatrix(X[folds != k], y[folds != k], max_bin=64), folds == k) for k in range(FOLDS)
    ]

    def rmse(point: np.ndarray) -> float:
        rate, depth, weight, rows, columns, penalty = (point + 1) / 2
        settings = {
            "learning_rate": 0.01 * 100**rate,
            "max_depth": min(int(1 + 6 * depth), 6),
            "min_child_weight": 50**weight,
            "subsample": 0.3 + 0.7 * rows,
            "colsample_bytree": 0.3 + 0.7 * columns,
            "reg_lambda": 0.01 * 10_000**penalty,
            "max_bin": 64,
            "nthread": 1,
        }
        errors = [
            xgboost.train(settings, train, TREES).inplace_predict(X[held]) - y[held] for train, held in splits
        ]
        return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))

    return rmse


def with_optuna(
    sampler: Callable[..., BaseSampler], objective: Objective, budget: int, seed: int
) -> list[float]:
    def evaluate(trial: optuna.Trial) -> float:
        return objective(np.array([trial.suggest_float(f"x{i}", -1, 1) for i in range(DIMENSIONS)]))

    study = optuna.create_study(sampler=sampler(seed=seed))
    study.optimize(evaluate, n_trials=budget)
    return [trial.value for trial in study.get_trials(deepcopy=False)]


def with_mealpy(objective: Objective, budget: int, seed: int) -> list[float]:
    from mealpy import FloatVar
    from mealpy.human_based.FBIO import OriginalFBIO

    values = []

    def evaluate(point: np.ndarray) -> float:
        # mealpy stops only at the end of an iteration.
        if len(values) < budget:
            values.append(objective(point))
        return values[-1]

    bounds = FloatVar(lb=[-1] * DIMENSIONS, ub=[1] * DIMENSIONS)
    problem = {"obj_func": evaluate, "bounds": bounds, "minmax": "min", "log_to": None}
    OriginalFBIO(epoch=1 + budget // (4 * POPULATION), pop_size=POPULATION).solve(problem, seed=seed)
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    searches = {
        "FBIO": partial(with_optuna, partial(FBIOSampler, POPULATION)),
        "Random": partial(with_optuna, RandomSampler),
        "TPE": partial(with_optuna, TPESampler),
        "CMA-ES": partial(with_optuna, CmaEsSampler),
    }
    if find_spec("mealpy"):
        searches["mealpy's FBIO"] = with_mealpy
    rmse = tuning()
    problems = [
        Problem("Shifted sphere", (40, 200, 1000), partial(shifted, sphere)),
        Problem("Shifted Rastrigin", (40, 200, 1000), partial(shifted, rastrigin)),
        Problem("Shifted Rosenbrock", (40, 200, 1000), partial(shifted, rosenbrock)),
        Problem("XGBoost on UCI, RMSE in MPa", (20, 40), lambda seed: rmse),
    ]

    print(
        f"Best value in {DIMENSIONS} dimensions: median of {len(seeds)} seeds (quartiles). Lower is better.\n"
    )
    print("| Problem | Evaluations |", " | ".join(searches), "|")
    print("|---" * (2 + len(searches)) + "|")
    for problem in problems:
        runs = [
            np.array([search(problem.objective(seed), max(problem.budgets), seed) for seed in seeds])
            for search in searches.values()
        ]
        for budget in problem.budgets:
            quartiles = (np.percentile(run[:, :budget].min(axis=1), [50, 25, 75]) for run in runs)
            cells = (f"{median:.3g} ({low:.3g}–{high:.3g})" for median, low, high in quartiles)
            print(f"| {problem.name} | {budget:,} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
