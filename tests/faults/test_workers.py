import os
import time
from contextlib import closing

import pytest

from pozzolan.errors import PozzolanError
from pozzolan.workers.local import LocalWorkers
from tests.faults.searching import check_that_bad_trials_fail_alone, small_problem
from tests.faults.tasks import die, die_once


@pytest.fixture(scope="module")
def workers():
    with closing(LocalWorkers(1)) as workers:
        yield workers


def test_a_trial_that_raises_hangs_or_kills_its_worker_fails_alone(workers):
    check_that_bad_trials_fail_alone(workers)


def test_a_fit_is_not_blamed_for_one_death(workers, tmp_path):
    assert workers.submit(die_once, small_problem(), tmp_path / "died").result() == 220


def test_a_fit_outside_a_trial_that_always_dies_is_a_plain_error(workers):
    with pytest.raises(PozzolanError, match=r"died 3 times.*--jobs"):
        workers.submit(die, small_problem(), None).result()


def test_a_worker_that_grows_keeps_its_process_and_its_problem():
    def grow(problem, megabytes):
        problem.append(b"x" * megabytes * 10**6)
        time.sleep(1.1 * bool(megabytes))  # loky looks at a process's memory once a second
        return os.getpid(), len(problem)

    with closing(LocalWorkers(1)) as workers:
        problem = []
        answers = [workers.submit(grow, problem, size).result() for size in (0, 400, 0)]
    assert answers == [(answers[0][0], count) for count in (1, 2, 3)]
