import numpy as np
import pytest

from pozzolan.data.compiling import describe_inputs
from pozzolan.data.reading import from_frame
from tests.data.tables import CEMENT, GRAVEL, SAND, SLAG, WATER, compiled, doubted, ignored, mixes, roles
from tests.simulated import SCHEMA


@pytest.mark.parametrize(
    "headers",
    [
        "Cimento|Escória|Água (l/m³)|Agregado miúdo|Agregado graúdo|Idade|Resistência à compressão",
        "Cemento|Escoria de alto horno|Agua|Árido fino|Árido grueso|Edad (días)|Resistencia a la compresión",
        "Ciment|Laitier|Eau efficace|Sable 0/4|Gravillons 4/20|Âge (j)|Résistance à la compression",
        "Zement [kg/m³]|Hüttensand|Wassergehalt|Sand 0/2|Kies 8/16|Prüfalter [d]|Druckfestigkeit [N/mm²]",
        "Cemento|Loppa|Acqua|Sabbia|Aggregato grosso|Età (giorni)|Resistenza a compressione",
        "Çimento|Cüruf|Su|İnce agrega|İri agrega|Yaş (gün)|Basınç dayanımı (MPa)",
        "Цемент, кг/м3|Шлак|Вода, л|Песок, кг|Щебень, кг|Возраст, сут|Прочность на сжатие, МПа",
        "水泥(kg/m3)|高炉矿渣|水|细骨料|粗骨料|龄期/d|抗压强度/MPa",
        "セメント|高炉スラグ微粉末|単位水量|細骨材|粗骨材|材齢(日)|圧縮強度(N/mm2)",
        "시멘트|고로슬래그|물|잔골재|굵은 골재|재령(일)|압축강도",
        "سیمان|سرباره|آب|ماسه|شن|سن (روز)|مقاومت فشاری",
        "الأسمنت|الخبث|الماء|الركام الناعم|الركام الخشن|العمر|مقاومة الضغط",
        "Semen|Slag|Air|Agregat halus|Agregat kasar|Umur (hari)|Kuat tekan",
        "cementcontent|ggbs|watercontent|sandcontent|gravelcontent|curingdays|cubestrength",
        "CementKgM3|SlagKgM3|WaterKgM3|FineAggKgM3|CoarseAggKgM3|AgeDays|StrengthMPa",
        "C|S|W|FA|CA|t|f'c",
        "Cement|Slag|Water|Fine|Coarse|Days|σ (MPa)",
    ],
)
def test_a_table_is_understood_in_any_language(headers):
    schema = compiled(mixes().set_axis(headers.split("|"), axis=1)).dataset.schema
    assert [(c.role, c.unit) for c in schema.inputs] == [(c.role, c.unit) for c in SCHEMA.inputs]
    assert (schema.target.unit, schema.target.is_strength) == ("MPa", True)


def test_recycled_sand_does_not_make_fa_fly_ash():
    frame = mixes().rename(columns={SAND: "FA"}).assign(RFA=np.repeat([0, 60, 120], 30))
    assert roles(compiled(frame))["FA"] == "fine_aggregate"


def test_of_two_columns_called_fa_the_heavier_is_the_sand():
    frame = mixes().rename(columns={SAND: "FA.1"}).assign(FA=np.repeat([330, 380], 45))
    assert [roles(compiled(frame))[name] for name in ("FA", "FA.1")] == ["fly_ash", "fine_aggregate"]


def test_values_and_neighbours_say_what_fa_is():
    assert roles(compiled(mixes().rename(columns={SAND: "FA", GRAVEL: "CA"})))["FA"] == "fine_aggregate"
    assert roles(compiled(mixes().rename(columns={SLAG: "FA"})))["FA"] == "fly_ash"
    unsettled = compiled(mixes().drop(columns=SAND).assign(FA=np.repeat([330, 380], 45)))
    assert roles(unsettled)["FA"] is None
    assert "Is 'FA' fly ash or fine aggregate?" in unsettled.inspection.doubts[0].question


@pytest.mark.parametrize(("scale", "unit"), [(1, "kg/m3"), (1.6856, "lb/yd3"), (0.03, None)])
def test_the_unit_of_bare_amounts_is_the_one_that_fills_a_unit_volume(scale, unit):
    frame = (mixes() * [*[scale] * 5, 1, 145]).rename(columns=lambda name: name.split()[0])
    schema = compiled(frame).dataset.schema
    assert [column.unit for column in schema.inputs] == [*[unit] * 5, "days"]
    assert schema.target.unit == "psi"


