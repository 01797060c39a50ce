"""An evaluation, as it is printed."""

from collections.abc import Sequence
from typing import Any

from pozzolan.cli.console import cell, show_table, span
from pozzolan.evaluation.record import Evaluation
from pozzolan.evaluation.sentences import about_leak, about_repeats, about_support
from pozzolan.evaluation.targets import describe_target
from pozzolan.scoring.forward import FORWARD
from pozzolan.scoring.metrics import LABELS
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.wording import number


def show_evaluations(evaluations: Sequence[Evaluation], protocol: str) -> None:
    """That of each of a version's targets, under its name if there are several."""
    for position, each in enumerate(evaluations):
        if len(evaluations) > 1:
            print("\n" * bool(position) + describe_target(each.held_out.target), end="\n\n")
        show_evaluation(each, protocol)


def evaluations_json(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    """The first target's figures, and under `further` those of any others."""
    further = [{"target": each.held_out.target.name, **evaluation_json(each)} for each in evaluations[1:]]
    return evaluation_json(evaluations[0]) | ({"further": further} if further else {})


def show_evaluation(evaluation: Evaluation, protocol: str) -> None:
    held_out, (loss, *others) = evaluation.held_out, evaluation.test
    others = others[:2]
    headers = ["Family", "Trials", f"CV {LABELS[loss]}", f"Test {LABELS[loss]}", "95% interval"]
    rows: list[list[object]] = [
        [
            entry.family + " *" * (entry.family == evaluation.winner),
            entry.trials,
            entry.cv[loss],
            entry.test[loss],
            span(entry.test_intervals.get(loss)),
            *(entry.test.get(name) for name in others),
        ]
        for entry in evaluation.leaderboard
    ]
    if evaluation.test != evaluation.winning_entry.test:
        own, interval = evaluation.test, span(evaluation.test_intervals.get(loss))
        rows.append(["(the model)", None, None, own[loss], interval, *map(own.get, others)])
    rival = "(majority class)" if held_out.target.classes else f"({held_out.baseline_name})"
    rows.append([rival, None, None, evaluation.baseline[loss], "", *map(evaluation.baseline.get, others)])
    show_table([*headers, *(f"Test {LABELS[name]}" for name in others)], rows)
    shares = ", ".join(f"{share:.0%} {name}" for name, share in evaluation.weights.items())
    if evaluation.reliance:
        print("\n* Fitted with fixed settings, since a search of so few mixes would choose by luck.")
    else:
        print(f"\n* Chosen by cross-validation alone{f': {shares}' if len(evaluation.weights) > 1 else ''}.")
    if evaluation.leaderboard[0].family != evaluation.winner:
        print(f"  The lead of {evaluation.leaderboard[0].family} is small enough to be luck.")

    unit = f" {held_out.target.unit}" if held_out.target.unit and not held_out.target.classes else ""

    def sentence(where: str, scores: dict[str, float], intervals: dict[str, tuple[float, float]]) -> str:
        rest = ", ".join(f"{LABELS[name]} {number(scores[name])}" for name in others if name in scores)
        return f"On {where}: {LABELS[loss]} {cell(scores[loss])}{unit} ({span(intervals.get(loss))}), {rest}."

    if evaluation.test != evaluation.winning_entry.test:
        print("  Each outer fold chose for itself, and (the model) scores those choices. Quote that figure.")
    print(sentence(evaluation.subject(protocol), evaluation.test, evaluation.test_intervals))
    if spread := about_repeats(evaluation):
        print(f"  {spread}")
    if evaluation.coverage:
        overall = evaluation.coverage[0]
        print(
            f"  The {evaluation.confidence_level:.0%} intervals held for {overall.covered:.0%} of the rows, "
            f"and are {cell(overall.width)}{unit} wide on average."
        )
    for text in about_support(evaluation):
        print(f"  {text}")
    for name, test in evaluation.stricter.items():
        print(sentence(SPLITTINGS[name].label, test.scores, test.intervals))
        if SPLITTINGS[name].is_leaky:
            print(f"  {about_leak(evaluation)}")
        elif test.covered is not None:
            print(f"  The intervals held for {test.covered:.0%} of those rows.")
    if evaluation.about_level:
        print(evaluation.about_level)
    if evaluation.verdict:
        print(evaluation.verdict.sentence)


def evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    leaderboard = [
        {"family": entry.family, "trials": entry.trials, **entry.metrics, "settings": entry.settings}
        for entry in evaluation.leaderboard
    ]
    fields = evaluation.model_dump(mode="json", exclude={"winner", "leaderboard", "held_out", "seconds"})
    if evaluation.forward:
        fields["forward"] = {**fields["stricter"][FORWARD.name], "static": evaluation.forward.static}
    if evaluation.verdict:
        fields["verdict"]["sentence"] = evaluation.verdict.sentence
    return {"family": evaluation.winner, **fields, "leaderboard": leaderboard}
