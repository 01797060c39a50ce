"""Temporary folders that do not pile up when their commands are killed."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX = "pozzolan-scratch-"


@contextmanager
def scratch() -> Iterator[Path]:
    """A new temporary folder, locked while in use. Unlocked ones were left behind, and are removed."""
    root = Path(tempfile.gettempdir())
    for other in filter(Path.is_dir, root.glob(f"{PREFIX}*")):
        with suppress(OSError), _held(other):  # in use, or another user's
            pass
    with _held(folder := root / f"{PREFIX}{uuid.uuid4().hex}"):
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()
