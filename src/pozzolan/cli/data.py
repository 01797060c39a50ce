"""`pozzolan inspect` and `pozzolan data`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from pozzolan.cli import options as o

if TYPE_CHECKING:
    from pozzolan.data.compiling.inspection import Inspection


app = Typer()
public = Typer(help="List and fetch public tables.", no_args_is_help=True)
app.add_typer(public, name="data")


@app.command()
def inspect(
    context: Context,
    files: o.Files,
    target: o.Target = None,
    threshold: o.Threshold = None,
    ignore: o.Ignore = None,
    inputs: o.Inputs = None,
    formulas: o.Formulas = None,
    categories: o.Category = None,
    mix: o.Mix = None,
    source: o.Source = None,
    roles: o.Roles = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    dates: o.Dates = None,
    save: Annotated[
        Path | None, Option(metavar="RECIPE.yaml", help="Write what was inferred as a recipe.")
    ] = None,
    output: o.TableFile = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Show how a file is read, and its audit."""
    from pozzolan.api.inspect import inspect
    from pozzolan.cli.files import save_rows

    found = inspect(files, save=save, **o.decisions(context))
    columns = [each.model_dump(exclude={"categories"}) for each in found.inputs]
    columns.append(found.target.model_dump(exclude={"classes", "specimen"}) | {"role": "target"})
    save_rows(columns, output, force, never=[Path(file) for file in files])
    if as_json:
        print(found.model_dump_json(indent=1))
    else:
        _show(found)


def _show(found: "Inspection") -> None:
    from pozzolan.cli.console import show_sections

    for position, each in enumerate((found, *found.further)):
        print(end="\n" * bool(position))
        _show_target(each)
    show_sections({"Doubts": found.doubts})


def _show_target(found: "Inspection") -> None:
    from pozzolan.cli.console import show_sections, show_table

    print(*found.notes, found.size, "", sep="\n")
    target = found.target
    rows: list[list[object]] = [
        [each.name, each.role or "", each.unit, each.min, each.mean, each.sd, each.max, each.missing or None]
        for each in found.inputs
    ]
    rows.append([target.name, "TARGET", target.unit, target.min, target.mean, target.sd, target.max, None])
    show_table(["Column", "Role", "Unit", "Min", "Mean", "SD", "Max", "Missing"], rows)
    categories = [f"{each.name}: {', '.join(each.categories)}" for each in found.inputs if each.categories]
    classes = [f"{label}: {count} rows" for label, count in (target.classes or {}).items()]
    findings = found.findings or ["None."]
    show_sections({"Categories": categories, "Classes": classes, "Not inputs": found.not_inputs})
    show_sections({"Findings": findings})


@public.command("list")
def list_tables() -> None:
    """List the public tables, with their licences."""
    from pozzolan.cli.console import show_table
    from pozzolan.data.catalogue import TABLES

    show_table(["Name", "Table", "Licence"], [[t.name, t.description, t.licence] for t in TABLES.values()])


@public.command()
def fetch(
    name: Annotated[str, Argument(help="A name from `pozzolan data list`.")],
    folder: Annotated[Path, Option(help="Where to put it.")] = Path("data"),
) -> None:
    """Download a public table, and check its checksum."""
    from pozzolan.data import catalogue

    path = catalogue.fetch(name, folder)
    print(f"{path}\nLicence: {catalogue.TABLES[name].licence}\nCredit: {catalogue.TABLES[name].credit}")
