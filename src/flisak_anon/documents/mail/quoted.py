"""Encoded mail inside running text, as a bounce, a forwarded source or a log quotes it.

Such a quote is often cut short, and has other text around it, so it is not parsed as a message.
Each base64 or quoted-printable body is found by the header that announces it, and masked in place.
"""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from email.message import Message
from email.parser import HeaderParser
from functools import partial

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.embedded import read_embedded
from flisak_anon.documents.formats.prose import REMOVAL_NOTE, PastedFile
from flisak_anon.documents.formats.values import text_in_base64

# The header, after any quote marks: "> Content-Transfer-Encoding: base64".
_ANNOUNCEMENT = re.compile(
    r"^(?P<quote>[> \t]{0,40}+)content-transfer-encoding[ \t]*:\s*[\"']?"
    r"(?:(?P<base64>base-?64)|quoted[-_ ]?printable)",
    re.IGNORECASE | re.MULTILINE,
)
# A line that is empty but for quote marks ends a block of headers.
_BLANK_LINE = re.compile(r"^[> \t]*+\r?\n", re.MULTILINE)
# Lines of base64 and nothing else. Only the last may be short, or be cut off by "..." or a note.
_BASE64_BODY = re.compile(
    r"(?:[> \t]*+[A-Za-z0-9+/]{20,}+[ \t]*+\r?\n(?:[> \t]*+\r?\n(?=[> \t]*+[A-Za-z0-9+/]{20}))?)*+"
    r"(?:[> \t]*+(?:[A-Za-z0-9+/]{20,}+={0,2}|[A-Za-z0-9+/]++={0,2}(?=[ \t]*+\r?$)))?",
    re.MULTILINE,
)
# The line that opens a part of a multipart: "--=_Part_7".
_BOUNDARY = re.compile(r"^[> \t]*+(--\S{1,70})[ \t]*+\r?$", re.MULTILINE)
# Two or more full lines of base64 whose headers were cut off.
_BARE_BASE64 = re.compile(r"^(?=(?:[> \t]{0,40}+[A-Za-z0-9+/]{60,76}+\r?\n){2})", re.MULTILINE)
_LONGEST_HEADERS = 4_000


def encoded_bodies(text: str) -> Iterator[PastedFile]:
    """Yield the encoded bodies of a text, in order."""
    position = 0
    while announcement := _ANNOUNCEMENT.search(text, position):
        blank = _BLANK_LINE.search(text, announcement.end())
        if blank is None:
            break
        yield from _bare_bodies(text, position, announcement.start())
        block = _header_block(text, announcement.start(), blank.start())
        headers = _content_headers(block)
        start = blank.end()
        while more := _BLANK_LINE.match(text, start):
            start = more.end()
        if announcement["base64"]:
            position, read = _end_of_base64(text, start), _read_base64
        else:
            position, read = _end_of_part(text, start, block), _read_quoted_printable
        if position > start:
            yield (
                start,
                position,
                partial(read, text[start:position], announcement["quote"], headers),
            )
    yield from _bare_bodies(text, position, len(text))


def from_quoted_printable(encoded: bytes) -> bytes:
    """Decode quoted-printable. Spaces may follow the "=" that joins two lines (RFC 2045)."""
    return binascii.a2b_qp(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", encoded))


def _bare_bodies(text: str, position: int, limit: int) -> Iterator[PastedFile]:
    """Yield base64 that has no header, if it decodes to text. It may also be a list of hashes."""
    while found := _BARE_BASE64.search(text, position, limit):
        position = _end_of_base64(text, found.start(), limit)
        body = text[found.start() : position]
        if text_in_base64(re.sub(r"[>\s]", "", body)):
            quote = body[: len(body) - len(body.lstrip("> \t"))]
            yield found.start(), position, partial(_read_base64, body, quote, Message())


def _end_of_base64(text: str, start: int, limit: int | None = None) -> int:
    body = _BASE64_BODY.match(text, start, len(text) if limit is None else limit)
    assert body is not None  # The pattern matches an empty text too.
    return start + len(body[0].rstrip())


def _end_of_part(text: str, start: int, header_block: str) -> int:
    """Return where a body ends: at its own boundary, or else before the next encoded one's headers.

    Any other line of dashes is part of the text, and stopping there would leave the rest unread.
    """
    following = _ANNOUNCEMENT.search(text, start)
    end = following.start() if following else len(text)
    if boundaries := _BOUNDARY.findall(header_block):
        closing = re.compile(rf"^[> \t]*+{re.escape(boundaries[-1])}(?:--)?\s*$", re.MULTILINE)
        if found := closing.search(text, start, end):
            return found.start()
    if following:
        return max((blank.start() for blank in _BLANK_LINE.finditer(text, start, end)), default=end)
    return end


def _header_block(text: str, announcement: int, end: int) -> str:
    """Return the lines around an announcement, from the blank line before it up to `end`."""
    before = _BLANK_LINE.split(text[max(0, announcement - _LONGEST_HEADERS) : announcement])[-1]
    return before + text[announcement : min(end, announcement + _LONGEST_HEADERS)]


def _content_headers(block: str) -> Message:
    unfolded = re.sub(r";\s*\n[> \t]*", "; ", block)
    lines = re.findall(r"(?im)^[> \t]*+(content-(?:type|disposition):[^\r\n]*)", unfolded)
    return HeaderParser().parsestr("\n".join(reversed(lines)))


def _read_content(draft: Draft, content: bytes, headers: Message) -> Callable[[], bytes] | None:
    embedded = read_embedded(
        draft,
        content,
        name=str(headers.get_filename("")),
        media_type=headers.get_content_type(),
        charset=headers.get_content_charset(""),
    )
    return embedded.render if embedded else None


def _read_base64(body: str, quote: str, headers: Message, draft: Draft) -> Render:
    letters = re.sub(r"[>=\s]", "", body)
    content = binascii.a2b_base64(letters[: len(letters) - (len(letters) % 4 == 1)] + "==")
    if headers.get_content_maintype() == "text":
        content = _without_cut_character(content)
    edited = _read_content(draft, content, headers)

    def render() -> str:
        if edited is None:
            return quote + REMOVAL_NOTE
        new = edited()
        return body if new == content else _quoted(base64.encodebytes(new).strip(), body, quote)

    return render


def _read_quoted_printable(body: str, quote: str, headers: Message, draft: Draft) -> Render:
    unquoted = re.sub(rf"(?m)^(?:{re.escape(quote)}|{re.escape(quote.rstrip())})", "", body)
    content = from_quoted_printable(_as_bytes(unquoted.replace("\r\n", "\n"), headers))
    edited = _read_content(draft, content, headers)

    def render() -> str:
        new = edited() if edited else REMOVAL_NOTE.encode() + b"\n"
        return body if new == content else _quoted(binascii.b2a_qp(new), body, quote)

    return render


def _as_bytes(body: str, headers: Message) -> bytes:
    """Encode the letters that stand unescaped, such as those of a note after the quote."""
    try:
        return body.encode(headers.get_content_charset("utf-8"), "replace")
    except (LookupError, ValueError):
        return body.encode(errors="replace")


def _without_cut_character(content: bytes) -> bytes:
    """Drop the half of a UTF-8 character at which a quote was cut."""
    try:
        content.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not content[: error.start].isascii():
            return content[: error.start]
    return content


def _quoted(encoded: bytes, body: str, quote: str) -> str:
    """Return encoded lines with the quote marks and line ends that `body` had."""
    lines = encoded.decode("ascii").splitlines(keepends=True)
    return "".join(quote + line for line in lines).replace("\n", "\r\n" if "\r\n" in body else "\n")
