"""Writing a command's output without destroying anything of the user's.

A file may be replaced only if we wrote it and it has not changed since. To know that, the checksum of each
output is kept in the user's own state folder, so that nothing is added to the output or put beside it.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from pozzolan.errors import PozzolanError


def check_output(path: Path, force: bool = False) -> None:
    """Refuses a path that `write_output` would refuse, so that a command can stop before its work."""
    with _writing(path):
        if path.is_dir():
            raise PozzolanError(f"{path} is a folder. Name a file for the output.")
        if not force and path.is_file() and path.stat().st_size and not _is_untouched_output(path):
            raise PozzolanError(
                f"{path} exists, and is not an earlier output left as it was written. "
                "Choose another name, or replace it with --force."
            )


def write_output(path: Path, content: bytes, force: bool = False) -> None:
    check_output(path, force)
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    with suppress(OSError):  # with no record, the file is merely not replaced next time
        record = _record_of(path)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(hashlib.sha256(content).digest())


def write_folder(draft: Path, folder: Path, stale: str, force: bool = False) -> None:
    """Copies the draft's files into the folder, or none if any would be refused.

    Untouched outputs that match the pattern `stale` are deleted, so that they do not pass for new ones.
    """
    copies = {folder / file.relative_to(draft): file for file in draft.rglob("*") if file.is_file()}
    for path in copies:
        check_output(path, force)
    with _writing(folder):
        for path in folder.glob(stale):
            if path.is_file() and _is_untouched_output(path):
                path.unlink()
    for path, file in copies.items():
        write_output(path, file.read_bytes(), force)


def _is_untouched_output(path: Path) -> bool:
    record = _record_of(path)
    return record.is_file() and record.read_bytes() == hashlib.sha256(path.read_bytes()).digest()


def _record_of(path: Path) -> Path:
    return user_state_path("pozzolan", False) / "outputs" / hashlib.sha256(bytes(path.resolve())).hexdigest()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PozzolanError(f"Cannot write {path}: {error.strerror}.") from None
