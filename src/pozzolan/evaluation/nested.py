"""From a finished search to honest figures, and to the model that is served."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.evaluation.borrowing import judge_borrowing, predict_alone
from pozzolan.evaluation.expansions import ALL_ROWS, choose_training_rows, real_rows
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.evaluation.new_source import calibrate_for_new_sources, share_covered
from pozzolan.evaluation.outer_fold import OuterFold, start_outer_fold
from pozzolan.evaluation.record import Entry, Evaluation, stricter_test
from pozzolan.evaluation.reliance import measure_reliance
from pozzolan.evaluation.verdict import TrainedOn, reach_verdict
from pozzolan.explain.importance import permutation_importance, ranked
from pozzolan.models.blend import predictor
from pozzolan.models.intervals import Intervals, Residuals
from pozzolan.models.member import Member
from pozzolan.models.model import Model
from pozzolan.scoring.bootstrap import score_intervals
from pozzolan.scoring.coverage import Coverage, measure_coverage
from pozzolan.scoring.folds import BY_MIX, Plan, Split
from pozzolan.scoring.metrics import Scores, baseline_scores, loss_among, score
from pozzolan.scoring.splittings import BY_SOURCE
from pozzolan.search.problem import Problem
from pozzolan.search.selection import Selection
from pozzolan.search.tuning import Tuning
from pozzolan.workers.local import Workers

TRAINING_ROWS_SCORED = 5000


@dataclass(frozen=True)
class Evaluated:
    """`model` is the winner on all rows. `by_family` are each family's best, on the rows its search saw."""

    evaluation: Evaluation
    model: Model
    by_family: dict[str, Model]


def evaluate(
    problem: Problem,
    tuning: Tuning,
    workers: Workers,
    confidence_level: float,
    synthetic: dict[str, Dataset],
    stricter: Mapping[str, Sequence[Split]],
) -> Evaluated:
    started = time.perf_counter()
    data, plan = problem.data, problem.plan
    fitters = {each.partition: Fitter(problem, workers, each) for each in tuning.selections}
    choices: dict[str, TrainedOn] = {
        name: choose_training_rows(fitter, synthetic) if synthetic else "real"
        for name, fitter in fitters.items()
    }
    last, trained_on = fitters[plan.served.name], choices[plan.served.name]
    selection = last.selection

    # With all five folds run, the last search has every row, so its winner need not be fitted twice.
    has_all_rows = not len(plan.served.test)
    serving = refitting = last.members(selection.candidates if has_all_rows else (), plan.usable)
    if trained_on != "real" or not has_all_rows:
        extra = None if trained_on == "real" else synthetic[ALL_ROWS]
        serving = last.members(selection.weights(), real_rows(trained_on, plan.usable), extra)
    testing = [
        start_outer_fold(fitters[each.name], choices[each.name], synthetic.get(each.name), confidence_level)
        for each in plan.tested
    ]
    testing_harder = {name: last.residuals(splits) for name, splits in stricter.items() if splits}
    alone = None if problem.borrowed is None else predict_alone([fitters[each.name] for each in plan.tested])
    folds = [wait() for wait in testing]
    members = refitting() if has_all_rows else folds[-1].members

    held_out = _pool(problem, folds).replace(rests_on_knowledge=not selection.searched)
    test, distances = data.take(held_out.rows), np.concatenate([fold.distances for fold in folds])
    by_name = {
        name: np.concatenate([fold.by_name[name] for fold in folds])
        for name in selection.cv
        if all(name in fold.by_name for fold in folds)
    }
    residuals = tested = Residuals(test.y, held_out.predicted, distances, held_out.mixes)
    if not has_all_rows and folds[-1].calibration:
        residuals = Residuals.pool([tested, folds[-1].calibration])
    served = {name: member for name, member in serving().items() if name in selection.weights()}

    def with_intervals(model: Model, errors: Residuals) -> Model:
        if selection.searched:
            return model.calibrated(errors, confidence_level)
        return model.with_own_intervals(confidence_level)

    model = Model.around(data.take(plan.usable), served, selection.weights())
    model = with_intervals(replace(model, domain=problem.domain(plan.usable)), residuals)
    conformal = model.intervals if isinstance(model.intervals, Intervals) else None
    harder = {name: wait() for name, wait in testing_harder.items()}
    tests = {name: stricter_test(errors, conformal) for name, errors in harder.items()}
    if conformal and (by_source := harder.get(BY_SOURCE.name)):
        model = replace(model, new_source=calibrate_for_new_sources(by_source, conformal))
        covered = share_covered(by_source, stricter[BY_SOURCE.name], conformal)
        tests[BY_SOURCE.name] = tests[BY_SOURCE.name].replace(covered=covered)
    importance = np.mean([fold.importance for fold in folds], axis=0)
    if plan.splitting == BY_MIX and data.mix_count < MIN_MIXES:  # shuffling within one mix does nothing
        importance = permutation_importance(model.estimate, data)
    seen = data.take(plan.served.train)
    by_training_rows = {
        each: np.concatenate([fold.by_training_rows[each] for fold in folds])
        for each in folds[0].by_training_rows
    }
    evaluation = Evaluation(
        tested_on=plan.splitting.name,
        winner=selection.winner,
        weights=selection.weights(),
        test=score(test.y, held_out.predicted),
        test_intervals=score_intervals(test.y, held_out.predicted, held_out.mixes),
        repeats=_by_repeat(plan, held_out),
        baseline=baseline_scores(test.y, held_out.baseline),
        leaderboard=_leaderboard(selection, members, seen, held_out, by_name, folds),
        training_rows=len(seen),
        held_out=held_out,
        confidence_level=confidence_level,
        coverage=_coverage(test, held_out),
        stricter=tests,
        importance=ranked(data.schema, importance),
        verdict=reach_verdict(test, by_training_rows, trained_on) if synthetic else None,
        reliance=None if selection.searched else measure_reliance(data, held_out, confidence_level),
        borrowing=judge_borrowing(last, held_out, alone()) if alone else None,
        seconds=time.perf_counter() - started,
    )
    rivals = replace(
        Model.around(seen, members, selection.weights()), domain=problem.domain(plan.served.train)
    )
    by_family = {
        name: with_intervals(rivals.only(name), replace(tested, predicted=predicted))
        for name, predicted in by_name.items()
        if name in members
    }
    return Evaluated(evaluation, model, by_family)


