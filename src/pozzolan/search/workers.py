"""Where fitting runs: in this process, or in local ones that may hang or die without harm."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol

import loky

from pozzolan.errors import PozzolanError

if TYPE_CHECKING:
    from pozzolan.search.problem import Problem

Task = Callable[["Problem", Any], Any]
DEFAULT_MAX_JOBS = 16  # each holds its own copy of the learners, about 200 MB
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerLost(RuntimeError):
    """The task killed its worker or ran out of time. Another worker takes the next one."""


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many tasks run at once."""

    def submit(self, task: Task, problem: "Problem", argument: Any, timeout: float | None = None) -> Future:
        """Runs `task(problem, argument)`. A problem travels to each worker once."""

    def close(self) -> None:
        """Stops at once, and drops what is running."""


class InlineWorker:
    """Runs each task as it is submitted. Nothing to start, but also nothing that could stop a hung task."""

    size = 1

    def submit(self, task: Task, problem: "Problem", argument: Any, timeout: float | None = None) -> Future:
        future: Future = Future()
        try:
            future.set_result(task(problem, argument))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        pass


class LocalWorkers:
    """One process per job, each in a pool of its own, so that losing one costs only its own task."""

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise PozzolanError("jobs must be at least 1. Leave it out to use every core.")
        self.size = jobs or min(loky.cpu_count(), DEFAULT_MAX_JOBS)
        self._closed = False
        self._processes = [_Process() for _ in range(self.size)]
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(self.size)

    def submit(self, task: Task, problem: "Problem", argument: Any, timeout: float | None = None) -> Future:
        return self._threads.submit(self._run, task, problem, argument, timeout)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.stop()

    def _run(self, task: Task, problem: "Problem", argument: Any, timeout: float | None) -> Any:
        process = self._idle.get()
        try:
            return process.run(task, problem, argument, timeout)
        except (TimeoutError, loky.BrokenProcessPool) as error:
            if not self._closed:
                process.stop()
                process.start()
            hung = isinstance(error, TimeoutError)
            raise WorkerLost(f"it took over {timeout:g} s" if hung else "its worker process died") from None
        finally:
            self._idle.put(process)


class _Process:
    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self._pool = loky.ProcessPoolExecutor(1, env=ONE_THREAD)
        self._ready = self._pool.submit(_settle_in, os.getpid())
        self._holds: Problem | None = None
        self._last = self._ready

    def run(self, task: Task, problem: "Problem", argument: Any, timeout: float | None) -> Any:
        self._ready.result()
        news = None if self._holds is problem else problem
        self._holds = problem
        self._last = self._pool.submit(_call, task, news, argument)
        return self._last.result(timeout)

    def stop(self) -> None:
        self._pool.shutdown(kill_workers=not self._last.done())


_held: dict[str, "Problem"] = {}


def _call(task: Task, news: "Problem | None", argument: Any) -> Any:
    if news is not None:
        _held["problem"] = news
    return task(_held["problem"], argument)


def _settle_in(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=follow_parent, daemon=True).start()
    import pozzolan.search.problem  # noqa: F401  # the learners load while the parent is busy with the data