def test_no_amount_counts_twice():
    frame = mixes()
    extra = {
        "Binder": frame[CEMENT] + frame[SLAG],
        "Aggregates": frame[SAND] + frame[GRAVEL],
        "Effective water": frame[WATER] - 8,
        "Slag (%)": 100 * frame[SLAG] / (frame[CEMENT] + frame[SLAG]),
    }
    found = roles(compiled(frame.assign(**extra)))
    assert [found[name] for name in extra] == [None] * 4 and found[SLAG] == "slag"
    assert (
        roles(compiled(frame.drop(columns=SLAG).rename(columns={CEMENT: "Binder"})))["Binder"]
        == "other_binder"
    )


def test_a_second_time_is_a_condition():
    frame = mixes()
    frame.insert(0, "Curing time (h)", np.repeat([24, 48], 45))
    result = compiled(frame)
    assert roles(result)["Curing time (h)"] == "condition" and result.dataset.schema.age == 6


def test_cells_overrule_a_header():
    frame = mixes().assign(
        **{"Fibre": "steel", "Specimen": ["cube", "Cylinder 150x300"] * 45, "k": range(1, 91)}
    )
    result = compiled(frame.assign(Data="13/03/2024"))
    assert (roles(result)["Fibre"], roles(result)["Specimen"]) == (None, "specimen")
    assert ignored(result) == {"k": "is an identifier", "Data": "is the date of casting"}


def test_every_column_can_be_described_as_an_input():
    frame = mixes().assign(x0=np.tile([-1, 2, 3], 30), Source="lab", **{"Mix ID": range(90)})
    columns = {column.name: column for column in describe_inputs(from_frame(frame))}
    assert list(columns) == list(frame) and columns[SLAG] == SCHEMA.inputs[1]
    assert columns["x0"].missing_code is None and columns["Mix ID"].role is None


def test_an_s_of_mould_sizes_is_the_specimen_unless_it_replaces_cement():
    frame = mixes(12, ages=(28, 28)).drop(columns=SLAG).assign(S=[100, 150] * 12)
    result = compiled(frame)
    assert (roles(result)["S"], doubted(result), result.inspection.mixes) == ("specimen", ["S"], 12)
    assert roles(compiled(frame.assign(**{CEMENT: 450 - frame["S"]})))["S"] == "slag"


def test_numbered_letters_in_percent_are_codes_of_materials():
    frame = mixes(12).iloc[:, -2:].assign(**{"M1 (%)": np.arange(36) // 3, "S1 (%)": 20 + np.arange(36) // 6})
    assert roles(compiled(frame))["S1 (%)"] is None


def test_a_binder_is_an_ingredient_beside_a_slight_addition():
    frame = mixes(12).drop(columns=SLAG).rename(columns={CEMENT: "Precursor"})
    assert (
        roles(compiled(frame.assign(**{"Nano silica": np.arange(36) // 12})))["Precursor"] == "other_binder"
    )


def test_a_powder_that_includes_the_binders_is_no_filler():
    frame = mixes(12)
    powder = frame[CEMENT] + frame[SLAG] + np.repeat([0, 80, 120], 12)
    assert roles(compiled(frame.assign(Powder=powder)))["Powder"] is None
    assert roles(compiled(frame.assign(Powder=powder - frame[CEMENT])))["Powder"] == "filler"


def test_a_property_is_known_by_the_same_one_of_another_material():
    frame = mixes(12)
    frame.insert(5, "Absorption of RCA", np.repeat([4.1, 5.3], 18))
    frame.insert(6, "Absorption of NA", np.repeat([0.5, 1.1, 0.8], 12))
    assert not ignored(compiled(frame))


def test_an_s_of_sieve_sizes_is_no_slag():
    result = compiled(mixes(12).drop(columns=SLAG).assign(S=np.repeat([20, 25, 31.5], 12)))
    assert (roles(result)["S"], doubted(result)) == (None, ["S"])


def test_a_header_in_two_languages_is_no_ratio():
    names = {CEMENT: "Cimento / Cement", SAND: "Agregado miúdo / Fine aggregate (kg/m3)"}
    found = roles(compiled(mixes(12).rename(columns=names)))
    assert [found[name] for name in names.values()] == ["cement", "fine_aggregate"]


def test_a_time_of_curing_is_not_the_age_of_a_strength_that_names_its_own():
    frame = mixes(12, ages=(7,)).set_axis([*SCHEMA.names[:5], "Curing time (day)", "fc 7d (MPa)"], axis=1)
    assert roles(compiled(frame))["Curing time (day)"] == "condition"


def test_with_no_binder_a_water_of_a_half_is_the_ratio():
    frame = mixes(12).iloc[:, -2:].assign(Limestone=np.arange(36) // 3, Water=np.repeat([0.5, 0.6], 18))
    assert roles(compiled(frame))["Water"] == "water_binder"


def test_a_plasticizer_is_not_measured_in_hours():
    assert roles(compiled(mixes(12).assign(WR_HR=np.arange(36) // 3)))["WR_HR"] == "admixture"
