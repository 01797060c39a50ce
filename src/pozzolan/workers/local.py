"""Where fitting runs: in this process, or in local ones that may hang or die without harm."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any, Protocol

import loky
import psutil
from threadpoolctl import threadpool_limits

from pozzolan.errors import PozzolanError

Task = Callable[[Any, Any], Any]
DEFAULT_MAX_JOBS = 16  # each holds its own copy of the learners, about 200 MB
# A process can die through no fault of its task, so only a task that kills this many is blamed.
ATTEMPTS = 3
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Or else loky takes growth by 300 MB for a leak, and starts a new process that does not hold the problem.
KEPT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}


class WorkerLost(PozzolanError):
    """The task itself kills its worker or runs out of time. Another worker takes the next one."""


class WorkersUnavailable(PozzolanError):
    """There is nowhere to run the task. That says nothing about the task, so no trial fails by it."""


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many tasks run at once."""

    def submit(self, task: Task, problem: Any, argument: Any, timeout: float | None = None) -> Future:
        """Runs `task(problem, argument)`. A problem travels to each worker once."""

    def close(self) -> None:
        """Stops at once, and drops what is running."""


class InlineWorker:
    """Runs each task in this process as it is submitted, and so cannot stop one that hangs."""

    size = 1

    def submit(self, task: Task, problem: Any, argument: Any, timeout: float | None = None) -> Future:
        future: Future = Future()
        try:
            with threadpool_limits(1):  # as in a worker: threads only slow matrices this small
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
        self._processes = [_Process() for _ in range(self.size)]
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(self.size)

    def submit(self, task: Task, problem: Any, argument: Any, timeout: float | None = None) -> Future:
        return self._threads.submit(self._run, task, problem, argument, timeout)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.close()

    def _run(self, task: Task, problem: Any, argument: Any, timeout: float | None) -> Any:
        process = self._idle.get()
        try:
            return process.run(task, problem, argument, timeout)
        finally:
            self._idle.put(process)


class _Process:
    _pool: loky.ProcessPoolExecutor
    _holds: Any

    def __init__(self) -> None:
        self._closed, self._changing = False, threading.Lock()
        self._start()

    def run(self, task: Task, problem: Any, argument: Any, timeout: float | None) -> Any:
        for _ in range(ATTEMPTS):
            try:
                if self._holds is not problem:
                    self._pool.submit(_hold, problem).result()
                    self._holds = problem
                running = self._pool.submit(_call, task, argument)
                running.exception(timeout)
            except TimeoutError:
                self._restart()
                raise WorkerLost(f"A fit took over {timeout:g} s.") from None
            except loky.BrokenProcessPool:
                pass
            else:
                if not isinstance(running.exception(), loky.BrokenProcessPool):
                    return running.result()
            had_started = self._holds is problem
            self._restart()
        if not had_started:
            raise WorkersUnavailable("The worker processes die as they start. Is there enough memory?")
        raise WorkerLost(
            f"A fit's worker process died {ATTEMPTS} times. If memory is short, fewer --jobs need less."
        )

    def close(self) -> None:
        with self._changing:
            self._closed = True
            self._pool.shutdown(kill_workers=True)

    def _start(self) -> None:
        self._holds = None
        try:
            with _starting_quietly():
                self._pool = loky.ProcessPoolExecutor(
                    1, initializer=_initialise_worker, initargs=(os.getpid(),), env=ONE_THREAD | KEPT
                )
                with _ctrl_c_blocked():
                    self._pool.submit(_hold, None)  # the learners load while the parent reads the data
        except OSError as error:
            raise WorkersUnavailable(f"A worker process cannot start: {error}.") from None

    def _restart(self) -> None:
        with self._changing:
            if self._closed:
                raise WorkersUnavailable("The workers were closed.")
            self._pool.shutdown(kill_workers=True)
            self._start()


@contextmanager
def _starting_quietly() -> Iterator[None]:
    """The helper processes that start in this block do not warn as they free a killed worker's semaphores."""
    sys.warnoptions.append(option := "ignore:resource_tracker:UserWarning")
    try:
        yield
    finally:
        sys.warnoptions.remove(option)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Blocks Ctrl-C. A worker that starts meanwhile inherits that, until it can ignore the signal itself."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_held: dict[str, Any] = {}


def _hold(problem: Any) -> None:
    _held["problem"] = problem


def _call(task: Task, argument: Any) -> Any:
    return task(_held["problem"], argument)


def _exit_with(parent: int) -> None:
    """Ends this process when the parent ends. On Windows, `os.getppid` would go on naming a dead parent."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _initialise_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    # Imported now, so that the time does not count against the first trial.
    import_module("pozzolan.search.cross_validation")
    families = import_module("pozzolan.models.families")
    for name in families.DEFAULT_FAMILIES:
        with suppress(PozzolanError):
            families.FAMILIES[name].library.require()
