"""The command line: parse, call, print. Each command imports what it needs, so that the others start fast."""

import sys

import typer

from pozzolan.cli import data, design, predict, registry, reproduce, train, workspace
from pozzolan.errors import PozzolanError

app = typer.Typer(
    help="Tuned, explained and versioned models of concrete, scored on mixes they have never seen.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (data, train, predict, design, registry, reproduce, workspace):
    app.add_typer(commands.app)


def main() -> None:
    try:
        app(prog_name="pozzolan")
    except PozzolanError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
