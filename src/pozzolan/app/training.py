"""A training that runs beside the page, so that it goes on when the page is closed."""

import logging
import threading
from collections.abc import Callable, Mapping
from typing import Any

from pozzolan.api.train import train
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener

Summary = dict[str, list[str]]
STOPPING_SECONDS = 10


class Training(Listener):
    """`asked` is the form that started it. It ends with a `reference` and its `summary`, or a `failure`."""

    def __init__(
        self,
        file: str,
        asked: Mapping[str, str],
        options: dict[str, Any],
        summarise: Callable[[str], Summary],
    ) -> None:
        self.file, self.asked, self.name = file, asked, options["name"]
        self.step = "Reading the table"
        self.done: float | None = None
        self.notes: list[str] = []
        self.summary: Summary = {}
        self.reference = self.failure = ""
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, args=(options, summarise), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._is_stopped = True
        self._thread.join(STOPPING_SECONDS)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def progress(self, step: str, done: float | None = None) -> None:
        if self._is_stopped:
            raise KeyboardInterrupt  # the stages tidy up after this, as they do after Ctrl-C
        self.step, self.done = step, done

    def _run(self, options: dict[str, Any], summarise: Callable[[str], Summary]) -> None:
        try:
            trained = train(**options, listener=self)
            self.reference = f"{trained.name}/{trained.version}"
            self.step, self.done = "Summing up", None
            self.summary = summarise(self.reference)
        except KeyboardInterrupt:
            self.failure = "Stopped. Training again goes on from the trials that were finished."
        except PozzolanError as error:
            self.failure = str(error)
        except Exception:
            logging.getLogger("pozzolan").exception("Training failed.")
            self.failure = "Training failed through a fault in Pozzolan. The app's terminal has the details."
