"""Gathering the questions that the reading of a table raised, less those that the options answer."""

from collections.abc import Iterable

from pozzolan.data.columns.doubts import Doubt, put_questions
from pozzolan.data.compiling.after_casting import KNOWN_BEFORE, SUSPICIONS
from pozzolan.data.compiling.columns import HAS_WORDS
from pozzolan.data.compiling.mix_codes import ONE_DESIGN
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.spec import DataSpec


def open_doubts(
    sheet: Sheet, spec: DataSpec, ignored: dict[str, str], doubted_codes: str | None, worded: Iterable[str]
) -> tuple[Doubt, ...]:
    """Those that bear on the scores come first. `worded` are the inputs with words among their numbers."""
    asked = [(doubted_codes, ONE_DESIGN)] if doubted_codes else []
    asked += [(name, KNOWN_BEFORE) for name, reason in ignored.items() if reason in SUSPICIONS]
    decided, with_unit = sheet.find_all([*spec.inputs, *spec.roles, sheet.target]), sheet.find_all(spec.units)
    for name, meaning in sheet.meanings.items():
        question = None if name in ignored else meaning.question
        if question and name not in (with_unit if question.option == "--unit" else decided):
            asked.append((name, question))
    return put_questions(asked + [(name, HAS_WORDS) for name in worded])
