"""The parts of the page that the server fills."""

from typing import Any

import pandas as pd
from flask import get_template_attribute


def part(name: str, /, **values: Any) -> str:
    """The HTML of a macro. "predict.answer" is `answer` in templates/predict.html."""
    template, macro = name.split(".")
    return get_template_attribute(f"{template}.html", macro)(**values)


def cell(value: Any) -> str:
    """A table's cell, as it is shown."""
    return "" if pd.isna(value) else f"{value:.6g}" if isinstance(value, float) else str(value)


def span(low: float, high: float) -> str:
    return f"only {low:.5g}" if low == high else f"{low:.5g} to {high:.5g}"
