import sys

import pytest

from pozzolan.data.synthesis import expand, has_sdv
from pozzolan.errors import PozzolanError
from tests.simulated import concretes


def test_without_sdv_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sdv", None)
    assert not has_sdv()
    with pytest.raises(PozzolanError, match=r'pip install "\.\[synthesis\]"`, or `make install'):
        expand(concretes(), 10, seed=0)