def _pool(problem: Problem, folds: Sequence[OuterFold]) -> HeldOut:
    data, rows = problem.data, np.concatenate([fold.rows for fold in folds])
    bounds = [fold.bounds for fold in folds if fold.bounds]
    lower, upper = np.concatenate(bounds, axis=1) if bounds else (None, None)
    return HeldOut(
        target=data.schema.target,
        rows=rows,
        mixes=problem.groups[rows],
        measured=data.y[rows],
        predicted=np.concatenate([fold.predicted for fold in folds]),
        baseline=np.concatenate([fold.baseline for fold in folds]),
        flagged=np.concatenate([fold.flagged for fold in folds]),
        lower=lower,
        upper=upper,
    )


def _by_repeat(plan: Plan, held_out: HeldOut) -> tuple[Scores, ...]:
    repeats = np.concatenate([np.full(len(each.test), each.repeat) for each in plan.tested])
    parts = [repeats == repeat for repeat in np.unique(repeats)] if repeats.max() > 1 else []
    return tuple(score(held_out.measured[part], held_out.predicted[part]) for part in parts)


def _leaderboard(
    selection: Selection,
    members: dict[str, Member],
    train: Dataset,
    held_out: HeldOut,
    by_name: dict[str, np.ndarray],
    folds: Sequence[OuterFold],
) -> tuple[Entry, ...]:
    train = train.take(np.random.default_rng(0).permutation(len(train))[:TRAINING_ROWS_SCORED])
    entries = []
    for name, predicted in by_name.items():
        candidate, weights = selection.candidates.get(name), selection.weights(name)
        entries.append(
            Entry(
                family=name,
                trials=sum(selection.candidates[member].trials for member in weights),
                settings=candidate.final_settings if candidate else weights,
                train=score(train.y, predictor(members, weights, train.sources)(train.X)),
                cv=selection.cv[name],
                test=score(held_out.measured, predicted),
                test_intervals=score_intervals(held_out.measured, predicted, held_out.mixes),
                faults=pd.DataFrame([fold.faults[name] for fold in folds]).mean().to_dict(),
            )
        )
    return tuple(sorted(entries, key=lambda entry: loss_among(entry.cv)))


def _coverage(test: Dataset, held_out: HeldOut) -> tuple[Coverage, ...]:
    if held_out.lower is None or held_out.upper is None:
        return ()
    return tuple(measure_coverage(test, held_out.predicted, held_out.lower, held_out.upper))
