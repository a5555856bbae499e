"""E-mail addresses, read outwards from the at sign so that no text is scanned twice."""

import re
from collections.abc import Iterator

from flisak_anon.languages.pl.reference import context

_LONGEST_LOCAL_PART = 256
_AT = re.compile("@")
# Matched against the reversed text. An apostrophe counts inside a word (o'dowd), not as a quote.
_LOCAL_PART_REVERSED = re.compile(
    r"(?:[Bb]2%|[Ee]2%|[Ff]5%|[Dd]2%|[0-9A-Fa-f][89A-Da-d]%"
    r"|(?![0-9A-Fa-f][0-7]%)[\w+-]|\.(?!\.\.)|(?<=\w)['’](?=\w)| ?[\])](?:tod|akpork)[\[(] ?)+"
)
_QUOTED_LOCAL_PART = re.compile(r'"[^"\n@]{1,64}"\Z')  # "jan nowak"@example.com
_DOT = r"(?:\.|%2[Ee]| ?[\[(](?:dot|kropka)[\])] ?)"  # ".", "%2E" or " [dot] "
_LABEL = r"[^\W_][\w-]{0,62}+"
_ENDING = r"(?:xn--[a-z0-9-]{2,30}|[^\W\d_]{2,24})"
# Matches poczta.example.pl or [192.0.2.1].
_DOMAIN = re.compile(rf"(?:{_LABEL}{_DOT}){{1,12}}{_ENDING}|\[[0-9.]{{7,15}}\]")
# Matches example.com.Dziękuję.
_GLUED_SENTENCE = re.compile(r"([a-z0-9.-]+\.[a-z]+)\.[A-ZĆŁÓŚŹŻ][^\W\d_A-Z]{2,}")
# The end of logo@2x.png.
_PICTURE = re.compile(r"[0-9]x\.(?:png|jpe?g|gif|svg|webp)", re.IGNORECASE)


def find_addresses(text: str) -> Iterator[context.Span]:
    """Yield addresses written with an at sign."""
    taken = 0
    for at in _AT.finditer(text):
        if at.start() <= taken:
            continue
        domain = _DOMAIN.match(text, at.end())
        if not domain or _PICTURE.fullmatch(domain.group()):
            continue
        before = text[max(taken, at.start() - _LONGEST_LOCAL_PART) : at.start()]
        if length := _local_length(before):
            glued = _GLUED_SENTENCE.fullmatch(domain.group())
            taken = domain.start() + glued.end(1) if glued else domain.end()
            yield at.start() - length, taken


def _local_length(before: str) -> int:
    if local := _LOCAL_PART_REVERSED.match(before[::-1]):
        return len(local.group().rstrip(".-+"))
    quoted = _QUOTED_LOCAL_PART.search(before) if before.endswith('"') else None
    return len(quoted.group()) if quoted else 0
