"""From a registered version back to what made it, and to a folder in which it can be made again."""

import hashlib
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

from pozzolan.errors import PozzolanError
from pozzolan.models.requirements import pip_command
from pozzolan.pipeline.job import replay_file
from pozzolan.pipeline.results import Provenance, Results
from pozzolan.recipe import Recipe
from pozzolan.search.tuning import Tuning
from pozzolan.tracking.registry import RESULTS, Registry, Version
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace

RECIPE, SEARCH = "recipe.yaml", "search.json"


@dataclass(frozen=True)
class Origin:
    """`commands` are for a shell, in the workspace."""

    version: Version
    provenance: Provenance
    commands: list[str]


def trace(workspace: Workspace, reference: str) -> Origin:
    version, made, _ = _read(workspace, reference)
    folder = Path(f"{version.name}-{version.number}")
    first = f"pozzolan provenance {version.name}/{version.number} --restore {folder}"
    return Origin(version, made, [first, *_commands(made, folder)])


def restore(workspace: Workspace, reference: str, folder: Path) -> Origin:
    """Writes the raw files that were kept with the version's run, and a recipe that reads them."""
    if folder.exists():
        raise PozzolanError(f"{folder} exists already. Give --restore a new folder.")
    version, made, tunings = _read(workspace, reference)
    with scratch() as draft:
        raw = Run.open(workspace, version.run_id).fetch_files("data", draft) / "raw"
        places = _places(made)
        for name in places:
            kept = raw / name
            if not kept.exists() or hashlib.sha256(kept.read_bytes()).hexdigest() != made.files[name]:
                raise PozzolanError(f"The copy of {name} that was kept with {version} is gone or changed.")
        for name, place in places.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(raw / name, folder / place)
    if made.recipe.search.seconds or made.recipe.search.replay:
        for number, tuning in enumerate(tunings, 1):
            tuning.save(replay_file(folder / SEARCH, number))
    recipe = _recipe(made.recipe, list(places.values()), tunings)
    (folder / RECIPE).write_text(yaml.safe_dump(recipe, sort_keys=False, allow_unicode=True), "utf-8")
    return Origin(version, made, _commands(made, folder))


def _read(workspace: Workspace, reference: str) -> tuple[Version, Provenance, list[Tuning]]:
    registry = Registry(workspace)
    version = registry.find(reference)
    with registry.files(version) as folder:
        results = Results(folder / RESULTS)
        return version, results.provenance, [each.tuning for each in results.properties]


def _places(made: Provenance) -> dict[str, str]:
    """Where each raw file goes, in the recipe's order. Several were kept as 1-NAME, 2-NAME and so on."""
    names = [Path(name).name for name in made.files]
    if not names:
        raise PozzolanError("No raw file was kept with this version.")
    if len(names) == 1:
        return {names[0]: f"data/{names[0]}"}
    names.sort(key=lambda name: int(name.partition("-")[0]))
    return {name: f"data/{name.replace('-', '/', 1)}" for name in names}


def _recipe(recipe: Recipe, files: list[str], tunings: list[Tuning]) -> dict:
    """Spelled out in full, since defaults change. It promotes nothing, as the registry may be a team's."""
    values = recipe.model_dump(mode="json", exclude={"registry", "paper"})
    own = len(files) - len(recipe.data.borrow)
    values["data"] |= {"files": files[:own], "borrow": files[own:]}
    if recipe.search.seconds or recipe.search.replay:  # the clock decided which trials ran
        most = 1 + max(trial.number for tuning in tunings for trial in tuning.trials)
        values["search"] |= {"budget": None, "trials": most, "replay": SEARCH}
    return values


def _commands(made: Provenance, folder: Path) -> list[str]:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join  # cmd.exe reads no single quotes
    commands = join(["cd", str(folder)]), pip_command(made.libraries), f"pozzolan train {RECIPE}"
    return list(filter(None, commands))
