"""The formula, tables and sentences that present an equation, in whichever file it goes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.equations.assessment import Assessment
from pozzolan.equations.form import Equation, Factor, Quantity
from pozzolan.equations.notation import (
    Named,
    choose_symbols,
    signed_terms,
    write_number,
    write_quantity,
    write_term,
)
from pozzolan.figures.labels import name_of, names_of, unit_of, with_unit
from pozzolan.formats.document import Item
from pozzolan.scoring.metrics import IN_THE_TARGETS_UNIT, LABELS, score
from pozzolan.wording import listed, number

METRICS = ("rmse", "mae", "r2")
USELESS = 0.95  # of the error of predicting the mean


@dataclass(frozen=True)
class Symbol:
    """One line of an equation's legend. Its value is valid from `low` to `high`, and `blank` if unknown."""

    symbol: str
    meaning: str
    unit: str = ""
    low: float | None = None
    high: float | None = None
    blank: float | None = None


@dataclass(frozen=True, eq=False)
class Written:
    """An equation with its symbols."""

    equation: Equation

    @cached_property
    def _chosen(self) -> tuple[str, dict[Named, str]]:
        return choose_symbols(self.equation)

    @property
    def target(self) -> str:
        return self._chosen[0]

    @property
    def symbols(self) -> dict[Named, str]:
        return self._chosen[1]

    def formula(self, on_one_line: bool = True) -> str:
        start = f"{self.target} = {'exp(' * self.equation.exponential}"
        joint = " " if on_one_line else "\n" + " " * len(start)
        terms = signed_terms(self.equation, self.symbols, "text")
        return start + joint.join(terms) + ")" * self.equation.exponential

    @cached_property
    def legend(self) -> dict[Named | None, Symbol]:
        """The target, under None, then each input, sum, ratio and category."""
        equation, symbols = self.equation, self.symbols
        schema, names = equation.schema, names_of(equation.schema)
        target = schema.target
        specimen = f", of {target.specimen}s" if target.specimen else ""
        lines: dict[Named | None, Symbol] = {
            None: Symbol(self.target, name_of(target) + specimen, unit_of(target))
        }
        for quantity, (low, high) in equation.ranges.items():
            first, unit, blank = quantity.over[0], unit_of(schema.inputs[quantity.over[0]]), None
            if quantity.under:
                meaning, unit = "Ratio", ""
            elif len(quantity.over) > 1:
                meaning = "Sum of " + listed(
                    (symbols[Quantity((i,))] for i in quantity.over), len(quantity.over)
                )
            else:
                meaning = names[first]
                if schema.inputs[first].blank_is_zero or np.isnan(equation.seen[:, first]).any():
                    blank = float(equation.usual[first])
            lines[quantity] = Symbol(write_quantity(quantity, symbols), meaning, unit, low, high, blank)
        for factor, symbol in symbols.items():
            if isinstance(factor, Factor):
                [i] = factor.quantity.over
                label = (schema.inputs[i].categories or ())[int(factor.constant)]
                lines[factor] = Symbol(symbol, f"1 if {names[i]} is {label}, or else 0")
        return lines

    @property
    def conditions(self) -> list[str]:
        """What limits its validity besides the ranges in the legend."""
        equation, sentences = self.equation, []
        names, inputs = names_of(equation.schema), equation.inputs
        for i, labels in equation.categories.items():
            sentences.append(
                f"It holds where {names[i]} is {listed((each or 'blank' for each in labels), 30, 'or')}."
            )
        unused = [_with_span(equation, i, name) for i, name in enumerate(names) if i not in inputs]
        if unused:
            sentences.append(f"It does not use {listed(unused, 20, 'or')}.")
        return sentences

    @property
    def text(self) -> str:
        lines = []
        for each in self.legend.values():
            unit = f" ({each.unit})" * bool(each.unit)
            span = "" if each.low is None else f", from {_exact(each.low)} to {_exact(each.high)}"
            blank = "" if each.blank is None else f"; {_exact(each.blank)} if blank"
            lines.append(f"  {each.symbol:<7} {each.meaning}{unit}{span}{blank}")
        return "\n".join([self.formula(on_one_line=False), "", "where", *lines, "", *self.conditions]).strip()


