"""Learners that other versions of the libraries saved. Each Python that we support pins its own."""

import shutil
from pathlib import Path

import pytest

from pozzolan.models.storage import Manifest, load_model, save_model

ARCHIVES = sorted(Path(__file__).parent.glob("scikit-learn-*.tar.xz"))


def test_there_are_some_from_another_version():
    assert len(ARCHIVES) > 1


@pytest.mark.parametrize("name", ["strength", "grade"])
@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)
def test_every_family_gives_the_answers_that_it_gave(archive, name, tmp_path):
    shutil.unpack_archive(archive, tmp_path, filter="data")
    manifest, model = Manifest.load(tmp_path / name / "model.json"), load_model(tmp_path / name)
    assert len(model.members) == 10
    assert model.estimate(model.data.X[manifest.known_rows]) == pytest.approx(
        manifest.known_answers, rel=1e-6
    )
    save_model(model, tmp_path / "again")
    assert not any(b"pozzolan" in path.read_bytes() for path in (tmp_path / "again").rglob("*.pkl"))
