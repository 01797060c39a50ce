"""`pozzolan reproduce`, and the hidden command that dvc.yaml calls for a recipe's table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from pozzolan.cli import options as o

if TYPE_CHECKING:
    from pozzolan.search.reproduction import Row
    from pozzolan.stages.reproduce import Reproduction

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
    jobs: Annotated[int | None, Option(help="Worker processes.  [default: one per core]")] = None,
    as_json: o.Json = False,
) -> None:
    """Set a paper's figures beside ours, under its protocol and on unseen mixes."""
    from pozzolan.cli.console import progress_bars
    from pozzolan.stages import reproduce

    with progress_bars() as listener:
        reproduction = reproduce.reproduce(
            paper,
            data=data,
            seeds=seeds,
            trials=trials,
            jobs=jobs,
            listener=listener,
            **o.decisions(context),
        )
    if as_json:
        print(reproduction.model_dump_json(indent=1))
    else:
        _show(reproduction)


@app.command(hidden=True)
def reproduce_stage(recipe: str) -> None:
    """DVC runs this for every recipe, so one with no paper is done before any learner is imported."""
    from pozzolan.recipe import read_yaml

    if not read_yaml(Path("pipelines", f"{recipe}.yaml")).get("paper"):
        folder = Path("results", recipe, "reproduce")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "no-paper").touch()  # DVC warns of an empty folder
        return

    from pozzolan.cli.console import progress_bars
    from pozzolan.stages.pipeline import run_stage
    from pozzolan.stages.reproduce import TABLE, Reproduction

    with progress_bars() as listener:
        job = run_stage("reproduce", recipe, listener)
    _show(Reproduction.load(job.results.folder / TABLE))


def _show(reproduction: "Reproduction") -> None:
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
    from pozzolan.cli.console import figure

    ends = [figure(end) for end in (row.same_protocol_min, row.same_protocol_max) if end is not None]
    place = f"{row.published_is} our range" if row.published_is in ("above", "below") else ""
    return [row.model, row.label, row.published, row.same_protocol, " to ".join(ends), row.unseen_mix, place]
