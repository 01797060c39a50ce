"""From a goal to the next round: the mixes to cast, what is expected of them, and why they were picked."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pozzolan.campaign.aims import Aims, Known, Mixes
from pozzolan.campaign.forecasts import Forecasts
from pozzolan.campaign.new_mixes import NewMixes
from pozzolan.campaign.picking import by_distance, by_lesson, by_prize, prizes
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.request import Span
from pozzolan.models.features import Features

SHORTLIST = 200  # options that are drawn jointly, which takes time by the cube of their number
MOST_WAITING = 60
CHUNK = 4096
REFINEMENTS, PARENTS = 2, 30
WORTH_A_TRY = 0.25  # the chance of meeting the requirements, by general knowledge, for a first round


class Best(NamedTuple):
    """The best mix that was measured to meet the goal, by its number, and its objective."""

    mix: int
    value: float


@dataclass(frozen=True, eq=False)
class Round:
    """`draws` are of the `mixes`' results. The first `for_goal` are for the goal, and the rest to learn.

    `gains` are by draw and mix: how far it meets the requirements and beats the `best`, or else 0. `bar` is
    the same for the best of the `waiting` mixes.
    """

    aims: Aims
    mixes: Mixes
    draws: np.ndarray
    waiting: Mixes
    best: Best | None
    gains: np.ndarray
    bar: np.ndarray
    for_goal: int
    notes: tuple[str, ...]

    @property
    def is_first(self) -> bool:
        return _is_first(self.aims)


def next_round(aims: Aims) -> Round:
    book, rng = aims.book, np.random.default_rng(aims.goal.seed)
    maker = None if book.has_list else NewMixes.of(aims, rng)
    options = Mixes.new(maker.first) if maker else _listed(aims)
    cast = Mixes.of(book, book.is_cast)
    forecasts = Forecasts.fit(aims, np.vstack([cast.X, options.X]), rng)
    counted = [i for i, each in enumerate(aims.outcomes) if each.prop in forecasts.beliefs]
    best, waiting = _standing(aims, cast, counted or [0])
    floor = aims.sign * best.value if best else _worst(aims, options)

    def gains_of(mixes: Mixes, draws: np.ndarray) -> np.ndarray:
        if not aims.objective:
            return np.zeros(draws.shape[1:])
        return np.nan_to_num(np.maximum(aims.worth(mixes, draws) - floor, 0) * aims.meets(draws))

    def merits(mixes: Mixes) -> np.ndarray:
        chunks = (
            mixes.take(rows) for rows in np.array_split(np.arange(len(mixes.X)), len(mixes.X) // CHUNK + 1)
        )
        return np.concatenate([gains_of(chunk, forecasts.each(chunk)).mean(axis=0) for chunk in chunks])

    if len(waiting.X) > MOST_WAITING:
        waiting = waiting.take(np.argsort(-merits(waiting), kind="stable")[:MOST_WAITING])
    if _is_first(aims):
        options = _spread(aims, forecasts, options, cast)
    else:
        options = options.take(rng.permutation(len(options.X)))
        if aims.objective:
            merit = merits(options)
            for _ in range(REFINEMENTS if maker else 0):
                assert maker
                if len((more := Mixes.new(maker.near(options.X[np.argsort(-merit)[:PARENTS]]))).X):
                    options, merit = options.join(more), np.r_[merit, merits(more)]
            could_win = (
                aims.sign * aims.objective.of(options) > floor
                if isinstance(aims.objective, Known)
                else merit > 0
            )
            options = options.take(np.lexsort((~could_win, -merit)))
        options = options.take(
            maker.varied(options.X, SHORTLIST) if maker else np.arange(len(options.X))[:SHORTLIST]
        )

    count, both = len(options.X), options.join(waiting)
    draws = forecasts.together(both)
    gains = gains_of(both, draws)
    bar = gains[:, count:].max(axis=1, initial=0)
    alike = maker.alike(both.X, both.X) if maker else np.eye(len(both.X), dtype=bool)
    if _is_first(aims):
        picks, for_goal = list(range(count)), 0
    else:
        own, others = np.split(prizes(gains), [count], axis=1)
        picks = by_prize(own, others.max(axis=1, initial=0), aims.goal.count, alike[:count, :count])
        for_goal = len(picks)
        if left := aims.goal.count - for_goal:
            picks += by_lesson(draws[counted], [*range(count, len(both.X)), *picks], left, alike)
    notes = (*(maker.notes if maker else ()), *forecasts.notes)
    return Round(
        aims, options.take(picks), draws[:, :, picks], waiting, best, gains[:, picks], bar, for_goal, notes
    )


def _is_first(aims: Aims) -> bool:
    """Whether nothing that the choice could go by has been measured."""
    deciding = (
        aims.outcomes if aims.objective is None or isinstance(aims.objective, Known) else [aims.objective]
    )
    return not any(len(each.prop.tests) for each in deciding)


def _listed(aims: Aims) -> Mixes:
    options = Mixes.of(aims.book, ~aims.book.is_cast)
    if not len(options.X):
        raise PozzolanError(
            "Every candidate is cast already. List more, or have new mixes made without a list."
        )
    if not (allowed := aims.allows(options)).any():
        raise PozzolanError(f"None of the {len(options.X)} candidates keeps to the limits.")
    return options.take(allowed)


def _standing(aims: Aims, cast: Mixes, counted: list[int]) -> tuple[Best | None, Mixes]:
    """The best mix so far, and those that still lack a result and have missed no requirement."""
    measured = aims.measured(cast)
    needed = [
        i
        for i in counted
        if not aims.objective or aims.outcomes[i] is aims.objective or aims.outcomes[i].span != Span()
    ]
    is_open, is_sound = np.isnan(measured[needed]).any(axis=0), aims.meets(measured) & aims.allows(cast)
    worth = aims.worth(cast, measured) if aims.objective else np.full(len(cast.X), np.nan)
    if not (met := np.flatnonzero(is_sound & ~is_open & np.isfinite(worth))).size:
        return None, cast.take(is_sound & is_open)
    winner = met[worth[met].argmax()]
    return Best(cast.numbers[winner], aims.sign * worth[winner]), cast.take(is_sound & is_open)


def _worst(aims: Aims, options: Mixes) -> float:
    """What gains are counted from until a mix meets the goal: a little below the worst that is in sight."""
    if aims.objective is None:
        return 0
    values = (
        aims.objective.of(options) if isinstance(aims.objective, Known) else aims.objective.prop.tests["y"]
    )
    worth = aims.sign * np.asarray(values)
    return worth.min() - 0.05 * (np.ptp(worth) or 1) if len(worth) else np.nan


def _spread(aims: Aims, forecasts: Forecasts, options: Mixes, cast: Mixes) -> Mixes:
    """Options that lie far apart, and far from the cast mixes, among those that are not hopeless."""
    is_hopeful = aims.meets(forecasts.each(options)).mean(axis=0) >= WORTH_A_TRY
    if is_hopeful.sum() >= 5 * aims.goal.count:
        options = options.take(is_hopeful)
    features = Features.fit(aims.book.schema, options.X, engineered=False)
    return options.take(
        by_distance(features.transform(options.X), features.transform(cast.X), aims.goal.count)
    )
