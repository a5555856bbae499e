"""A message, walked part by part and built anew from what was read.

Nothing is copied that was not read, which is why the preamble and the boundaries do not survive.
"""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from email.errors import MissingHeaderBodySeparatorDefect
from typing import BinaryIO, cast

from flisak_anon.documents import limits
from flisak_anon.documents.decoding import UTF_8, Encoding
from flisak_anon.documents.draft import Draft, Render, Write
from flisak_anon.documents.embedded import as_bytes, encoding_of_part, read_file
from flisak_anon.documents.formats.prose import REMOVAL_NOTE
from flisak_anon.documents.mail import bodies
from flisak_anon.documents.mail.content_headers import ContentHeaders, declared_charset, describe
from flisak_anon.documents.mail.header_text import header_line
from flisak_anon.documents.mail.headers import read_headers
from flisak_anon.documents.mail.parsing import MimePart, PartBudget, parse_message
from flisak_anon.documents.registry import Format, FormatEntry, format_of_attachment, output_name
from flisak_anon.errors import BadInputError

RenderBytes = Callable[[], bytes]
# A part's own content headers, and its body.
_Content = Callable[[], tuple[list[tuple[str, str]], bytes]]

# The subtypes that are kept. Any other becomes multipart/mixed: a signature does not survive
# masking, and an unknown subtype means "mixed" anyway (RFC 2046).
_MULTIPARTS = {f"multipart/{kind}" for kind in ("alternative", "related", "digest", "report")}
# A bounce or a read receipt quotes the headers of a message without its body.
_HEADERS_ONLY = ("text/rfc822-headers", "message/global-headers")
_DAMAGED = "Export the message again."


def read_eml(draft: Draft, source: BinaryIO) -> Write:
    """Read an .eml file."""
    message = read_message(draft, source.read())
    return lambda target: target.write(message())


def read_message(draft: Draft, raw: bytes, *, transcoded: bool = False) -> RenderBytes:
    """Read a message.

    A `transcoded` one came as a string, as in JSON. Its unencoded parts are then UTF-8, whatever
    charset they declare.
    """
    first_line = raw[: raw.find(b"\n") + 1]
    reader = _MessageReader(draft, "\r\n" if first_line.endswith(b"\r\n") else "\n", transcoded)
    render = reader.part(parse_message(raw, reader.budget))
    # Names guessed from addresses come last, so that a name written in the message gets its number
    # first. "Od:" is Polish for "From:", and tells the recognisers that a name follows.
    draft.place = "Name in an address"
    for name in dict.fromkeys(reader.hints):
        draft.add(f"Od: {name}").is_output = False
    return render


