"""An equation as a LaTeX file, with its legend and its errors."""

import re

from pozzolan.equations.assessment import Assessment
from pozzolan.equations.description import Written, tables
from pozzolan.equations.notation import signed_terms
from pozzolan.formats.latex import escape, standalone, table_latex

TERMS_IN_A_LINE = 2  # which fit across a page, however long


def display(written: Written) -> str:
    """The formula alone, as an environment of amsmath."""
    symbols = {named: _italic(symbol) for named, symbol in written.symbols.items()}
    terms = signed_terms(written.equation, symbols, "latex")
    lines = (
        " ".join(terms[start : start + TERMS_IN_A_LINE]) for start in range(0, len(terms), TERMS_IN_A_LINE)
    )
    left = _italic(written.target)
    return "\n".join(
        [
            r"\begin{equation}\begin{aligned}",
            r"\ln " * written.equation.exponential + f"{left} = {{}} & " + " \\\\\n  & ".join(lines),
            r"\end{aligned}\end{equation}",
        ]
    )


def equation_latex(assessment: Assessment, title: str) -> str:
    _, *legend_and_errors = tables(assessment)
    parts = [rf"\section*{{{escape(title)}}}", display(Written(assessment.equation))]
    return standalone("\n\n".join(parts + [part for item in legend_and_errors for part in table_latex(item)]))


def _italic(symbol: str) -> str:
    """Letters as one word, and a closing number as a subscript."""
    word = re.sub(r"\d+$", r"_{\g<0>}", symbol)
    return word if len(word) == 1 else rf"\mathit{{{word}}}"
