import pytest

HEADER = "Mix,Cement,Water,Strength\n"
BODY = "A,350,175,35.5\nB,400,180,42\nC,450,170,51\n"
EXPECTED = {
    "Mix": list("ABC"),
    "Cement": [350, 400, 450],
    "Water": [175, 180, 170],
    "Strength": [35.5, 42, 51],
}


@pytest.mark.parametrize(
    "text",
    [
        "Trial mixes,,,\n,,,\n" + HEADER + BODY,
        "# exported 2024-01-15\n# by lab 3, Graz\n" + HEADER + BODY,
        "Project:,Bridge,Job:,17\nOperator,AB,,\n\n" + HEADER + BODY,
        "Density,3.15,1,\n" + HEADER + BODY,
        ",Proportions,,Result\n" + HEADER + BODY,
        "Mix,Proportions,,Strength\n,Cement,Water,\n" + BODY,
        HEADER + "-,-,-,-\n" + BODY,
        HEADER + "1,2,3,4\n" + BODY,
        HEADER + BODY + "AVE,400,175,42.8\nMAX,450,180,51\n",
        HEADER + "Series 1,,,\n" + BODY.replace("C,", "Series 2,,,\nC,"),
        HEADER + BODY.replace("C,", HEADER + "C,"),
        HEADER + BODY.replace("\n", "\n,,,\n"),
        HEADER + BODY + "Mean,400,175,42.8\nSD,50,5,7.8\n",
        HEADER + BODY.replace("C,", "Average,,,38.75\nC,"),
        HEADER + BODY + "Source: Table 3, 2019\n",
        HEADER + BODY + ",,Total,128.5\n",
        HEADER + BODY + "\n* cubes, cured in water\nTested by:,AB,,\n",
        HEADER + BODY + "\nMaterial,Density,Price,\nCement,3.15,120,\nSand,2.6,20,\n",
        "," + HEADER + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split())),
        "Unnamed: 0," + HEADER + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split())),
        "".join(f",{line.replace(',', ',,')},\n" for line in (HEADER + BODY).split()),
        "Mix,Cement,Water,Strength,,\n" + BODY.replace("42", "42,,check this"),
    ],
)
def test_what_stands_around_the_table_is_left_out_and_noted(read, text):
    table = read(text)
    assert table.values.to_dict("list") == EXPECTED
    assert table.notes or text.startswith(",Mix,,")


def test_rows_of_commas_are_counted(read):
    assert read(HEADER + BODY.replace("\n", "\n,,,\n")).notes == ("Skipped 3 blank rows.",)


@pytest.mark.parametrize(
    "header",
    [
        HEADER + ",kg/m³,kg/m³,MPa\n",
        HEADER + "[-],(kg/m³),(kg/m³),(MPa)\n",
        "Mix,Proportions (kg/m³),,Strength\n,Cement,Water,MPa\n",
    ],
)
def test_units_under_or_over_the_names(read, header):
    table = read(header + BODY)
    assert table.values.to_dict("list") == EXPECTED
    assert table.units == {"Cement": "kg/m³", "Water": "kg/m³", "Strength": "MPa"}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Mix,Cement,fc (MPa),\n,,7 d,28 d", ["Mix", "Cement", "fc (MPa) 7 d", "fc (MPa) 28 d"]),
        ("Mix,Cement,fc (MPa),\n,,7,28", ["Mix", "Cement", "fc (MPa) 7", "fc (MPa) 28"]),
        (",,fc,\nMix,Cement,Mean,SD", ["Mix", "Cement", "fc Mean", "fc SD"]),
        (",,Cube,Cylinder\nMix,Cement,fc,fc", ["Mix", "Cement", "Cube fc", "Cylinder fc"]),
        ("Mix,Fibre,Fibre,fc\n,kg/m3,%,", ["Mix", "Fibre (kg/m3)", "Fibre (%)", "fc"]),
        (",Binder,,\nMix,C,S,G", ["Mix", "C", "S", "G"]),
        ("Mix,Cement,fc,\n,,28 d,\n,,1,2", ["Mix", "Cement", "fc 28 d 1", "fc 28 d 2"]),
        ("Mix,7,28,90", ["Mix", "7", "28", "90"]),
        (',"Cement,\n OPC ",fc,fc', ["Column 1", "Cement, OPC", "fc", "fc #2"]),
    ],
)
def test_names(read, header, names):
    table = read(f"{header}\n{BODY}")
    assert (list(table.values), len(table.values)) == (names, 3)


@pytest.mark.parametrize("row", ["A,350,175,", "A,abc,175,", "Mean,350,175,30", ",350,,", "A,350 kg,175 kg,"])
def test_a_single_row_is_data(read, row):
    assert read(HEADER + row).text.to_numpy().tolist() == [row.split(",")]


@pytest.mark.parametrize(
    "row", ["SD,300,170,30", "N,300,170,30", "D,pending,,n/a", "D,abc,170,", "D,failed,,1", "#4,300,,"]
)
@pytest.mark.parametrize("layout", ["{row}\n{body}", "{body}{row}\n"])
def test_odd_data_rows_are_kept(read, row, layout):
    assert len(read(HEADER + layout.format(row=row, body=BODY)).values) == 4


def test_a_mix_written_once_for_several_ages(read):
    table = read("Mix,Cement,Water,Age,fc\nA,350,175,7,25\n,,,28,35\nB,400,180,7,30\n,,,28,42\n")
    assert table.values["Cement"].tolist() == [350, 350, 400, 400]
    assert "same as the row above" in table.notes[0]


def test_a_few_blank_leading_cells_are_not_filled_in(read):
    rows = "Hooked,1,60,350,175,28,40\n,,,350,175,28,35\n" * 2
    assert read("Fibre,Vf,Length,Cement,Water,Age,fc\n" + rows).values["Vf"].count() == 2


def test_blank_rows_do_not_count_against_the_limit(read):
    assert len(read(HEADER + BODY + ",,,\n" * 210_000).values) == 3


def test_mixes_written_as_columns(read):
    table = read(
        "Material,Unit,M1,M2,M3\nCement,kg/m3,350,400,450\nWater,kg/m3,175,180,170\n"
        "Gravel,kg/m3,1100,1050,1000\nAdmixture,kg/m3,2,3,4.5\nStrength,MPa,35,42,51\n"
    )
    assert table.values["Strength"].tolist() == [35, 42, 51]
    assert table.units["Cement"] == "kg/m3"
