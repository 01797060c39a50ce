"""A real scheduler and two worker processes. The tests run in order, and each leaves less of the cluster."""

from contextlib import closing

import optuna
import pytest

import pozzolan
from pozzolan.errors import PozzolanError
from pozzolan.workers.local import InlineWorker, WorkersUnavailable
from tests.faults.searching import check_that_bad_trials_fail_alone, results, search, small_problem
from tests.faults.tasks import die
from tests.simulated import concretes
from tests.team.servers import dask_cluster, free_port

distributed = pytest.importorskip("distributed")
from pozzolan.workers.cluster import ClusterWorkers  # noqa: E402


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster"), 2) as started:
        yield started


@pytest.fixture
def workers(cluster):
    with closing(ClusterWorkers(cluster[0], patience=5)) as workers:
        yield workers


@pytest.fixture(scope="module")
def undisturbed():
    return results(search(InlineWorker()))


def test_a_cluster_trains_the_same_model_and_each_worker_gets_the_data_once(cluster, tmp_path, monkeypatch):
    table, answers, deliveries = concretes(110, (7, 28)).to_frame(), [], []
    run = distributed.Client.run

    def counting(client, function, *arguments, workers=(), **options):
        deliveries.extend(workers)
        return run(client, function, *arguments, workers=workers or None, **options)

    monkeypatch.setattr(distributed.Client, "run", counting)
    for name, where in {"far": {"scheduler": cluster[0]}, "near": {"jobs": 1}}.items():
        options = {"families": ["linear", "xgboost"], "trials": 3, "workspace": tmp_path}
        assert pozzolan.train(table, name=name, **options, **where).resumed_trials == 0
        answers.append(pozzolan.load(name, tmp_path).predict(table))
    assert answers[0].equals(answers[1])
    assert len(deliveries) == len(set(deliveries)) == 2


def test_a_trial_that_raises_hangs_or_kills_its_process_fails_alone(workers):
    check_that_bad_trials_fail_alone(workers)


def test_a_worker_with_other_libraries_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("pozzolan.workers.cluster.installed_libraries", lambda *more: {"scikit-learn": "0.1"})
    with (
        closing(ClusterWorkers(cluster[0])) as workers,
        pytest.raises(WorkersUnavailable, match=r"pip install scikit-learn==0\.1$"),
    ):
        workers.submit(die, small_problem(), None).result()


def test_a_worker_killed_in_mid_study_changes_nothing(cluster, workers, undisturbed):
    assert workers.size == 2
    assert results(search(workers, on_trial=lambda trial: cluster[2][0].kill())) == undisturbed


def test_losing_every_worker_fails_no_trial(cluster, workers, undisturbed):
    storage = optuna.storages.InMemoryStorage()
    with pytest.raises(WorkersUnavailable, match="no worker for 5 s"):
        search(workers, storage=storage, on_trial=lambda trial: cluster[2][1].kill())
    resumed = search(InlineWorker(), storage=storage)
    assert resumed.resumed and results(resumed) == undisturbed


def test_losing_the_scheduler_is_a_plain_error(tmp_path):
    with (
        dask_cluster(tmp_path, 1) as (address, scheduler, _),
        closing(ClusterWorkers(address)) as workers,
        pytest.raises(WorkersUnavailable, match=f"cluster at {address} failed"),
    ):
        search(workers, on_trial=lambda trial: scheduler.kill())


def test_the_environment_names_a_scheduler_too(monkeypatch):
    monkeypatch.setattr("pozzolan.workers.cluster.CONNECT_SECONDS", 1)
    monkeypatch.setenv("POZZOLAN_SCHEDULER", address := f"tcp://127.0.0.1:{free_port()}")
    with pytest.raises(PozzolanError, match=f"No Dask scheduler answers at {address}"):
        pozzolan.train(concretes().to_frame())
    with pytest.raises(PozzolanError, match="not both"):
        pozzolan.train(concretes().to_frame(), jobs=1, scheduler=address)
