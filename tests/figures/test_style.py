import io
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from pozzolan.figures.charts import ranked_bars
from pozzolan.figures.style import BLUE, ORANGE, render, series


def bars(name="Cement"):
    return ranked_bars([name, "Water"], np.array([2.0, 1.0]), "Size")


def test_the_users_settings_neither_reach_a_figure_nor_change():
    plain = render(bars())
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "xtick.color": "red"}):
        before = dict(matplotlib.rcParams.copy())
        assert render(bars()) == plain
        assert dict(matplotlib.rcParams.copy()) == before


def test_pyplot_is_never_loaded():
    code = "import sys, pozzolan.report.page; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", [r"$\nonsense{$", "水泥 सीमेंट ปูน آب 𓀀"])
def test_any_text_is_drawn_quietly_whoever_saves_the_figure(name):
    figure = bars(name)
    figure.savefig(io.BytesIO())
    assert figure.axes[0].get_yticklabels()[0].get_text() == name


def test_a_png_knows_its_resolution_and_an_svg_is_repeatable():
    image = Image.open(io.BytesIO(render(bars(), "png", 300)))
    assert image.width == 2244 and image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert render(bars(), "svg") == render(bars(), "svg")


def test_series_differ_without_colour():
    assert len({series(i)["marker"] for i in range(12)}) == 12
    blue, orange = (np.dot(to_rgb(colour), [0.299, 0.587, 0.114]) for colour in (BLUE, ORANGE))
    assert orange - blue > 0.3
