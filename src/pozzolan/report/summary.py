"""What an engineer needs to know first, in plain words."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pozzolan.data.schema import Column
from pozzolan.evaluation.gates import fails_against_baseline
from pozzolan.evaluation.sentences import about_leak, about_repeats, about_support
from pozzolan.figures.labels import amount, before_numbers, header_of, names_of, unit_of
from pozzolan.report.data import fate
from pozzolan.report.evidence import Evidence
from pozzolan.report.leaderboard import about_refitted_winner
from pozzolan.scoring.forward import FORWARD
from pozzolan.scoring.metrics import LABELS
from pozzolan.scoring.splittings import BY_BATCH, BY_MIX, BY_ROW
from pozzolan.wording import counted, listed, number

MOST_RANGES, MOST_DRIVERS, MOST_FINDINGS = 10, 4, 5
CLEAR_TREND = 0.6  # rank correlation of an input with its SHAP values
FAULTS = {
    "dips_with_age": "growing older at some point lowers the prediction",
    "rises_with_water": "5% more water alone raises the prediction",
}


def summary(targets: Sequence[Evidence]) -> dict[str, list[str]]:
    """The questions and their answers, for each of a version's targets."""
    return {about(each, asked, targets): told for each in targets for asked, told in answers(each).items()}


def about(evidence: Evidence, text: str, targets: Sequence[Evidence]) -> str:
    """The text, after the name of its target if there are several."""
    return f"{header_of(evidence.schema.target)}: {text}" if len(targets) > 1 else text


def answers(evidence: Evidence) -> dict[str, list[str]]:
    """Each question with its paragraphs."""
    return {
        "How far off is it on a new mix?": list(_accuracy(evidence)),
        "Where may it be used?": list(_domain(evidence)),
        "What drives it?": list(_drivers(evidence)),
        "What is wrong with the data?": list(_findings(evidence)),
    }


def _accuracy(evidence: Evidence) -> Iterator[str]:
    evaluation, target = evidence.evaluation, evidence.schema.target
    held_out, metric = evaluation.held_out, "accuracy" if target.classes else "mae"

    def verdict(level: str) -> str:
        value, (low, high) = evidence.levels[level].scores[metric], evidence.levels[level].intervals[metric]
        if target.classes:
            return f"was right for {value:.0%} of the rows (95% interval {low:.0%} to {high:.0%})"
        return f"was off by {amount(value, target)} on average (95% interval {number(low)} to {number(high)})"

    tested = evidence.splitting
    if tested == BY_MIX:
        mixes = counted(len(set(held_out.mixes)), "mix", "mixes")
        yield f"On {mixes} that it had never seen, it {verdict(tested.name)}."
    elif BY_MIX.name in evidence.levels:
        yield f"With whole mixes held out, its settings gave a model that {verdict(BY_MIX.name)}."
    if BY_BATCH.name in evidence.levels:
        yield (
            f"The table repeats its designs. On a new batch of a known design, it {verdict(BY_BATCH.name)}. "
            f"The figures that follow are for {tested.label}."
        )
    if tested.is_leaky:
        yield (
            f"It was tuned and tested on random rows, where it {verdict(tested.name)}. That is leaky: "
            "it had seen many of those mixes at other ages, and most scores below flatter it in the same way."
        )
    elif tested == BY_MIX and BY_ROW.name in evaluation.stricter:
        yield f"On random rows, which is leaky, it {verdict(BY_ROW.name)}. {about_leak(evaluation)}"
    if spread := about_repeats(evaluation):
        yield spread
    guess = evaluation.baseline[metric]
    if target.classes:
        yield f"Always naming the commonest class is right for {guess:.0%}."
    else:
        overall = evaluation.coverage[0]
        worst = np.quantile(np.abs(held_out.predicted - held_out.measured), 0.9)
        yield (
            f"Nine predictions in ten were within {amount(worst, target)}, and the {LABELS['rmse']} was "
            f"{amount(evaluation.test['rmse'], target)}. Always guessing {held_out.baseline_name} is off by "
            f"{amount(guess, target)} on average. The {100 * evaluation.confidence_level:g}% intervals, "
            f"about ±{amount(overall.width / 2, target)}, held for {overall.covered:.0%} of the rows."
        )
    yield from about_support(evaluation)
    if FORWARD.name in evidence.levels:
        yield f"On later months, which is what to expect in production, it {verdict(FORWARD.name)}."
    if "new_base" in evidence.levels:
        yield f"On a new base concrete of binders, water and aggregates, it {verdict('new_base')}."
    if "new_source" in evidence.levels:
        yield f"On a new source, which is what another laboratory is, it {verdict('new_source')}."
    if like_for_like := about_refitted_winner(evidence):
        yield like_for_like
    if failure := fails_against_baseline(held_out):
        yield f"Do not rely on it: {failure}."


