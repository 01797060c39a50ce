import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.reading import read_table
from pozzolan.formats.csv import to_csv


def test_formulas_stay_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=mix": ["=1+1", "@a", "-2+3", "-1,5", "a\r=b"], "x": [-1.5, 2, None, -3, 0]})
    assert to_csv(frame) == "'=mix,x\n'=1+1,-1.5\n'@a,2.0\n'-2+3,\n\"-1,5\",-3.0\n\"a\n=b\",0.0\n"
    assert frame.iloc[0, 0] == "=1+1"


@given(st.lists(st.text("=+-@'\",;a1 ", max_size=6).map(str.strip), min_size=1, max_size=5))
def test_the_reader_gets_the_text_back(tmp_path_factory, labels):
    path = tmp_path_factory.mktemp("csv") / "out.csv"
    frame = pd.DataFrame({"cement": 350, "water": 175, "+note": labels})
    path.write_text(to_csv(frame), encoding="utf-8")
    assert read_table(path).text["+note"].tolist() == labels
