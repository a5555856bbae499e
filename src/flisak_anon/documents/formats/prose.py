"""Running text from a mail or an export, which may hold entities, escapes and pasted files."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from functools import partial
from heapq import merge
from operator import itemgetter

from flisak_anon.documents.draft import Draft, Render, rewritten
from flisak_anon.documents.escapes import Escapes
from flisak_anon.documents.formats.joined_words import PERCENT_ESCAPE, percent_decoded

# &#243; &#xF3; &oacute;
ENTITY = r"&(?:#[0-9]{1,32};?|#[xX][0-9a-fA-F]{1,32};?|[A-Za-z][A-Za-z0-9]{1,31};?)"
# =?utf-8?q?J=C3=B3zef?=
ENCODED_WORD = r"=\?[^?\s]{1,40}\?[BbQq]\?[^?\r\n]{0,2000}\?="

_ESCAPES = (
    rf"(?P<entity>{ENTITY})|(?P<word>{ENCODED_WORD})|(?P<percent>{PERCENT_ESCAPE})"
    r"|(?P<unicode>\\u[0-9a-fA-F]{4})"
)
# Files pasted into the text: PGP armour, uuencoding and data links.
_PASTED_FILE = re.compile(
    r"^-----BEGIN PGP (?!SIGNED)[A-Z ]+-----\r?\n(?:(?!-----).*\n)*+-----END PGP [A-Z ]+-----"
    r"|^begin [0-7]{3} .+\n(?:[ -`]*\r?\n)++end\b"
    r"|\bdata:[\w/+.;=-]{0,100};base64,[A-Za-z0-9+/=]+",
    re.MULTILINE,
)
# Signs that a text quotes a mail: the header that announces an encoded body, an encoded word, or
# two full lines of base64.
QUOTED_MAIL = re.compile(
    rf"(?i:content-transfer-encoding)[ \t]*:|{ENCODED_WORD}"
    r"|^(?:[> \t]{0,40}+[A-Za-z0-9+/]{60,76}+\r?\n){2}",
    re.MULTILINE,
)
REMOVAL_NOTE = "[An attachment that could not be masked was removed.]"

PastedFile = tuple[int, int, Callable[[Draft], Render]]
"""Where a file that is pasted into a text starts and ends, and the function that reads it."""


def _decode(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "entity":
            return html.unescape(match[0]) if match[0].endswith(";") else match[0]
        case "percent":
            text = percent_decoded(match[0])
            return match[0] if "\ufffd" in text else text
        case "unicode":
            return chr(int(match[0][2:], 16))
        case "word":
            try:
                content, charset = decode_header(match[0])[0]
                return str(content, charset or "ascii", "replace")
            except (HeaderParseError, LookupError, TypeError, ValueError):
                return match[0]
    return ""


def prose_escapes(invisible: str = "") -> Escapes:
    """Return the escapes that are found in running text; `invisible` matches what is skipped."""
    return Escapes(re.compile(f"{invisible}|{_ESCAPES}" if invisible else _ESCAPES), _decode)


PROSE = prose_escapes()


def read_prose(draft: Draft, text: str, escapes: Escapes = PROSE, *, label: str = "") -> Render:
    """Read running text. A mail or a file that is pasted into it is treated as an attachment."""
    parts: list[tuple[int, int, Render]] = []
    position = 0
    for start, end, read in _files_in(text):
        parts.append((position, start, draft.text(text[position:start], escapes, label=label)))
        parts.append((start, end, read(draft)))
        position = end
    parts.append((position, len(text), draft.text(text[position:], escapes, label=label)))
    return rewritten(text, parts) if position else parts[0][2]


def _files_in(text: str) -> Iterator[PastedFile]:
    """Yield, in order, where each encoded body or pasted file is, and what reads it."""
    bodies: Iterable[PastedFile] = ()
    if QUOTED_MAIL.search(text):
        from flisak_anon.documents.mail.quoted import encoded_bodies

        bodies = encoded_bodies(text if "\n" in text else text.replace("\r", "\n"))
    pasted: Iterable[PastedFile] = (
        (*file.span(), partial(_unreadable, file[0])) for file in _PASTED_FILE.finditer(text)
    )
    position = 0
    for start, end, read in merge(bodies, pasted, key=itemgetter(0)):
        if start >= position:  # Otherwise it lies inside the one before, and is read with that.
            position = end
            yield start, end, read


def _unreadable(file: str, draft: Draft) -> Render:
    stays = draft.keeps_attachment()
    return lambda: file if stays else REMOVAL_NOTE
