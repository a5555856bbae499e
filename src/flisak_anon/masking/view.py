"""The normalised view of a text, on which the default mode detects."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from flisak_anon.masking.rewriting import Rewritten

_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff"
_PLAIN = "\t\n -~\u00c0-\u0131\u0141-\u0148\u014a-\u017e\u0386-\u03ce\u0400-\u0481–—’„”“"
_BREAK = r"(?:\r\n|[\n\r])"
_MARGIN = r"[ \u00a0>]*+"  # quote marks and indentation
_IRREGULAR = re.compile(
    rf"(?![A-Za-z][^{_MARKS}]|(?<=[a-z]) [A-Za-z])(?:"  # most characters fail here, and quickly
    rf"(?P<margin>(?:(?<![^\n\r])|\A\ufeff)(?=[ \u00a0>]){_MARGIN})"
    rf"|(?P<hyphenation>[-\u00ad\u2010](?<=[^\W\d_].) ?{_BREAK}{_MARGIN}(?=[^\W\d_]))"
    rf"|(?P<line_end>[ \u00a0]++{_BREAK}|\r\n?)"
    r"|(?P<spaces>[ \u00a0]{2,}+)"
    rf"|(?P<accented>[^\W\d_][{_MARKS}]++)"
    rf"|[^{_PLAIN}])"
)
_ANY_IRREGULAR = re.compile(rf"[^{_PLAIN}]|[ -]\n|\n |  |>")
_LOOK_ALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2212\ufe63", "-"),
    **dict.fromkeys("\u02bc\u00b4", "'"),
    **dict.fromkeys("\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u115f\u1160\u3164\uffa0", ""),  # fillers that count as letters
    "ℹ": "*",  # an emoji that counts as a letter
}


def normalise(text: str) -> Rewritten:
    """Compose accents, simplify look-alikes, and drop invisible characters and quote marks.

    Line breaks and tabs stay, as they tell where a name ends.
    """
    return Rewritten(text, _edits(text) if _ANY_IRREGULAR.search(text) else ())


def _edits(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _IRREGULAR.finditer(text):
        replacement = _replacement(match)
        if replacement != match.group():
            yield *match.span(), replacement


def _replacement(match: re.Match[str]) -> str:
    written = match.group()
    match match.lastgroup:
        case "margin":
            return ""
        case "hyphenation":
            # "Kowal-/ski" is one word, but "Turek-/Zabłocka" keeps its hyphen.
            return "" if written[0] == "\u00ad" or match.string[match.end()].islower() else "-"
        case "line_end":
            return "\n"
        case "spaces":
            return " "
        case "accented":
            return _plain(unicodedata.normalize("NFC", written[:4])[0])
    return _plain(written)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    category = unicodedata.category(character)
    if category == "Cf" or re.match(f"[{_MARKS}\ufe00-\ufe0f]", character):
        return ""
    if category in ("Zs", "Cc"):
        return " "
    if category == "Cs":
        return "\ufffd"
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "No":  # a footnote's ¹ is neither a digit of the number nor a letter of the name
        return "*"
    if category == "So":  # ™ would become letters, and join the word before
        return character
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) <= 3 and " " not in plain else character
