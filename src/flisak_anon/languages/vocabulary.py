"""The packs' word lists, joined across languages because one mail may mix several.

`words.toml` holds the words that stand around a name, and `labels.toml` the names of fields.
The Polish files explain every key; another pack may leave any out. A list is one string, with
commas or line breaks between its phrases. `prezes*` stands for that stem alone and with each of
the file's `endings`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from flisak_anon.languages.packs import read_tables

_WORD = re.compile(r"[^\W\d_]+")
_tables = cache(read_tables)


class Occurrence(NamedTuple):
    """A listed phrase as words, and the position of one word in it."""

    words: list[str]
    position: int


@cache
def phrases(*keys: str, file: str = "words") -> frozenset[str]:
    """Return what all the packs list under these keys, in lower case."""
    tables = _tables(file).values()
    return frozenset(phrase for table in tables for key in keys for phrase in _listed(table, key))


def _listed(table: dict[str, Any], key: str) -> Iterator[str]:
    for entry in re.split("[,\n]", table.get(key, "").lower()):
        phrase = entry.strip()
        if phrase.endswith("*"):
            yield from (phrase[:-1] + ending for ending in ["", *_listed(table, "endings")])
        elif phrase:
            yield phrase


@cache
def phrases_by_word(*keys: str) -> dict[str, list[Occurrence]]:
    """Return, for each word of these lists, the phrases that hold it, the longest first."""
    index: dict[str, list[Occurrence]] = {}
    for words in sorted(map(_WORD.findall, sorted(phrases(*keys))), key=len, reverse=True):
        for position, word in enumerate(words):
            index.setdefault(word, []).append(Occurrence(words, position))
    return index


@cache
def patterns(key: str) -> dict[str, str]:
    """Return the regular expression that each pack's `words.toml` has under a key, by language."""
    return {code: table[key] for code, table in _tables("words").items() if key in table}


@cache
def _surname_endings() -> tuple[str, ...]:
    return tuple(phrases("surname_endings"))


def has_surname_ending(word: str) -> bool:
    """Say whether a word ends as few words but surnames do: Zabłocki, Markiewiczem."""
    return len(word) > 4 and word.lower().endswith(_surname_endings())
