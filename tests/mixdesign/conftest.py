import pytest

from pozzolan.mixdesign import nsga2


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(nsga2, "GENERATIONS", 25)
    monkeypatch.setattr(nsga2, "FEWEST_GENERATIONS", 25)
