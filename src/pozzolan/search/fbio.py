"""Forensic-based investigation optimisation, as an Optuna sampler."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from optuna._transform import _SearchSpaceTransform  # Optuna has no public one
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.study import Study, StudyDirection
from optuna.trial import FrozenTrial, TrialState

from pozzolan.errors import PozzolanError

_STEP_KEY = "fbio:step"
_SWEEPS = ("A1", "A2", "B1", "B2")
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)

Space = dict[str, BaseDistribution]


class _Member(NamedTuple):
    loss: float
    params: dict[str, Any]


class FBIOSampler(BaseSampler):
    """Sampler using forensic-based investigation optimisation (FBIO), for single-objective studies.

    An investigation team (A) and a pursuit team (B) start as copies of one population, and share the best
    point so far. An iteration is two sweeps over each team. In a sweep every member proposes one trial,
    which takes the member's place if it scores better. See Chou and Nguyen, "FBI inspired
    meta-optimization", Applied Soft Computing 93 (2020) 106339.

    The sampler has no state of its own. It reads the teams from the study, and seeds each draw from the
    trial's number, so a resumed study goes on as if it had never stopped.

    - Trials are random until ``population_size`` have finished. Enqueued and added trials join the first
      population, and later ones replace the worst member of each team if they score better.
    - A pruned trial is never better than its parent. A failed trial is ignored, and so are constraints.
    - Conditional parameters are searched too: a member that lacks one is given a random value for it.
    - A proposal that repeats a completed trial, as integers and categories often do, is passed over.

    Example:

        .. code-block:: python

            study = optuna.create_study(sampler=FBIOSampler(seed=0))
            study.optimize(lambda trial: (trial.suggest_float("x", -5, 5) - 2) ** 2, n_trials=100)

    Args:
        population_size:
            Members of each team, at least 4. An iteration takes up to four times as many trials.
        seed:
            Seed for the random number generator.
    """

    def __init__(self, population_size: int = 10, seed: int | None = None) -> None:
        if population_size < 4:
            raise PozzolanError(
                f"population_size is {population_size}, but must be at least 4: "
                "a member's move draws on three others."
            )
        self._population_size = population_size
        self._seed = seed

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> Space:
        """Every parameter that a completed trial has had, with its latest range."""
        space: Space = {}
        for completed in study.get_trials(deepcopy=False, states=(TrialState.COMPLETE,)):
            space.update(completed.distributions)
        return dict(sorted(space.items()))

    def sample_relative(self, study: Study, trial: FrozenTrial, search_space: Space) -> dict[str, Any]:
        _require_one_objective(study)
        # A partly enqueued trial is the user's proposal, not a member's.
        if not search_space or "fixed_params" in trial.system_attrs:
            return {}

        cube, rng = _Cube(search_space), self._rng(trial)
        trials = study.get_trials(deepcopy=False)
        teams = self._teams(trials, study.direction)
        if len(teams["A"]) < self._population_size:
            return cube.draw(rng)

        # Workers that race here share a step. That is harmless, since their draws differ.
        start = 1 + max(other.system_attrs.get(_STEP_KEY, -1) for other in trials)
        tried = [other.params for other in trials if other.state == TrialState.COMPLETE and other.params]
        for step, params in self._proposals(teams, start, cube, rng):
            proposed = params.items()
            if not any(old.items() <= proposed for old in tried):
                # Optuna's own samplers do the same: a sampler has no public way to mark a trial.
                study._storage.set_trial_system_attr(trial._trial_id, _STEP_KEY, step)
                return params
        return cube.draw(rng)

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        _require_one_objective(study)
        return _Cube({param_name: param_distribution}).draw(self._rng(trial, param_name))[param_name]

    def _rng(self, trial: FrozenTrial, param_name: str = "") -> np.random.Generator:
        """Each trial has its own streams, so parallel workers need no `reseed_rng`."""
        key = (trial.number, *param_name.encode())
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=key))

    def _turn(self, step: int) -> tuple[str, int]:
        """The sweep that a step of the search belongs to, and the seat of the member that moves."""
        sweeps, seat = divmod(step, self._population_size)
        return _SWEEPS[sweeps % len(_SWEEPS)], seat

    def _teams(self, trials: list[FrozenTrial], direction: StudyDirection) -> dict[str, list[_Member]]:
        """Replay the finished trials, to find who holds each seat now."""
        sign = -1 if direction == StudyDirection.MAXIMIZE else 1
        teams: dict[str, list[_Member]] = {"A": [], "B": []}
        for trial in trials:
            if trial.state not in _FINISHED:
                continue
            loss = sign * trial.values[0] if trial.state == TrialState.COMPLETE else math.inf
            step = trial.system_attrs.get(_STEP_KEY)
            if len(teams["A"]) < self._population_size:
                for team in teams.values():
                    team.append(_Member(loss, trial.params))
                continue
            if step is None:
                contested = [(team, int(np.argmax([m.loss for m in team]))) for team in teams.values()]
            else:
                sweep, seat = self._turn(step)
                contested = [(teams[sweep[0]], seat)]
            for team, seat in contested:
                if loss < team[seat].loss:
                    team[seat] = _Member(loss, trial.params)
        return teams

    def _proposals(
        self, teams: dict[str, list[_Member]], start: int, cube: "_Cube", rng: np.random.Generator
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """One iteration's steps from `start` on, each with the parameters that it would try."""
        filler = cube.draw(rng)
        leader = min(teams["A"] + teams["B"], key=lambda member: member.loss)
        best = cube.encode(filler | leader.params)
        for step in range(start, start + len(_SWEEPS) * self._population_size):
            sweep, seat = self._turn(step)
            team = teams[sweep[0]]
            member = team[seat]
            if sweep == "A2" and rng.random() < _standing(member, team):
                continue
            others = [team[i] for i in rng.permutation(len(team)) if i != seat][:3]
            x, a, b, c = (cube.encode(filler | each.params) for each in (member, *others))
            if sweep == "A1":
                point = _interpret_findings(x, a, b, rng)
            elif sweep == "A2":
                point = _direct_inquiry(x, best, a, b, c, rng)
            elif sweep == "B1":
                point = _approach(x, best, rng)
            else:
                ahead, behind = (a, x) if others[0].loss < member.loss else (x, a)
                point = _coordinate(ahead, behind, best, rng)
            yield step, cube.decode(np.where(abs(point) <= 1, point, rng.uniform(-1, 1, len(point))))


