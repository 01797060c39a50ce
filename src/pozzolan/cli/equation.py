"""`pozzolan equation`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from pozzolan.cli import options as o

app = Typer()


@app.command()
def equation(
    model: o.ModelName,
    outputs: Annotated[
        list[Path] | None,
        Option("--output", "-o", help="Also save a calculator (.xlsx), .tex or .txt. May be repeated."),
    ] = None,
    terms: Annotated[int, Option(metavar="N", help="The most terms, counting the constant.")] = 12,
    target: Annotated[str | None, Option(metavar="COL", help="One of the model's several targets.")] = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Give a short equation, with its range of validity and its error beside the full model's."""
    from pozzolan.api.equation import check_destination, equation
    from pozzolan.cli.console import note

    for path in outputs or ():
        check_destination(path, force)
    found = equation(model, terms=terms, target=target)
    for path in outputs or ():
        found.save(path, force)
        note(f"Saved {path}.")
    print(json.dumps(found.to_dict(), indent=1, ensure_ascii=False) if as_json else found)
