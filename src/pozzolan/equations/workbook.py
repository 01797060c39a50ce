"""An equation as a calculator: a workbook whose formulas give the result and check the range of validity.

Formulas refer to users' headers and labels by their cells, and never hold them.
"""

import io
from dataclasses import dataclass

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell as cell
from xlsxwriter.worksheet import Worksheet

from pozzolan.equations.assessment import Assessment
from pozzolan.equations.description import Written, accuracy_sentences, tables
from pozzolan.equations.form import Equation, Factor, Quantity, filled
from pozzolan.equations.notation import Named, write_quantity, write_term
from pozzolan.figures.labels import name_of, names_of, with_unit
from pozzolan.formats.document import decimals
from pozzolan.formats.excel import HEADER, new_workbook

MIXES = 100
# The calculator's rows. Its first column holds their labels, and the readers' names for their mixes.
HEADERS, LOW, HIGH, BLANK, FIRST_MIX = range(3, 8)
FIRST_TERM = 4  # the row of the constant on the sheet "Equation"
IN_RANGE = "In range"
INDENTED = {"align": "left", "indent": 1}  # or else text touches the number before it
INPUT = {"bg_color": "#FFF9E5", "border": 1, "border_color": "#D9D9D9"}


def equation_workbook(assessment: Assessment, title: str) -> bytes:
    written = Written(assessment.equation)
    with new_workbook(file := io.BytesIO()) as book:
        calculator = _Calculator(book.add_worksheet("Calculator"), written)
        _describe(book, assessment)
        calculator.write(book, title, accuracy_sentences(assessment)[0])
        if categories := assessment.equation.categories:
            sheet = book.add_worksheet("Categories")
            for column, (i, labels) in enumerate(categories.items()):
                for row, text in enumerate([names_of(assessment.equation.schema)[i], *labels]):
                    sheet.write_string(row, column, text)
    return file.getvalue()


