"""E-mail addresses, read outwards from the at sign so that no text is scanned twice."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from flisak_anon.masking.identifiers.rows import any_of, listed_under

_LONGEST_LOCAL_PART = 256
_MAY_HOLD_AT = re.compile(r"[@%&\\\[({<]")
_QUOTED_LOCAL_PART = re.compile(r'"[^"\n@]{1,64}"\Z')
_LABEL = r"[^\W_][\w-]{0,62}+"
_ENDING = r"(?:xn--[a-z0-9-]{2,30}|[^\W\d_]{2,24})"
# A domain with a line break before a dot, after one, or inside a label.
_WRAPPED_DOMAIN = re.compile(
    rf"(?:{_LABEL}\.){{0,4}}{_LABEL}(?:\.\n{{1,2}}|\n{{1,2}}\.|\n{{1,2}}[a-z0-9-]{{1,62}}+\.)"
    rf"(?:{_LABEL}\.){{0,4}}[a-z]{{2,24}}\b(?![\w.+-]{{0,64}}@)"
)
# The host of "jan@localhost", but not the tag of "package@latest" or "checkout@v4".
_HOST = re.compile(
    r"(?!(?:latest|next|main|master|stable|beta|sha256|v[0-9]+)\b)[A-Za-z][\w-]{1,61}[^\W_](?![\w@])"
)
_GLUED_SENTENCE = re.compile(r"([a-z0-9.-]+\.[a-z]+)\.([^\W\d_]{3,})")  # example.com.Thanks
_PICTURE = re.compile(r"[0-9]x\.(?:png|jpe?g|gif|svg|webp)", re.IGNORECASE)  # logo@2x.png


class _Syntax(NamedTuple):
    at_sign: re.Pattern[str]
    reversed_local_part: re.Pattern[str]
    domain: re.Pattern[str]


@cache
def _syntax() -> _Syntax:
    spelt_at = rf"[\[({{<] ?(?:{any_of('at_signs')}|@) ?[\])}}>]"  # [at], (at)
    dot = rf"(?:\.|%2[Ee]| ?[\[(]{any_of('dots')}[\])] ?)"
    reversed_dots = "|".join(word[::-1] for word in listed_under("words", "dots"))
    return _Syntax(
        re.compile(rf"@|%(?:25)?40|&#0?64;|&#[xX]40;|&commat;|\\u0040|{spelt_at}"),
        # Letters, dots and their percent codes. An apostrophe counts inside a word (o'dowd).
        re.compile(
            r"(?:[Bb]2%|[Ee]2%|[Ff]5%|[Dd]2%|[0-9A-Fa-f][89A-Da-d]%|(?![0-9A-Fa-f][0-7]%)[\w+-]"
            rf"|\.(?!\.\.)|(?<=\w)['’](?=\w)| ?[\])](?:{reversed_dots})[\[(] ?)+"
        ),
        re.compile(rf"(?:{_LABEL}{dot}){{1,12}}{_ENDING}|\[[0-9.]{{7,15}}\]"),
    )


def find_emails(text: str) -> Iterator[tuple[int, int]]:
    """Yield addresses, also those that are percent-encoded, wrapped or spelt with "[at]"."""
    if not _MAY_HOLD_AT.search(text):
        return
    taken = 0
    for at in _syntax().at_sign.finditer(text):
        left, right = _with_gaps(text, *at.span())
        if left <= taken:
            continue
        is_plain = text[left:right] == "@"
        domain = _syntax().domain.match(text, right) or _WRAPPED_DOMAIN.match(text, right)
        host = domain or (is_plain and _HOST.match(text, right))
        if not host or _PICTURE.fullmatch(host[0]):
            continue
        length = _local_length(text[max(taken, left - _LONGEST_LOCAL_PART) : left])
        if length >= (1 if domain else 2):
            glued = _GLUED_SENTENCE.fullmatch(host[0])
            taken = right + glued.end(1) if glued and glued[2].istitle() else host.end()
            yield left - length, taken


def _with_gaps(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen an at sign by the line breaks or spaces that may stand round it."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if text[start] == "@":
        gaps = (" ",) if before == after == " " else ("\n",)
    else:
        gaps = (" ",) if text[start] in "[({<" else ("\0",)
    return start - (before in gaps), end + (after in gaps)


def _local_length(before: str) -> int:
    if local := _syntax().reversed_local_part.match(before[::-1]):
        return len(local[0].rstrip(".-+"))
    quoted = _QUOTED_LOCAL_PART.search(before) if before.endswith('"') else None
    return len(quoted[0]) if quoted else 0
