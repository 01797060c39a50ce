"""`pozzolan suggest`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Context, Option, Typer

from pozzolan.cli import mix_options as m
from pozzolan.cli import options as o

app = Typer()


@app.command()
def suggest(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="Your sheet of trial mixes. Headers alone will do.")],
    candidates: Annotated[
        Path | None, Option(metavar="FILE", help="Pick among these mixes, in place of making new ones.")
    ] = None,
    count: Annotated[int | None, Option(help="How many mixes.  [default: 4]")] = None,
    strength: m.Strength = None,
    age: m.Age = None,
    require: Annotated[
        m.Words, Option(metavar="COL=LOW:HIGH", help="What another result, such as the slump, must be.")
    ] = None,
    minimize: Annotated[
        str | None, Option(metavar="COL", help="co2, cost or a column.  [default: co2, with a requirement]")
    ] = None,
    maximize: Annotated[str | None, Option(metavar="COL", help="strength, or a column.")] = None,
    target: Annotated[
        m.Words, Option(metavar="COL", help="A result to forecast. May be repeated.  [default: the strength]")
    ] = None,
    untested: Annotated[
        Literal["waiting", "candidates"] | None,
        Option(help="What rows with no result are.  [default: waiting, if there are at most 24]"),
    ] = None,
    specified: m.Specified = False,
    deviation: m.Deviation = None,
    tests: m.Tests = None,
    exposure: m.Exposure = None,
    k_value: m.KValue = None,
    specimen: m.Specimen = None,
    fix: m.Fix = None,
    bound: m.Bound = None,
    water_binder: m.WaterBinder = None,
    replacement: m.Replacement = None,
    price: m.Price = None,
    materials: m.Materials = None,
    batch: m.Batch = None,
    batch_sheet: m.BatchSheet = None,
    moisture: m.Moisture = None,
    absorption: m.Absorption = None,
    ignore: o.Ignore = None,
    inputs: o.Inputs = None,
    categories: o.Category = None,
    roles: o.Roles = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    seed: m.Seed = None,
    plot: m.Plot = None,
    output: o.Output = None,
    force: o.Force = False,
) -> None:
    """Propose the next round of trial mixes, as CSV in the sheet's own columns."""
    from pozzolan.api.rounds import log_round
    from pozzolan.api.suggest import suggest
    from pozzolan.campaign.progress import progress_plot
    from pozzolan.campaign.tables import overview
    from pozzolan.cli.console import note, show_table
    from pozzolan.cli.files import write_table
    from pozzolan.figures.style import render
    from pozzolan.outputs import write_output

    m.check_files(plot, batch_sheet, force)
    if output and output.resolve() in (path.resolve() for path in (file, candidates) if path):
        raise BadParameter(f"{output} is the file being read. Choose another name for the output.")
    request = m.mix_request(context)
    if not (minimize or maximize) and (strength or require or exposure or price):
        minimize = "cost" if price else "co2"
    found = suggest(
        file,
        candidates,
        target=target,
        minimize=minimize,
        maximize=maximize,
        learn=not (minimize or maximize),
        untested=untested,
        data={key: value for key, value in o.decisions(context).items() if key not in ("target", "specimen")},
        **request,
    )
    write_table(found.mixes, output, force=force)
    sys.stdout.flush()
    if batch_sheet:
        write_output(batch_sheet, found.batch_sheet(request["batch"]).encode(), force)
    history, logged = log_round(found, file)
    if plot:
        write_output(plot, render(progress_plot(found.round, history), plot.suffix[1:], m.PLOT_DPI), force)
    with redirect_stdout(sys.stdout if output else sys.stderr):
        print(f"\n{found.round.aims.words}:\n")
        table = overview(found.round)
        show_table(list(table), table.itertuples(index=False))
        print(f"\n{found.outlook}\n", flush=True)
    for text in (*found.notes, *logged):
        note(text)
