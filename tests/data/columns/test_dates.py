import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.columns.dates import as_iso, read_date
from pozzolan.data.columns.timeline import find_timeline
from pozzolan.data.compiling import compile_files, compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from tests.plant import Plant, by_test

LOG = Plant().log(60)
SPELLINGS = (
    "%Y-%m-%d",
    "%Y/%m/%d 08:30",
    "%d.%m.%Y",
    "%d-%b-%y",
    "%A, %B %d, %Y",
    "%Y%m%d",
    "%Y-%m-%dT07:00:00Z",
)


def compiled(frame, **options):
    return compile_tables([from_frame(frame)], DataSpec(files=(), **options))


@given(st.dates(datetime.date(1970, 1, 1), datetime.date(2068, 12, 31)), st.sampled_from(SPELLINGS))
def test_a_date_that_can_be_read_one_way_is_read_back(date, spelling):
    assert set(map(as_iso, read_date(date.strftime(spelling)))) == {date.isoformat()}


@pytest.mark.parametrize(
    "cell",
    [
        45730.0,
        45730.4,
        20250314.0,
        "14 März 2025",
        "14 de marzo de 2025",
        "mar. 14 mars 2025",
        "2025年3月14日",
    ],
)
def test_excel_and_other_languages(cell):
    assert as_iso(read_date(cell).day_first) == "2025-03-14"


@pytest.mark.parametrize("cell", ["C30/37", "1:2:4", "31/02/2025", "CEM I 42.5", "150x300", 28.0, ""])
def test_other_cells_are_no_dates(cell):
    assert np.isnan(read_date(cell)).all()


@given(st.text(max_size=30) | st.floats())
def test_no_cell_raises(cell):
    assert len(read_date(cell)) == 2


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y"])
def test_one_day_after_the_twelfth_settles_the_column(spelling):
    spelt = LOG.assign(**{"Cast date": LOG["Cast date"].dt.strftime(spelling)})
    assert compiled(spelt).dataset.dates.tolist() == compiled(LOG).dataset.dates.tolist()


def test_dates_that_could_be_swapped_are_asked_about_and_the_option_answers():
    log = LOG.head(20).assign(**{"Cast date": LOG["Cast date"].dt.strftime("%d/%m/%Y")})
    asked = compiled(log)
    assert asked.dataset.dates is None and asked.inspection.doubts[0].option == "--dates day-first"
    answered = compiled(log, dates="month-first")
    assert as_iso(answered.dataset.dates[0]) == "2023-02-01" and not answered.inspection.doubts


def test_dates_that_contradict_each_other_are_named():
    timeline = find_timeline(from_frame(pd.DataFrame({"Date": ["14/03/2025", "03/15/2025", "01/04/2025"]})))
    with pytest.raises(PozzolanError, match=r"'14/03/2025' \(row 1\) is day-first, but '03/15/2025'"):
        timeline.cast_on(28)


@pytest.mark.parametrize(
    "headers", [("Cast date", "Test date"), ("Datum A", "Datum B"), ("Herstelltag", "Prüftag")]
)
def test_two_dates_give_the_age(headers):
    data = compiled(
        by_test(LOG).rename(columns=dict(zip(("Cast date", "Test date"), headers, strict=True)))
    ).dataset
    assert set(data.X[:, data.schema.age]) == {7, 28} and as_iso(data.dates.max()) == "2023-01-31"


def test_a_date_of_testing_and_an_age_give_the_date_of_casting():
    log = by_test(LOG)
    aged = log.assign(Age=(log["Test date"] - log["Cast date"]).dt.days).drop(columns="Cast date")
    assert compiled(aged).dataset.dates.tolist() == compiled(log).dataset.dates.tolist()


def test_a_ticket_number_and_a_cement_delivery_are_not_the_casting():
    log = LOG.assign(**{"Batch no": 45000 + LOG.index, "Cement delivery date": pd.Timestamp("2022-12-20")})
    assert compiled(log.iloc[:, ::-1]).dataset.schema.date_column == "Cast date"
    assert compiled(log.drop(columns="Cast date")).dataset.dates is None


def test_a_workbooks_dates_survive_a_saved_recipe_and_storage(tmp_path):
    by_test(LOG).to_excel(tmp_path / "log.xlsx", index=False)
    first = compile_files(DataSpec(files=("log.xlsx",)), tmp_path)
    first.dataset.save(tmp_path)
    assert as_iso(first.dataset.dates[0]) == "2023-01-02"
    assert compile_files(first.spec, tmp_path).dataset.digest == first.dataset.load(tmp_path).digest
