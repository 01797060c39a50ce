"""Fitting on a Dask cluster.

Each Dask worker hands its tasks to local worker processes of its own. So a fit that hangs or crashes is
treated just as it is on one machine, and a lost Dask worker is never a trial's fault: Dask runs it again.
"""

import multiprocessing
import pickle
import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

import cloudpickle

from pozzolan.errors import PozzolanError
from pozzolan.logs import silenced
from pozzolan.models.requirements import installed_libraries, pip_command
from pozzolan.workers.local import ATTEMPTS, LocalWorkers, Task, WorkerLost, WorkersUnavailable

try:
    import distributed
except ImportError:
    raise PozzolanError("A scheduler needs Dask. In Pozzolan's clone: pip install '.[dask]'") from None

CONNECT_SECONDS = 10
PROBLEMS_KEPT = 8  # by each worker, which several people's commands may share


class ClusterWorkers:
    """Runs tasks on a Dask cluster, which may be without a worker for `patience` seconds."""

    def __init__(self, address: str, patience: float = 60) -> None:
        self._address, self._patience = address, patience
        self._libraries = installed_libraries("pozzolan")
        self._pickled: dict[Any, tuple[str, bytes]] = {}
        self._delivering = threading.Lock()
        with ExitStack() as stack:
            stack.enter_context(silenced("distributed.client"))  # it logs tracebacks as it reconnects
            try:
                self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise WorkersUnavailable(
                    f"No Dask scheduler answers at {address} ({error}). `dask scheduler` prints its address."
                ) from None
            stack.callback(self._client.close)
            self.size = self._await_workers()
            self._connection = stack.pop_all()
        # A second task waits at each worker, so that none stands idle while a result travels.
        self._threads = ThreadPoolExecutor(2 * self.size)

    def submit(self, task: Task, problem: Any, argument: Any, timeout: float | None = None) -> Future:
        if problem not in self._pickled:
            self._pickled[problem] = uuid.uuid4().hex, cloudpickle.dumps(problem)
        call = cloudpickle.dumps((task, argument))
        return self._threads.submit(self._run, *self._pickled[problem], call, timeout)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._connection.close()

    def _run(self, key: str, problem: bytes, call: bytes, timeout: float | None) -> Any:
        try:
            while (answer := self._ask(key, call, timeout)) is None:
                self._deliver(key, problem)
        except WorkersUnavailable:
            raise
        except Exception as error:  # what the task itself raised comes back as an answer
            raise WorkersUnavailable(
                f"The Dask cluster at {self._address} failed: {type(error).__name__}: {error}"
            ) from error
        result, raised = pickle.loads(answer)
        if raised:
            raise raised
        return result

    def _ask(self, key: str, call: bytes, timeout: float | None) -> bytes | None:
        future = self._client.submit(_fit, key, call, timeout, pure=False, retries=ATTEMPTS)
        while True:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                self._await_workers()

    def _deliver(self, key: str, problem: bytes) -> None:
        """Sends the problem to the workers that lack it. Dask's `scatter` would lose it with a worker."""
        with self._delivering:
            holders = self._client.run(_holds, key, on_error="ignore")
            if lacking := [address for address, holds in holders.items() if not holds]:
                replies = self._client.run(
                    _receive, key, problem, self._libraries, workers=lacking, on_error="return"
                )
                for reply in replies.values():
                    if reply and not isinstance(reply, OSError):  # that worker has gone since
                        raise reply

    def _await_workers(self) -> int:
        deadline = time.monotonic() + self._patience
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise WorkersUnavailable(
                    f"The Dask cluster has had no worker for {self._patience:g} s. "
                    f"Start one: dask worker {self._address}"
                )
            time.sleep(0.2)
        return threads


# The rest runs on the workers. It passes pickles through, so that only the fitting processes load learners.

_problems: dict[str, bytes] = {}
_starting = threading.Lock()


def _holds(key: str) -> bool:
    return key in _problems


def _receive(key: str, problem: bytes, libraries: dict[str, str], dask_worker: distributed.Worker) -> None:
    if command := pip_command(libraries):
        raise WorkersUnavailable(
            f"The Dask worker at {dask_worker.address} has other libraries, so its results would differ. "
            f"Install these there: {command}"
        )
    _problems[key] = problem
    if len(_problems) > PROBLEMS_KEPT:
        del _problems[next(iter(_problems))]


def _fit(key: str, call: bytes, timeout: float | None) -> bytes | None:
    """The pickled result, or None if this worker has not been sent the problem yet."""
    if (problem := _problems.get(key)) is None:
        return None
    with _starting:
        processes = _processes(distributed.get_worker().state.nthreads)
    try:
        return processes.submit(_answer, problem, call, timeout).result()
    except WorkerLost as error:
        return pickle.dumps((None, error))


@lru_cache
def _processes(count: int) -> LocalWorkers:
    multiprocessing.current_process().daemon = False  # or it could start no processes; ours exit with it
    return LocalWorkers(count)


_unpack = lru_cache(maxsize=1)(pickle.loads)


def _answer(problem: bytes, call: bytes) -> bytes:
    task, argument = pickle.loads(call)
    try:
        return cloudpickle.dumps((task(_unpack(problem), argument), None))
    except Exception as error:
        return cloudpickle.dumps((None, error))
