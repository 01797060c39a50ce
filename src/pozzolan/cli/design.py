"""`pozzolan design` and `pozzolan materials`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option, Typer

from pozzolan.cli import options as o

app = Typer()
Words = list[str] | None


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
        str | None, Option("--wb", metavar="LOW:HIGH", help="Limit water over binder, or fix it.")
    ] = None,
    replacement: Annotated[
        str | None, Option(metavar="LOW:HIGH", help="Limit or fix the % of the binder that is not cement.")
    ] = None,
    require: Annotated[
        Words, Option(metavar="MODEL=LOW:HIGH", help="What another model, such as of slump, must predict.")
    ] = None,
    price: Annotated[Words, Option(metavar="COL=PER_KG", help="With prices, cost is minimised too.")] = None,
    materials: Annotated[
        Path | None, Option(metavar="FILE", help="Your own constants. See `pozzolan materials`.")
    ] = None,
    air: Annotated[float | None, Option(help="In % of the volume.  [default: 2]")] = None,
    batch: Annotated[float | None, Option(metavar="LITRES", help="Add weights for a trial batch.")] = None,
    count: Annotated[int | None, Option(help="How many mixes.  [default: 20]")] = None,
    seed: Annotated[int | None, Option(help="[default: 0]")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Save the plot here too.")] = None,
    output: o.Output = None,
) -> None:
    """Propose low-carbon mixes that meet a strength, as CSV."""
    from pozzolan.api.design import design
    from pozzolan.cli.console import show_table
    from pozzolan.cli.files import write_csv
    from pozzolan.present import design_tables
    from pozzolan.present.design_plots import design_front
    from pozzolan.present.style import save_figure

    if plot and plot.suffix not in (".png", ".svg"):
        raise BadParameter("The plot is a .png or .svg file.")
    limits: Any = o.assignments([*(fix or ()), *(bound or ())])
    found = design(
        model,
        strength,
        age,
        specified=specified,
        deviation=deviation,
        tests=tests,
        exposure=exposure,
        k_values=o.assignments(k_value),
        specimen=specimen,
        # `assignments` reads "none" as no value, but here it can only be a category.
        limits=limits and {name: "none" if limit is None else limit for name, limit in limits.items()},
        water_binder=water_binder,
        replacement=replacement,
        require=o.assignments(require),
        prices=o.assignments(price),
        materials=materials,
        air=air,
        batch=batch,
        count=count,
        seed=seed,
    )
    write_csv(found.mixes, output)
    if plot:
        save_figure(design_front(found), plot)
    tables = {design_tables.headline(found): design_tables.overview(found)}
    if batch:
        tables[f"To weigh out for {batch:g} litres:"] = design_tables.batches(found, batch)
    with redirect_stdout(sys.stdout if output else sys.stderr):
        for title, table in tables.items():
            print(f"\n{title}\n")
            show_table(list(table), table.itertuples(index=False))
    if output and not sys.stdout.isatty():  # a table that is saved apart from the notes still carries it
        print(f"\n{design_tables.caution(found)}")


@app.command("materials")
def print_materials() -> None:
    """Print the material constants, to edit for `design --materials`."""
    from pozzolan.data.materials import DEFAULTS

    print(DEFAULTS.read_text(encoding="utf-8"), end="")
