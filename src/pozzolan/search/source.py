"""A digest of the code that scores trials, so that a score is never reused once that code has changed."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A search cannot import these, as `make lint` checks. All else counts, so a new package is covered at once.
ABOVE_THE_SEARCH = (
    "api",
    "app",
    "campaign",
    "cli",
    "equations",
    "evaluation",
    "explain",
    "figures",
    "mixdesign",
    "monitoring",
    "papers",
    "pipeline",
    "report",
    "template",
    "tracking",
)


def source_digest(package: Path = PACKAGE) -> str:
    """The same on every system, whatever its line ends and wherever the package is installed."""
    paths = (path for pattern in ("*.py", "*.yaml") for path in package.rglob(pattern))
    digest = hashlib.sha256()
    for parts in sorted(path.relative_to(package).parts for path in paths):
        if parts[0] not in ABOVE_THE_SEARCH and not any(part.startswith(".") for part in parts):
            lines = package.joinpath(*parts).read_bytes().splitlines()
            digest.update(b"\n".join(["/".join(parts).encode(), *lines, b""]))
    return digest.hexdigest()[:12]


# A notebook goes on running the code that it imported, even after the files are edited.
DIGEST_AT_IMPORT = source_digest()
