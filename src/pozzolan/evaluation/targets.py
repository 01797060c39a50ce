"""Whether two tables' targets are the same property, and how a target is named to the user."""

import re
from difflib import SequenceMatcher

import numpy as np

from pozzolan.data.columns.headers import squeeze
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convertible, split_unit
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Target
from pozzolan.evaluation.pairing import UNPAIRED, in_unit, pair_rows

# "Split tensile strength" is 0.91 like "Splitting tensile strength". "Initial setting time" is 0.82 like
# "Final setting time".
RESPELT = 0.9
# Two properties never agree on most of this many tests, while a few results may have been corrected.
MIN_SHARED_ROWS, MOST = 10, 0.8
# Tests of one mix seldom differ by this factor, and tensile strengths are under a fifth of the compressive.
FAR_APART = 3


def describe_target(target: Target) -> str:
    """Its header, with the unit, specimen or classes that the header does not give."""
    details = [target.unit] if target.unit and split_unit(target.name)[1] != target.unit else []
    if target.specimen and read_header(target.name).shape != target.specimen:
        details.append(f"of {target.specimen}s")
    if target.classes:
        details.append(f"classes: {', '.join(target.classes)}")
    return f"{target.name} ({', '.join(details)})" if details else target.name


def same_target(ours: Dataset, theirs: Dataset) -> bool:
    """True for the same property, even under another header or in another unit."""
    first, second = ours.schema.target, theirs.schema.target
    if _contradict(first, second):
        return False
    if _spelt_alike(first, second) or _results_agree(ours, theirs):
        return True
    return _is_compressive(first) and _is_compressive(second) and not _results_far_apart(ours, theirs)


def _contradict(first: Target, second: Target) -> bool:
    """Whether something that both targets state differs."""
    if bool(first.classes) != bool(second.classes):
        return True
    if first.unit and second.unit and not convertible(first.unit, second.unit):
        return True
    if first.threshold is not None and second.threshold is not None:
        threshold = in_unit(np.array(second.threshold), second.unit, first.unit)
        if not np.isclose(first.threshold, threshold, rtol=0.02):  # 40 MPa is written as 5,800 psi
            return True
    return any(a and b and a != b for a, b in ((first.age, second.age), (first.specimen, second.specimen)))


def _spelt_alike(first: Target, second: Target) -> bool:
    a, b = (squeeze(split_unit(each.name)[0] or each.name) for each in (first, second))
    return re.findall(r"\d+", a) == re.findall(r"\d+", b) and SequenceMatcher(None, a, b).ratio() >= RESPELT


def _is_compressive(target: Target) -> bool:
    """A strength that is not said to be of any other kind is the compressive one."""
    meaning = read_header(target.name, target.unit)
    if not meaning.is_strength or meaning.has("other_strength"):
        return False
    return meaning.has("compressive") or not meaning.has("unknown")


def _results_agree(ours: Dataset, theirs: Dataset) -> bool:
    shared, agreeing = (np.sum(pair_rows(ours, theirs, each) != UNPAIRED) for each in (False, True))
    return bool(shared >= MIN_SHARED_ROWS and agreeing >= MOST * shared)


def _results_far_apart(ours: Dataset, theirs: Dataset) -> bool:
    """Whether the same mixes have results of another size, as when "Strength" is a flexural one."""
    paired, units = pair_rows(ours, theirs, False), (theirs.schema.target.unit, ours.schema.target.unit)
    if not all(units) or (shared := paired != UNPAIRED).sum() < MIN_SHARED_ROWS:
        return False
    low, high = sorted(map(np.median, (ours.y[shared], in_unit(theirs.y[paired[shared]], *units))))
    return bool(high > FAR_APART * low)
