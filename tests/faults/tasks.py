"""Tasks that misbehave, in a module that worker processes can import."""

import os
import signal
import time

from pozzolan.search.cross_validation import cross_validate


def die(problem, argument):
    os.kill(os.getpid(), signal.SIGKILL)


def die_once(problem, marker):
    if not marker.exists():
        marker.touch()
        die(problem, None)
    return len(problem.data)


def misbehave(problem, argument):
    """Runs a trial, unless it is told how to fail."""
    attempt, how = argument
    if how == "raise":
        raise ArithmeticError("on purpose")
    if how == "hang":
        time.sleep(600)
    if how == "die":
        die(problem, None)
    return cross_validate(problem, attempt)


class Sabotaged:
    """Workers on which the first three trials raise, hang and kill their process."""

    def __init__(self, workers):
        self._workers, self.size, self._ways = workers, workers.size, ["raise", "hang", "die"]

    def submit(self, task, problem, argument, timeout=None):
        if task is cross_validate and self._ways:
            how = self._ways.pop(0)
            return self._workers.submit(
                misbehave, problem, (argument, how), 0.5 if how == "hang" else timeout
            )
        return self._workers.submit(task, problem, argument, timeout)
