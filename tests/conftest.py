import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


SLOWEST = ("team", "end_to_end", "faults", "app")


def pytest_collection_modifyitems(items):
    """Starts the slow tests first, so that no process is left running one alone at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOWEST)


@pytest.fixture(scope="session")
def mirror():
    """The folder of other people's tables, which the project may read but not ship."""
    if "POZZOLAN_DATA_MIRROR" not in os.environ:
        pytest.skip("POZZOLAN_DATA_MIRROR is not set")
    return Path(os.environ["POZZOLAN_DATA_MIRROR"])


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """Keeps the checksums of the tests' outputs out of the developer's home."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
