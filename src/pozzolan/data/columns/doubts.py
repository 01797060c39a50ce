"""What a file cannot settle, put to the user as a few questions."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pozzolan.record import Record
from pozzolan.wording import either

MOST_DOUBTS = 5


class Question(NamedTuple):
    """`text` has {} for the columns. `option`, with `value` if there is one, gives the other reading."""

    text: str
    option: str
    value: str = ""


class Doubt(Record):
    """`question` says what was assumed, and ends with `option`, which answers it."""

    columns: tuple[str, ...]
    question: str
    option: str

    def __str__(self) -> str:
        return self.question


def put_questions(asked: Iterable[tuple[str, Question]]) -> tuple[Doubt, ...]:
    """One doubt for all of the columns that raise the same question, in the order given."""
    columns = defaultdict(list)
    for name, question in asked:
        columns[question].append(name)
    return tuple(_doubt(question, names) for question, names in columns.items())[:MOST_DOUBTS]


def _doubt(question: Question, names: list[str]) -> Doubt:
    words = (f"{name}={question.value}" if question.value else name for name in names)
    option = " ".join(f"{question.option} {_for_shell(word)}" for word in words)
    text = question.text.format(either(names, 8))
    return Doubt(columns=tuple(names), question=f"{text} {option}", option=option)


def _for_shell(word: str) -> str:
    """Double quotes work in every shell, Windows' too, unless the word has a sign that they let through."""
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
