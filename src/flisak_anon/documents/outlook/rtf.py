"""The RTF body of an Outlook message: compressed ([MS-OXRTFCP]), and often HTML inside.

When Outlook stores HTML mail as RTF, it keeps each tag in an `\\htmltag` group and marks its own
additions with `\\htmlrtf`, so the HTML can be had back whole ([MS-OXRTFEX]).
"""

import re
import struct
from dataclasses import dataclass, replace
from typing import NamedTuple

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.outlook.properties import charset_of, damaged

_HEADER = struct.Struct("<4xI4s4x")
_WINDOW = 4096
# What the compressor's window holds before the first byte.
_PRELOADED = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript "
    rb"\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    b"\r\n"
    rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)
_DEEPEST_GROUP = 1_000
# \par or \fs20, then \'b3, then \{ or \~, then a brace, then plain text. Line ends mean nothing.
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    **dict.fromkeys((b"par", b"line", b"row", b"sect", b"page", b"\r", b"\n"), "\r\n"),
    **dict.fromkeys((b"tab", b"cell"), "\t"),
    b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”", b"bullet": "•",
    b"endash": "–", b"emdash": "—", b"enspace": " ", b"emspace": " ", b"~": "\u00a0", b"_": "-",
}  # fmt: skip
_NOT_TEXT = (b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"object", b"*")
# A font's \fcharset, and the code page of the text that is set in it.
_FONT_CODE_PAGES = {
    0: 1252, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255,
    178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip


class RtfBody(NamedTuple):
    """What an RTF body says."""

    text: str
    is_html: bool


def read_rtf(draft: Draft, compressed: bytes) -> RtfBody:
    """Return the HTML that a compressed RTF body wraps, or else its plain text."""
    rtf = _decompress(draft, compressed)
    reader = _RtfReader()
    position = 0
    while token := _TOKEN.search(rtf, position):
        position = token.end()
        if token["word"] == b"bin":  # That many raw bytes follow.
            position += max(int(token["number"] or 0), 0)
        else:
            reader.take(token)
    return RtfBody(reader.text(), rb"\fromhtml" in rtf[:1024])


def _decompress(draft: Draft, stored: bytes) -> bytes:
    if len(stored) < _HEADER.size:
        raise damaged()
    size, method = _HEADER.unpack_from(stored)
    if size > limits.DOCUMENT_BYTES:
        raise limits.too_large("The message's RTF body", limits.DOCUMENT_BYTES)
    draft.unpack(size)
    if method == b"MELA":  # Not compressed after all.
        return stored[_HEADER.size :][:size]
    if method != b"LZFu":
        raise damaged()
    # LZ77: an item is a literal byte, or an offset and a length in the last _WINDOW bytes.
    output = bytearray(_WINDOW) + _PRELOADED
    start, position, flags = len(output), _HEADER.size, 1
    while position < len(stored) and len(output) - start < size:
        if flags == 1:  # Every eight items follow a byte with one bit for each: 1 for a reference.
            flags, position = stored[position] | 0x100, position + 1
        if flags & 1:
            offset, length = divmod(int.from_bytes(stored[position : position + 2]), 16)
            if not (back := (len(output) - offset) % _WINDOW):
                break
            # A reference may run on into what it is itself adding.
            source = output[-back : len(output) - back + length + 2]
            output += (source * (length + 2))[: length + 2]
        else:
            output += stored[position : position + 1]
        position += 1 + (flags & 1)
        flags >>= 1
    return bytes(output[start : start + size])


@dataclass
class _Group:
    """The settings that last until the closing brace."""

    is_text: bool = True
    is_rtf_only: bool = False
    """Whether Outlook added this with \\htmlrtf, so that it is no part of the HTML."""
    font: int | None = None
    fallback_length: int = 1
    """How many characters follow each \\u character, for readers that lack Unicode."""


class _RtfReader:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._code_page = 1252
        self._font_code_pages: dict[int | None, int] = {}
        self._pieces: list[str] = []
        self._bytes = bytearray()
        self._bytes_code_page = 0
        self._to_skip = 0

    def text(self) -> str:
        self._decode_bytes()
        # \u writes a character beyond the basic plane as its two halves.
        halves = "".join(self._pieces).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace").replace("\0", "")

    def take(self, token: re.Match[bytes]) -> None:
        if token["brace"]:
            self._brace(token["brace"])
        elif token["hex"]:
            self._add_bytes(bytes.fromhex(token["hex"].decode()))
        elif token["text"] or token["symbol"] in (b"\\", b"{", b"}"):
            self._add_bytes(token["text"] or token["symbol"])
        else:
            self._control(token["word"] or token["symbol"], int(token["number"] or 1))

    def _brace(self, brace: bytes) -> None:
        self._to_skip = 0
        if brace == b"{":
            if len(self._groups) > _DEEPEST_GROUP:
                raise limits.past_limit("The message's RTF body", _DEEPEST_GROUP, "nested groups")
            self._groups.append(replace(self._groups[-1]))
        elif len(self._groups) > 1:
            self._groups.pop()

    def _control(self, word: bytes, number: int) -> None:
        group = self._groups[-1]
        match word:
            case b"htmltag":
                group.is_text, group.is_rtf_only, group.font = True, False, None
            case b"htmlrtf":
                group.is_rtf_only = number != 0
            case b"ansicpg":
                self._code_page = number
            case b"f":
                group.font = number
            case b"fcharset" if number in _FONT_CODE_PAGES:
                self._font_code_pages[group.font] = _FONT_CODE_PAGES[number]
            case b"uc":
                group.fallback_length = max(number, 0)
            case b"u":
                self._add_text(chr(number % 0x10000))
                self._to_skip = group.fallback_length
            case _ if word in _NOT_TEXT:
                group.is_text = False
            case _ if word in _CHARACTERS:
                self._add_text(_CHARACTERS[word])

    @property
    def _is_shown(self) -> bool:
        return self._groups[-1].is_text and not self._groups[-1].is_rtf_only

    def _add_text(self, text: str) -> None:
        if self._is_shown:
            self._decode_bytes()
            self._pieces.append(text)

    def _add_bytes(self, content: bytes) -> None:
        """Collect bytes, since one character may take two."""
        content, self._to_skip = content[self._to_skip :], max(self._to_skip - len(content), 0)
        if self._is_shown:
            code_page = self._font_code_pages.get(self._groups[-1].font, self._code_page)
            if code_page != self._bytes_code_page:
                self._decode_bytes()
                self._bytes_code_page = code_page
            self._bytes += content

    def _decode_bytes(self) -> None:
        if self._bytes:
            try:
                self._pieces.append(
                    self._bytes.decode(charset_of(self._bytes_code_page), "replace")
                )
            except LookupError:
                raise damaged() from None
            self._bytes.clear()
