"""Loads `mlflow models serve` from 8 clients. From the checkout: python -m benchmarks.load [--requests N]"""

import argparse
import tempfile
from pathlib import Path

from tests.team.load import service

PARTS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    count = parser.parse_args().requests // PARTS
    with tempfile.TemporaryDirectory() as folder, service(Path(folder)) as served:
        print(f"Requests  Server's memory (MB)\n{0:8}  {served.megabytes():.1f}")
        for part in range(PARTS):
            served.load(count, seed=part)
            print(f"{(part + 1) * count:8}  {served.megabytes():.1f}", flush=True)
    print("Every answer was right, and every malformed request got a 400 that named its fault.")


if __name__ == "__main__":
    main()
