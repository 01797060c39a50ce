"""An equation's symbols, and its formula as text, as LaTeX or for a spreadsheet.

Symbols are ASCII letters and digits, so nothing that a user wrote is ever part of a formula.
"""

import keyword
import re
from collections.abc import Mapping
from itertools import chain, count
from typing import Literal

from pozzolan.data.schema import AGGREGATES, BINDERS, Column, Role, Target
from pozzolan.equations.form import CATEGORY, LEVELLING, PLAIN, Equation, Factor, Quantity, Term
from pozzolan.figures.labels import name_of

Notation = Literal["text", "latex", "excel"]
# A symbol stands for an input, a sum of inputs, or one category of an input.
Named = Quantity | Factor

USUAL_SYMBOLS = {
    Role.CEMENT: "C",
    Role.WATER: "W",
    Role.SLAG: "SL",
    Role.FLY_ASH: "FA",
    Role.SILICA_FUME: "SF",
    Role.FINE_AGGREGATE: "S",
    Role.COARSE_AGGREGATE: "G",
    Role.WATER_BINDER: "wb",
    Role.AGE: "t",
}
_FUNCTIONS = ("exp", "ln", "min", "sqrt")


def choose_symbols(equation: Equation) -> tuple[str, dict[Named, str]]:
    """The target's symbol, and the others: a short header as it is, the role's usual letters, or initials."""
    schema, taken = equation.schema, set(_FUNCTIONS)

    def unused(*wishes: str | None) -> str:
        stems = [wish for wish in wishes if wish] or ["x"]
        options = chain(stems, (f"{stems[-1]}{number}" for number in count(2)))
        taken.add(
            symbol := next(each for each in options if each not in taken and not keyword.iskeyword(each))
        )
        return symbol

    numeric = {i: column for i in equation.inputs if not (column := schema.inputs[i]).categories}
    symbols: dict[Named, str] = {
        Quantity((i,)): unused(own) for i, column in numeric.items() if (own := _own_symbol(column))
    }
    target = unused(_own_symbol(schema.target), "f" if schema.target.is_strength else "y")
    for quantity in equation.ranges:
        if len(quantity.over) > 1 and not quantity.under:
            role = schema.inputs[quantity.over[0]].role
            symbols[quantity] = unused("B" if role in BINDERS else "A" if role in AGGREGATES else "W")
    for i, column in sorted(numeric.items(), key=lambda pair: pair[1].role not in USUAL_SYMBOLS):
        if Quantity((i,)) not in symbols:
            usual = USUAL_SYMBOLS.get(column.role) if column.role else None
            symbols[Quantity((i,))] = unused(usual, _initials(column))
    for number, factor in enumerate((each for each in equation.factors if each.shape == CATEGORY), 1):
        symbols[factor] = unused(f"I{number}")
    return target, symbols


def write_quantity(quantity: Quantity, symbols: Mapping[Named, str]) -> str:
    return "/".join(symbols[Quantity(part)] for part in (quantity.over, quantity.under) if part)


def write_term(coefficient: str, term: Term, symbols: Mapping[Named, str], notation: Notation) -> str:
    factors = [_write_factor(factor, symbols, notation) for factor in term]
    if len(term) == 2 and term[0] == term[1]:
        base = factors[0]
        if term[0].shape != PLAIN:
            base = rf"\left({base}\right)" if notation == "latex" else f"({base})"
        factors = [f"{{{base}}}^2" if notation == "latex" else f"{base}^2"]
    joint = {"text": " * ", "latex": r" \cdot ", "excel": "*"}[notation]
    return joint.join(filter(None, [coefficient, *factors])).replace(f"{joint}1/", "/")


def signed_terms(equation: Equation, symbols: Mapping[Named, str], notation: Notation) -> list[str]:
    """The constant, then each term after its plus or minus sign."""
    constant, *slopes = equation.coefficients
    written = [write_number(constant, notation)]
    for slope, term in zip(slopes, equation.terms[1:], strict=True):
        sign = "- " if slope < 0 else "+ "
        written.append(sign + write_term(write_number(abs(slope), notation), term, symbols, notation))
    return written


def write_number(value: float, notation: Notation = "text") -> str:
    """With every digit that it has."""
    text = f"{value:z.12g}"
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text) if notation == "latex" else text


def _write_factor(factor: Factor, symbols: Mapping[Named, str], notation: Notation) -> str:
    if factor.shape == CATEGORY:
        return symbols[factor]
    x = write_quantity(factor.quantity, symbols)
    if factor.quantity.under and (
        factor.shape == PLAIN or (factor.shape == LEVELLING and notation != "latex")
    ):
        x = f"({x})"
    return getattr(factor.shape, notation).format(x=x, k=write_number(factor.constant, notation))


def _own_symbol(column: Column | Target) -> str | None:
    name = name_of(column.replace(label=None))
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,2}", name) and name.lower() != "age" else None


def _initials(column: Column) -> str:
    if "plastici" in name_of(column).lower():
        return "SP"
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", name_of(column))
    words = [word for word in words if len(word) > 2 or word[0].isupper()] or words
    return words[0][:3].capitalize() if len(words) == 1 else "".join(word[0] for word in words[:3]).upper()