def _domain(evidence: Evidence) -> Iterator[str]:
    schema, domain, names = evidence.schema, evidence.model.domain, names_of(evidence.schema)
    shown = sorted(evidence.ranked[:MOST_RANGES])
    ranges = [
        f"{before_numbers(names[i])} {_tested(schema.inputs[i], domain.low[i], domain.high[i])}"
        for i in shown
    ]
    if len(shown) < len(names):
        ranges.append("and the other inputs as under Statistics")
    yield f"Within what was tested: {'; '.join(ranges)}."
    yield (
        "A prediction outside these ranges, or for a mix unlike any tested one, comes with a warning, as "
        f"{evidence.evaluation.held_out.flagged.mean():.0%} of the held-out rows did. The model was tested "
        "only on the materials and methods behind this table, so confirm a mix by a trial batch."
    )


def _tested(column: Column, low: float, high: float) -> str:
    if column.categories:
        return f"one of {listed(column.categories, MOST_RANGES)}"
    ends = (np.format_float_positional(each, 4, fractional=False, trim="-") for each in (low, high))
    return f"{' to '.join(ends)} {unit_of(column)}".strip()


def _drivers(evidence: Evidence) -> Iterator[str]:
    schema, explanation, names = evidence.schema, evidence.explanation, names_of(evidence.schema)
    if not evidence.ranked:
        yield "No input varies in this table, so every effect comes from general knowledge of concrete."
        return
    drivers = []
    for i in evidence.ranked[:MOST_DRIVERS]:
        size = explanation.sizes[i]
        words = f"{100 * size:.1f} points" if explanation.label else amount(size, schema.target)
        trend = pd.DataFrame([explanation.X[:, i], explanation.values[:, i]]).T.corr("spearman").iloc[0, 1]
        if abs(trend) > CLEAR_TREND and not schema.inputs[i].categories:
            words += f", more {'raises' if trend > 0 else 'lowers'} it"
        drivers.append(f"{before_numbers(names[i])} ({words})")
    what = f"the probability of class '{explanation.label}'" if explanation.label else "the prediction"
    yield f"By how far each typically moves {what}: {listed(drivers)}."
    yield "These are patterns in this table. They need not be causes."
    for name, share in evidence.evaluation.winning_entry.faults.items():
        if share >= 0.01:
            yield f"Unlike in real concrete, {FAULTS[name]} for {share:.0%} of the held-out mixes."


def _findings(evidence: Evidence) -> Iterator[str]:
    findings = evidence.inspection.findings
    # One of each kind, so that a run of alike findings does not hide the others.
    kinds = list(dict.fromkeys(each.kind for each in findings))[:MOST_FINDINGS]
    shown = [next(each for each in findings if each.kind == kind) for kind in kinds]
    for each in shown:
        yield evidence.with_labels(each.message) + f" ({each.count:,} of the rows, {fate(each)}.)" * bool(
            each.count
        )
    if len(findings) > len(shown):
        yield f"The audit below lists {len(findings) - len(shown)} more."
    if not findings:
        yield "The audit found nothing to query."
