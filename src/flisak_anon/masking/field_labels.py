"""What a label, such as a column's header or a JSON key, says about the bare value under it.

Every reader of documents asks here. The words come from the packs' `labels.toml`, and those
for identifiers from the rows of the identifier engine.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal

import regex

from flisak_anon.languages.morphology import look_up, unaccented
from flisak_anon.languages.packs import has_surname_ending, phrases
from flisak_anon.masking.identifiers import fits, kinds_named_by
from flisak_anon.masking.identifiers.cues import find_cues
from flisak_anon.masking.kinds import ADDRESS, DATE_TIME, LOCATION, ORGANIZATION, PERSON
from flisak_anon.masking.view import normalise

LONGEST_LABEL = 80
_LONGEST_VALUE = 120
# "customer", "ID" and "Number" in "customerIDNumber"; the last branch is for Arabic.
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+")
# A label may have a digit ("telefon 2"), but a number, an @ or a placeholder is somebody's data.
_HOLDS_DATA = re.compile(r"\d\d|[@<>\[\]]")
_TRADE_NAME = re.compile(r"[@\d&]|\w\w\.(?:pl|com|eu|org|net)\b")  # Sklep24, Lis & Syn, Lis.pl
# A word this long is recognised even when written together with others: "nazwiskokierowcy".
_SHORTEST_UNMISTAKABLE = 7

# The loosest shape of each kind that is made of words. The identifiers' rows have their own.
_SHAPES = {
    PERSON: re.compile(r"(?=.*[^\W\d_])(?!.*\d\d)[^@]*"),  # a letter, and no number or address
    LOCATION: re.compile(r"[^\W\d_][^\d@]*"),  # Bielsko-Biała
    ORGANIZATION: re.compile(r".*[^\W\d].*"),  # 3M
    ADDRESS: re.compile(r"(?!.*(?:@|://|www\.)).*\w,? \w.*"),  # two words, and not a link
    DATE_TIME: re.compile(r"\d.{5,24}"),  # 14 lipca 1991
}

KeyList = Literal["name", "people", "things", "naming_keys", "value_keys"]


def label_words(label: str) -> list[str]:
    """Split "customerLastName" or "nr_telefonu" into its words."""
    return _WORD.findall(normalise(label[:LONGEST_LABEL]).text)


@lru_cache(maxsize=4096)
def context_for(label: str) -> str:
    """Return a label as it would stand before its value in a sentence: "first name: "."""
    words = label_words(label)
    return " ".join(words) + ": " if words else ""


def announces_kind(label: str) -> bool:
    """Say whether a label names a kind of personal data, as "Nr telefonu" and "lastName" do."""
    return bool(announced_kinds(label))


def announced_kinds(label: str) -> tuple[str, ...]:
    """Return the kinds that a label names. "Typ telefonu" is about a phone, and names none."""
    return _announced(label) if 0 < len(label) <= LONGEST_LABEL else ()


def kind_under(label: str, value: str) -> str | None:
    """Return the kind that `value` is as a whole, given its label, or None if that is unsure."""
    kinds = announced_kinds(label)
    if not kinds or len(value) > _LONGEST_VALUE or is_no_value(value):
        return None
    value = " ".join(normalise(value).text.split())
    for kind in kinds:
        if kind == PERSON and _pattern_of("legal_forms").search(value.lower(), 1):
            continue  # A "customer name" may be a company's.
        if _SHAPES[kind].fullmatch(value) if kind in _SHAPES else fits(kind, value):
            return kind
    return None


def is_bare_label(text: str) -> bool:
    """Say whether a text is such a label and nothing else, so that it holds no one's data."""
    return not _HOLDS_DATA.search(text) and announces_kind(text) and _is_bare(text)


def is_key(label: str, listed: KeyList) -> bool:
    """Say whether a label as a whole is on that list of `labels.toml`, which explains them."""
    return len(label) <= LONGEST_LABEL and _folded(label).replace(" ", "") in _compact(listed)


def is_no_value(text: str) -> bool:
    """Say whether a text only stands in for a missing value, as "brak", "n/a" and "-" do."""
    words = text.strip(" \t\r\n-–—.()[]<>*?_")
    return words.lower() in phrases("no_value", file="labels") or not any(map(str.isalnum, words))


def is_role_name(display_name: str) -> bool:
    """Say whether a sender or an author is a department, a firm or a stock account."""
    name = display_name[:_LONGEST_VALUE].lower()
    if _TRADE_NAME.search(name):
        return True
    words = name.split()
    # After a first name, a role such as Bank or Guest is a surname.
    return bool(_pattern_of("roles", "legal_forms").search(name)) and not (
        len(words) == 2 and look_up(words[0]).first_name and not look_up(words[0]).everyday
    )


@lru_cache(maxsize=4096)
def _folded(label: str) -> str:
    return unaccented(" ".join(label_words(label)).lower())


@cache
def _compact(key: str) -> frozenset[str]:
    return frozenset(_folded(phrase).replace(" ", "") for phrase in phrases(key, file="labels"))


def _any_of(listed: Iterable[str]) -> str:
    """Return a pattern for these phrases, with or without the spaces between their words."""
    folded = sorted({_folded(phrase) for phrase in listed}, key=lambda one: (-len(one), one))
    return f"(?:{'|'.join(phrase.replace(' ', ' ?') for phrase in folded) or '(?!)'})"


@cache
def _naming(kind: str) -> re.Pattern[str]:
    """Match the words that name a kind: "last name", "imieojca", "nazwiskokierowcy"."""
    listed = phrases(kind, file="labels")
    filler = _any_of(phrase for phrase in phrases("fillers", file="labels") if len(phrase) > 3)
    long = _any_of(phrase for phrase in listed if len(phrase) >= _SHORTEST_UNMISTAKABLE)
    glued = rf"|\b{long}\w*|\b\w+{long}\b" if kind == PERSON else ""
    return re.compile(rf"\b{filler}?{_any_of(listed)}{filler}?\b{glued}")


@lru_cache(maxsize=4096)
def _announced(label: str) -> tuple[str, ...]:
    folded = _folded(label)
    if not _compact("about").isdisjoint(folded.split()):
        return ()
    named = [kind for kind in (PERSON, LOCATION, ORGANIZATION) if _naming(kind).search(folded)]
    # The strictest shapes are tried first: under "telefon firmy", a number is a phone.
    kinds = [*kinds_named_by(normalise(label).text), *named]
    return tuple(sorted(kinds, key=lambda kind: (kind in _SHAPES, kind != PERSON)))


@lru_cache(maxsize=4096)
def _is_bare(label: str) -> bool:
    rest = normalise(label).text
    for cue in reversed(find_cues(rest)):
        # A cue may be a stem, and then the surname Komorkowski is no mobile phone.
        if cue.meaning.rows and not has_surname_ending(rest[cue.start : cue.end]):
            rest = f"{rest[: cue.start]} {rest[cue.end :]}"
    rest = _folded(rest)
    for kind in (PERSON, LOCATION, ORGANIZATION):
        rest = _naming(kind).sub("", rest)
    return _compact("fillers").issuperset(rest.split())


@cache
def _pattern_of(*lists: str) -> re.Pattern[str]:
    """Match any phrase of these lists of `words.toml`, as whole words in small letters."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(phrases(*lists))))})(?!\w)")
