"""Finds placeholders in a reply, however a chat model has respelt them."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from heapq import merge
from typing import NamedTuple

from flisak_anon.masking.kinds import ALL_KINDS, PERSON
from flisak_anon.masking.placeholders.syntax import (
    PLACEHOLDER,
    TAG,
    Tags,
    label_of,
    placeholder_kind,
)

# <PERSON_1>, or one that has lost its number: <PERSON>, <PERSON_X>.
_INTACT = re.compile(rf"{PLACEHOLDER.pattern}|(<{PERSON}(?:\\?_[A-Z]?)?>)")
# The 1 of PERSON_1, PERSON1 or PERSON 1. A search that starts from a digit passes over most text
# quickly, so the pattern looks behind that digit for the rest.
_NUMBER = re.compile(r"[0-9](?:(?<=[A-Za-z_].)|(?<=[A-Za-z][ -].))[0-9]{0,6}+(?![0-9])")
_BACKSLASHES_AND_GAPS = str.maketrans(" -", "__", "\\")
_LONGEST_KIND = 64  # characters, with any backslashes
_UNKNOWN_KIND = re.compile(r"(?<![\w\\])[^\W\d_a-z](?:[^\Wa-z]|\\)*+\Z")  # NAME, or FIRST\_NAME
# < [ { and their Unicode cousins, with Markdown's backslash; &lt; &#60; \u003c %3C.
_OPENING = re.compile(
    r"(?:\\?[<\[{⟨〈＜]|&(?:amp;)?(?:lt|#0?60|#x3c);|\\u003c|%3c) ?\Z", re.IGNORECASE
)
# Tags and the closing bracket: ":gen>", ":genitive]", ", f, gen&gt;".
_CLOSING = re.compile(
    rf"(?P<tags>(?:[:|][^\W\d_]{{1,20}}+|[:|,_/\\ -]{{1,3}}(?:{TAG})){{0,4}}) ?"
    r"(?:\\?[>\]}⟩〉＞]|&(?:amp;)?(?:gt|#0?62|#x3e);|\\u003e|%3e)",
    re.IGNORECASE,
)
_BARE_TAGS = re.compile(rf"(?::(?:{TAG})\b){{0,3}}")  # the ":gen" of PERSON_1:gen
_LETTERS = re.compile(r"[^\W\d_]+")


class Occurrence(NamedTuple):
    """Characters `start` to `end` mean `placeholder`, which is spelt as the mapping spells it."""

    start: int
    end: int
    placeholder: str
    tags: Tags = Tags()
    is_sure: bool = True
    """False for what may be ordinary text, such as the key phone_1 or the words "PERSON 1"."""


def find_placeholders(text: str, own_kinds: Collection[str] = ()) -> Iterator[Occurrence]:
    """Yield the placeholders of a text in order. `own_kinds` are the user's, besides ours."""
    kinds = _longest_first(frozenset(own_kinds))
    position = 0
    for match in merge(_INTACT.finditer(text), _NUMBER.finditer(text), key=re.Match.start):
        if match.start() < position:
            continue
        found = _intact(match) if match.re is _INTACT else _respelt(text, match, kinds)
        if found and found.start >= position:
            position = found.end
            yield found


def is_placeholder(written: str) -> bool:
    """Say whether a text is one placeholder, in any spelling, and nothing else."""
    return any(one.is_sure and one[:2] == (0, len(written)) for one in find_placeholders(written))


def kind_in(written: str) -> str:
    """Return the kind of the placeholder that a text begins with, in any spelling."""
    if found := next(find_placeholders(written), None):
        return placeholder_kind(found.placeholder)
    # A user's kind with no brackets: EMPLOYEE_ID_1.
    label = written.translate(_BACKSLASHES_AND_GAPS).upper().strip("<>[]{}")
    return placeholder_kind(f"<{label}>")


@lru_cache(maxsize=16)
def _longest_first(own_kinds: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(own_kinds.union(ALL_KINDS), key=len, reverse=True))


def _intact(match: re.Match[str]) -> Occurrence:
    if match[1]:
        return Occurrence(*match.span(), match[1])
    tags = Tags.read(match[0][:-1].split(":")[1:])
    return Occurrence(*match.span(), f"<{label_of(match[0])}>", tags)


def _respelt(text: str, number: re.Match[str], kinds: tuple[str, ...]) -> Occurrence | None:
    window = text[max(0, number.start() - _LONGEST_KIND) : number.start()]
    before = window.rstrip("\\_ -")
    separator = window[len(before) :]
    has_underscore = "_" in separator
    kind = _known_kind(before, kinds)
    if kind is None:
        unknown = _UNKNOWN_KIND.search(before) if has_underscore else None
        if unknown is None:
            return None
        written = unknown[0]
    else:
        written = before[-_spelt_length(before, kind) :]
    start, end = number.start() - len(separator) - len(written), number.end()
    label = f"<{written.translate(_BACKSLASHES_AND_GAPS).upper()}_{number[0]}>"
    if enclosed := _in_brackets(text, start, end, label):
        # <ip1> is an XML element.
        return enclosed._replace(is_sure=bool(separator) or not written.islower())
    is_glued = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
    if kind is None or (is_glued and not (has_underscore and written.isupper())):
        return None
    if not (has_underscore or written.isupper() or kind == PERSON):
        return None
    is_sure = has_underscore and not (
        is_glued or written.islower() or text.endswith("</", 0, start)
    )
    tags = _BARE_TAGS.match(text, end)
    assert tags  # It also matches nothing.
    return Occurrence(start, tags.end(), label, Tags.read(_LETTERS.findall(tags[0])), is_sure)


def _known_kind(before: str, kinds: tuple[str, ...]) -> str | None:
    plain = before.upper().translate(_BACKSLASHES_AND_GAPS)
    return next(kind for kind in kinds if plain.endswith(kind)) if plain.endswith(kinds) else None


def _spelt_length(before: str, kind: str) -> int:
    """Count the characters of a kind at the end of a text, with the backslashes inside it."""
    length = len(kind)
    while length < len(before) and length - before[-length:].count("\\") < len(kind):
        length += 1
    return length


def _in_brackets(text: str, start: int, end: int, placeholder: str) -> Occurrence | None:
    closing = _CLOSING.match(text, end)
    opening = closing and _OPENING.search(text, max(0, start - 12), start)
    if not (closing and opening):
        return None
    tags = Tags.read(_LETTERS.findall(closing["tags"]))
    if opening[0] == "[" and text.startswith("(", closing.end()):
        # These brackets are those of a Markdown link, which needs them.
        return Occurrence(start, closing.end() - 1, placeholder, tags)
    start, end = opening.start(), closing.end()
    if text[start - 1 : start + 1] + text[end - 1 : end + 1] in ("[[]]", "{{}}"):
        start, end = start - 1, end + 1
    return Occurrence(start, end, placeholder, tags)
