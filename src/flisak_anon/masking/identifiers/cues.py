"""Finds the cue words of all packs in one pass over a text.

A phrase such as "prawo|prawa jazdy" or "paszpor*" is matched in any letter case, with or without
accents, and with its words apart, in camelCase, in snake_case or written as one ("nrpesel").
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from flisak_anon.languages import packs
from flisak_anon.masking.identifiers.rows import Row, all_rows, listed_under, phrases

# A word, or one hump of camelCase: "billing" and "Phone", "PESEL" and "Klienta", but "iPhone".
WORD = re.compile(
    r"[A-Z]{3,30}(?=[A-Z][a-z]{2})|[^\W\d_](?:(?<=i)P)?(?:[^\W\d_A-Z]++|(?<![a-z])[A-Z]++)*+"
)
_LETTERS = re.compile(r"(?<![^\W\d_])[^\W\d_]{1,64}+(?![^\W\d_])")  # a whole run of letters
# The " jazdy" or "_jazdy" after "prawo".
_NEXT_WORD = re.compile(rf"[ \n._/'’-]{{0,3}}({WORD.pattern})")
_CONTEXT_LISTS = ("other_numbers", "versions", "offices", "not_values", "not_cues")
_SHORTEST_GLUED = 3  # "t" and "id" are cues only as whole words


@dataclass(frozen=True, eq=False)
class Meaning:
    """The rows that a phrase names or hints at, and the lists of `[words]` that it is on."""

    rows: tuple[Row, ...] = ()
    hinted: tuple[Row, ...] = ()
    lists: frozenset[str] = frozenset()

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of those rows, apart from credentials, which have no digits to look for."""
        return frozenset(row.kind for row in self.rows + self.hinted if not row.credential)


class Cue(NamedTuple):
    """A phrase of the packs where it stands in a text."""

    start: int
    end: int
    meaning: Meaning


class _Phrase(NamedTuple):
    words: tuple[tuple[str, ...], ...]  # each word's spellings; "*" ends one that may go on
    meaning: Meaning


@dataclass(frozen=True, eq=False)
class _Opening:
    """What a word means by itself, and the phrases of several words that it may begin."""

    meaning: Meaning | None
    longer: tuple[tuple[str, _Phrase], ...]


def find_cues(text: str) -> list[Cue]:
    """Return the cues in order. Of those that start together, only the longest counts."""
    cues: list[Cue] = []
    position = taken = 0
    # Few words open a cue, so they are picked out first, without a Python step for each word.
    for letters in filter(_openings, _LETTERS.findall(text)):
        position = text.find(letters, position)
        while not _is_word_at(text, position, letters):  # "tel" is also in "hotel"
            position = text.find(letters, position + 1)
        for first, last, opening in _openings(letters):
            start = position + first
            if start >= taken and (cue := _cue_at(text, start, position + last, opening)):
                cues.append(cue)
                taken = cue.end
        position += len(letters)
    return cues


def _is_word_at(text: str, position: int, letters: str) -> bool:
    word = _LETTERS.match(text, position)
    return word is not None and word.end() == position + len(letters)


def _cue_at(text: str, start: int, end: int, opening: _Opening) -> Cue | None:
    following = _NEXT_WORD.match(text, end) if opening.longer else None
    if following and (longer := _continued_by(opening, following[1])):
        ends = [_match(phrase.words, letters, text, end) for letters, phrase in longer]
        if longest := max(ends):
            paired = zip(ends, longer, strict=True)
            meanings = (phrase.meaning for last, (_, phrase) in paired if last == longest)
            return Cue(start, longest, _united(tuple(meanings)))
    meaning = opening.meaning
    # One letter is a cue only as a label, as in "T: 555 0107".
    if not meaning or (
        end - start == 1 and meaning.hinted and not text.startswith((".", ":"), end)
    ):
        return None
    return Cue(start, end, meaning)


def fold(word: str) -> str:
    """Return a word in lower case and without accents."""
    if word.isascii():
        return word.lower()
    return "".join(map(_fold_letter, word.casefold()))


@cache
def _fold_letter(letter: str) -> str:
    # A stroke, as in "ł" and "ø", is not a combining mark, so only the letter's name shows it.
    base = unicodedata.name(letter, "").partition(" WITH STROKE")
    return unicodedata.lookup(base[0]) if base[1] else unicodedata.normalize("NFD", letter)[0]


@lru_cache(maxsize=1 << 12)
def is_listed(word: str, *lists: str) -> bool:
    """Say whether one word is on any of these lists of `[words]`."""
    whole, stems = _word_set(lists)
    folded = fold(word)
    return folded in whole or folded.startswith(stems)


@cache
def _word_set(lists: tuple[str, ...]) -> tuple[frozenset[str], tuple[str, ...]]:
    words = [fold(word) for name in lists for word in listed_under("words", name)]
    return frozenset(words), tuple(word[:-1] for word in words if word.endswith("*"))


