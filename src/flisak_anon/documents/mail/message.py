"""A message, walked part by part and built anew from what was read.

Nothing is copied that was not read, which is why the preamble and the boundaries do not survive.
"""

import re
from collections.abc import Callable, Sequence
from email.errors import MissingHeaderBodySeparatorDefect
from typing import cast

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.formats.prose import REMOVAL_NOTE
from flisak_anon.documents.limits import PastLimitError
from flisak_anon.documents.mail import bodies
from flisak_anon.documents.mail.content_headers import Description, declared_charset, describe
from flisak_anon.documents.mail.header_text import decoded, header_line
from flisak_anon.documents.mail.headers import read_headers
from flisak_anon.documents.mail.parsing import Part, PartBudget, parse_message
from flisak_anon.documents.settings import refuse_binary
from flisak_anon.errors import BadInputError

RenderBytes = Callable[[], bytes]
# A part's own content headers, and its body.
_Content = Callable[[], tuple[list[tuple[str, str]], bytes]]

# Signing and encryption do not survive masking, and other subtypes mean "mixed" (RFC 2046).
_MULTIPARTS = {f"multipart/{kind}" for kind in ("alternative", "related", "digest", "report")}
_DAMAGED = "Export the message again."


def read_message(draft: Draft, raw: bytes, *, transcoded: bool = False) -> RenderBytes:
    """Read a message. One that was `transcoded` to UTF-8 as a whole belies its charsets."""
    first_line = raw[: raw.find(b"\n") + 1]
    reader = _Reader(draft, "\r\n" if first_line.endswith(b"\r\n") else "\n", transcoded)
    render = reader.part(parse_message(raw, reader.budget))
    # Last, so that a name which is written out in the message is numbered and restored as such.
    draft.place = "Name in an address"
    for name in dict.fromkeys(reader.hints):
        draft.add(f"Od: {name}").is_output = False
    return render


class _Reader:
    def __init__(self, draft: Draft, newline: str, transcoded: bool) -> None:
        self.budget = PartBudget()
        self.hints: list[str] = []
        self._draft = draft
        self._newline = newline
        self._transcoded = transcoded
        self._boundaries = 0

    def part(self, part: Part) -> RenderBytes:
        # Raw bytes in a header have no charset of their own; mailers use that of the text.
        declared = next(filter(None, map(declared_charset, cast(list[Part], part.walk()))), "")
        charsets = ["utf-8", *filter(None, [declared]), self._draft.settings.encoding]
        headers = read_headers(self._draft, part, charsets, self.hints.append)
        description = describe(self._draft, part, charsets)
        if part.is_multipart():
            content = self._multipart(part, description)
        else:
            content = self._leaf(part, description)

        def render() -> bytes:
            content_headers, body = content()
            lines = [(name, value()) for name, value in headers] + content_headers
            head = b"".join(header_line(name, value, self._newline) for name, value in lines)
            return head + self._newline.encode() + body

        return render

    def _multipart(self, part: Part, description: Description) -> _Content:
        self._boundaries += 1
        boundary = f"{bodies.BOUNDARY_START}{self._boundaries}_="
        children = [self.part(child) for child in cast(list[Part], part.get_payload())]
        if description.content_type not in _MULTIPARTS:
            description.content_type = "multipart/mixed"
        newline, delimiter = self._newline.encode(), f"--{boundary}".encode()

        def content() -> tuple[list[tuple[str, str]], bytes]:
            body = b"".join(delimiter + newline + child() + newline for child in children)
            return description.headers(boundary=boundary), body + delimiter + b"--" + newline

        return content

    def _leaf(self, part: Part, description: Description) -> _Content:
        if description.content_type.startswith("multipart/"):
            raise BadInputError("A multipart message lacks its boundaries.", _DAMAGED)
        reader = bodies.reader_of(description.content_type, description.file_name)
        if reader is not None:
            mark = self._draft.mark()
            try:
                return self._readable(part, description, reader)
            except BadInputError as error:
                is_attachment = description.file_name or description.disposition == "attachment"
                if not is_attachment or isinstance(error, PastLimitError):
                    raise
                self._draft.go_back_to(mark)
        return self._unreadable(part, description)

    def _readable(self, part: Part, description: Description, reader: str) -> _Content:
        content = bodies.content_of(part)
        refuse_binary(content)
        lost_headers = any(isinstance(d, MissingHeaderBodySeparatorDefect) for d in part.defects)
        if lost_headers and re.search(rb"(?im)^content-t(?:ype|ransfer-encoding) *:", content):
            raise BadInputError("A part has a malformed header.", _DAMAGED)
        if reader == "eml":
            message = self.part(parse_message(content, self.budget, part.depth + 1))
            if description.content_type != "text/rfc822-headers":
                description.content_type = "message/rfc822"
            return lambda: (description.headers(), message())
        text, charset = self._text(part, content)
        self._draft.place = description.content_type
        edited = bodies.read_body(self._draft, text, reader, description.parameters)
        return self._encoded(edited, description, charset, bodies.transfer_encoding(part))

    def _text(self, part: Part, content: bytes) -> tuple[str, str]:
        declared = "" if self._transcoded and bodies.is_plain(part) else declared_charset(part)
        charsets: Sequence[str] = [declared or "utf-8", self._draft.settings.encoding]
        if (result := decoded(content, charsets)) is None:
            raise BadInputError(
                "A text part is not in the charset that it declares, or holds NUL bytes."
                if declared
                else "A text part declares no charset, and is not UTF-8 text.",
                "Name its true one with --encoding; cp1250 and iso-8859-2 are common.",
            )
        text, charset = result
        return text, charset if charset == declared else "utf-8"

    def _encoded(
        self, edited: Render, description: Description, charset: str, encoding: str
    ) -> _Content:
        def content() -> tuple[list[tuple[str, str]], bytes]:
            text = edited()
            try:
                used, octets = charset, text.encode(charset)
            except (LookupError, UnicodeError):
                used, octets = "utf-8", text.encode(errors="replace")
            transfer, body = bodies.encode_body(octets, encoding, self._newline.encode())
            headers = description.headers(charset=used)
            return [*headers, ("Content-Transfer-Encoding", transfer)], body

        return content

    def _unreadable(self, part: Part, description: Description) -> _Content:
        if self._draft.keeps_attachment():
            content = bodies.content_of(part)
            encoding = "" if description.content_type.startswith("message/") else "base64"
            transfer, body = bodies.encode_body(content, encoding, self._newline.encode())
            return lambda: ([*description.headers(), ("Content-Transfer-Encoding", transfer)], body)

        def note() -> str:
            details = filter(None, [description.edited_file_name(), description.content_type])
            return f"{REMOVAL_NOTE}{self._newline}{', '.join(details)}{self._newline}"

        plain = Description("text/plain", {}, "inline", "", str)
        return self._encoded(note, plain, "utf-8", "quoted-printable")
