import json
import shlex

from tests.data.tables import STRENGTH, mixes


def test_a_doubt_is_printed_last_and_its_option_answers_it(tmp_path, pozzolan):
    frame, path = mixes(), tmp_path / "lab.csv"
    frame.assign(**{"P (kN)": 22.5 * frame[STRENGTH]}).to_csv(path, index=False)
    [doubt] = json.loads(pozzolan("inspect", path, "--json").out)["doubts"]
    assert doubt["columns"] == ["P (kN)"]
    assert pozzolan("inspect", path).out.rstrip().endswith(doubt["question"])
    assert "Doubts" not in pozzolan("inspect", path, *shlex.split(doubt["option"])).out
