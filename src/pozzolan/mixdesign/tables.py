"""Proposed mixes as people read them, on a terminal or a page."""

from typing import Any

import numpy as np
import pandas as pd

from pozzolan.figures.labels import amount, names_of, unit_of
from pozzolan.mixdesign.batching import Batches
from pozzolan.mixdesign.checks import with_fractiles
from pozzolan.mixdesign.proposals import Design
from pozzolan.mixdesign.sheet import batch_sheet
from pozzolan.mixdesign.statement import statement
from pozzolan.wording import listed, number

TRIAL_LITRES = 20


def headline(design: Design) -> str:
    parts = design.problem.space.ingredients
    amounts = dict.fromkeys(unit_of(each.column) for each in parts.each if design.X[:, each.position].any())
    return (
        f"Request: {statement(design.problem)}. "
        f"Amounts are in {' or '.join(filter(None, amounts))}, and CO₂e in kg/m³."
    )


def caution(design: Design) -> str:
    problem = design.problem
    intervals = with_fractiles(problem.model).intervals
    assert intervals is not None
    if problem.precedents.for_workability:
        workability = (
            "Workability was not checked, which takes a model of slump (--require). Each mix only has a "
            "precedent: a tested one with no more water and plasticizer."
        )
    else:
        names = " and ".join(side.name for side in problem.sides if side.assures_workability)
        workability = f"Workability rests on the 90% interval of {names}, so measure it in the trial."
    general = "These are proposals for trial batches, not certified designs."
    return f"{general} {workability} {intervals.caveat}".strip()


def printable(design: Design) -> str:
    """The batch sheet of every mix, as HTML."""
    problem, target = design.problem, design.problem.model.schema.target
    facts = []
    for mix in range(len(design.X)):
        own = {name: design.mixes[name][mix] for name in design.mixes.columns[design.X.shape[1] :]}
        own = {name.removeprefix("designed_"): value for name, value in own.items()}
        figures = [f"w/b {own['mix_wb']:.2f}", f"{own['co2']:.0f} kg CO₂e/m³"]
        figures += [f"cost {number(own['cost'])} per m³"] if problem.is_priced else []
        facts.append(
            [
                f"Forecast{problem.strengths[-1].when}: {amount(own['prediction'], target)}, with a 5% "
                f"fractile of {amount(own['lower_5pct'], target)}",
                ", ".join(figures),
                *(
                    f"Saving in {what} against the current mix: {own[f'{name}_saving_pct']:g}%"
                    for name, what in (("co2", "carbon"), ("cost", "cost"))
                    if f"{name}_saving" in own
                ),
                f"Precedent {own['precedent']}: {own['precedent_amounts']}",
            ]
        )
    weights = Batches.of(problem.space.ingredients, design.X, problem.request.batch or TRIAL_LITRES)
    held = [f"As in the tested mixes: {listed(problem.kind.held, 8)}."] if problem.kind.held else []
    notes = [caution(design), *problem.code_notes, *held]
    return batch_sheet(weights, design.X, statement(problem), facts, notes)


def overview(design: Design) -> pd.DataFrame:
    """A row for each mix, without the inputs that are held or the ingredients that none of them has."""
    problem, X, mixes = design.problem, design.X, design.mixes
    schema, parts = problem.model.schema, problem.space.ingredients
    names, answers = names_of(schema), problem.forecast(X, problem.strengths[-1].age)
    shown = [
        i for i in range(len(names)) if (i in parts.positions or problem.space.free[i]) and X[:, i].any()
    ]
    columns: list[tuple[str, Any]] = [
        ("Mix", np.arange(1, len(X) + 1)),
        *((names[i], X[:, i].round(3)) for i in shown),
    ]
    columns += [("w/b", parts.water_binder(X).round(2)), ("CO₂e", parts.co2(X).round())]
    if problem.is_priced:
        columns.append(("Cost", _rounded(parts.cost(X))))
    for name, title in (("co2", "CO₂e"), ("cost", "Cost")):
        if f"{name}_saving" in mixes:
            saved = mixes[[f"{name}_saving", f"{name}_saving_pct"]].to_numpy()
            columns.append((f"{title} saved", [f"{number(size)} ({share:.0f}%)" for size, share in saved]))
    columns.append(("Predicted", _rounded(answers["prediction"])))
    columns.append(("5% fractile", _rounded(answers["lower_5pct"])))
    for each in problem.strengths[:-1]:
        columns.append((f"5%, {each.age:g} d", _rounded(mixes[f"lower_5pct_{each.age:g}d"])))
    columns += [(side.name, side.printed(mixes)) for side in problem.sides]
    columns += [("Nearest tested", mixes["nearest_tested"]), ("Measured", _measured(design))]
    return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)


def batches(design: Design, litres: float) -> pd.DataFrame:
    weights = Batches.of(design.problem.space.ingredients, design.X, litres).columns()
    used = {name.removeprefix("batch "): column for name, column in weights.items() if column.any()}
    return pd.DataFrame({"Mix": np.arange(1, len(design.X) + 1), **used})


def beside_nearest(design: Design, mix: int) -> pd.DataFrame:
    """One mix's inputs and strength, and those of the tested mix that is most like it."""
    model, row = design.problem.model, design.mixes.iloc[mix]
    pair = np.array([design.X[mix], design.nearest[mix]])
    rows = [
        [name, *(amount(value, column) for value in values)]
        for name, column, values in zip(names_of(model.schema), model.schema.inputs, pair.T, strict=True)
    ]
    rows.append(["CO₂e", *(f"{co2:.0f} kg/m³" for co2 in design.problem.space.ingredients.co2(pair))])
    predicted, measured = (
        amount(row[name], model.schema.target) for name in ("prediction", "nearest_measured")
    )
    rows.append(["Strength", f"{predicted}, predicted", f"{measured}, measured"])
    return pd.DataFrame(rows, columns=["", f"Mix {mix + 1}", f"Nearest tested ({row['nearest_tested']})"])


def _rounded(values: np.ndarray) -> list[float]:
    return [float(number(value)) for value in values]


def _measured(design: Design) -> list[str]:
    """With its age, where that is not the one asked for."""
    model = design.problem.model
    texts = [number(value) for value in design.mixes["nearest_measured"]]
    if (age := model.schema.age) is None:
        return texts
    return [
        text if tested == design.X[0, age] else f"{text} at {amount(tested, model.schema.inputs[age])}"
        for text, tested in zip(texts, design.mixes["nearest_age"], strict=True)
    ]
