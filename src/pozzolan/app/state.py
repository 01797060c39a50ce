"""What the tabs share: the workspace's models, the uploaded files and the latest training."""

import re
import secrets
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import current_app

from pozzolan.api.compare import reservations
from pozzolan.api.predict import load
from pozzolan.api.report import summary
from pozzolan.app.form import Form
from pozzolan.app.training import Training
from pozzolan.errors import PozzolanError
from pozzolan.listener import Quiet
from pozzolan.models.model import Model
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import Registry, Version
from pozzolan.tracking.workspace import Workspace

MODELS_KEPT = 4


@dataclass(frozen=True)
class Chosen:
    """A model, with the reasons not to rely on it, if its test gave any."""

    reference: str
    model: Model
    reservations: list[str]


class AppState:
    """`first` is the model that the user named at the start. `folder` is deleted when the app stops."""

    def __init__(self, workspace: Workspace, folder: Path, first: str | None, read_only: bool) -> None:
        self.workspace, self.folder, self.first, self.read_only = workspace, folder, first, read_only
        self.uploads: dict[str, Path] = {}
        self.training: Training | None = None
        self.starting = threading.Lock()
        self.load: Callable[[str], Chosen] = lru_cache(MODELS_KEPT)(self._load)
        self.summary = lru_cache(lambda reference: summary(reference, workspace.root))

    def chosen(self, form: Form) -> Chosen:
        if not (reference := form.values.get("model")):
            raise PozzolanError("There is no model yet." + " Make one under Train." * (not self.read_only))
        return self.load(reference)

    def version(self, reference: str) -> Version:
        with plain_faults():
            return Registry(self.workspace).find(reference)

    def choices(self) -> dict[str, str]:
        """The words for each model's reference, starting with the one that the page opens on.

        That is the one named at the start, or else the latest to have a version in Production.
        """
        with plain_faults():
            registry, database = Registry(self.workspace), self.workspace.database
            names = [] if database and not database.exists() else registry.names()
            named = self._named(registry, names)
            served = _listed(sorted(map(registry.find, names), key=lambda each: each.stage != "Production"))
            if self.read_only:
                return named or served
            return named | served | _listed(each for name in names for each in registry.versions(name))

    def new_folder(self) -> Path:
        (folder := self.folder / secrets.token_hex(16)).mkdir()
        return folder

    def _named(self, registry: Registry, names: list[str]) -> dict[str, str]:
        """The model that was named at the start: a registered version, or else a folder or a URI."""
        if self.first and re.split("[/@]", self.first)[0] in names:
            return _listed([registry.find(self.first)])
        return {self.first: self.first} if self.first else {}

    def _load(self, reference: str) -> Chosen:
        if reference not in self.choices():  # a reference may also be a path, which a visitor must not name
            raise PozzolanError(f"There is no model {reference!r} here. Reload the page.")
        root = self.workspace.root
        return Chosen(reference, load(reference, root, Quiet()), reservations(reference, self.workspace))


@dataclass
class Shelf:
    """Keeps the latest few things that a page may yet ask for, each under a name that cannot be guessed."""

    size: int
    _things: dict[str, Any] = field(default_factory=dict)

    def keep(self, thing: Any) -> str:
        self._things[token := secrets.token_hex(16)] = thing
        for old in list(self._things)[: -self.size]:
            self._things.pop(old, None)
        return token

    def take(self, token: str) -> Any:
        if (thing := self._things.get(token)) is None:
            raise PozzolanError("This result is no longer kept. Ask for it again.")
        return thing


def state() -> AppState:
    return current_app.extensions["pozzolan"]


def _listed(versions: Iterable[Version]) -> dict[str, str]:
    return {f"{each.name}/{each.number}": str(each) for each in versions}
