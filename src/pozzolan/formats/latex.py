"""A document as LaTeX that pdflatex compiles with standard packages."""

import re
from collections.abc import Iterator
from pathlib import Path

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from pozzolan.formats.document import Document, Item, as_printed, fit_to_page

PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,graphicx,iftex,longtable}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{mathptmx}\else\usepackage{fontspec}\fi
\setlength{\LTcapwidth}{\textwidth}
\setlength{\tabcolsep}{4pt}
\sloppy
% To print scripts that pdflatex lacks, use xelatex, and \setmainfont with a font that has them.
\newcommand{\spellmissing}[2]{%
  \ifPDFTeX\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{[U+#2]}\fi\fi}
"""
# ASCII's special signs, Greek and a few of mathematics need a command. LaTeX reads Latin letters as they are.
_NEEDS_COMMAND = re.compile("[ -~Α-Ωα-ω⁰⁴-⁹⁻₀-₉−√≈≤≥]")
_LIGATURE = re.compile(r"([-,'])(?=\1)")  # LaTeX would print two as one dash or quotation mark
_SCRIPTS = {
    **{ord(digit): rf"\textsubscript{{{value}}}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{
        ord(sign): rf"\textsuperscript{{{value}}}"
        for value, sign in zip("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True)
    },
    # After the \\ that ends a table's row, these would be read as its options.
    ord("["): "{[}",
    ord("*"): "{*}",
    ord("`"): r"\textasciigrave",
}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, _SCRIPTS), "defaults"],
    replacement_latex_protection="braces-all",
    unknown_char_warning=False,
)


def escape(text: str) -> str:
    """Text that LaTeX prints as it is written."""
    letters = (letter for letter in " ".join(text.split()) if letter.isprintable())
    escaped = (_ENCODER.unicode_to_latex(each) if _NEEDS_COMMAND.match(each) else each for each in letters)
    return _LIGATURE.sub(r"\1{}", "".join(escaped))


def document_latex(document: Document, folder: Path) -> str:
    """`folder` is where the file will be, from which its figures are found."""
    lines = [rf"\begin{{center}}\LARGE {escape(document.title)}\end{{center}}"]
    for heading, paragraphs in document.paragraphs.items():
        lines += [rf"\section*{{{escape(heading)}}}", *map(escape, paragraphs)]
    for heading, items in document.sections.items():
        lines.append(rf"\clearpage\section*{{{escape(heading)}}}")
        for item in items:
            lines += [_figure(item, item.figure.relative_to(folder))] if item.figure else table_latex(item)
    return standalone("\n\n".join(lines))


def standalone(body: str) -> str:
    """A whole file. pdflatex stops at a letter that its fonts lack, so there each prints as its code."""
    letters = sorted(letter for letter in set(body) if not letter.isascii())
    codes = "".join(f"\\spellmissing{{{letter}}}{{{ord(letter):04X}}}\n" for letter in letters)
    return f"{PREAMBLE}{codes}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _figure(item: Item, path: Path) -> str:
    return "\n".join(
        [
            r"\begin{figure}[!htbp]\centering",
            rf"\makebox[0pt]{{\includegraphics[scale=0.89]{{{path.as_posix()}.pdf}}}}% 190 mm to 170",
            rf"\caption{{{escape(item.full_caption)}}}\label{{fig:{item.name}}}",
            r"\end{figure}",
        ]
    )


def table_latex(item: Item) -> Iterator[str]:
    if item.formula:
        yield f"{escape(item.title)}:\n{item.formula}"
    if item.table is None:
        return
    for part, (table, widths) in enumerate(fit_to_page(as_printed(item.table))):
        columns = "".join(
            rf">{{\ragged{'left' if numeric else 'right'}\arraybackslash\hspace{{0pt}}}}"
            rf"p{{\dimexpr{width:.3f}\textwidth-2\tabcolsep}}"
            for numeric, width in zip(table.numeric, widths, strict=True)
        )
        caption = escape(item.full_caption + table.footnote)
        # A later part has no number of its own, so that tables are numbered as in Word.
        title = (
            rf"\caption*{{{escape(item.title)}, continued.}}\\"
            if part
            else rf"\caption{{{caption}}}\label{{tab:{item.name}}}\\"
        )
        header, *rows = (_row(cells, table.numeric) for cells in (table.headers, *table.rows))
        yield "\n".join(
            [
                rf"{{\footnotesize\begin{{longtable}}{{{columns}}}",
                title,
                rf"\toprule {header} \midrule\endfirsthead",
                rf"\toprule {header} \midrule\endhead",
                *rows,
                r"\bottomrule\end{longtable}}" + r"\addtocounter{table}{-1}" * bool(part),
            ]
        )


def _row(cells: list[str], numeric: list[bool]) -> str:
    signed = (
        re.sub("^-", "−", cell) if is_number else cell for cell, is_number in zip(cells, numeric, strict=True)
    )
    return " & ".join(map(escape, signed)) + r" \\"
