"""The command line: parse, call, print. Each command imports what it needs, so that the others start fast."""

import atexit
import gc
import sys
import traceback
from typing import NoReturn

import typer

from pozzolan.cli import data, design, pipeline, predict, registry, report, reproduce, train, web, workspace
from pozzolan.errors import PozzolanError
from pozzolan.tracking.passwords import without_passwords

app = typer.Typer(
    help="Tuned, explained and versioned models of concrete, scored on mixes they have never seen.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (data, train, predict, design, report, registry, reproduce, web, workspace, pipeline):
    app.add_typer(commands.app)


def main() -> None:
    # The libraries make a million objects as they load, and sweeping those is a quarter of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="pozzolan")
    except PozzolanError as error:
        _exit(error)
    except Exception as error:
        from pozzolan.tracking.faults import in_plain_words  # loads MLflow, which bad input need not wait for

        _exit(in_plain_words(error))


def _exit(error: BaseException) -> NoReturn:
    if isinstance(error, KeyboardInterrupt):
        sys.exit(130)
    is_plain = isinstance(error, PozzolanError)
    text = f"Error: {error}\n" if is_plain else "".join(traceback.format_exception(error))
    sys.stderr.write(without_passwords(text))
    sys.exit(2 if is_plain else 1)
