"""`pozzolan design` and `pozzolan materials`."""

import sys
from contextlib import redirect_stdout
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option, Typer

from pozzolan.cli import options as o

app = Typer()
Words = list[str] | None
PLOT_DPI = 150


@app.command()
def design(
    model: o.ModelName,
    strength: Annotated[
        list[float] | None, Option(help="In the model's unit. Repeat it, each with its own --age.")
    ] = None,
    age: Annotated[list[float] | None, Option(help="In days.  [default: 28]")] = None,
    specified: Annotated[
        bool, Option("--specified", help="The strength is f'c: also meet ACI 301's required average.")
    ] = False,
    deviation: Annotated[float | None, Option(help="The plant's standard deviation, for ACI 301.")] = None,
    tests: Annotated[int | None, Option(help="How many tests that deviation is from.")] = None,
    exposure: Annotated[Words, Option(metavar="CLASS", help="An EN 206 class, such as XC4.")] = None,
    k_value: Annotated[
        Words, Option(metavar="COL=K", help="How much of an addition EN 206 counts as cement.  [default: 0]")
    ] = None,
    specimen: Annotated[
        Literal["cube", "cylinder"] | None, Option(help="What the model's strengths were measured on.")
    ] = None,
    fix: Annotated[Words, Option(metavar="COL=VALUE", help="Hold an ingredient or another input.")] = None,
    bound: Annotated[Words, Option(metavar="COL=LOW:HIGH", help="Limit one. An end may be left out.")] = None,
    water_binder: Annotated[
        Words, Option("--wb", metavar="LOW:HIGH", help="Limit water over binder, or fix it.")
    ] = None,
    replacement: Annotated[
        Words, Option(metavar="LOW:HIGH", help="Limit or fix the % of the binder that is not cement.")
    ] = None,
    require: Annotated[
        Words,
        Option(metavar="NAME=LOW:HIGH", help="A range or class for another target or model, such as slump."),
    ] = None,
    price: Annotated[Words, Option(metavar="COL=PER_KG", help="With prices, cost is minimised too.")] = None,
    materials: Annotated[
        Path | None, Option(metavar="FILE", help="Your own constants. See `pozzolan materials`.")
    ] = None,
    air: Annotated[
        float | None, Option(help="In % of the volume. More costs strength.  [default: 2]")
    ] = None,
    batch: Annotated[float | None, Option(metavar="LITRES", help="Add weights for a trial batch.")] = None,
    batch_sheet: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Save a page to print for each mix. 20 litres by default."),
    ] = None,
    moisture: Annotated[
        Words, Option(metavar="COL=PERCENT", help="An aggregate's total moisture today.")
    ] = None,
    absorption: Annotated[Words, Option(metavar="COL=PERCENT", help="An aggregate's absorption.")] = None,
    current: Annotated[
        Words, Option(metavar="FILE|COL=AMOUNT", help="The mix in use today, to show the savings against it.")
    ] = None,
    count: Annotated[int | None, Option(help="How many mixes.  [default: 20]")] = None,
    seed: Annotated[int | None, Option(help="[default: 0]")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Save the plot here too.")] = None,
    output: o.Output = None,
    force: o.Force = False,
) -> None:
    """Propose low-carbon mixes that meet a strength, as CSV."""
    from pozzolan.api.design import NoteRecorder, design
    from pozzolan.cli.console import note, show_table
    from pozzolan.cli.files import write_table
    from pozzolan.figures.style import render
    from pozzolan.mixdesign import tables as design_tables
    from pozzolan.mixdesign.plots import design_front
    from pozzolan.outputs import check_output, write_output

    if plot and plot.suffix not in (".png", ".svg"):
        raise BadParameter("The plot is a .png or .svg file.")
    if batch_sheet and batch_sheet.suffix not in (".html", ".htm"):
        raise BadParameter("The batch sheet is an .html file, which any browser prints.")
    for path in filter(None, (plot, batch_sheet)):
        check_output(path, force)
    if batch_sheet and batch is None:
        batch = design_tables.TRIAL_LITRES
    is_file = current and len(current) == 1 and ("=" not in current[0] or Path(current[0]).is_file())
    pairs = _pairs(require)
    required = {name: [limit for other, limit in pairs if other == name] for name, _ in pairs}
    recorder = NoteRecorder()
    found = design(
        model,
        strength,
        age,
        specified=specified,
        deviation=deviation,
        tests=tests,
        exposure=exposure,
        k_values=_once_each(k_value),
        specimen=specimen,
        limits=_pairs([*(fix or ()), *(bound or ())]),
        water_binder=_overlap("w/b", water_binder),
        replacement=_overlap("replacement", replacement),
        require={name: _overlap(name, each) if each[1:] else each[0] for name, each in required.items()},
        prices=_once_each(price),
        materials=materials,
        air=air,
        batch=batch,
        moisture=_once_each(moisture),
        absorption=_once_each(absorption),
        current=current[0] if current and is_file else _once_each(current) or None,
        count=count,
        seed=seed,
        listener=recorder,
    )
    write_table(found.rounded, output, force=force)
    sys.stdout.flush()
    if plot:
        write_output(plot, render(design_front(found), plot.suffix[1:], PLOT_DPI), force)
    if batch_sheet:
        write_output(batch_sheet, design_tables.printable(found).encode(), force)
    tables = {design_tables.headline(found): design_tables.overview(found)}
    if batch:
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


def _pairs(words: Words) -> list[tuple[str, str]]:
    """Each COL=VALUE, in order. `assignments` reads "none" as no value, but here it is a category."""
    pairs = (pair for word in words or () for pair in (o.assignments([word]) or {}).items())
    return [(name, "none" if value is None else value) for name, value in pairs]


def _once_each(words: Words) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in _pairs(words):
        if values.setdefault(name, value) != value:
            raise BadParameter(f"'{name}' is given twice, as {values[name]} and as {value}.")
    return values


def _overlap(name: str, limits: Words) -> Any:
    """The span that all of the limits allow, or None if there are none."""
    from pozzolan.mixdesign.request import Span

    spans = [Span.of(name, limit) for limit in limits or ()]
    return reduce(lambda first, second: second.within(first, name), spans) if spans else None


@app.command("materials")
def print_materials() -> None:
    """Print the material constants, to edit for `design --materials`."""
    from pozzolan.data.materials.constants import DEFAULTS

    print(DEFAULTS.read_text(encoding="utf-8"), end="")
