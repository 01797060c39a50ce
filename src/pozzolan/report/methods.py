"""A paragraph for a paper's methods, made from what really ran."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pozzolan.data.columns.headers import closest
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.equations.assessment import why_no_equation
from pozzolan.evaluation.sentences import about_repeats
from pozzolan.evaluation.verdict import TRAINED_ON
from pozzolan.figures.labels import family_name, name_of, names_of, with_unit
from pozzolan.report.evidence import Evidence
from pozzolan.report.leaderboard import is_winners_test
from pozzolan.report.modelling import about_choice, about_model
from pozzolan.report.rivals import about_tests
from pozzolan.report.search import sampler_of
from pozzolan.scoring.folds import FOLDS
from pozzolan.scoring.metrics import LABELS
from pozzolan.wording import counted, listed, number, quoted


def methods(evidence: Evidence) -> str:
    return " ".join(sentence for part in (_data, _search, _test, _software) for sentence in part(evidence))


def _data(evidence: Evidence) -> Iterator[str]:
    data, target, validation = evidence.data, evidence.schema.target, evidence.recipe.validation
    is_leaky = evidence.splitting.is_leaky
    what = f"the class of {name_of(target)}" if target.classes else with_unit(name_of(target), target)
    yield (
        f"A model of {what} was built from {counted(len(data), 'row', 'rows')}"
        f"{'' if is_leaky else ' of ' + counted(data.mix_count, 'mix', 'distinct mixes')}, with "
        f"{listed(names_of(data.schema), 20)} as inputs."
    )
    if filters := evidence.recipe.data.where:
        headers = [*evidence.schema.names, *evidence.schema.left_out, target.name]
        found = (next(iter(closest(name, headers)), name) for name in filters)
        yield evidence.with_labels(
            f"The rows were selected from the table by their values of {quoted(found)}."
        )
    if target.threshold is not None:
        yield f"The two classes were divided at {target.threshold:g}."
    if target.conversion:
        yield "Strengths were converted to those of the standard cylinder."
    if excluded := evidence.inspection.rows - len(data):
        yield f"Rows left out beforehand as impossible: {excluded:,}."
    if validation.drop_outliers and not target.classes:
        yield "Outliers by Grubbs' test at 5% were removed from the training rows only."
    if is_leaky:
        yield "Rows were split at random, so that a mix may be in both the training and the test rows."
    else:
        yield (
            "Rows with the same amounts and materials, and batches of one design, were one mix, and every "
            f"split kept {evidence.splitting.units} whole."
        )
    if not is_leaky and (label := evidence.schema.mix_column):
        yield evidence.with_labels(f"The labels in {label!r} joined rows too.")
    yield from _splits(evidence)


def _splits(evidence: Evidence) -> Iterator[str]:
    validation, searches = evidence.recipe.validation, len(evidence.tuning.selections)
    folds, extent = max(1, (searches - 1) // validation.repeats), evidence.evaluation.held_out.extent
    share = f"{100 * (validation.test_size or 1 / FOLDS):g}% of the {evidence.splitting.units}"
    is_searched = evidence.tuning.served.searched
    if not is_searched and evidence.data.mix_count < MIN_MIXES:
        others = "the others" if evidence.data.mix_count > 1 else "general knowledge alone"
        yield f"Each mix was held out in turn, and predicted from {others} ({extent})."
        return
    if folds > 1:
        search = " from a search of its own" * is_searched
        size = f", of {share}," if validation.test_size else ""
        yield f"Each of {folds} outer folds{size} was held out in turn{search} ({extent})."
    else:
        unseen = ", and had no part in the search" * is_searched
        yield f"{'' if validation.test_size else 'About '}{share} were held out ({extent}){unseen}."
    if validation.repeats > 1:
        yield f"The split was made {validation.repeats} times, and the predictions pooled."
    if searches > 1 and is_searched:
        yield "A last search on all rows gave the final model."


def _search(evidence: Evidence) -> Iterator[str]:
    served, evaluation, recipe = evidence.tuning.served, evidence.evaluation, evidence.recipe
    trials = [trial for trial in evidence.tuning.trials if trial.partition == served.partition]
    counts = Counter(family_name(trial.study) for trial in trials)
    samplers = list(dict.fromkeys(filter(None, map(sampler_of, trials))))
    how = f"Settings were searched with {listed(samplers)}" if samplers else "Preset settings were compared"
    pruned = sum(trial.outcome.state == "pruned" for trial in trials)
    if served.searched:
        yield (
            f"{how}, by the {LABELS[evidence.evaluation.loss]} of {recipe.validation.folds}-fold "
            f"cross-validation within the training rows (trials: "
            f"{listed([f'{name} {count}' for name, count in counts.items()], len(counts))}"
            f"{f'; {pruned} stopped early' if pruned else ''})."
        )
        yield from about_choice(served)
    shares = [f"{family_name(name)} ({share:.0%})" for name, share in evaluation.weights.items()]
    winner = (
        f"a weighted mean of {listed(shares, len(shares))}"
        if len(shares) > 1
        else family_name(evaluation.winner)
    )
    if served.searched:
        yield f"Cross-validation chose {winner}, which was refitted on all rows after testing."
    else:
        yield f"With so few mixes nothing was tuned: a {winner} with fixed settings was fitted on all rows."
    if borrowing := evaluation.borrowing:
        tables = listed(Path(file).name for file in recipe.data.borrow)
        yield (
            f"A further {borrowing.rows:,} rows, from {tables}, were never tested on, and had no copy of a "
            "tested mix. A learner trained on them only where that did not raise its cross-validated error. "
            f"The final model {'uses them' if borrowing.is_used else 'does not use them'}."
        )
    if not is_winners_test(evaluation) and len(evidence.tuning.selections) > 1:
        yield "Each outer fold made that choice for itself, and the test scores are of those choices."
    yield from about_model(evidence.model, served)
    if verdict := evaluation.verdict:
        labelled = ", labelled by a model of those rows" if recipe.synthesis.labels == "model" else ""
        yield (
            f"A Gaussian copula (SDV) made {recipe.synthesis.rows:,} synthetic rows from the training rows "
            f"of each fold{labelled}. The inner folds chose to train on {TRAINED_ON[verdict.served]}."
        )


def _test(evidence: Evidence) -> Iterator[str]:
    evaluation = evidence.evaluation
    are_few = len(set(evaluation.held_out.mixes)) < MIN_MIXES and not evidence.schema.target.classes
    scores = [
        f"{evidence.metric_label(name)} = {number(value)} [{', '.join(map(number, span))}]"
        for name, value in list(evaluation.test.items())[:3]
        if (span := evaluation.test_intervals.get(name))
    ]
    yield (
        f"The held-out rows, of {evidence.tested_on}, gave {listed(scores)}, with 95% bootstrap intervals "
        f"over {evidence.splitting.units}{', widened to those of normal errors' * are_few}."
    )
    if spread := about_repeats(evaluation):
        yield spread
    if evaluation.coverage:
        kind = "The process's own" if evaluation.reliance else "Conformal"
        yield (
            f"{kind} {100 * evaluation.confidence_level:g}% prediction intervals covered "
            f"{evaluation.coverage[0].covered:.0%} of them."
        )
    if laws := [name for name, each in evidence.formulas.items() if each.equation]:
        yield f"{listed(laws)} were fitted to the same training rows, and scored on the same held-out rows."
    if not why_no_equation(evidence.data):
        yield (
            "The equation's terms were added and swapped one at a time in a ridge regression, and their "
            "number was chosen by cross-validation, without the rows that it was scored on."
        )
    if len(evaluation.leaderboard) > 1 or evidence.formulas:
        yield f"Models were compared by {about_tests(evidence)}."
    yield (
        f"Interventional SHAP values of the whole model were estimated by permutation sampling for "
        f"{len(evidence.explanation.X)} rows."
    )


def _software(evidence: Evidence) -> Iterator[str]:
    versions = [f"{name} {version}" for name, version in evidence.libraries.items()]
    yield (
        f"The work used {listed(versions, len(versions))}, with seed {evidence.recipe.seed} and data hash "
        f"{evidence.data.digest}."
    )
