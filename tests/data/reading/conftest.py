import pytest

from pozzolan.data.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Read text as a file that holds it."""

    def read(text, encoding="utf-8", **options):
        path = tmp_path / "mixes.csv"
        path.write_bytes(text.encode(encoding))
        return read_table(path, **options)

    return read
