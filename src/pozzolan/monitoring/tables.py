"""Monitoring's findings as the words and tables that the terminal and the page share."""

from pozzolan.monitoring.findings import Findings
from pozzolan.wording import number

Rows = tuple[list[str], list[list[object]]]


def counted(found: Findings) -> str:
    text = f"New batches: {found.results:,}" + (
        f", cast from {found.first} to {found.last}." if found.first else "."
    )
    if found.early_results:
        text += f" Of those, {found.early_results:,} have only an early result so far."
    return text + (
        f" Set aside: {found.seen_rows:,} rows that the model was trained on." * bool(found.seen_rows)
    )


def design_table(found: Findings) -> Rows:
    unit = f" ({found.unit})" if found.unit else ""
    headers = ["Design", "Results", f"Expected{unit}", f"Shift{unit}", "Shift (%)"]
    has_cement = found.cement is not None
    rows: list[list[object]] = [
        [
            each.name,
            each.results,
            number(each.expected),
            _signed(each.shift, each.expected),
            f"{each.shift_percent:+z.1f} ± {each.margin_percent:.1f}",
            *["" if each.cement is None else f"{each.cement:+.0f}"] * has_cement,
        ]
        for each in found.designs
    ]
    return headers + [f"Cement ({found.cement_unit})"] * has_cement, rows


def forecast_table(found: Findings) -> Rows:
    """The batches that are furthest below what was expected come first."""
    headers = ["Cast", "Design", "Early result", "Expected", "Forecast", "Interval"]
    return headers, [
        [
            each.cast or f"row {each.row}",
            each.design,
            f"{number(each.early)} at {each.early_age:g} d",
            number(each.expected),
            number(each.forecast),
            f"{number(each.lower)} to {number(each.upper)}",
        ]
        for each in sorted(found.forecasts, key=lambda each: each.forecast / each.expected)
    ]


def _signed(value: float, beside: float) -> str:
    return f"{value:+z.{0 if beside >= 300 else 1 if beside >= 10 else 2}f}"