def accuracy_sentences(assessment: Assessment) -> list[str]:
    equation, folds = assessment.equation, len(assessment.by_fold)
    unit = f" {unit_of(equation.schema.target)}".rstrip()
    own, full = (number(scores["rmse"]) + unit for scores in (assessment.test, assessment.model_test))
    low, high = map(number, assessment.test_intervals["rmse"])
    sentences = [
        f"On {assessment.subject} its RMSE is {own} (95% interval {low} to {high}), "
        f"and the full model's is {full}."
    ]
    if folds == 1:
        sentences.append("Those rows had no part in choosing its terms or coefficients.")
    else:
        sentences.append(
            f"Each of {folds} folds was predicted by an equation chosen and fitted without it. "
            "The printed one was then made in the same way from all rows."
        )
    baseline = score(assessment.held_out.measured, assessment.held_out.baseline)
    if assessment.test["rmse"] >= USELESS * baseline["rmse"]:
        sentences.append("It does little or no better than the mean, so do not rely on it.")
    if undefined := np.isnan(assessment.estimates).sum():
        sentences.append(
            f"It has no value for {undefined} of the held-out rows, which are scored at the mean."
        )
    if equation.uses_knowledge:
        sentences.append("The fit started from Pozzolan's built-in knowledge of compressive strength.")
    return sentences


def errors_table(assessment: Assessment) -> pd.DataFrame:
    measured, inside = assessment.held_out.measured, assessment.in_range
    rows = {
        "Equation, held-out rows": (len(measured), assessment.test),
        "Full model, held-out rows": (len(measured), assessment.model_test),
    }
    if inside.any() and not inside.all():
        for name, predicted in {
            "Equation": assessment.predicted,
            "Full model": assessment.held_out.predicted,
        }.items():
            rows[f"{name}, those in range"] = int(inside.sum()), score(measured[inside], predicted[inside])
    rows["Equation, its training rows"] = len(assessment.equation.seen), assessment.train
    target = assessment.equation.schema.target
    headers = [
        with_unit(LABELS[name], target) if name in IN_THE_TARGETS_UNIT else LABELS[name] for name in METRICS
    ]
    return pd.DataFrame(
        [
            [name, size, *(scores.get(each, np.nan) for each in METRICS)]
            for name, (size, scores) in rows.items()
        ],
        columns=["Scored", "Rows", *headers],
    )


def tables(assessment: Assessment) -> list[Item]:
    """The terms, the legend and the errors. Coefficients and limits are text, so that nothing rounds them."""
    equation = assessment.equation
    written = Written(equation)
    terms = pd.DataFrame(
        {
            "Term": [write_term("", term, written.symbols, "text") or "1" for term in equation.terms],
            "Coefficient": map(write_number, equation.coefficients),
        }
    )
    total = f"ln({written.target})" if equation.exponential else written.target
    legend = pd.DataFrame(
        [
            [each.symbol, each.meaning, each.unit, *map(_exact, (each.low, each.high, each.blank))]
            for each in written.legend.values()
        ],
        columns=["Symbol", "Meaning", "Unit", "From", "To", "If blank"],
    )
    return [
        Item(
            "equation", "An equation", f"{total} is the sum of each term times its coefficient.", table=terms
        ),
        Item(
            "equation_symbols",
            "The equation's symbols and range of validity",
            " ".join(["The ranges are those of the rows that it was fitted on.", *written.conditions]),
            table=legend.loc[:, legend.ne("").any()],
        ),
        Item(
            "equation_errors",
            "The equation's error",
            " ".join(accuracy_sentences(assessment)),
            table=errors_table(assessment),
        ),
    ]


def _exact(value: float | None) -> str:
    return "" if value is None else write_number(value)


def _with_span(equation: Equation, position: int, name: str) -> str:
    column, values = equation.schema.inputs[position], equation.seen[:, position]
    if column.categories or np.isnan(values).all():
        return name
    span = " to ".join(dict.fromkeys(map(number, (np.nanmin(values), np.nanmax(values)))))
    return f"{name} (tested at {span} {unit_of(column)}".rstrip() + ")"
