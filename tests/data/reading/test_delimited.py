import pytest

from pozzolan.data.reading import read_table
from pozzolan.errors import PozzolanError


@pytest.mark.parametrize(
    "text",
    [
        "water,fc\n162.5,40.27\n",
        "water;fc\n162.500;40.270\n",
        "water;fc\n162,5;40,27\n",
        "water;fc;\r\n162,5 ;40,27 ;\r\n",
        "water\tfc\r162,5\t40,27",
        "water | fc\n162.5 | 40.27\n",
        "water    fc\n 162.5  40.27\n",
        'water, fc\n"162,5", "40,27"\n',
        "sep=;\nwater;fc\n162,5;40,27\n",
        "Trial mixes, lab 3, May\nwater;fc\n162,5;40,27\n",
        "| water | fc |\n|---|---|\n| 162.5 | 40.27 |\n",
    ],
)
def test_separators(read, text):
    assert read(text).values.to_dict("list") == {"water": [162.5], "fc": [40.27]}


def test_whole_lines_in_quotes(read):
    assert read('"a,b,c"\n"1,2,3"\n"4,5,6"\n').values["b"].tolist() == [2, 5]


def test_semicolons_in_text_do_not_separate(read):
    table = read("source,water,fc\nKou; Poon,180,40.5\nLi; Zhao,170,44\n")
    assert table.values["source"].tolist() == ["Kou; Poon", "Li; Zhao"]


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-8", "Voë Vérî (kg/m³)"),
        ("utf-8-sig", "水泥"),
        ("utf-16", "Temp (°C)"),
        ("utf-16-le", "Temp (°C)"),
        ("utf-16-be", "Cement"),
        ("cp1252", "Temp (°C)"),
        ("cp1252", "Cement (kg/m³)"),
        ("cp1252", "Resistência à compressão"),
        ("cp1252", "Druckfestigkeit Würfel [N/mm²]"),
        ("cp1251", "Прочность на сжатие, МПа"),
        ("gbk", "抗压强度"),
        ("cp932", "セメントの圧縮強度"),
    ],
)
@pytest.mark.parametrize("rows", [3, 300])
def test_encodings(read, encoding, header, rows):
    table = read(f"{header};fc\n" + "".join(f"{300 + n};40,5\n" for n in range(rows)), encoding)
    assert table.values.iloc[0].to_dict() == {header: 300, "fc": 40.5}


def test_rows_carry_their_line_numbers(read):
    table = read('Title\n\nmix,fc\n"two\nlines",30\n\nB,40\n')
    assert table.values.index.tolist() == [4, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("water,fc\n", "no rows"),
        ("180,40.5\n170,44\n", "no header: row 1"),
        ("water,fc\n180,40\n170,44,5\n160,50\n", "line 3: 3 cells under 2 headers"),
        ('mix,fc\n"A,40\nB,44\n"C",50\n', "line 2: a quote"),
        ("fly ash water\n100 180\n", "only spaces"),
        ("<html><table><tr><td>1", "not CSV"),
        ("\x01\x02\x03,\x04", "not CSV"),
        ("a,b\n" + "1,2\n" * 200_001, "200,000 rows"),
        ("a," * 501 + "\n" + "1," * 501, "500 columns"),
    ],
    ids=range(10),
)
def test_refusals(read, text, message):
    with pytest.raises(PozzolanError, match=message):
        read(text)


def test_missing_and_oversized_files(tmp_path):
    path = tmp_path / "huge.csv"
    with pytest.raises(PozzolanError, match=r"Cannot read .*huge.csv"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(150_000_000)
    with pytest.raises(PozzolanError, match="150 MB"):
        read_table(path)
