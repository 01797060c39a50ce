"""The command line: parse, call, print. Each command imports what it needs, so that the others start fast."""

import atexit
import gc
import io
import logging
import os
import sys
import traceback
from typing import NoReturn

import typer

from pozzolan.cli import (
    data,
    design,
    equation,
    monitor,
    pipeline,
    predict,
    registry,
    report,
    reproduce,
    suggest,
    train,
    web,
    workspace,
)
from pozzolan.errors import PozzolanError
from pozzolan.tracking.passwords import without_passwords

app = typer.Typer(
    help="Tuned, explained and versioned models of concrete, scored on mixes they have never seen.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    data,
    train,
    predict,
    monitor,
    design,
    equation,
    suggest,
    report,
    registry,
    reproduce,
    web,
    workspace,
    pipeline,
):
    app.add_typer(commands.app)


def main() -> None:
    _set_up_process()
    try:
        app(prog_name="pozzolan")
    except PozzolanError as error:
        _exit(error)
    except Exception as error:
        from pozzolan.tracking.faults import in_plain_words  # loads MLflow, which bad input need not wait for

        _exit(in_plain_words(error))


def _set_up_process() -> None:
    """Settings of the whole process, which a command may change and a library must not."""
    # The libraries make a million objects as they load, and collecting those is a quarter of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "ERROR")
    for logger in ("mlflow.store.db.utils", "sqlalchemy.pool"):  # they log each error that they then raise
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    # Redirected output would be in the locale's encoding, such as cp1252, which lacks "CO₂e" and Greek.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _exit(error: BaseException) -> NoReturn:
    if isinstance(error, KeyboardInterrupt):
        sys.exit(130)
    is_plain = isinstance(error, PozzolanError)
    text = f"Error: {error}\n" if is_plain else "".join(traceback.format_exception(error))
    sys.stderr.write(without_passwords(text))
    sys.exit(2 if is_plain else 1)
