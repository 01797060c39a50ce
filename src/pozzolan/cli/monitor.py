"""`pozzolan monitor`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from pozzolan.cli import options as o
from pozzolan.cli.predict import Columns

if TYPE_CHECKING:
    from pozzolan.monitoring.findings import Findings

app = Typer()

ALARM = 3


@app.command()
def monitor(
    model: o.ModelName,
    file: Annotated[Path, Argument(metavar="FILE", help="The plant's log, with or without its older rows.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="The HTML page, by default reports/NAME/monitor.html.")
    ] = None,
    force: o.Force = False,
    target: o.OneTarget = None,
    date: o.Date = None,
    dates: o.Dates = None,
    columns: Columns = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    as_json: o.Json = False,
) -> None:
    """Say whether a model still holds on a plant's log. Exits with 3 on an alarm."""
    from pozzolan.api.monitor import monitor
    from pozzolan.cli.console import note

    found = monitor(
        model,
        file,
        target=target,
        output=output,
        force=force,
        date=date,
        dates=dates,
        columns=o.assignments(columns),
        units=o.assignments(units),
        sheet=sheet,
        decimal=decimal,
    )
    if as_json:
        print(found.model_dump_json(indent=1))
    else:
        _show(found)
    if found.report:
        note(f"The report is {found.report}.")
    raise Exit(ALARM if found.alarm else 0)


def _show(found: "Findings") -> None:
    from pozzolan.cli.console import show_table
    from pozzolan.monitoring.tables import counted, design_table

    print(found.verdict, "", counted(found), *(check.text for check in found.checks), sep="\n")
    if found.designs:
        print()
        show_table(*design_table(found))
