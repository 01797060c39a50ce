import shlex

from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.columns.doubts import Question, put_questions


def test_columns_share_a_question_and_there_are_at_most_five():
    asked = [(name, Question(f"Is {{}} {n}?", "--input")) for n in range(7) for name in "ab"]
    doubts = put_questions(asked)
    assert len(doubts) == 5 and str(doubts[0]) == """Is 'a' or 'b' 0? --input "a" --input "b\""""


@given(st.text(min_size=1))
def test_any_header_is_one_word_of_the_option(header):
    [doubt] = put_questions([(header, Question("{}?", "--input"))])
    assert shlex.split(doubt.option) == ["--input", header]
