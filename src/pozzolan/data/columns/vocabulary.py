"""The concepts that the words of a header stand for, in any of the vocabulary's languages."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, pairwise

import yaml

from pozzolan.data.columns.headers import plain

UNKNOWN = "unknown"
LONG_TERM = 5  # letters. A long term is found inside other words too.

_UNSPACED = re.compile(r"[\u2e80-\ud7ff]")
_ARABIC_ARTICLE = re.compile(r"\bال(?=\w{3})")
_CAMEL = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z][a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)


def concepts(text: str) -> tuple[str, ...]:
    """The concepts in a text, in order, and then `UNKNOWN` if any whole word is not in the vocabulary."""
    return _concepts(text, skipping=("neutral", "neutral.amount"))


def names_amount(text: str) -> bool:
    """Whether a word such as "dosage" says that something was added, whatever that was."""
    return "neutral.amount" in _concepts(text, skipping=())


@lru_cache(maxsize=4096)
def _concepts(text: str, skipping: tuple[str, ...]) -> tuple[str, ...]:
    words = _words(text)
    letters = "".join(words)
    breaks = {0, *accumulate(map(len, words))}
    terms, known = [], [False] * len(letters)
    start = 0
    while start < len(letters):
        if term := _best_term(letters, start, breaks, follows_term=start > 0 and known[start - 1]):
            terms.append(term)
            known[start : start + len(term)] = [True] * len(term)
        start += len(term or " ")
    alone = [word for word in words if len(word) == 1 and word.isascii() and word.isalpha()]
    found = [
        concept
        for term in terms
        if term not in alone
        for concept in _terms()[term]
        if concept not in skipping
    ]
    spans = pairwise(sorted(breaks))
    if any(
        end - start > 1 and letters[start].isalpha() and not any(known[start:end]) for start, end in spans
    ):
        found.append(UNKNOWN)
    return tuple(_terms().get(alone[0], ()) if not found and len(alone) == 1 else found)


def _best_term(letters: str, start: int, breaks: set[int], follows_term: bool) -> str | None:
    """The term that reaches furthest, with the one after it: "cubestrength" does not begin with "cubes"."""
    reaches = {}
    for term in _terms_starting(letters[start:]):
        end = start + len(term)
        after = [len(other) for other in _terms_starting(letters[end:])]
        following = max((n for n in after if n >= LONG_TERM or {end, end + n} <= breaks), default=0)
        in_one_word = breaks.isdisjoint(range(start + 1, end))
        is_whole = bool(_UNSPACED.search(term)) or (start in breaks and end in breaks)
        is_long = len(term) >= LONG_TERM and (start in breaks or in_one_word)
        # A short term may be run together with a long one, as in "sandcontent" and "curingtemp".
        is_joined = (start in breaks and following > 0) or (follows_term and end in breaks)
        if is_whole or is_long or (len(term) > 2 and in_one_word and is_joined):
            reaches[term] = (len(term) + following, len(term))
    return max(reaches, key=reaches.__getitem__, default=None)


def _terms_starting(letters: str) -> list[str]:
    return [letters[:end] for end in range(1, min(len(letters), 40) + 1) if letters[:end] in _terms()]


def _words(text: str) -> list[str]:
    spaced = _ARABIC_ARTICLE.sub("", plain(_CAMEL.sub(" ", text[:200])))
    return re.findall(r"\d+|[a-z]+|[^\W\d_a-z]+", spaced)


@cache
def _terms() -> dict[str, list[str]]:
    listed = yaml.safe_load(files(__package__).joinpath("vocabulary.yaml").read_text(encoding="utf-8"))
    terms = defaultdict(list)
    for concept, line in listed.items():
        for term in line.split(","):
            terms["".join(_words(term))].append(concept)
    return dict(terms)
