"""`pozzolan report` and `pozzolan explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from pozzolan.cli import options as o
from pozzolan.cli.predict import Columns

app = Typer()


@app.command()
def report(
    name: Annotated[
        str, Argument(help="NAME (Production, else the newest), NAME/3, NAME@alias or a recipe.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="The folder, by default reports/NAME.")
    ] = None,
    force: o.Force = False,
) -> None:
    """Write a model's report as HTML, Word and LaTeX, with its figures and tables as files."""
    from pozzolan.api.report import report
    from pozzolan.cli.progress import progress_bars

    with progress_bars() as listener:
        page = report(name, output, force=force, listener=listener)
    print(page)


@app.command()
def explain(
    model: o.ModelName,
    file: o.File,
    output: o.Output = None,
    force: o.Force = False,
    target: o.OneTarget = None,
    plots: Annotated[int, Option(min=0, metavar="N", help="Draw waterfalls for the first N rows.")] = 50,
    columns: Columns = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
) -> None:
    """Give each row's SHAP values as CSV, and draw its waterfall plot."""
    from pozzolan.api.explain import explain_table, save_waterfalls
    from pozzolan.api.predict import load, match_table, one_target
    from pozzolan.cli.console import note
    from pozzolan.cli.files import read_and_report, write_table
    from pozzolan.cli.progress import progress_bars
    from pozzolan.outputs import write_folder
    from pozzolan.tracking.scratch import scratch

    table = read_and_report(file, sheet, decimal)
    with progress_bars() as listener:
        loaded = one_target(load(model, listener=listener), target, listener)
        table = match_table(loaded, table, listener, o.assignments(columns), o.assignments(units))
        explained = explain_table(loaded, table, listener)
    write_table(explained.table, output, never=file, force=force)
    if drawn := explained.rows[:plots]:
        folder = (output.parent if output else Path("reports")) / f"{(output or file).stem}_waterfalls"
        with progress_bars() as listener, scratch() as draft:
            save_waterfalls(loaded.schema, drawn, draft, listener)
            write_folder(draft, folder, stale="row_*.png", force=force)
        more = " --plots draws more." if plots < len(explained.rows) else ""
        note(f"Waterfall plots of {len(drawn)} of the {len(explained.rows)} rows are in {folder}.{more}")
