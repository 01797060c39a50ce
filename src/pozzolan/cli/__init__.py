"""The command line: parse, call, print. Each command imports what it needs, so that the others start fast."""

import atexit
import gc
import sys
import traceback

import typer

from pozzolan.cli import data, design, predict, registry, report, reproduce, train, web, workspace
from pozzolan.errors import PozzolanError
from pozzolan.tracking.passwords import without_passwords

app = typer.Typer(
    help="Tuned, explained and versioned models of concrete, scored on mixes they have never seen.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (data, train, predict, design, report, registry, reproduce, web, workspace):
    app.add_typer(commands.app)


def main() -> None:
    # The libraries make a million objects as they load, and sweeping those is a quarter of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="pozzolan")
    except Exception as error:
        sys.exit(_report(error))


def _report(error: Exception) -> int:
    try:
        if isinstance(error, PozzolanError):
            raise error
        from pozzolan.tracking.faults import plain_faults  # loads MLflow, which bad input need not wait for

        with plain_faults():
            raise error
    except PozzolanError as plain:
        print(f"Error: {without_passwords(str(plain))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        print(without_passwords(traceback.format_exc()), end="", file=sys.stderr)
        return 1
