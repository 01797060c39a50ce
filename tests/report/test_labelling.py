import re

import pytest
from matplotlib.text import Text

from pozzolan.errors import PozzolanError
from pozzolan.report.labelling import labelled
from pozzolan.report.methods import methods
from pozzolan.report.page import SECTIONS
from pozzolan.report.summary import answers

LABELS = {"Cement": "Portland", "Slag": "GGBS", "Age": "Curing time (days)", "Strength (MPa)": "Resistance"}


def test_labels_replace_headers_everywhere_and_leave_the_data_alone(evidence):
    known = labelled(evidence("leaky"), LABELS)
    texts = [methods(known), str(answers(known))]
    for each in (each for parts in SECTIONS.values() for part in parts for each in part.exhibits(known)):
        texts += [each.caption, "" if each.table is None else each.table.to_csv()]
        texts += [text.get_text() for text in each.figure.findobj(Text)] if each.figure else []
    whole = " ".join(texts)
    assert not re.findall(".{0,30}(?:Cement|Slag|Age|Strength).{0,30}", whole)
    assert "Portland (kg/m³)" in whole and "Curing time (days) 7" in whole and "(days) (days)" not in whole
    assert known.data.digest == evidence("leaky").data.digest
    assert known.with_labels("'Slag (kg/m3)' is negative.") == "'GGBS' is negative."


@pytest.mark.parametrize(
    ("labels", "message"),
    [({"Cemnt": "C"}, "Did you mean 'Cement"), ({"Cement": "Binder", "Slag": "Binder"}, "share the label")],
)
def test_a_wrong_label_is_named(evidence, labels, message):
    with pytest.raises(PozzolanError, match=message):
        labelled(evidence("leaky"), labels)
