"""The normalised view of a text, on which the default mode detects."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from flisak_anon.masking.rewriting import Rewritten

_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u064b-\u0652"  # combining accents
# ASCII, and the Latin, Greek and Cyrillic letters and the punctuation that need no change.
_PLAIN = "\t\n -~\u00c0-\u0131\u0141-\u0148\u014a-\u017e\u0386-\u03ce\u0400-\u0481–—’„”“"
_LETTER = r"[^\W\d_]"
_BREAK = r"(?:\r\n|[\n\r])"
_MARGIN = r"[ \u00a0>]*+"  # the quote marks and indentation that open a line
_IRREGULARITIES = {
    # The "> > " that opens a quoted line.
    "margin": rf"(?:(?<![^\n\r])|\A\ufeff)(?=[ \u00a0>]){_MARGIN}",
    # The "-\n" of "Kowal-\nski".
    "hyphenation": rf"[-\u00ad\u2010](?<={_LETTER}.) ?{_BREAK}{_MARGIN}(?={_LETTER})",
    # "\r\n", or spaces before a line break.
    "line_end": rf"[ \u00a0]++{_BREAK}|\r\n?",
    "spaces": r"[ \u00a0]{2,}+",
    # Single letters in a row, from the second on, as in boxes: "J A N", "|J|A|N|" or "[J][A][N]".
    "boxes": rf"(?=[ |\]])(?<=\b{_LETTER})(?P<wall> ?\| ?| |\] ?\[){_LETTER}\b"
    rf"(?:(?P=wall){_LETTER}\b)++",
    # The empty box between two such words: "N| |K|" or "N][ ][K]".
    "empty_box": rf"(?:\| ?\||\] ?\[ ?\] ?\[)(?={_LETTER}[|\]].?.?{_LETTER}\b)",
    # A terminal's colour code: ESC[1;32m.
    "colour": r"\x1b\[[0-9;:]{0,40}[mK]",
    # "z" followed by a combining dot, for "ż".
    "accented": rf"{_LETTER}[{_MARKS}]++",
    "character": rf"[^{_PLAIN}]",
}
_IRREGULAR = re.compile(
    # This first test is there for speed: it turns away most letters, and most spaces.
    rf"(?![A-Za-z0-9][^{_MARKS}]|(?<=[a-z][a-z]) [A-Za-z])"
    rf"(?:{'|'.join(f'(?P<{name}>{pattern})' for name, pattern in _IRREGULARITIES.items())})"
)
# Among single letters, "J A N" and "K o w a l" are words, but the Polish "i w z" is three.
_SPELT_OUT = regex.compile(r"\p{Lu}(?:\W++\p{Lu}){2,}+|\p{L}(?:\W++\p{Ll}){3,}+")
_LOOK_ALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2212\ufe63", "-"),
    **dict.fromkeys("\u02bc\u00b4", "'"),
    **dict.fromkeys("\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u115f\u1160\u3164\uffa0", ""),  # fillers that count as letters
    "ℹ": "*",  # an emoji that counts as a letter
}


def normalise(text: str) -> Rewritten:
    """Compose accents, simplify look-alikes, and join words that are hyphenated or spelt out.

    Invisible characters, colour codes and quote marks go. Line breaks and tabs stay, as they
    tell where a name ends.
    """
    return Rewritten(text, _edits(text))


def _edits(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _IRREGULAR.finditer(text):
        if match.lastgroup == "boxes":
            for word in _SPELT_OUT.finditer(text, match.start() - 1, match.end()):
                yield word.start() + 1, word.end(), word[0][1:].replace(match["wall"], "")
        elif (replacement := _replacement(match)) != match.group():
            yield *match.span(), replacement


def _replacement(match: re.Match[str]) -> str:
    written = match.group()
    match match.lastgroup:
        case "margin" | "colour":
            return ""
        case "hyphenation":
            # "Kowal-/ski" is one word, but "Turek-/Zabłocka" keeps its hyphen.
            return "" if written[0] == "\u00ad" or match.string[match.end()].islower() else "-"
        case "line_end":
            return "\n"
        case "spaces" | "empty_box":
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
