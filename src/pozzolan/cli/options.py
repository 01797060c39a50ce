"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Context, Option


def _check_output(context: Context, path: Path | None) -> Path | None:
    from pozzolan.outputs import check_output

    if path and path.suffix.lower() in (".xls", ".xlsm", ".ods", ".parquet"):
        raise BadParameter(f"The output is CSV or .xlsx, so name it {path.with_suffix('.xlsx')}.")
    if path:
        check_output(path, context.params.get("force", False))
    return path


Files = Annotated[list[str], Argument(metavar="FILE...", help="Tables of mixes, or one recipe (.yaml).")]
File = Annotated[Path, Argument(metavar="FILE", help="A table with the model's input columns.")]
ModelName = Annotated[
    str,
    Argument(
        metavar="MODEL", help="NAME (Production, else the newest), NAME/3, NAME@alias or an MLflow URI."
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Jobs = Annotated[int | None, Option(help="Worker processes.  [default: one per core]")]
Output = Annotated[
    Path | None,
    Option("--output", "-o", help="A .csv or .xlsx file, in place of stdout.", callback=_check_output),
]
TableFile = Annotated[
    Path | None,
    Option("--output", "-o", help="Also save the table, as .csv or .xlsx.", callback=_check_output),
]
# Eager, so that it is known when the output is checked.
Force = Annotated[bool, Option("--force", is_eager=True, help="Replace an output file, whatever it holds.")]

Sheet = Annotated[str | None, Option(help="The workbook's sheet to read.")]
Decimal = Annotated[Literal[".", ","] | None, Option(help="The decimal mark, where the file leaves it open.")]
Dates = Annotated[
    Literal["day-first", "month-first"] | None,
    Option(help="How to read 03/04/2025, where the file leaves it open."),
]
Date = Annotated[str | None, Option(metavar="COL", help="The column with the date of casting.")]
Target = Annotated[list[str] | None, Option(metavar="COL", help="The column to predict. May be repeated.")]
OneTarget = Annotated[
    str | None, Option("--target", metavar="COL", help="Which of the model's targets.  [default: the first]")
]
Threshold = Annotated[float | None, Option(help="Predict whether the first target reaches this value.")]
Ignore = Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out. May be repeated.")]
Inputs = Annotated[
    list[str] | None, Option("--input", metavar="COL", help="Use a column that would be left out.")
]
Formulas = Annotated[
    list[str] | None,
    Option("--formula", metavar="COL", help="A code's prediction, to compare with. May be repeated."),
]
Category = Annotated[
    list[str] | None, Option("--category", metavar="COL", help="Read a column's numbers as labels.")
]
Mix = Annotated[str | None, Option(metavar="COL", help="Rows that share this label are one mix.")]
Source = Annotated[str | None, Option(metavar="COL", help="The study or plant that each row came from.")]
Roles = Annotated[
    list[str] | None, Option("--role", metavar="COL=ROLE", help="Set a column's role, or none.")
]
Units = Annotated[list[str] | None, Option("--unit", metavar="COL=UNIT", help="Set a column's unit.")]


def decisions(context: Context) -> dict[str, Any]:
    """The command's options that are keys of a recipe's `data` section."""
    from pozzolan.data.spec import DataSpec

    given = {key: value for key, value in context.params.items() if value not in (None, (), [])}
    return {
        key: assignments(value) if key in ("roles", "units") else value
        for key, value in given.items()
        if key in DataSpec.model_fields and key != "files"
    }


def assignments(words: list[str] | None) -> dict[str, Any] | None:
    """From ["FA=fly_ash", "T=none"] to {"FA": "fly_ash", "T": None}."""
    if not words:
        return None
    if wrong := [word for word in words if "=" not in word]:
        raise BadParameter(f"'{wrong[0]}' should be a column, then '=', then its value.")
    pairs = (word.rsplit("=", 1) for word in words)
    return {column.strip(): None if value.strip() == "none" else value.strip() for column, value in pairs}
