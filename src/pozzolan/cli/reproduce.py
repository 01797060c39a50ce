"""`pozzolan reproduce`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from pozzolan.cli import options as o

if TYPE_CHECKING:
    from pozzolan.papers.table import Row
    from pozzolan.pipeline.reproduce import Reproduction

app = Typer()


@app.command()
def reproduce(
    context: Context,
    paper: Annotated[str, Argument(metavar="PAPER", help="A recipe in pipelines/, such as xu-2021.")],
    data: Annotated[
        Path | None, Option(metavar="FILE", help="Your copy of a paper's table that is not public.")
    ] = None,
    target: o.Target = None,
    ignore: o.Ignore = None,
    inputs: o.Inputs = None,
    roles: o.Roles = None,
    units: o.Units = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    seeds: Annotated[int | None, Option(min=1, help="Random splits.  [default: the recipe's]")] = None,
    trials: Annotated[int | None, Option(min=1, help="Of each search.  [default: the recipe's]")] = None,
    jobs: o.Jobs = None,
    output: o.TableFile = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Set a paper's figures beside ours, under its protocol and on unseen mixes."""
    from pozzolan.api.reproduce import reproduce
    from pozzolan.cli.files import save_rows
    from pozzolan.cli.progress import progress_bars

    with progress_bars() as listener:
        reproduction = reproduce(
            paper, data=data, seeds=seeds, trials=trials, jobs=jobs, listener=listener, **o.decisions(context)
        )
    save_rows([row.model_dump() for row in reproduction.rows], output, force)
    if as_json:
        print(reproduction.model_dump_json(indent=1))
    else:
        show_reproduction(reproduction)


def show_reproduction(reproduction: "Reproduction") -> None:
    from pozzolan.cli.console import show_table

    stand_in = f", on the STAND-IN {reproduction.stand_in}" if reproduction.stand_in else ""
    print(f"{reproduction.citation}{stand_in}\n")
    spread = f"Range over {reproduction.seeds} seed{'s' * (reproduction.seeds > 1)}"
    headers = ["Model", "Metric", "Published", "Same protocol", spread, "Unseen mixes", "Published is"]
    rows = [_cells(row) for row in reproduction.rows]
    filled = [i for i in range(len(headers)) if any(row[i] not in (None, "") for row in rows)]
    show_table([headers[i] for i in filled], ([row[i] for i in filled] for row in rows))
    print("", *reproduction.notes, sep="\n")


def _cells(row: "Row") -> list[object]:
    from pozzolan.cli.console import span

    ends = span(end for end in (row.same_protocol_min, row.same_protocol_max) if end is not None)
    place = f"{row.published_is} our range" if row.published_is in ("above", "below") else ""
    return [row.model, row.label, row.published, row.same_protocol, ends, row.unseen_mix, place]
