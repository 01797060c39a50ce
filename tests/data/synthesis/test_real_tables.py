from importlib.resources import files
from pathlib import Path

import numpy as np

from pozzolan.data.compiling import compile_files
from pozzolan.data.spec import DataSpec
from pozzolan.data.synthesis import expand, judge


def compiled(path, target=None):
    return compile_files(DataSpec(files=(str(path),), target=target), Path()).dataset


def assert_close_and_novel(real):
    made = expand(real, 350, seed=0).data
    quality = judge(real, made)
    assert quality.overall > 0.85
    assert quality.novelty > 0.9
    assert np.nanmin(made.X) >= 0
    np.testing.assert_allclose((made.X == 0).mean(axis=0), (real.X == 0).mean(axis=0), atol=0.05)


def test_uci():
    assert_close_and_novel(compiled(files("pozzolan.data") / "bundled" / "hpc.csv"))


def test_self_healing(mirror):
    assert_close_and_novel(compiled(mirror / "self-healing" / "dados_limpos_cls.xlsx", "HEALING"))
