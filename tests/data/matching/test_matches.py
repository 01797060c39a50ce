"""New rows under other headers, in other units and with other columns than the model's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pozzolan.data.columns.derived import find_formulas
from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.matching.matches import match_inputs
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.reading import from_frame
from pozzolan.data.schema import Column, Role, Schema, Target
from pozzolan.errors import PozzolanError
from tests.simulated import concretes

MIX = {
    "Cement (kg/m3)": (Role.CEMENT, 300),
    "Slag (kg/m3)": (Role.SLAG, 80),
    "Fly ash (kg/m3)": (Role.FLY_ASH, 40),
    "Water (kg/m3)": (Role.WATER, 170),
    "Superplasticizer (kg/m3)": (Role.ADMIXTURE, 5),
    "Coarse aggregate (kg/m3)": (Role.COARSE_AGGREGATE, 1000),
    "Fine aggregate (kg/m3)": (Role.FINE_AGGREGATE, 780),
    "Age (days)": (Role.AGE, 28),
}
CEMENT, SLAG, FLY_ASH, WATER, SP, COARSE, FINE, AGE = MIX
ROW = {name: amount for name, (_, amount) in MIX.items()}
SCHEMA = Schema(
    inputs=tuple(Column(name=n, role=r, unit="days" if n == AGE else "kg/m3") for n, (r, _) in MIX.items()),
    target=Target(name="Compressive strength (MPa)", unit="MPa", is_strength=True),
)


def table(without=(), **cells):
    return from_frame(pd.DataFrame([{k: v for k, v in ROW.items() if k not in without} | cells]), "new.csv")


def read(rows):
    X, warnings = conform(rows, SCHEMA)
    return dict(zip(MIX, X[0], strict=True)), warnings[0]


@pytest.mark.parametrize(
    "headers",
    [
        "OPC;GGBS;PFA;Mixing water;Superplasticiser;Gravel;Sand;Curing time (d)",
        "C;BFS;FA;W;SP;CA;S;Days",
        "cement_kg_m3;ggbfs_kg_m3;fly_ash;water_l_m3;HRWR;coarse_agg;FA;age_days",
        "Zement;Hüttensand;Flugasche;Wasser;Fließmittel;Kies;Sand;Prüfalter [d]",
        "Cimento;Escória;Cinza volante;Água;Aditivo;Brita 1;Areia média;Idade (dias)",
        "水泥;矿粉;粉煤灰;水;减水剂;碎石;砂;龄期/d",
        "Cement (component 1)(kg in a m^3 mixture);Blast Furnace Slag (component 2)(kg in a m^3 mixture);"
        "Fly Ash (Class F);Water (kg);SP (L/m3);Aggregate 20 mm;Sand (0-4 mm);Age (day)",
    ],
)
def test_headers_are_matched_by_meaning_in_any_order(headers):
    frame = pd.DataFrame([list(ROW.values())], columns=headers.split(";"))
    assert read(from_frame(frame)) == read(from_frame(frame.iloc[:, ::-1])) == (ROW, "")


def test_only_a_match_that_is_not_by_name_is_shown():
    notes = match_inputs(table([SLAG, AGE, WATER], GGBS=80, WATER=170, **{"Age (wk)": 4}), SCHEMA).notes
    assert notes == (
        "'GGBS' is the model's 'Slag (kg/m3)', taken to be in kg/m3.",
        "'Age (wk)' is the model's 'Age (days)', converted from weeks.",
    )


@pytest.mark.parametrize(
    ("own", "header", "value"),
    [
        (AGE, "Age (wk)", 4),
        (AGE, "age_wks", 4),
        (AGE, "Alter [Wochen]", 4),
        (AGE, "Idade (h)", 672),
        (WATER, "Water (gal/yd3)", 34.3356),
        (SP, "SP (mL/m3)", 5000),
        (CEMENT, "OPC (pcy)", 505.666),
    ],
)
def test_a_known_unit_is_converted(own, header, value):
    assert read(table([own], **{header: value}))[0] == pytest.approx(ROW, rel=1e-4)


@pytest.mark.parametrize(
    ("own", "header"),
    [
        (AGE, "Age (fortnights)"),
        (AGE, "Age (m)"),
        (AGE, "age_sem"),
        (AGE, "age_w"),
        (SP, "Superplasticizer (L/100kg)"),
        (SP, "Superplasticizer (kg/100 kg)"),
        (SP, "superplasticizer_kg_per_bag"),
        (SP, "SP (% of binder)"),
        (SP, "SP (oz/yd3)"),
        (SP, "SP (g/kg)"),
        (CEMENT, "Cement (bags/m3)"),
        (CEMENT, "Cement (kg/batch)"),
        (CEMENT, "Cement (t)"),
        (CEMENT, "Cement (L/m3)"),
        (CEMENT, "Cement (100 kg/m3)"),
        (FLY_ASH, "Fly ash fraction"),
    ],
)
def test_any_other_unit_is_refused(own, header):
    with pytest.raises(PozzolanError, match=r"not understood|cannot be converted|not evident"):
        read(table([own], **{header: 1}))


def test_a_header_that_may_be_either_of_two_inputs_is_not_guessed():
    with pytest.raises(PozzolanError, match=r"no column 'Fly ash.*Fine aggregate.*--column"):
        read(table([FLY_ASH, FINE], FA=40))
    with pytest.raises(PozzolanError, match="any could be"):
        read(table([WATER], Agua=170, Eau=10))
    with pytest.raises(PozzolanError, match="no column 'Coarse"):
        read(table([COARSE], RCA=1000))


@pytest.mark.parametrize(
    ("without", "cells"),
    [
        ([], {FINE: 700, "Sand 2": 80}),
        ([FINE], {"Sand": 700, "Sand 2": 80}),
        ([FINE], {"Sand 1": 780, "Sand 2": np.nan}),
        ([FINE], {"Natural sand": 700, "Crushed sand": 80}),
        ([COARSE], {"Gravel 10 mm": 400, "Gravel 20 mm": 600}),
    ],
)
def test_the_parts_of_an_amount_are_added_up(without, cells):
    assert read(table(without, **cells)) == (ROW, "")


@pytest.mark.parametrize(
    "header",
    [
        *("Paper sludge", "Rubber sand 2", "Total fibre"),
        *("Added water", "Crumb rubber", "Borracha (kg/m3)", "Air (%)", "Entrained air", "Retarder", "RCA"),
        *(
            "Silica fume",
            "NaOH",
            "Curing temperature (°C)",
            "Rubber replacement ratio",
            "Sand 1",
            "Fibre (%)",
        ),
    ],
)
def test_an_extra_amount_is_warned_of_where_it_is_used(header):
    assert read(table(**{header: 6})) == (
        ROW,
        f"{header} is ignored, since the model was not trained with it. ",
    )
    assert read(table(**{header: 0})) == (ROW, "")


def test_bookkeeping_and_results_give_no_warning_but_are_listed():
    extras = {"Mix ID": 4, "Client": "Ltd", "Slump (mm)": 80, "w/c": 0.57, "Total binder": 420, "lower": 3}
    assert read(table(**extras)) == (ROW, "")
    assert all(repr(name) in match_inputs(table(**extras), SCHEMA).notes[-1] for name in extras)
    assert "Cement type is ignored" in read(table(**{"Cement type": "CEM III"}))[1]


def test_the_user_names_columns_and_units():
    rows = table([SLAG, AGE], X1=80, t=4, Ticket=7, **{WATER: 160, "Added water": 10})
    columns = {"x1": "slag", "t": "Age", "Ticket": None, "Added water": "water", WATER: "water"}
    assert read(name_columns(rows, SCHEMA, columns, {"t": "wk"})) == (ROW, "")
    for columns, message in [({"X9": "slag"}, "new.csv has no column"), ({"X1": "lime"}, "The model has no")]:
        with pytest.raises(PozzolanError, match=message):
            name_columns(rows, SCHEMA, columns)


def test_results_are_found_by_meaning():
    results = {"Druckfestigkeit (psi)": 5000, "Tensile strength (MPa)": 3, "Strength SD": 1}
    assert measured(table(**results), SCHEMA) == pytest.approx([34.474], rel=1e-4)


def with_input(column, values):
    data = concretes(40)
    schema = data.schema.replace(inputs=(*data.schema.inputs, column))
    return replace(data, schema=schema, X=np.column_stack([data.X, values(data.X)]))


def predictable(data, frame):
    return conform(from_frame(frame), data.schema, Precedent(data, find_formulas(data.schema, data.X)))


SHARES = with_input(Column(name="Fly ash (%)", role=Role.FLY_ASH, unit="%"), lambda X: X[:, 0] % 4 * 10)


@pytest.mark.parametrize(
    ("header", "value", "taken", "warning"),
    [
        ("Fly ash fraction", 0.2, 20, ""),
        ("Fly ash (-)", 0.2, 20, ""),
        ("PFA", 20, 20, ""),
        ("PFA", 0.2, 20, "PFA is taken as a fraction, and converted to %. "),
        ("Fly ash (%)", 0.2, 0.2, "Fly ash (%) looks like a fraction, but is taken as %. "),
    ],
)
def test_a_fraction_is_not_taken_for_a_percentage(header, value, taken, warning):
    frame = SHARES.to_frame().head(1).drop(columns="Fly ash (%)").assign(**{header: value})
    X, warnings = predictable(SHARES, frame)
    assert (X[0, -1], warnings[0]) == (pytest.approx(taken), warning)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([0, 0.01, 0.2, 1, 15, 900, np.nan]), min_size=2, max_size=5))
def test_a_row_is_read_alike_whatever_is_sent_with_it(values):
    frame = (
        SHARES.to_frame().head(len(values)).drop(columns="Fly ash (%)").assign(FA=values, Cork=values[::-1])
    )
    precedent = Precedent(SHARES)
    X, warnings = conform(from_frame(frame), SHARES.schema, precedent)
    for row in range(len(values)):
        alone = conform(from_frame(frame.iloc[[row]]), SHARES.schema, precedent)
        assert np.array_equal(alone[0][0], X[row], equal_nan=True) and alone[1][0] == warnings[row]


def test_a_derived_column_need_not_be_typed():
    data = with_input(Column(name="w/c", role=Role.WATER_BINDER), lambda X: (X[:, 2] / X[:, 0]).round(3))
    frame = data.to_frame()
    percentages = frame.drop(columns="w/c").assign(**{"W/C (%)": 100 * frame["w/c"]})
    binder = frame.drop(columns="w/c").assign(**{"w/b": 0.1})
    for rows in (frame.drop(columns="w/c"), frame.assign(**{"w/c": np.nan}), percentages, binder):
        X, warnings = predictable(data, rows)
        assert pytest.approx(data.X) == X and set(warnings) == {""}


@pytest.mark.parametrize(("blank_rows", "is_warned"), [(3, True), (30, False)])
def test_a_blank_is_warned_of_only_in_a_new_mix_and_if_it_was_rare(blank_rows, is_warned):
    data = with_input(Column(name="Dmax"), lambda X: np.where(np.arange(len(X)) < blank_rows, np.nan, 20))
    assert set(predictable(data, data.to_frame())[1]) == {""}
    new = data.to_frame().head(1).assign(**{WATER: 171.5})
    assert ("Dmax is blank" in predictable(data, new)[1][0]) == is_warned


def test_an_error_cell_is_missing_and_not_none_used():
    data = concretes(4)
    X, warnings = predictable(data, data.to_frame().head(2).assign(**{SLAG: ["#DIV/0!", 50]}))
    assert np.isnan(X[0, 1]) and list(warnings) == [f"{SLAG} is not known, taken as missing. ", ""]


def test_a_sand_of_another_material_is_never_the_sand_in_silence():
    with pytest.raises(PozzolanError, match="--column"):
        read(table([FINE], **{"Lightweight sand": 500}))
    rubber = table([FINE], **{"Rubber sand": 700})
    assert "may be another material" in read(rubber)[1]
    assert not read(name_columns(rubber, SCHEMA, {"Rubber sand": FINE}, None))[1]
