import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.errors import PozzolanError
from pozzolan.outputs import write_folder, write_output


@given(st.binary(min_size=1), st.binary(min_size=1))
def test_an_output_is_replaced_until_it_is_changed(tmp_path_factory, content, added):
    path = tmp_path_factory.mktemp("outputs") / "new" / "out.csv"
    write_output(path, b"first")
    write_output(path, content)
    path.write_bytes(content + added)
    with pytest.raises(PozzolanError, match="--force"):
        write_output(path, b"third")
    assert path.read_bytes() == content + added
    write_output(path, b"third", force=True)
    assert path.read_bytes() == b"third"


@pytest.mark.parametrize("table", [b"cement,fc\r300,30\r", b"cement,prediction\n300,30\n", b"cement"])
def test_a_table_of_the_users_is_kept_however_it_looks(tmp_path, table):
    (path := tmp_path / "mine.csv").write_bytes(table)
    with pytest.raises(PozzolanError, match="exists"):
        write_output(path, b"new")
    assert path.read_bytes() == table


def test_paths_that_cannot_be_written_are_named(tmp_path):
    with pytest.raises(PozzolanError, match="is a folder"):
        write_output(tmp_path, b"new", force=True)
    (tmp_path / "file").touch()
    with pytest.raises(PozzolanError, match="Cannot write"):
        write_output(tmp_path / "file" / "out.csv", b"new")


def test_a_folder_loses_only_untouched_outputs(tmp_path):
    draft, folder = tmp_path / "draft", tmp_path / "plots"
    draft.mkdir()
    for name in ("1.png", "2.png", "3.png"):
        (draft / name).write_text("old")
    write_folder(draft, folder, "*.png")
    (folder / "3.png").write_text("annotated")
    (draft / "1.png").write_text("new")
    with pytest.raises(PozzolanError, match=r"3\.png"):
        write_folder(draft, folder, "*.png")
    assert (folder / "1.png").read_text() == "old"
    for name in ("2.png", "3.png"):
        (draft / name).unlink()
    write_folder(draft, folder, "*.png")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "1.png": "new",
        "3.png": "annotated",
    }