class _MessageReader:
    def __init__(self, draft: Draft, newline: str, transcoded: bool) -> None:
        self.budget = PartBudget()
        self.hints: list[str] = []
        self._draft = draft
        self._newline = newline
        self._transcoded = transcoded
        self._boundaries = 0
        self._quoting = 0

    def part(self, part: MimePart, inherited: str = "") -> RenderBytes:
        """Read a part. `inherited` is a charset that the multipart around it declares."""
        # Raw bytes in a header have no charset of their own; mailers use that of the text.
        declared = next(filter(None, map(declared_charset, cast(list[MimePart], part.walk()))), "")
        charsets = list(filter(None, ["utf-8", declared, self._draft.settings.named_encoding]))
        headers = read_headers(self._draft, part, charsets, self.hints.append)
        self._draft.count_pieces(len(part) + 1)
        description = describe(self._draft, part, charsets)
        if part.is_multipart():
            content = self._multipart(part, description, declared_charset(part) or inherited)
        else:
            content = self._leaf(part, description, inherited)

        def render() -> bytes:
            content_headers, body = content()
            lines = [(name, value()) for name, value in headers] + content_headers
            head = b"".join(header_line(name, value, self._newline) for name, value in lines)
            return head + self._newline.encode() + body

        return render

    def _multipart(self, part: MimePart, description: ContentHeaders, charset: str) -> _Content:
        self._boundaries += 1
        boundary = f"{bodies.BOUNDARY_START}{self._boundaries}_="
        children = [self.part(child, charset) for child in cast(list[MimePart], part.get_payload())]
        if description.content_type not in _MULTIPARTS:
            description.content_type = "multipart/mixed"
        newline, delimiter = self._newline.encode(), f"--{boundary}".encode()

        def content() -> tuple[list[tuple[str, str]], bytes]:
            body = b"".join(delimiter + newline + child() + newline for child in children)
            return description.headers(boundary=boundary), body + delimiter + b"--" + newline

        return content

    def _leaf(self, part: MimePart, description: ContentHeaders, inherited: str) -> _Content:
        if description.content_type.startswith("multipart/"):
            # A bounce cuts the message that it quotes, so there a multipart may have no parts.
            if not self._quoting:
                raise BadInputError("A multipart message lacks its boundaries.", _DAMAGED)
            description.content_type = "text/plain"
        is_attachment = description.file_name or description.disposition == "attachment"
        is_body = description.content_type.startswith("text/") and not is_attachment
        if is_body and description.content_type not in ("text/rtf", *_HEADERS_ONLY):
            # Without its body a message says nothing, so one that cannot be read is refused.
            content = self._readable(part, description, inherited)
        else:
            content = None
            with self._draft.attempt():
                content = self._readable(part, description, inherited)
        return content or self._unreadable(part, description)

    def _readable(
        self, part: MimePart, description: ContentHeaders, inherited: str
    ) -> _Content | None:
        content, content_type = bodies.content_of(part), description.content_type
        lost_headers = any(isinstance(d, MissingHeaderBodySeparatorDefect) for d in part.defects)
        if lost_headers and re.search(rb"(?im)^content-t(?:ype|ransfer-encoding) *:", content):
            raise BadInputError("A part has a malformed header.", _DAMAGED)
        if content_type in _HEADERS_ONLY:
            return self._message(part, content, replace(description, content_type=_HEADERS_ONLY[0]))
        entry = format_of_attachment(io.BytesIO(content), description.file_name, content_type)
        if entry is None or (self._draft.restoring and not entry.restores):
            return None
        if entry.name == Format.EML:
            return self._message(part, content, replace(description, content_type="message/rfc822"))
        self._draft.place = content_type
        if entry.reads == "bytes":
            return self._binary(entry, content, description)
        if len(content) > entry.largest_bytes:
            raise limits.too_large("A part", entry.largest_bytes)
        is_transcoded = self._transcoded and bodies.is_plain(part)
        charsets = ["utf-8"] if is_transcoded else [declared_charset(part), inherited]
        encoding = encoding_of_part(self._draft, entry, content, charsets)
        edited = bodies.read_body(self._draft, encoding.decode(content), entry, description)
        return self._text(edited, description, encoding, bodies.transfer_encoding(part))

    def _message(self, part: MimePart, content: bytes, description: ContentHeaders) -> _Content:
        self._quoting += 1
        try:
            message = self.part(parse_message(content, self.budget, part.depth + 1))
        finally:
            self._quoting -= 1
        return lambda: (description.headers(), message())

    def _binary(self, entry: FormatEntry, content: bytes, description: ContentHeaders) -> _Content:
        with self._draft.embedded():
            write = read_file(self._draft, entry, io.BytesIO(content))
        if entry.output_media_type:
            name = description.edited_file_name
            description.content_type = entry.output_media_type
            description.edited_file_name = lambda: output_name(name())
        elif description.content_type.startswith(("text/", "message/")):
            description.content_type = entry.media_types[0]
        return self._file(lambda: as_bytes(write), description)

    def _file(self, render: RenderBytes, description: ContentHeaders) -> _Content:
        def content() -> tuple[list[tuple[str, str]], bytes]:
            octets = render()
            if description.content_type == "message/rfc822":  # RFC 2046 forbids encoding one.
                transfer, body = "8bit", self._with_own_boundaries(octets)
            else:
                encoding = "" if description.content_type.startswith("message/") else "base64"
                transfer, body = bodies.encode_body(octets, encoding, self._newline.encode())
            return [*description.headers(), ("Content-Transfer-Encoding", transfer)], body

        return content

    def _with_own_boundaries(self, message: bytes) -> bytes:
        """Renumber the boundaries of a converted .msg, which would otherwise clash with ours."""
        self._boundaries += 1
        start = bodies.BOUNDARY_START.encode()
        return message.replace(start, b"%s%d." % (start, self._boundaries))

    def _text(
        self, edited: Render, description: ContentHeaders, encoding: Encoding, transfer: str
    ) -> _Content:
        def content() -> tuple[list[tuple[str, str]], bytes]:
            text = edited()
            try:
                charset, octets = encoding.charset, encoding.mark() + text.encode(encoding.codec)
            except UnicodeError:  # A restored name has a letter that the part's charset lacks.
                charset, octets = "utf-8", text.encode(errors="replace")
            used, body = bodies.encode_body(octets, transfer, self._newline.encode())
            headers = description.headers(charset=charset)
            return [*headers, ("Content-Transfer-Encoding", used)], body

        return content

    def _unreadable(self, part: MimePart, description: ContentHeaders) -> _Content:
        if self._draft.keeps_attachment():
            content = bodies.content_of(part)
            return self._file(lambda: content, description)

        def note() -> str:
            details = filter(None, [description.edited_file_name(), description.content_type])
            return f"{REMOVAL_NOTE}{self._newline}{', '.join(details)}{self._newline}"

        plain = ContentHeaders("text/plain", {}, "inline", "", str)
        return self._text(note, plain, UTF_8, "quoted-printable")
