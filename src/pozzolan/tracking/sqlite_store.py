"""A workspace's own stores: made all at once, and still right after their folder has moved."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from mlflow.store.db.utils import _initialize_tables
from sqlalchemy import URL, create_engine

ARTIFACTS = "mlruns"
ROOT_TAG = "pozzolan.artifact_root"
LOCATIONS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["source", "storage_location"],
}


def sqlite_uri(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def artifact_root(database: Path) -> str:
    return (database.parent / ARTIFACTS).as_uri()


def create(database: Path, lock: FileLock, build: Callable[[str], None]) -> None:
    """Built under another name, because a store whose migrations were cut short never opens again."""
    with lock:
        if database.exists():
            return
        draft = database.with_name(f"{database.name}.new")
        for leftover in ("-wal", "-shm", ".new", ".new-journal", ".new-wal", ".new-shm"):
            database.with_name(database.name + leftover).unlink(missing_ok=True)
        database.parent.mkdir(parents=True, exist_ok=True)
        build(sqlite_uri(draft))
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")  # readers and a writer do not wait for each other
        draft.rename(database)


def build_tracking(uri: str) -> None:
    engine = create_engine(uri)
    _initialize_tables(engine)
    engine.dispose()


def follow_move(database: Path) -> None:
    """MLflow stores absolute paths. Point those in the old folder at the present one."""
    new = artifact_root(database)
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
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
