import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.columns.meaning import read_header

HEADERS = {
    "cement": "Cement, OPC|cement [kg/m3]|CEM I 42.5R|OPC grade 53 (kg/m3)|Zementgehalt|単位セメント量",
    "slag": "BlastfurnaceSlag|ggbfs_kg_m3|Slag cement|Yüksek fırın cürufu",
    "fly_ash": "Class F fly ash|Fly ash replacement (%)|Fly ash (FA)|Cinza volante|粉煤灰",
    "other_binder": "Metakaolin powder|Rice husk ash|Nano-silica (%)",
    "filler": "Limestone powder|Quartz flour",
    "water": "Free water|watercontent|الماء",
    "admixture": "Water reducer (%)|SP (% by weight of cement)|Superplastificante|减水剂",
    "fine_aggregate": "Silica sand|Sable 0/4|Aggregate, fine|Agregado miúdo|fineagg",
    "coarse_aggregate": "nca_kg_m3|20 mm aggregate|Limestone coarse aggregate|Recycled coarse aggregate",
    "aggregate": "Steel slag aggregate|Aggregate",
    "fibre": "Steel fibre (%)|Vf [%]",
    "water_binder": "w/c|W/B|Effective water-to-cement ratio|Water_Binder|Relação a/c|水胶比|w/z-Wert",
    "age": "Ageoftesting|Curing period|Prüfalter [d]|Tempo de cura (dias)|time_days",
    "condition": "Curing_temp_C|Oven curing time (hours)|Number of freeze-thaw cycles|Crack width",
    "specimen": "Specimen type|cyl_dia_mm|Cube size",
    "source": "Reference|SourceRef|Author(s)",
    "identifier": "Mix ID|MixNo|S.No|#|Casting date|Idx_Sample|Unnamed: 0",
    "result": "Slump (mm)|Split tensile strength|Strength (Std)|GWP|Weight (kg)|Published prediction (MPa)|"
    "Compressive strength of recycled aggregate concrete|Würfeldruckfestigkeit",
    None: "Fiber length (mm)|Maximum aggregate size|Compressive strength of cementfce(MPa)|Sand ratio(%)|"
    "Water absorption of RCA (%)|Bulk density of sand (kg/m3)|Cement replacement (%)|Reinforcement ratio|"
    "H2O (mol-%)|CaO|Na2SiO3/NaOH|Voltage|Design strength|Stone powder content in Sand (%)|Material Source",
}


@pytest.mark.parametrize("role", HEADERS)
def test_headers_have_their_roles(role):
    found = {header: read_header(header).role for header in HEADERS[role].split("|")}
    assert found == dict.fromkeys(found, role)


@pytest.mark.parametrize(
    ("header", "days"),
    [
        ("fc_cube_28d_mpa", 28),
        ("7-day strength", 7),
        ("Day 3", 3),
        ("fc 12 h", 0.5),
        ("28天抗压强度", 28),
        ("d50", None),
    ],
)
def test_the_age_in_a_header(header, days):
    assert read_header(header).age == days


@given(st.text(max_size=40))
def test_spaces_around_any_header_change_nothing(header):
    assert read_header(f" {header} ") == read_header(header)