def _describe(book: Workbook, assessment: Assessment) -> None:
    """The sheet "Equation". The calculator reads its coefficients."""
    sheet, top = book.add_worksheet("Equation"), 0
    bold, header = book.add_format({"bold": True}), book.add_format(HEADER)
    wrapped, left = (
        book.add_format({"text_wrap": True, "valign": "top"}),
        book.add_format({"align": "left"}),
    )
    for item in tables(assessment):
        assert item.table is not None
        sheet.write_string(top, 0, item.title, bold)
        sheet.merge_range(top + 1, 0, top + 1, 5, "")
        sheet.write_string(top + 1, 0, item.caption, wrapped)
        sheet.set_row(top + 1, 15 * (1 + len(item.caption) // 120))
        for column, (name, values) in enumerate(item.table.items()):
            sheet.write_string(top + FIRST_TERM - 1, column, name, header)
            for row, value in enumerate(values, top + FIRST_TERM):
                if name == "Coefficient":
                    sheet.write_number(row, column, float(value), left)
                elif isinstance(value, str):
                    sheet.write_string(row, column, value)
                elif np.isfinite(value):
                    sheet.write_number(row, column, round(value, decimals(value)), left)
        top += FIRST_TERM + len(item.table) + 1
    sheet.set_column(0, 1, 40)
    sheet.set_column(2, 5, 12)
    sheet.fit_to_pages(1, 0)


@dataclass(frozen=True)
class _Calculator:
    """A row for each mix: its inputs, the result, the check, and then the value of each symbol."""

    sheet: Worksheet
    written: Written

    @property
    def equation(self) -> Equation:
        return self.written.equation

    @property
    def inputs(self) -> dict[int, int]:
        return {i: column for column, i in enumerate(self.equation.inputs, 1)}

    @property
    def result(self) -> int:
        return len(self.inputs) + 1

    @property
    def working(self) -> dict[Named, int]:
        return {
            named: column for column, named in enumerate(filter(None, self.written.legend), self.result + 2)
        }

    def write(self, book: Workbook, title: str, error: str) -> None:
        sheet, schema, last = self.sheet, self.equation.schema, FIRST_MIX + MIXES - 1
        sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 13}))
        sheet.write_string(1, 0, f"Type a mix into each row of yellow cells. {error}")
        self._write_headers(book)
        example = _typical_row(self.equation)
        value = float(self.equation.estimate(example[None])[0])
        shown = book.add_format({"bold": True, "num_format": f"{0:.{decimals(value * (1 + 1e-9))}f}"})
        number, text = book.add_format(INPUT), book.add_format(INPUT | INDENTED | {"num_format": "@"})
        indented = book.add_format(INDENTED)
        grey = book.add_format({"font_color": "#808080", "num_format": "0.000"})
        for row in range(FIRST_MIX, last + 1):
            for i, column in self.inputs.items():
                sheet.write_blank(row, column, None, text if schema.inputs[i].categories else number)
            # A stored value is what a preview shows before anything is calculated.
            result, check = (value, IN_RANGE) if row == FIRST_MIX else ("", "")
            sheet.write_formula(row, self.result, self._result(row), shown, result)
            sheet.write_formula(row, self.result + 1, self._check(row), indented, check)
            for named, column in self.working.items():
                formula = f'=IF({self._is_empty(row)},"",IFERROR({self._value(named, row)},""))'
                sheet.write_formula(row, column, formula, grey, "")
        sheet.write_string(FIRST_MIX, 0, "Example")
        for i, column in self.inputs.items():
            if labels := schema.inputs[i].categories:
                sheet.write_string(
                    FIRST_MIX, column, "" if np.isnan(example[i]) else labels[int(example[i])], text
                )
                choices = {"validate": "list", "source": f"={self._labels(i)}", "error_type": "warning"}
                sheet.data_validation(FIRST_MIX, column, last, column, choices)
            else:
                sheet.write_number(FIRST_MIX, column, example[i], number)
        red = {"type": "formula", "format": book.add_format({"font_color": "#C00000"})}
        red["criteria"] = f'={cell(FIRST_MIX, self.result + 1, col_abs=True)}<>"{IN_RANGE}"'
        sheet.conditional_format(FIRST_MIX, self.result, last, self.result + 1, red)

    def _write_headers(self, book: Workbook) -> None:
        sheet, schema, legend = self.sheet, self.equation.schema, self.written.legend
        names, look = names_of(schema), book.add_format(HEADER | {"align": "center"})
        headers = ["Mix", *(with_unit(names[i], schema.inputs[i]) for i in self.inputs)]
        headers += [with_unit(name_of(schema.target), schema.target), "Range check"]
        for column, header in enumerate(headers + [legend[named].symbol for named in self.working]):
            sheet.write_string(HEADERS, column, header, look)
        for row, label in {LOW: "From", HIGH: "To", BLANK: "If blank"}.items():
            sheet.write_string(row, 0, label)
        for quantity in self.equation.ranges:
            line = legend[quantity]
            for row, limit in {LOW: line.low, HIGH: line.high, BLANK: line.blank}.items():
                if limit is not None:
                    sheet.write_number(row, self._headed(quantity), limit)
        sheet.set_row(HEADERS, 45)
        sheet.set_column(0, self.result, 15)
        sheet.set_column(self.result + 1, self.result + 1, 45)
        sheet.freeze_panes(FIRST_MIX, 1)
        sheet.set_landscape()
        sheet.print_area(0, 0, FIRST_MIX + MIXES - 1, self.result + 1)
        sheet.fit_to_pages(1, 0)

    def _headed(self, quantity: Quantity) -> int:
        """The column that has this quantity's header and limits."""
        is_input = len(quantity.over) == 1 and not quantity.under
        return self.inputs[quantity.over[0]] if is_input else self.working[quantity]

    def _cells(self, row: int) -> dict[Named, str]:
        return {named: cell(row, column) for named, column in self.working.items()}

    def _is_empty(self, row: int) -> str:
        return f"COUNTA({cell(row, 0 if not self.inputs else 1)}:{cell(row, self.result - 1)})=0"

    def _labels(self, position: int) -> str:
        column, count = (
            list(self.equation.categories).index(position),
            len(self.equation.categories[position]),
        )
        return f"Categories!{cell(1, column, True, True)}:{cell(count, column, True, True)}"

    def _value(self, named: Named, row: int) -> str:
        if isinstance(named, Factor):
            [i] = named.quantity.over
            label = (self.equation.schema.inputs[i].categories or ())[int(named.constant)]
            place = self.equation.categories[i].index(label) + 1
            return f'IF(EXACT({cell(row, self.inputs[i])}&"",INDEX({self._labels(i)},{place})),1,0)'
        cells = self._cells(row)
        if named.under:
            return write_quantity(named, cells)
        if len(named.over) > 1:
            return "+".join(cells[Quantity((i,))] for i in named.over)
        given, usual = cell(row, self._headed(named)), cell(BLANK, self._headed(named), True)
        return f'IF(ISNUMBER({given}),{given},IF(AND({given}="",ISNUMBER({usual})),{usual},""))'

    def _lacks_numbers(self, row: int) -> str:
        numeric = [cell(row, column) for named, column in self.working.items() if isinstance(named, Quantity)]
        return f"COUNT({numeric[0]}:{numeric[-1]})<{len(numeric)}" if numeric else "FALSE"

    def _result(self, row: int) -> str:
        cells = self._cells(row)
        total = "+".join(
            write_term(f"Equation!{cell(place, 1, True, True)}", term, cells, "excel")
            for place, term in enumerate(self.equation.terms, FIRST_TERM)
        )
        total = f"EXP({total})" if self.equation.exponential else total
        return f'=IF(OR({self._is_empty(row)},{self._lacks_numbers(row)}),"",IFERROR({total},""))'

    def _check(self, row: int) -> str:
        """Names each quantity that is outside its range or is no number, and each category not seen."""
        tests = {}
        for quantity in self.equation.ranges:
            value, column = cell(row, self.working[quantity]), self._headed(quantity)
            low, high = cell(LOW, column, True), cell(HIGH, column, True)
            tests[column] = f"AND(ISNUMBER({value}),{value}>={low},{value}<={high})"
        for i in self.equation.categories:
            tests[self.inputs[i]] = f'SUMPRODUCT(--EXACT({self._labels(i)},{cell(row, self.inputs[i])}&""))>0'
        names = (
            "&".join(f'IF({test},"",", "&{cell(HEADERS, column, True)})' for column, test in tests.items())
            or '""'
        )
        start = f'IF({self._lacks_numbers(row)},"Missing or out of range:","Out of range:")'
        return f'=IF({self._is_empty(row)},"",IF({names}="","{IN_RANGE}",{start}&MID({names},2,999)))'


def _typical_row(equation: Equation) -> np.ndarray:
    """The inputs of the row seen that lies nearest to their mean."""
    X = filled(equation.seen, equation.usual)
    used = np.nan_to_num(X[:, equation.inputs])
    return X[(((used - used.mean(axis=0)) / (used.std(axis=0) + 1e-12)) ** 2).sum(axis=1).argmin()]
