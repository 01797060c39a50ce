"""A new workspace, with the same pipeline as the project's own checkout."""

import re
import shutil
import subprocess
from pathlib import Path

from pozzolan.data.synthesis.extra import has_sdv
from pozzolan.errors import PozzolanError

FILES = ("MLproject", "data.dvc", "dvc.yaml", "params.yaml", "pipelines")
IGNORED = (
    "/.pozzolan",
    "/data",
    "/dvc_plots",
    "/mlflow.db*",
    "/mlruns",
    "/optuna.db*",
    "/reports",
    "/results",
)


def template() -> Path:
    """A wheel holds a copy of the workspace's files. An editable install has the checkout itself."""
    package = Path(__file__).parent.parent
    return package / "template" if (package / "template").exists() else package.parent.parent


def init(folder: Path) -> list[str]:
    """Overwrites nothing. Returns notes for the user."""
    if taken := [name for name in FILES if (folder / name).exists()]:
        raise PozzolanError(f"{folder} already has {', '.join(taken)}. Choose another folder, or move them.")
    if not shutil.which("git"):
        raise PozzolanError("A workspace needs git, which was not found. Install it, then try again.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        copy = shutil.copytree if (template() / name).is_dir() else shutil.copyfile
        copy(template() / name, folder / name)
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignore:
        ignore.write("\n" + "\n".join(IGNORED) + "\n")

    def run(*words: str) -> bool:
        return subprocess.run(words, cwd=folder, capture_output=True).returncode == 0

    notes = []
    if not has_sdv():
        params = folder / "params.yaml"
        text = re.sub(r"(synthesis:\s+rows:) \d+", r"\1 0", params.read_text(encoding="utf-8"))
        params.write_text(text, encoding="utf-8")
        notes.append("Synthesis is off in params.yaml, because the `synthesis` extra is not installed.")
    # Inside another repository that ignores this folder, DVC would see none of its files.
    is_new = not run("git", "rev-parse") or run("git", "check-ignore", ".")
    if is_new:
        run("git", "init")
    if not (folder / ".dvc").exists():
        # DVC's analytics are off before it first runs, which they would not be with `dvc init`.
        (folder / ".dvc").mkdir()
        (folder / ".dvc" / "config").write_text("[core]\n    analytics = false\n    check_update = false\n")
        (folder / ".dvc" / ".gitignore").write_text("/config.local\n/tmp\n/cache\n")
    # `dvc exp run` starts from a commit. In someone's existing repository, that is theirs to make.
    if is_new:
        run("git", "add", *FILES, ".gitignore", ".dvc")
        commit = ("commit", "--message", "Start a Pozzolan workspace")
        if not run("git", *commit):
            run("git", "-c", "user.name=Pozzolan", "-c", "user.email=pozzolan@localhost", *commit)
    return notes