class _Cube:
    """A search space as [-1, 1] on every axis. Two of the moves depend on where zero is."""

    def __init__(self, space: Space) -> None:
        self._transform = _SearchSpaceTransform(space, transform_0_1=True)

    def encode(self, params: dict[str, Any]) -> np.ndarray:
        return 2 * self._transform.transform(params) - 1

    def decode(self, point: np.ndarray) -> dict[str, Any]:
        return self._transform.untransform((point + 1) / 2)

    def draw(self, rng: np.random.Generator) -> dict[str, Any]:
        return self.decode(rng.uniform(-1, 1, len(self._transform.bounds)))


def _require_one_objective(study: Study) -> None:
    if len(study.directions) > 1:
        raise PozzolanError("FBIOSampler cannot be used for multi-objective optimization. Use NSGAIISampler.")


def _standing(member: _Member, team: list[_Member]) -> float:
    """From 0 for the team's worst to 1 for its best. It is 0 for everyone when all score the same."""
    if math.isinf(member.loss):
        return float(member.loss < 0)
    losses = [other.loss for other in team if math.isfinite(other.loss)]
    best, worst = min(losses), max(losses)
    return (worst - member.loss) / (worst - best) if worst > best else 0.0


def _interpret_findings(x: np.ndarray, a: np.ndarray, b: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A1: move one coordinate, by up to its distance from the midpoint of two other members."""
    moved = np.arange(len(x)) == rng.integers(len(x))
    return np.where(moved, x + rng.uniform(-1, 1) * (x - (a + b) / 2), x)


def _direct_inquiry(
    x: np.ndarray, best: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A2: rebuild about half the coordinates, and at least one, from the best point and three members."""
    moved = rng.random(len(x)) < 0.5
    moved[rng.integers(len(x))] = True
    return np.where(moved, best + a + rng.random(len(x)) * (b - c), x)


def _approach(x: np.ndarray, best: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """B1: close in on the best point."""
    return rng.random(len(x)) * x + rng.random(len(x)) * (best - x)


def _coordinate(
    ahead: np.ndarray, behind: np.ndarray, best: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """B2: from the better of two members, go on away from the worse and towards the best point."""
    return ahead + rng.random(len(best)) * (ahead - behind) + rng.random(len(best)) * (best - ahead)
