"""Proposed mixes as people read them, on a terminal or a page."""

from typing import Any

import numpy as np
import pandas as pd

from pozzolan.mixdesign.proposals import Design, batch_weights
from pozzolan.present.labels import amount, names_of, number, unit_of


def headline(design: Design) -> str:
    problem = design.problem
    unit, intervals = unit_of(problem.model.schema.target), problem.model.intervals
    assert intervals is not None
    wanted = " and ".join(f"{each.lower:.5g} {unit}".strip() + each.when for each in problem.strengths)
    amounts = dict.fromkeys(
        unit_of(each.column) for each in problem.space.ingredients.each if each.column.unit
    )
    return (
        f"Mixes whose {100 * intervals.confidence_level:g}% interval lies above {wanted}. "
        f"Amounts are in {' or '.join(amounts)}, and CO₂e in kg/m³. {intervals.caveat}"
    ).strip()


def caution(design: Design) -> str:
    """A search exploits a model's errors, and shows it most where it promises more than was measured."""
    general = "These are proposals for trial batches, not certified designs."
    if not design.problem.checks_workability:
        general += " Workability was not checked, which takes a model of slump (--require)."
    mixes, age = design.mixes, design.problem.model.schema.age
    is_short = mixes["nearest_measured"] < design.problem.strengths[-1].lower
    if age is not None:
        is_short &= mixes["nearest_age"] >= design.X[:, age]
    if not is_short.any():
        return general
    numbers = ", ".join(map(str, np.flatnonzero(is_short) + 1))
    return f"{general} Trust these least, since their nearest tested mix fell short: {numbers}."


def overview(design: Design) -> pd.DataFrame:
    """A row for each mix, without the inputs that are held or the ingredients that none of them has."""
    problem, X, mixes = design.problem, design.X, design.mixes
    schema, parts = problem.model.schema, problem.space.ingredients
    names, answers = names_of(schema), problem.model.answer(X)
    shown = [
        i for i in range(len(names)) if (i in parts.positions or problem.space.free[i]) and X[:, i].any()
    ]
    columns: list[tuple[str, Any]] = [
        ("Mix", np.arange(1, len(X) + 1)),
        *((names[i], X[:, i]) for i in shown),
    ]
    columns += [("w/b", parts.water_binder(X).round(2)), ("CO₂e", parts.co2(X).round())]
    if problem.is_priced:
        columns.append(("Cost", _rounded(parts.cost(X))))
    columns += [("Predicted", _rounded(answers["prediction"])), ("Lower", _rounded(answers["lower"]))]
    for each in problem.strengths[:-1]:
        columns.append((f"Lower, {each.age:g} d", _rounded(mixes[f"lower_{each.age:g}d"])))
    columns += [(side.name, _rounded(mixes[f"prediction_{side.name}"])) for side in problem.sides]
    columns += [("Nearest tested", mixes["nearest_tested"]), ("Measured", _measured(design))]
    return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)


def batches(design: Design, litres: float) -> pd.DataFrame:
    weights = batch_weights(design.problem, design.X, litres)
    used = {name.removeprefix("batch "): column for name, column in weights.items() if column.any()}
    return pd.DataFrame({"Mix": np.arange(1, len(design.X) + 1), **used})


def beside_nearest(design: Design, mix: int) -> pd.DataFrame:
    """One mix's inputs and strength, and those of the tested mix that is most like it."""
    model, row = design.problem.model, design.mixes.iloc[mix]
    pair = np.array([design.X[mix], model.data.X[design.nearest[mix]]])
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
