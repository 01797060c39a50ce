"""The families in the order that cross-validation gave them, and which score is the model's."""

import math
from collections import Counter
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pozzolan.evaluation.record import Evaluation
from pozzolan.figures.charts import interval_rows, name_rows, row_figure
from pozzolan.figures.labels import family_name
from pozzolan.figures.style import ORANGE, styled
from pozzolan.report.evidence import MODEL, Evidence, Exhibit
from pozzolan.scoring.metrics import LABELS
from pozzolan.wording import listed, number


def exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    evaluation = evidence.evaluation
    yield Exhibit("leaderboard", "Leaderboard", _about_choosing(evidence), table=leaderboard(evidence))
    yield Exhibit(
        "leaderboard_intervals",
        "Every family on the same test",
        "The families share the test's rows, so two intervals may overlap although one family is clearly "
        "better. Paired tests settle that.",
        ranking(evaluation, evaluation.loss, evidence.metric_label(evaluation.loss)),
    )


def is_winners_test(evaluation: Evaluation) -> bool:
    """False if the model's score is not its family's: folds chose otherwise, or added synthetic rows."""
    return evaluation.test == evaluation.winning_entry.test


def about_refitted_winner(evidence: Evidence) -> str:
    """Why a stricter test may show less error than the model's own. Empty if both are of one family."""
    evaluation = evidence.evaluation
    if len(evidence.tuning.selections) == 1 or len(evidence.levels) == 1:
        return ""
    own, quoted = (number(each[evaluation.loss]) for each in (evaluation.winning_entry.test, evaluation.test))
    return (
        f"The figure for {evidence.tested_on} includes the risk of choosing the wrong family. The other "
        f"levels refit {family_name(evaluation.winner)} alone, so compare them with its own "
        f"{LABELS[evaluation.loss]} of {own}, and not with the model's {quoted}."
    ) * (own != quoted)


def leaderboard(evidence: Evidence) -> pd.DataFrame:
    evaluation, label, (loss, *others) = evidence.evaluation, evidence.metric_label, evidence.evaluation.test
    rows = []
    for entry in evaluation.leaderboard:
        low, high = entry.test_intervals[loss]
        rows.append(
            {"Family": _name(evaluation, entry.family), "Trials": entry.trials}
            | {f"{part} {label(loss)}": s[loss] for part, s in (("Training", entry.train), ("CV", entry.cv))}
            | {f"Test {label(loss)}": entry.test[loss], "95% from": low, "95% to": high}
            | {f"Test {label(name)}": entry.test.get(name) for name in others[:2]}
        )
    if not is_winners_test(evaluation):
        low, high = evaluation.test_intervals[loss]
        rows.insert(
            0,
            dict.fromkeys(rows[0])
            | {"Family": MODEL, f"Test {label(loss)}": evaluation.test[loss], "95% from": low, "95% to": high}
            | {f"Test {label(name)}": evaluation.test[name] for name in others[:2]},
        )
    return pd.DataFrame(rows)


@styled()
def ranking(evaluation: Evaluation, loss: str, label: str) -> Figure:
    entries = evaluation.leaderboard
    figure, axes = row_figure(len(entries) + 1)
    spans = [entry.test_intervals[loss] for entry in entries]
    interval_rows(axes, [entry.test[loss] for entry in entries], spans, "Test, with its 95% interval")
    chosen_by = [entry.cv[loss] for entry in entries]
    axes.plot(chosen_by, range(len(entries)), "D", color=ORANGE, label="Cross-validation")
    name_rows(axes, [_name(evaluation, entry.family) for entry in entries])
    axes.set_xlabel(label)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def _about_choosing(evidence: Evidence) -> str:
    evaluation, (*outer, _) = evidence.evaluation, evidence.tuning.selections
    winner, leader = family_name(evaluation.winner), family_name(evaluation.leaderboard[0].family)
    if not evidence.tuning.served.searched:
        return f"With so few mixes nothing was tuned or chosen. The test is on {evidence.tested_on}."
    text = f"Cross-validation (CV) alone chose {winner}."
    if leader != winner:
        text += f" The lead of {leader} there is small enough to be luck."
    text += f" The test is on {evidence.tested_on}"
    if is_winners_test(evaluation):
        return f"{text}, and had no say.{_about_easy_test(evidence)}"
    text += ". The first row is the score to quote, and the rest of this report gives it for the model."
    if not outer:
        return f"{text} It is of {winner} with synthetic rows. The others trained on real rows alone."
    chosen = Counter(family_name(each.winner) for each in outer).most_common()
    return (
        f"{text} Each outer fold chose for itself, without its test rows: "
        f"{listed([f'{name} in {count}' for name, count in chosen], len(chosen))}"
        f"{', each with or without synthetic rows' * bool(evaluation.verdict)}. The first row scores those "
        f"choices. {winner} was picked with every row in view, so its own row may flatter the final model."
    )


def _about_easy_test(evidence: Evidence) -> str:
    """Cross-validation tends to flatter, so a test that is clearly better than it needs a word."""
    evaluation, metric = evidence.evaluation, evidence.evaluation.loss
    _, high = evaluation.test_intervals.get(metric, (0, math.inf))
    if len(evidence.tuning.selections) > 1 or evaluation.winning_entry.cv[metric] <= high:
        return ""
    return (
        " Its error is clearly below that of cross-validation, so the held-out rows are probably easier than "
        "the rest. Training with --repeats or --all-folds gives a steadier figure."
    )


def _name(evaluation: Evaluation, family: str) -> str:
    return family_name(family) + " (winner)" * (family == evaluation.winner and is_winners_test(evaluation))
