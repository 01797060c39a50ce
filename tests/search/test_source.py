import shutil

from pozzolan.search import tuning
from pozzolan.search.source import ABOVE_THE_SEARCH, PACKAGE, source_digest
from tests.faults.training import train


def test_the_digest_follows_the_code_that_a_search_can_run(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    features = next(copy.rglob("features.py"))
    features.write_bytes(features.read_bytes().replace(b"\n", b"\r\n"))
    (copy / ABOVE_THE_SEARCH[0] / "new.py").write_text("x = 1")
    assert source_digest(copy) == source_digest()
    features.write_bytes(features.read_bytes() + b"x = 1")
    assert source_digest(copy) != source_digest()


def test_trials_are_run_again_after_the_code_changes(tmp_path, monkeypatch):
    assert [train(tmp_path).resumed_trials for _ in range(2)] == [0, 2]
    monkeypatch.setattr(tuning, "source_digest", lambda: "edited")
    assert train(tmp_path).resumed_trials == 0
