"""Two Dask workers against one, and the coordinator's cost. Run: python -m benchmarks.cluster"""

import argparse
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pozzolan.api.inspect import read_data
from pozzolan.listener import Listener
from pozzolan.pipeline.compile import compile_stage
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import Results
from pozzolan.pipeline.tune import tune_stage
from pozzolan.search.study import BATCH
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.cluster import ClusterWorkers
from tests.team.servers import CHECKOUT, dask_cluster

TABLE = CHECKOUT / "src/pozzolan/data/bundled/hpc.csv"


@dataclass(frozen=True)
class Timing:
    """`fitting` and `coordinating` are seconds per trial."""

    rate: float
    fitting: float
    coordinating: float
    studies: int
    losses: list[tuple[float, ...]]


class Stopwatch(Listener):
    """This process's CPU time, in all its threads, from the first trial to the last."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def note(self, text: str) -> None:
        pass

    def progress(self, step: str, done: float | None = None) -> None:
        if step == "Tuning":
            self.times.append(time.process_time())


def measure(count: int, table: Path, search: dict) -> Timing:
    """The whole tuning stage, with every trial stored and logged."""
    recipe, compiled = read_data(table, {"search": search})
    with (
        tempfile.TemporaryDirectory() as name,
        dask_cluster(Path(name), count) as (address, *_),
        closing(ClusterWorkers(address)) as workers,
    ):
        stopwatch = Stopwatch()
        job = Job(recipe, Workspace(name), Results(Path(name, "results")), workers, stopwatch)
        compile_stage(job, compiled)
        tune_stage(job)
        tuning = job.results.tuning
    trials = tuning.trials
    fitted = [trial for trial in trials if trial.outcome.reason != "repeats an earlier trial"]
    return Timing(
        rate=len(trials) / tuning.seconds,
        fitting=sum(trial.outcome.seconds for trial in fitted) / len(trials),
        coordinating=(stopwatch.times[-1] - stopwatch.times[0]) / len(trials),
        studies=len({(trial.partition, trial.study) for trial in trials}),
        losses=[trial.outcome.fold_losses for trial in trials],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", type=Path, default=TABLE)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--families", type=lambda text: text.split(","), help="default: the default model's")
    options = parser.parse_args()
    search = {"trials": options.trials, "families": options.families}
    one, two = (measure(count, options.table, search) for count in (1, 2))
    print("Workers  Trials per second  Fitting per trial (ms)  Coordinator's CPU per trial (ms)")
    for count, each in enumerate((one, two), 1):
        print(f"{count:7}  {each.rate:17.2f}  {1000 * each.fitting:22.0f}  {1000 * each.coordinating:32.1f}")
    print(f"\nTwo workers against one: {two.rate / one.rate:.2f} times the trials per second.")
    print(f"Same results in all {len(one.losses)} trials: {one.losses == two.losses}.")
    print(f"Workers that the coordinator can feed with such trials: {one.fitting / one.coordinating:.0f}.")
    print(f"Trials that its {one.studies} studies can have in flight: {BATCH * one.studies}.")


if __name__ == "__main__":
    main()
