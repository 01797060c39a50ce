"""Finding a column by its name, whatever its case, spacing or unit."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Sequence
from functools import lru_cache

from pozzolan.data.columns.units import split_unit
from pozzolan.wording import quoted


def plain(text: str) -> str:
    """Text in lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", bare).translate({ord("ي"): "ی", ord("ك"): "ک"})


@lru_cache(maxsize=4096)
def squeeze(text: str) -> str:
    """Only the letters and digits of a text."""
    return re.sub(r"[\W_]", "", plain(text)) or text.strip()


def same(name: str, headers: Iterable[str]) -> list[str]:
    """The headers that are this name, by the strictest likeness that any of them has."""
    headers = list(headers)
    if name in headers:
        return [name]
    tests = (
        lambda header: header.casefold().split() == name.casefold().split(),
        lambda header: stem(header) == stem(name) and split_unit(header)[1] == split_unit(name)[1],
        lambda header: squeeze(header) == squeeze(name),
        lambda header: stem(header) == stem(name),
    )
    return next(filter(None, ([header for header in headers if test(header)] for test in tests)), [])


def closest(name: str, headers: Collection[str]) -> list[str]:
    """As `same`, but the name may also be short for a header: "Slag" for "Slag (component 2)"."""
    return same(name, headers) or [header for header in headers if _before_brackets(header) == stem(name)]


def suggest(name: str, headers: Sequence[str], taken: Container[str] = ()) -> str:
    """A sentence for an error about a column that is not there."""
    stems = {stem(header): header for header in headers if header not in taken}
    if near := difflib.get_close_matches(stem(name), stems, n=1):
        return f"Did you mean {stems[near[0]]!r}?"
    return f"The columns are {quoted(headers, 30)}."


@lru_cache(maxsize=4096)
def stem(header: str) -> str:
    """A header's letters and digits, without its unit."""
    return squeeze(split_unit(header)[0] or header)


def _before_brackets(header: str) -> str:
    return squeeze(re.split(r"(?<=.)[(\[]", header)[0])
