"""Public tables, each pinned by its address and checksum."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import yaml

from pozzolan.errors import PozzolanError
from pozzolan.logs import silenced
from pozzolan.record import Record

PUBLIC = "public:"
_HERE = Path(__file__).parent


class PublicTable(Record):
    name: str
    file: str  # what `fetch` calls it
    description: str
    licence: str
    credit: str
    address: str | None = None  # None for a table that ships with the package
    sha256: str


TABLES = {
    entry["name"]: PublicTable(**entry) for entry in yaml.safe_load((_HERE / "catalogue.yaml").read_bytes())
}


def locate_file(file: str, folder: Path = Path()) -> Path:
    """A relative path starts from `folder`, and "public:NAME" is fetched into its data folder."""
    if file.startswith(PUBLIC):
        return fetch(file.removeprefix(PUBLIC), folder / "data")
    return folder / Path(file).expanduser()


def fetch(name: str, folder: Path) -> Path:
    """Put the table in `folder`, unless it is there already. A different file in its place is left alone.

    With POZZOLAN_DATA_MIRROR set, tables are copied from MIRROR/NAME/ and not downloaded.
    """
    if name not in TABLES:
        raise PozzolanError(f"There is no public table '{name}'. Choose one of {', '.join(TABLES)}.")
    table = TABLES[name]
    path = folder / table.file
    if path.exists():
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == table.sha256:
            return path
        raise PozzolanError(f"{path} exists and is not the public table '{name}'. Move it, then fetch again.")

    import pooch
    import requests

    source, copier = _source(table)
    try:
        with silenced(pooch.get_logger()):
            pooch.retrieve(source, f"sha256:{table.sha256}", table.file, folder, downloader=copier)
    except requests.RequestException as error:
        cause = "the server refused" if isinstance(error, requests.HTTPError) else "no network connection"
        raise PozzolanError(
            f"Could not download '{name}': {cause}. Get {source} another way, and save it as {path}."
        ) from error
    except OSError as error:
        raise PozzolanError(f"Could not copy {source} to {path}: {error.strerror or error}.") from error
    except ValueError as error:
        raise PozzolanError(
            f"{source} does not have the checksum of '{name}', so it was not kept."
        ) from error
    path.chmod(0o644)  # pooch leaves a temporary file's owner-only mode
    return path


def _source(table: PublicTable) -> tuple[str, Callable[..., object] | None]:
    """Where the table is, and how to copy it when that is on this machine."""
    if table.address is None:
        local = _HERE / "bundled" / table.file
    elif mirror := os.environ.get("POZZOLAN_DATA_MIRROR"):
        local = Path(mirror, table.name, table.address.rpartition("/")[2])
    else:
        return table.address, None
    return str(local), lambda source, destination, _: shutil.copyfile(source, destination)
