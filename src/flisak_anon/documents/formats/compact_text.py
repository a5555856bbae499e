"""Links and file names, where words are run together and escaped."""

import binascii
import mimetypes
import re
from pathlib import PurePath
from urllib.parse import quote, unquote

from flisak_anon.documents import spellings
from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.escapes import Escapes
from flisak_anon.documents.formats.name_words import may_hold_name, with_capitals
from flisak_anon.documents.registry import EXTENSIONS
from flisak_anon.documents.signatures import OLDER_EXTENSIONS
from flisak_anon.masking.kinds import ALL_KINDS
from flisak_anon.masking.placeholders.syntax import LABEL

# One character of UTF-8. Redirectors escape the percent sign again, as %25.
PERCENT_ESCAPE = r"%(?:25){0,3}[0-9A-Fa-f]{2}(?:%(?:25){0,3}[89ABab][0-9A-Fa-f]){0,3}"
REMOVED_DATA = "data:,"

_LETTER = r"[^\W\d_]"
_COMPACT = re.compile(
    "|".join(
        (
            spellings.ADDRESS_SPELLING,
            spellings.FILE_NAME_SPELLING,
            # <PERSON_1>, or %3CPERSON_1%3Agen%3E in a link
            rf"(?P<placeholder>(?:<|%3C){LABEL}(?:(?::|%3A)[a-z]+){{0,3}}(?:>|%3E))",
            # jan.kowalski@example.com, or jan%2Ekowalski%40example.com
            r"(?P<mail>(?:[\w.+-]|%2[BEbe]){1,64}+(?:@|%(?:25){0,3}40)"
            r"[\w-]{1,64}+(?:(?:\.|%2[Ee])[^\W_][\w-]*)+)",
            # PERSON_1, which a chat model has left without its brackets
            rf"(?P<label>(?<![A-Za-z])(?:{'|'.join(ALL_KINDS)})\\?_[0-9]{{1,4}}(?![0-9]))",
            r"(?P<scheme>https?://(?:www\.)?)",
            rf"(?P<percent>{PERCENT_ESCAPE})",
            # A long run that may be base64 or a random key: SmFuIEtvd2Fsc2tp
            r"(?P<token>(?<![A-Za-z0-9])[A-Za-z0-9]{16,}={0,2})",
            # Marks between words. Those inside 12/2024 and +48 stay.
            r"[_\\?&=#]|(?<!\d)/|/(?!\d)|\+(?!\d)|(?<=\w)\+",
            rf"(?<={_LETTER})[.-]|[.-](?={_LETTER})",
            # The empty place in the middle of JanKowalski
            r"(?<=[a-ząćęłńóśźż])(?=[A-ZĄĆĘŁŃÓŚŹŻ])",
        )
    )
)
_URL_SAFE = str.maketrans("-_", "+/")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTER_THEN_DIGIT = re.compile(r"[A-Za-z]\d")
_KNOWN_EXTENSIONS = {*EXTENSIONS, *OLDER_EXTENSIONS, *mimetypes.types_map, ".rar", ".7z"}


def percent_decoded(text: str) -> str:
    """Undo percent escapes, however many times they were applied."""
    return unquote(re.sub(r"%(?:25)+(?=[0-9A-Fa-f]{2})", "%", text))


def base64_bytes(token: str) -> bytes | None:
    """Return what `token` encodes in either alphabet of base64, with or without its padding."""
    try:
        return binascii.a2b_base64(token.strip().rstrip("=").translate(_URL_SAFE) + "==")
    except ValueError:
        return None


def _base64_text(token: str) -> str | None:
    try:
        text = (base64_bytes(token) or b"").decode()
    except ValueError:
        return None
    return text if "".join(text.split()).isprintable() else None


def _decode(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "address" | "file_name":
            return spellings.placeholder_of(match)
        case "placeholder" | "label" | "mail" | "percent":
            return percent_decoded(match[0])
        case "token":
            if text := _base64_text(match[0]):
                return text
            # A random key holds no name, and would cost the model a token every two characters.
            is_random = len(_LETTER_THEN_DIGIT.findall(match[0])) > 3
            return " " if is_random else _WORD_BREAK.sub(" ", match[0])
    return " "


WORDS = Escapes(_COMPACT, _decode, with_capitals)
"""Reads `CV_JanKowalski` and `/in/jan-kowalski` as separate words."""


def read_link(draft: Draft, link: str) -> Render:
    """Read a URL. What replaces a part of it is escaped, so it stays a URL."""
    scheme, colon, rest = link.partition(":")
    match scheme.strip().lower() if colon else "":
        case "data":
            stays = link == REMOVED_DATA or draft.keeps_attachment()
            return lambda: link if stays else REMOVED_DATA
        case "cid" if not draft.restoring:
            return lambda: f"cid:{spellings.pseudonymous_id(unquote(rest))}"
        case "tel" | "sms" | "callto" | "fax" if re.fullmatch(r"(?:[\d +().-]|%2[0Bb])+", rest):
            number = draft.text(rest, _PERCENT, _quoted, kind="PHONE")
            return lambda: f"{scheme}:{number()}"
        case "mailto":
            address = draft.text(rest, WORDS, lambda text: _quoted(spellings.in_address(text)))
            return lambda: f"{scheme}:{address()}"
    return draft.text(link, WORDS, _quoted, read=may_hold_name)


def read_file_name(draft: Draft, name: str) -> Render:
    """Read the name of a file or folder. Only a known extension is taken for one."""
    extension = PurePath(name).suffix
    if extension.lower() not in _KNOWN_EXTENSIONS or not name.endswith(extension):
        extension = ""
    stem = draft.text(name.removesuffix(extension), WORDS, spellings.in_file_name)
    return lambda: stem() + extension


def _quoted(text: str) -> str:
    return quote(text, safe="@+", errors="replace")


_PERCENT = Escapes(re.compile(PERCENT_ESCAPE), lambda match: percent_decoded(match[0]))
