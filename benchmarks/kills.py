"""Kills `pozzolan train` at random moments. From the checkout: python -m benchmarks.kills [--kills 50]"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.kills import STEPS, Harness, Kill, draw

KILLS_PER_ROUND = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, root = random.Random(options.seed), Path(tempfile.mkdtemp(prefix="kills-"))
    print(f"The workspaces are kept in {root}", flush=True)
    harnesses = Harness(root / "first", serving=False), Harness(root / "again", serving=True)
    landed: list[Kill] = []
    rounds = 0
    while len(landed) < options.kills:
        kills = draw(rng, min(KILLS_PER_ROUND, options.kills - len(landed)))
        for kill in harnesses[rounds % 2].round(kills):
            landed.append(kill)
            print(f"{len(landed):3} {kill}", flush=True)
        rounds += 1
    steps = Counter(kill.step for kill in landed)
    print(f"\nEvery check held after {len(landed)} kills in {rounds} workspaces.")
    print("By step:", ", ".join(f"{step} {steps[step]}" for step in STEPS))
    print("By signal:", ", ".join(f"{n} {s}" for s, n in Counter(k.signal.name for k in landed).items()))


if __name__ == "__main__":
    main()
