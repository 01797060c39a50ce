import sys
from types import SimpleNamespace

import pytest

from pozzolan.cli import main


@pytest.fixture
def pozzolan(capsys, monkeypatch):
    """Runs the command in this process, and checks its exit code."""

    def run(*words, code=0):
        monkeypatch.setattr(sys, "argv", ["pozzolan", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == code, err
        return SimpleNamespace(out=out, err=err)

    return run
