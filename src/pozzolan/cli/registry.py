"""`pozzolan compare`, `pozzolan promote` and `pozzolan provenance`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from pozzolan.cli import options as o

app = Typer()


@app.command()
def compare(
    name: Annotated[str | None, Argument(help="NAME or NAME/3.  [default: the last one trained]")] = None,
    output: o.TableFile = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Show a model's leaderboard and versions."""
    from pozzolan.api.compare import compare
    from pozzolan.cli.console import show_table
    from pozzolan.cli.files import save_rows
    from pozzolan.cli.leaderboard import evaluations_json, show_evaluations
    from pozzolan.evaluation.targets import describe_target
    from pozzolan.scoring.metrics import LABELS
    from pozzolan.tracking.workspace import Workspace
    from pozzolan.wording import listed

    found = compare(Workspace(), name)
    target, evaluations = found.evaluation.held_out.target, (found.evaluation, *found.further)
    rows = [
        ({"target": own.held_out.target.name} if found.further else {})
        | {"family": each.family, "trials": each.trials, **each.metrics}
        for own in evaluations
        for each in own.leaderboard
    ]
    save_rows(rows, output, force)
    if as_json:
        fields = {"name": found.version.name, "version": found.version.number, "link": found.link}
        fields |= {"target": target.name, "unit": target.unit}
        versions = [{"version": each.number, "stage": each.stage, **each.tags} for each in found.versions]
        print(json.dumps(fields | evaluations_json(evaluations) | {"versions": versions}, indent=1))
        return
    print(
        f"{found.version} predicts {listed(describe_target(each.held_out.target) for each in evaluations)}.\n"
    )
    show_evaluations(evaluations, found.version.tags["protocol"])
    print()
    loss = found.evaluation.loss
    shown = ("family", f"test_{loss}", "unit", "protocol", "data_hash")
    show_table(
        ["Version", "Stage", "Family", f"Test {LABELS[loss]}", "Unit", "Protocol", "Data hash"],
        [
            [each.number, "Experiment" if each.is_experiment else each.stage, *map(each.tags.get, shown)]
            for each in found.versions
        ],
    )
    print(f"\nIts studies, with `pozzolan ui` running:\n{found.link}")


@app.command()
def promote(
    name: Annotated[str, Argument(help="NAME, or NAME/3.")],
    version: Annotated[int | None, Option(help="[default: the newest]")] = None,
    stage: Annotated[Literal["Staging", "Production"], Option(case_sensitive=False)] = "Production",
    force: Annotated[bool, Option("--force", help="Pass the gates on accuracy. This is recorded.")] = False,
) -> None:
    """Move a version to Production, if it passes the gates."""
    from pozzolan.api.promote import promote

    moved = promote(name, version, stage=stage, force=force)
    print(f"{moved.name} version {moved.number} is now in {moved.stage}.")
    if force and "forced_past" in moved.tags:
        print(f"It was forced, although {moved.tags['forced_past']}.")


@app.command()
def provenance(
    model: Annotated[str, Argument(metavar="MODEL", help="NAME, NAME/3 or NAME@alias.")],
    restore: Annotated[
        Path | None, Option(metavar="DIR", help="Write its raw data and recipe into a new folder.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Show what made a version, and how to make it again."""
    from pozzolan.api import origin
    from pozzolan.cli.console import show_sections
    from pozzolan.tracking.workspace import Workspace

    found = origin.restore(Workspace(), model, restore) if restore else origin.trace(Workspace(), model)
    made = found.provenance
    if as_json:
        fields = {"name": found.version.name, "version": found.version.number, "seed": made.recipe.seed}
        print(json.dumps(fields | made.model_dump(mode="json") | {"commands": found.commands}, indent=1))
        return
    print(f"{found.version}\n")
    print(f"Data hash  {made.data_hash}\nCommit     {made.git_commit}\nSeed       {made.recipe.seed}")
    sections = {
        "Raw files (SHA-256)": [f"{digest}  {name}" for name, digest in made.files.items()],
        "Recipe": made.recipe.to_yaml().splitlines(),
        "Libraries": [", ".join(f"{name} {number}" for name, number in made.libraries.items())],
        "To make it again": found.commands,
    }
    show_sections(sections)
