"""The escapes in Office's text, and how a placeholder is written in its names."""

import re
from collections.abc import Callable

from flisak_anon.documents.escapes import Escapes
from flisak_anon.documents.formats.joined_words import JOINED_WORDS
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.masking.placeholders.syntax import LABEL, PLACEHOLDER, label_of

_CODED_CHARACTER = r"_x[\dA-Fa-f]{4}_"  # _x000D_ is a carriage return
_BARE_PLACEHOLDER = f"__{LABEL}__"  # __PERSON_1__


def _extended(base: Escapes, pattern: str, decode: Callable[[str], str]) -> Escapes:
    return Escapes(
        re.compile(f"(?P<office>{pattern})|{base.pattern.pattern}", base.pattern.flags),
        lambda match: decode(match[0]) if match["office"] else base.decode(match),
        base.recase,
    )


def decode_characters(text: str) -> str:
    """Return text with a character in the place of each code such as _x000D_."""
    return re.sub(_CODED_CHARACTER, lambda code: chr(int(code[0][2:6], 16)), text)


TEXT = _extended(PROSE, _CODED_CHARACTER, decode_characters)
"""Running text."""
IDENTIFIER = _extended(JOINED_WORDS, _BARE_PLACEHOLDER, lambda bare: f"<{bare[2:-2]}>")
"""Words run together where only letters, digits and underscores may stand."""


def _header_code(match: re.Match[str]) -> str:
    code = match[0][1:]
    if code == "&":
        return code
    return "\n" if code in "LCR" else " " if code in "PNDTZFAG" else ""


PAGE_HEADER = Escapes(
    # &L opens the left section and &P is the page. &"Arial,Bold", &12 and &KFF0000 set the font.
    re.compile(r'&(?:"[^"]{0,100}"|\d{1,3}|K[\dA-Fa-f+-]{6}|[A-Z&])'),
    _header_code,
)
"""The header or footer of a sheet or chart."""

# All but the quoted words of a number format such as  0.00 "zł dla Jana";-0.00
NUMBER_FORMAT = Escapes(re.compile(r'\A[^"]*+"?|"[^"]*+"?'), lambda _: "\n")


def in_identifier(text: str) -> str:
    """Write `<PERSON_1>` as `__PERSON_1__`, and a restored "Jan Kowalski" as `Jan_Kowalski`."""
    return f"__{label_of(text)}__" if PLACEHOLDER.fullmatch(text) else re.sub(r"\W", "_", text)


def shortened(text: str, longest: int) -> str:
    """Cut a text to a length that Office insists on, but not in the middle of a placeholder."""
    if len(text) <= longest:
        return text
    for match in re.finditer(f"{PLACEHOLDER.pattern}|{_BARE_PLACEHOLDER}", text):
        if match.start() < longest < match.end():
            return text[: match.start()]
    return text[:longest]