def _match(words: tuple[tuple[str, ...], ...], letters: str, text: str, end: int) -> int:
    """Return where a phrase ends, or 0. It begins with `letters`, which reach `end` in the text."""
    for spelling in words[0]:
        stem = spelling.removesuffix("*")
        if not letters.startswith(stem):
            continue
        rest = letters[len(stem) :]
        is_whole = not rest or stem != spelling
        if len(words) == 1:
            if is_whole or (len(stem) >= _SHORTEST_GLUED and _is_glued_word(rest)):
                return end
        elif (rest and (found := _match(words[1:], rest, text, end))) or (
            is_whole
            and (following := _NEXT_WORD.match(text, end))
            and (found := _match(words[1:], fold(following[1]), text, following.end()))
        ):
            return found
    return 0


def _is_glued_word(letters: str) -> bool:
    return (len(letters) > 3 and is_listed(letters, "label_words")) or (
        len(letters) > 1 and is_listed(letters, "number_words")
    )


@lru_cache(maxsize=1 << 16)
def _openings(letters: str) -> tuple[tuple[int, int, _Opening], ...]:
    """Return the span of each word in a run of letters that is a cue or may begin one."""
    openings = []
    for word in WORD.finditer(letters):
        if opened := _phrases_opened_by(word[0]):
            whole = [one.meaning for start, one in opened if _match(one.words, start, "", 1)]
            longer = tuple((start, one) for start, one in opened if len(one.words) > 1)
            meaning = _united(tuple(whole)) if whole else None
            openings.append((*word.span(), _Opening(meaning, longer)))
    return tuple(openings)


@lru_cache(maxsize=1 << 12)
def _continued_by(opening: _Opening, word: str) -> tuple[tuple[str, _Phrase], ...]:
    folded = fold(word)
    return tuple(
        (letters, phrase)
        for letters, phrase in opening.longer
        if any(folded.startswith(one.removesuffix("*")) for one in phrase.words[1])
    )


def _phrases_opened_by(word: str) -> tuple[tuple[str, _Phrase], ...]:
    """Return the phrases that may begin in this word, each with the word's letters from there."""
    folded = fold(word)
    prefixes = _glued_prefixes().get(folded[:1], ())
    readings = [folded] + [
        folded[len(prefix) :]
        for prefix in prefixes
        if folded.startswith(prefix) and len(folded) - len(prefix) >= _SHORTEST_GLUED
    ]
    index = _index()
    return tuple(
        (letters, phrase)
        for letters in readings
        for key in {letters[:1], letters[:2], letters[:3]}
        for stem, phrase in index.get(key, ())
        if letters.startswith(stem) and _may_open(phrase, stem, letters)
    )


def _may_open(phrase: _Phrase, stem: str, letters: str) -> bool:
    goes_on = len(phrase.words) > 1 and (letters == stem or f"{stem}*" in phrase.words[0])
    return goes_on or _match(phrase.words, letters, "", 1) > 0


@cache
def _glued_prefixes() -> dict[str, list[str]]:
    """Return by first letter the words that may stand glued before a cue, as in "nrtel"."""
    by_letter = defaultdict(list)
    for word in map(fold, listed_under("words", "number_words")):
        if len(word) > 1:
            by_letter[word[0]].append(word)
    for word in map(fold, listed_under("words", "label_words")):
        # Scripts without letter case write particles of one or two letters joined to the noun.
        if len(word) > 3 or word == word.upper():
            by_letter[word[0]].append(word.removesuffix("*"))
    return by_letter


@cache
def _index() -> dict[str, list[tuple[str, _Phrase]]]:
    """Return every phrase under the first three letters of each spelling of its first word."""
    by_key = defaultdict(list)
    for row in all_rows():
        if (not row.cues and row.alone != "certain") or (row.shape and not row.cues):
            by_key[row.cues_from or row.kind].append(row)
    lists = [(phrases(row.cues), Meaning(rows=(row,))) for row in all_rows() if row.cues]
    for key, rows in by_key.items():
        lists.append((listed_under("cues", key), Meaning(rows=tuple(rows))))
        lists.append((listed_under("hints", key), Meaning(hinted=tuple(rows))))
    for name in _CONTEXT_LISTS:
        lists.append((listed_under("words", name), Meaning(lists=frozenset([name]))))
    closings = [" ".join(WORD.findall(phrase)) for phrase in packs.phrases("closings")]
    lists.append((sorted(filter(None, closings)), Meaning(lists=frozenset(["closings"]))))
    index = defaultdict(list)
    for listed, meaning in lists:
        for written in listed:
            words = tuple(tuple(word.split("|")) for word in fold(written).split())
            for spelling in words[0]:
                stem = spelling.removesuffix("*")
                index[stem[:3]].append((stem, _Phrase(words, meaning)))
    return index


@cache
def _united(meanings: tuple[Meaning, ...]) -> Meaning:
    return Meaning(
        tuple(dict.fromkeys(row for meaning in meanings for row in meaning.rows)),
        tuple(dict.fromkeys(row for meaning in meanings for row in meaning.hinted)),
        frozenset().union(*(meaning.lists for meaning in meanings)),
    )
