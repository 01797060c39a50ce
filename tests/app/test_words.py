"""Typed numbers, and the product's messages as the page words them."""

import ast
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pozzolan
from pozzolan.app.form import Field, Form
from pozzolan.app.messages import plainly
from pozzolan.campaign.goal import Goal
from pozzolan.errors import PozzolanError
from pozzolan.recipe import Recipe
from pozzolan.settings import checked

WATER = Field("water", "Water")


@given(st.integers(-(10**6), 10**6), st.sampled_from(".,"))
def test_either_decimal_mark_gives_the_number(hundredths, mark):
    assert Form({"water": f" {hundredths / 100:.2f}".replace(".", mark)}).number(WATER) == hundredths / 100


@pytest.mark.parametrize("text", ["nan", "inf", "1_000", "1.2.3", "4 weeks", "10-20", "1,080", "1e10"])
def test_what_is_not_plainly_one_number_is_refused(text):
    with pytest.raises(PozzolanError, match=r"^Water: "):
        Form({"water": text}).number(WATER)


def raised_messages():
    """The text of every error that the source raises, with a name in each gap."""
    for path in Path(pozzolan.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise) and getattr(node.exc, "args", None) and "cli" not in path.parts:
                parts = getattr(node.exc.args[0], "values", node.exc.args[:1])
                yield "".join(str(each.value) if isinstance(each, ast.Constant) else "'X'" for each in parts)


def test_no_message_names_an_option_or_a_command():
    for_a_terminal = [
        text for text in raised_messages() if re.search("--[a-z]|`pozzolan|or .* the recipe", text)
    ]
    assert len(for_a_terminal) > 50
    for text in for_a_terminal:
        assert plainly(text) and not re.search(r"--[a-z]|`pozzolan|\bCOL\b|or [^.]*recipe", plainly(text)), (
            text
        )


def test_a_users_own_words_are_kept():
    assert (
        plainly("There is no 'a --b'. Choose one with --sheet.")
        == "There is no 'a --b'. Choose one with “Sheet”."
    )


@pytest.mark.parametrize(
    ("kind", "values", "words"),
    [
        (Goal, {"count": 99}, "“How many mixes” should be at most 50."),
        (Goal, {"count": 2.5}, "“How many mixes” should be a whole number."),
        (Goal, {"strength": [40], "age": [0]}, "“Age” should be greater than 0."),
        (
            Recipe,
            {"name": "a", "data": {"files": []}, "validation": {"test_size": 30}},
            "“Share held out” should",
        ),
    ],
)
def test_a_validators_text_names_the_box(kind, values, words):
    with pytest.raises(PozzolanError) as refusal:
        checked(kind, values)
    assert plainly(refusal.value).startswith(words)
