"""From a goal to the next round: the mixes to cast, what is expected of them, and why they were picked."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pozzolan.campaign.aims import Aims, Known, Mixes
from pozzolan.campaign.forecasts import Forecasts
from pozzolan.campaign.judging import Judge
from pozzolan.campaign.new_mixes import NewMixes
from pozzolan.campaign.picking import are_copies, by_distance, by_lesson, by_prize, prizes
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.request import Span
from pozzolan.models.features import Features

SHORTLIST = 200  # options that are drawn jointly, which takes time by the cube of their number
MOST_WAITING = 60
REFINEMENTS, PARENTS = 2, 30  # these four sizes trade thoroughness for time
LUCKY = 0.5
WORTH_A_TRY = 0.25  # the chance of meeting the requirements, by general knowledge, for a first round


class Best(NamedTuple):
    """The best mix that was measured to meet the goal, by its number, and its objective."""

    mix: int
    value: float


@dataclass(frozen=True, eq=False)
class Round:
    """`draws` are of the `mixes`' results. The first `for_goal` are for the goal, and the rest to learn.

    `gains` are by draw and mix: how far it meets the requirements and beats the `best`, or else 0. `bar` is
    the same for the best of the `waiting` mixes. If the goal `is_far`, the mixes only come closest to it.
    """

    aims: Aims
    mixes: Mixes
    draws: np.ndarray
    waiting: Mixes
    best: Best | None
    gains: np.ndarray
    bar: np.ndarray
    for_goal: int
    is_far: bool
    notes: tuple[str, ...]

    @property
    def is_first(self) -> bool:
        return _is_first(self.aims)


def next_round(aims: Aims) -> Round:
    book, rng, wanted = aims.book, np.random.default_rng(aims.goal.seed), aims.goal.count
    maker = None if book.has_list else NewMixes.of(aims, rng)
    options, cast = Mixes.new(maker.first) if maker else _listed(aims), Mixes.of(book, book.is_cast)
    forecasts = Forecasts.fit(aims, np.vstack([cast.X, options.X]), rng)
    counted = [i for i, each in enumerate(aims.outcomes) if each.prop in forecasts.beliefs] or [0]
    best, waiting = _standing(aims, cast, counted)
    judge = Judge(forecasts, aims.sign * best.value if best else _worst(aims, options))
    if len(waiting.X) > MOST_WAITING:
        waiting = waiting.take(np.argsort(-judge.merits(waiting), kind="stable")[:MOST_WAITING])
    if _is_first(aims):
        options = _spread(aims, forecasts, options, cast)
    else:
        judge, options = _shortlist(judge, options.take(rng.permutation(len(options.X))), maker, bool(best))

    count, both = len(options.X), options.join(waiting)
    draws = forecasts.together(both)
    alike = maker.alike(both.X, both.X) if maker else are_copies(both.X)
    picks, for_goal = list(range(count)), 0
    if not _is_first(aims):
        own, others = np.split(prizes(judge.scores(both, draws)), [count], axis=1)
        picks = by_prize(own, others.max(axis=1, initial=0), wanted, alike[:count, :count])
        if (for_goal := len(picks)) < wanted:
            picks += by_lesson(draws[counted], [*range(count, len(both.X)), *picks], wanted - for_goal, alike)
    gains = judge.gains(both, draws)
    return Round(
        aims=aims,
        mixes=options.take(picks),
        draws=draws[:, :, picks],
        waiting=waiting,
        best=best,
        gains=gains[:, picks],
        bar=gains[:, count:].max(axis=1, initial=0),
        for_goal=for_goal,
        is_far=judge.is_far,
        notes=(*_doubts(forecasts, best), *(maker.notes if maker else ()), *forecasts.notes),
    )


def _shortlist(judge: Judge, options: Mixes, maker: NewMixes | None, is_met: bool) -> tuple[Judge, Mixes]:
    """The options that promise most, each on its own. New mixes are refined around the best of them."""
    if judge.forecasts.aims.objective:
        judge = judge if is_met else judge.facing(options)
        merits = judge.merits(options)
        for each in [maker] * REFINEMENTS if maker else ():
            more = Mixes.new(each.near(options.X[np.argsort(-merits)[:PARENTS]]))
            options, merits = options.join(more), np.r_[merits, judge.merits(more)]
        options = options.take(np.lexsort((~judge.could_gain(options), -merits)))
    rows = maker.varied(options.X, SHORTLIST) if maker else range(min(SHORTLIST, len(options.X)))
    return judge, options.take(list(rows))


def _doubts(forecasts: Forecasts, best: Best | None) -> list[str]:
    """The best mix may have passed by luck, and would then set too high a bar for every later round."""
    aims = forecasts.aims
    if not best or (chance := aims.meets(forecasts.each(Mixes.new(aims.book.X[[best.mix]]))).mean()) >= LUCKY:
        return []
    return [
        f"The best mix, in {aims.book.place(best.mix)}, may have been lucky: its chance of meeting the "
        f"requirements again is about {chance:.0%}. Cast it again, in a new row. Its results are averaged."
    ]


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
