"""E-mail addresses, read outwards from the at sign so that no text is scanned twice."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from flisak_anon.masking.identifiers.context import is_filler
from flisak_anon.masking.identifiers.cues import Cue
from flisak_anon.masking.identifiers.rows import any_of, listed_under
from flisak_anon.masking.kinds import EMAIL

_LONGEST_LOCAL_PART = 256
_MAY_OPEN_AT = re.compile(r"[@%&\\\[({<]")  # the first character of @, %40, &#64;, \u0040 or [at]
_QUOTED_LOCAL_PART = re.compile(r'"[^"\n@]{1,64}"\Z')  # "jan nowak"@example.com
_LABEL = r"[^\W_][\w-]{0,62}+"  # one part of a domain: "poczta"
_ENDING = r"(?:xn--[a-z0-9-]{2,30}|[^\W\d_]{2,24})"  # "pl" or "xn--p1ai"
# A domain that is broken over two lines, "exam\nple.com", unless the second starts another address.
_HALVES = re.compile(
    r"([\w.-]{1,128}+)\n{1,3}([a-z0-9.-]{0,128}[a-z])(?![\w/]|[\w.+-]{0,64}@|\.\w)"
)
# The endings that tell a complete domain from its first half.
_USUAL_ENDING = re.compile(
    r"\.(?:com|org|net|edu|gov|info|biz|example|pl|eu|uk|us|de|at|ch|fr|be|nl|it|es|ru|ua|cz|io)\Z",
    re.IGNORECASE,
)
# What stands between a label and the line break in "e-mail: anna.l", when the rest follows.
_FIRST_HALF = re.compile(r"[: ]{1,2}([a-z0-9][a-z0-9._+-]{1,63})\n{1,3}")
# The host of "jan@localhost", but not the tag of "package@latest" or "checkout@v4".
_HOST = re.compile(
    r"(?!(?:latest|next|main|master|stable|beta|sha256|v[0-9]+)\b)[A-Za-z][\w-]{1,61}[^\W_](?![\w@])"
)
_PATH_BEFORE = re.compile(r"://\S+/\Z")  # https://example.com/user/welcome@default is no address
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


def find_emails(text: str, cues: Sequence[Cue]) -> Iterator[tuple[int, int]]:
    """Yield addresses, also those that are percent-encoded, wrapped or spelt with "[at]"."""
    places = [place.start() for place in _MAY_OPEN_AT.finditer(text)]
    if not places:
        return
    syntax = _syntax()
    first_halves = _first_halves(text, cues)
    taken = 0
    for at in filter(None, (syntax.at_sign.match(text, place) for place in places)):
        left, right = _with_gaps(text, *at.span())
        end = _domain_end(text, right, syntax.domain) if left > taken else 0
        host = None if end or left <= taken or right - left > 1 else _HOST.match(text, right)
        if end or host:
            length = _local_length(text[max(taken, left - _LONGEST_LOCAL_PART) : left])
            start = left - length
            is_in_path = host and _PATH_BEFORE.search(text, max(taken, start - 128), start)
            if length > bool(host) and not is_in_path:
                if text[start - 1 : start] == ".":
                    start -= start - 1 in first_halves
                yield max(taken, first_halves.get(start, start)), host.end() if host else end
                taken = host.end() if host else end


def _first_halves(text: str, cues: Sequence[Cue]) -> dict[int, int]:
    """Map the start of a line to that of a labelled address which may continue on it."""
    labels = (cue for cue in cues if EMAIL in cue.meaning.kinds)
    halves = filter(None, (_FIRST_HALF.match(text, cue.end) for cue in labels))
    return {
        half.end(): half.start(1)
        for half in halves
        if not is_filler(half[1]) and (":" in half[0] or not half[1].isalpha())
    }


def _domain_end(text: str, start: int, domain: re.Pattern[str]) -> int:
    if halves := _HALVES.match(text, start):
        first, second = halves.groups()
        is_cut = not _USUAL_ENDING.search(first.rstrip(".")) or second.rfind(".") <= 0
        is_whole = _USUAL_ENDING.search(first + second) or not domain.match(first)
        if is_cut and is_whole and domain.fullmatch(first + second):
            return halves.end()
    match = domain.match(text, start)
    if not match or _PICTURE.fullmatch(match[0]):
        return 0
    glued = _GLUED_SENTENCE.fullmatch(match[0])
    return start + glued.end(1) if glued and glued[2].istitle() else match.end()


def _with_gaps(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen an at sign by the line breaks or spaces that may stand round it."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if text[start] in "[({<" or (text[start] == "@" and before == after == " "):
        return start - (before == " "), end + (after == " ")
    if text[start] == "@" and "\n" in (before, after):
        left, right = text[max(0, start - 3) : start], text[end : end + 3]
        start -= len(left) - len(left.rstrip("\n"))
        end += len(right) - len(right.lstrip("\n"))
    return start, end


def _local_length(before: str) -> int:
    if local := _syntax().reversed_local_part.match(before[::-1]):
        return len(local[0].rstrip(".-+"))
    quoted = _QUOTED_LOCAL_PART.search(before) if before.endswith('"') else None
    return len(quoted[0]) if quoted else 0
