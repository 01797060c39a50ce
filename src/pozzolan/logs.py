"""Keeping libraries quiet while Pozzolan calls them, without changing the caller's log levels."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def silenced(*loggers: str | logging.Logger) -> Iterator[None]:
    """Drops what these loggers log inside the block, and what their children pass to their handlers."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    found = [logging.getLogger(each) if isinstance(each, str) else each for each in loggers]
    places: list[logging.Filterer] = [*found, *(handler for each in found for handler in each.handlers)]
    for place in places:
        place.addFilter(drop)
    try:
        yield
    finally:
        for place in places:
            place.removeFilter(drop)
