"""A workspace's own stores: created atomically, and repaired after their folder has moved."""

import gc
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path, PurePath

import psutil
from filelock import FileLock
from sqlalchemy import URL

from pozzolan.logs import silenced

ARTIFACTS = "mlruns"
ROOT_TAG = "pozzolan.artifact_root"
NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afpfs", "webdav", "9p", "fuse.sshfs")
LOCATIONS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["source", "storage_location"],
}


def sqlite_uri(path: Path) -> str:
    return URL.create("sqlite", database=path.as_posix()).render_as_string()


def artifact_root(database: PurePath) -> str:
    uri = (database.parent / ARTIFACTS).as_uri()
    # MLflow refuses file://SERVER/SHARE. It decodes file:///%5CSERVER/SHARE to the same Windows path.
    return uri.replace("file://", "file:///%5C", 1) if _is_windows_share(database) else uri


def is_on_network(path: PurePath) -> bool:
    """Whether a resolved path is on another machine. Resolving turns a mapped drive into its share."""
    if _is_windows_share(path):
        return True
    mounts = [each for each in psutil.disk_partitions(all=True) if path.is_relative_to(each.mountpoint)]
    nearest = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return nearest is not None and nearest.fstype.startswith(NETWORK_FILE_SYSTEMS)


def _is_windows_share(path: PurePath) -> bool:
    return path.drive.startswith("\\\\")


def _set_journal_mode(database: Path) -> None:
    """With WAL, readers and a writer do not wait for each other, but all must be on the file's machine."""
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        connection.execute(f"PRAGMA journal_mode={'DELETE' if is_on_network(database) else 'WAL'}")


def create(database: Path, lock: FileLock, build: Callable[[str], None]) -> None:
    """Creates a missing store, under another name at first: one that is left half made never opens again."""
    with lock:
        if not database.exists():
            draft = database.with_name(f"{database.name}.new")
            for leftover in ("-wal", "-shm", ".new", ".new-journal", ".new-wal", ".new-shm"):
                database.with_name(database.name + leftover).unlink(missing_ok=True)
            database.parent.mkdir(parents=True, exist_ok=True)
            with silenced("mlflow", "alembic"):
                build(sqlite_uri(draft))
            _set_journal_mode(draft)  # while no other process can have it open
            draft.rename(database)
        _set_journal_mode(database)


def build_tracking(uri: str) -> None:
    from mlflow.db import commands

    commands.main(["upgrade", uri], standalone_mode=False)
    gc.collect()  # closes the connection that it leaves, since Windows renames no open file


def copy(database: Path, folder: Path) -> Path:
    """Copies a store, with any changes that are still in its write-ahead log."""
    for part in filter(Path.exists, (database, database.with_name(f"{database.name}-wal"))):
        shutil.copyfile(part, folder / part.name)
    return folder / database.name


def follow_move(database: Path, new: str) -> None:
    """Points the absolute paths that MLflow has stored at `new`, the artifacts' present place."""
    _set_journal_mode(database)
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        query = "SELECT DISTINCT value FROM experiment_tags WHERE key = ? AND value != ?"
        with connection:
            for (old,) in connection.execute(query, (ROOT_TAG, new)).fetchall():
                for table, columns in LOCATIONS.items():
                    for column in columns:
                        connection.execute(
                            f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                            f"WHERE substr({column}, 1, length(:old) + 1) = :old || '/'",
                            {"old": old, "new": new},
                        )
                connection.execute(
                    "UPDATE experiment_tags SET value = ? WHERE key = ? AND value = ?", (new, ROOT_TAG, old)
                )
