"""Text whose words are run together and escaped: links, file names, keys and logins.

Such text has no sentences and often no capitals, so the dictionary decides what may be a name.
"""

import binascii
import mimetypes
import re
from pathlib import PurePath
from urllib.parse import unquote

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.escapes import (
    PLACEHOLDER_IN_ADDRESS,
    PLACEHOLDER_IN_FILE_NAME,
    Escapes,
    in_address,
    in_file_name,
    in_uri,
    placeholder_of,
    pseudonymous_id,
)
from flisak_anon.documents.registry import EXTENSIONS
from flisak_anon.documents.signatures import UNSUPPORTED_EXTENSIONS
from flisak_anon.languages.morphology import look_up
from flisak_anon.languages.packs import has_surname_ending, phrases
from flisak_anon.masking.kinds import ALL_KINDS
from flisak_anon.masking.placeholders.syntax import LABEL

# One character of UTF-8: %20 or %C5%BC. A redirecting link escapes the sign again, as in %2540.
PERCENT_ESCAPE = r"%(?:25){0,3}[0-9A-Fa-f]{2}(?:%(?:25){0,3}[89ABab][0-9A-Fa-f]){0,3}"
REMOVED_DATA = "data:,"

_LETTER = r"[^\W\d_]"
_JOINED = re.compile(
    "|".join(
        (
            PLACEHOLDER_IN_ADDRESS,
            PLACEHOLDER_IN_FILE_NAME,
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
            # The position between the two words of JanKowalski
            r"(?<=[a-ząćęłńóśźż])(?=[A-ZĄĆĘŁŃÓŚŹŻ])",
        )
    )
)
_URL_SAFE = str.maketrans("-_", "+/")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTER_THEN_DIGIT = re.compile(r"[A-Za-z]\d")
_KNOWN_EXTENSIONS = {*EXTENSIONS, *UNSUPPORTED_EXTENSIONS, *mimetypes.types_map, ".rar", ".7z"}
_WORD = re.compile(r"[^\W\d_]{3,}")
# "jan", but not the "jan" of jan@example.com
_LOWER_CASE_WORD = re.compile(r"(?<![\w@.+-])[a-ząćęłńóśźż]{3,}(?![\w@.+-])")
# "Jan Kowalski"
_CAPITALISED_PAIR = re.compile(r"\b[A-ZĆŁŚŹŻ][^\W\d_]++ [A-ZĆŁŚŹŻ][^\W\d_]")


def _is_name(word: str) -> bool:
    entry = look_up(word)
    if not entry.readings or word.lower() in phrases("rarely_names"):
        return False
    return entry.first_name or not entry.everyday or has_surname_ending(word)


def with_capitals(words: str) -> str:
    """Write "cv jan mróz" as "cv Jan Mróz", since a link or a file name drops a name's capitals."""
    first_name_end = -2

    def recased(word: re.Match[str]) -> str:
        nonlocal first_name_end
        entry = look_up(word[0])
        if not _is_name(word[0]) and not (entry.readings and word.start() == first_name_end + 1):
            return word[0]
        if entry.first_name:
            first_name_end = word.end()
        return word[0].capitalize()

    return _LOWER_CASE_WORD.sub(recased, words)


def may_hold_name(words: str) -> bool:
    """Say whether the model should read these words. Most hold no name, and invite false alarms."""
    has_dictionary = bool(look_up("Jan").readings)
    if not has_dictionary or _CAPITALISED_PAIR.search(words):
        return True
    return any(map(_is_name, _WORD.findall(words)))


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
            return placeholder_of(match)
        case "placeholder" | "label" | "mail" | "percent":
            return percent_decoded(match[0])
        case "token":
            if text := _base64_text(match[0]):
                return text
            # A random key holds no name, and would cost the model a token every two characters.
            is_random = len(_LETTER_THEN_DIGIT.findall(match[0])) > 3
            return " " if is_random else _WORD_BREAK.sub(" ", match[0])
    return " "


JOINED_WORDS = Escapes(_JOINED, _decode, with_capitals)
"""Reads `CV_JanKowalski` and `/in/jan-kowalski` as separate words."""


def read_link(draft: Draft, link: str) -> Render:
    """Read a URL. What replaces a part of it is escaped, so it stays a URL."""
    scheme, colon, rest = link.partition(":")
    match scheme.strip().lower() if colon else "":
        case "data":
            stays = link == REMOVED_DATA or draft.keeps_attachment()
            return lambda: link if stays else REMOVED_DATA
        case "cid" if not draft.restoring:
            return lambda: f"cid:{pseudonymous_id(unquote(rest))}"
        case "tel" | "sms" | "callto" | "fax" if re.fullmatch(r"(?:[\d +().-]|%2[0Bb])+", rest):
            number = draft.text(rest, _PERCENT, in_uri, kind="PHONE")
            return lambda: f"{scheme}:{number()}"
        case "mailto":
            address = draft.text(rest, JOINED_WORDS, lambda text: in_uri(in_address(text)))
            return lambda: f"{scheme}:{address()}"
    return draft.text(link, JOINED_WORDS, in_uri, read=may_hold_name)


def read_file_name(draft: Draft, name: str) -> Render:
    """Read the name of a file or folder. Only a known extension is taken for one."""
    extension = PurePath(name).suffix
    if extension.lower() not in _KNOWN_EXTENSIONS or not name.endswith(extension):
        extension = ""
    stem = draft.text(name.removesuffix(extension), JOINED_WORDS, in_file_name)
    return lambda: stem() + extension


_PERCENT = Escapes(re.compile(PERCENT_ESCAPE), lambda match: percent_decoded(match[0]))
