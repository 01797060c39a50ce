"""`pozzolan design` and `pozzolan materials`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from pozzolan.cli import mix_options as m
from pozzolan.cli import options as o

app = Typer()


@app.command()
def design(
    context: Context,
    model: o.ModelName,
    strength: m.Strength = None,
    age: m.Age = None,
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
    require: Annotated[
        m.Words,
        Option(metavar="NAME=LOW:HIGH", help="A range or class for another target or model, such as slump."),
    ] = None,
    price: m.Price = None,
    materials: m.Materials = None,
    air: Annotated[
        float | None, Option(help="In % of the volume. More costs strength.  [default: 2]")
    ] = None,
    batch: m.Batch = None,
    batch_sheet: m.BatchSheet = None,
    moisture: m.Moisture = None,
    absorption: m.Absorption = None,
    current: Annotated[
        m.Words,
        Option(metavar="FILE|COL=AMOUNT", help="The mix in use today, to show the savings against it."),
    ] = None,
    count: Annotated[int | None, Option(help="How many mixes.  [default: 20]")] = None,
    seed: m.Seed = None,
    plot: m.Plot = None,
    output: o.Output = None,
    force: o.Force = False,
) -> None:
    """Propose low-carbon mixes that meet a strength, as CSV."""
    from pozzolan.api.design import design
    from pozzolan.cli.console import note, show_table
    from pozzolan.cli.files import write_table
    from pozzolan.figures.style import render
    from pozzolan.listener import NoteRecorder
    from pozzolan.mixdesign import tables as design_tables
    from pozzolan.mixdesign.plots import design_front
    from pozzolan.outputs import write_output

    m.check_files(plot, batch_sheet, force)
    is_file = current and len(current) == 1 and ("=" not in current[0] or Path(current[0]).is_file())
    today = current[0] if current and is_file else m.once_each(current) or None
    request, recorder = m.mix_request(context), NoteRecorder()
    found = design(model, air=air, current=today, listener=recorder, **request)
    write_table(found.rounded, output, force=force)
    sys.stdout.flush()
    if plot:
        write_output(plot, render(design_front(found), plot.suffix[1:], m.PLOT_DPI), force)
    if batch_sheet:
        write_output(batch_sheet, design_tables.printable(found).encode(), force)
    tables = {design_tables.headline(found): design_tables.overview(found)}
    if batch := request["batch"]:
        tables[f"To weigh out for {batch:g} litres:"] = design_tables.batches(found, batch)
    with redirect_stdout(sys.stdout if output else sys.stderr):
        for title, table in tables.items():
            print(f"\n{title}\n")
            show_table(list(table), table.itertuples(index=False))
        if output and not sys.stdout.isatty():  # a table that is saved apart from the notes still carries it
            print(f"\n{design_tables.caution(found)}")
        print(flush=True)
    for text in recorder.notes:
        note(text)


@app.command("materials")
def print_materials() -> None:
    """Print the material constants, to edit for `design --materials`."""
    from pozzolan.data.materials.constants import DEFAULTS

    print(DEFAULTS.read_text(encoding="utf-8"), end="")
