"""Finds the language packs, and reads their data files and word lists.

A pack is a folder here that is named by its language code, such as `de`. Nothing lists the
packs, so adding a language is adding a folder.

`words.toml` holds the words that stand around a name, and `labels.toml` the names of fields.
Their lists are joined across languages, because one mail may mix several. The Polish files explain
every key; another pack may leave any out. A list is one string, with commas or line breaks between
its phrases. `prezes*` stands for that stem alone and with each of the file's `endings`.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent
_WORD = re.compile(r"[^\W\d_]+")


def pack_folders() -> dict[str, Path]:
    """Return the folder of each pack by its language code, in alphabetical order."""
    return {
        folder.name: folder
        for folder in sorted(ROOT.iterdir())
        if folder.is_dir() and folder.name.isalpha()
    }


@cache
def read_tables(name: str) -> dict[str, dict[str, Any]]:
    """Return `NAME.toml` of every pack that has such a file, by language code."""
    paths = {code: folder / f"{name}.toml" for code, folder in pack_folders().items()}
    return {
        code: tomllib.loads(path.read_text(encoding="utf-8"))
        for code, path in paths.items()
        if path.is_file()
    }


class PhraseWord(NamedTuple):
    """A listed phrase as words, and the position of one word in it."""

    words: list[str]
    position: int


@cache
def phrases(*keys: str, file: str = "words") -> frozenset[str]:
    """Return what all the packs list under these keys, in lower case."""
    tables = read_tables(file).values()
    return frozenset(phrase for table in tables for key in keys for phrase in _listed(table, key))


def _listed(table: dict[str, Any], key: str) -> Iterator[str]:
    for entry in re.split("[,\n]", table.get(key, "").lower()):
        phrase = entry.strip()
        if phrase.endswith("*"):
            yield from (phrase[:-1] + ending for ending in ["", *_listed(table, "endings")])
        elif phrase:
            yield phrase


@cache
def phrases_by_word(*keys: str) -> dict[str, list[PhraseWord]]:
    """Return, for each word of these lists, the phrases that hold it, the longest first."""
    index: dict[str, list[PhraseWord]] = {}
    for words in sorted(map(_WORD.findall, sorted(phrases(*keys))), key=len, reverse=True):
        for position, word in enumerate(words):
            index.setdefault(word, []).append(PhraseWord(words, position))
    return index


@cache
def patterns(key: str) -> dict[str, str]:
    """Return the regular expression that each pack's `words.toml` has under a key, by language."""
    return {code: table[key] for code, table in read_tables("words").items() if key in table}


@cache
def _surname_endings() -> tuple[str, ...]:
    return tuple(phrases("surname_endings"))


def has_surname_ending(word: str) -> bool:
    """Say whether a word ends as few words but surnames do: Zabłocki, Markiewiczem."""
    return len(word) > 4 and word.lower().endswith(_surname_endings())
