"""The standard library's mail parser, with limits added and malformed headers dropped."""

import codecs
import re
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Compat32
from typing import cast

from flisak_anon.documents import limits
from flisak_anon.errors import BadInputError

_EMBEDDED_MESSAGE = "application/x-embedded-message"
_FED_BYTES = 8192
_BLANK_LINE = re.compile(rb"\n\r?\n|\r\r")
# A header's name and its colon: "Subject:", or "Subject :" as some programs write it.
_HEADER = re.compile(rb"([!-9;-~]+)[ \t]*:")
# Headers that only a mail would begin with.
_MAIL_HEADER = re.compile(
    rb"(?i)(?:content-[\w-]+|mime-version|from|to|cc|subject|date|message-id|received)[ \t]*:"
)


class _RawHeaders(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        # Compat32 would wrap a value that holds raw bytes, and lose them.
        return re.sub(r"[\r\n]", "", value)


_POLICY = _RawHeaders()


class MimePart(Message):
    """A message or one of its parts."""

    def __init__(self, budget: "PartBudget", depth: int) -> None:
        super().__init__(_POLICY)
        self.depth = depth
        self._budget = budget

    def declared_type(self) -> str:
        """Return the content type, in lower case."""
        return super().get_content_type()

    def get_content_type(self) -> str:
        """Keep the parser out of embedded messages: it would ignore their transfer encoding."""
        declared = self.declared_type()
        return _EMBEDDED_MESSAGE if declared.startswith("message/") else declared

    def attach(self, payload: Message | str) -> None:
        """Add a part, as the parser meets it."""
        assert isinstance(payload, MimePart)
        payload.depth = self.depth + 1
        self._budget.spend(payload.depth)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        """Add a header, as the parser meets it."""
        is_content = name.lower().startswith("content-")
        limit = limits.CONTENT_HEADER_CHARACTERS if is_content else limits.HEADER_CHARACTERS
        if len(value) > limit:
            raise limits.past_limit("A header", limit, "characters")
        if len(self) == limits.HEADERS:
            raise limits.past_limit("The message", limits.HEADERS, "headers")
        super().set_raw(name, value)


@dataclass
class PartBudget:
    """Counts the parts of a message, those of the messages in it included."""

    parts: int = 0

    def spend(self, depth: int) -> None:
        """Count one more part, and refuse the message if it is one too many or too deep."""
        self.parts += 1
        if self.parts > limits.MESSAGE_PARTS:
            raise limits.past_limit("The message", limits.MESSAGE_PARTS, "parts")
        if depth > limits.MIME_NESTING:
            raise limits.past_limit("The message", limits.MIME_NESTING, "levels of MIME nesting")


def parse_message(raw: bytes, budget: PartBudget, depth: int = 0) -> MimePart:
    """Parse a message, leaving the messages embedded in it as bytes."""
    if len(raw) > limits.MESSAGE_BYTES:
        raise limits.too_large("The message", limits.MESSAGE_BYTES)
    if b"\n" not in raw:  # The line ends of an old Mac, which the decoders do not know.
        raw = raw.replace(b"\r", b"\n")
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > limits.MESSAGE_LINES:
        raise limits.past_limit("The message", limits.MESSAGE_LINES, "lines")
    if depth:
        budget.spend(depth)
    parser = BytesFeedParser(lambda: MimePart(budget, depth), policy=_POLICY)
    repaired = _without_malformed_headers(raw.removeprefix(codecs.BOM_UTF8).lstrip())
    # Given the whole at once, the parser would hold two more copies, of up to four bytes a letter.
    for start in range(0, len(repaired), _FED_BYTES):
        parser.feed(repaired[start : start + _FED_BYTES])
    return cast(MimePart, parser.close())


def _without_malformed_headers(raw: bytes) -> bytes:
    """Drop malformed headers.

    At the first one, the parser takes all the rest for the body. That would hide the transfer
    encoding, and base64 would pass for text with no names in it.
    """
    blank = _BLANK_LINE.search(raw)
    end = blank.start() + 1 if blank else len(raw)
    if raw.count(b"\n", 0, end) > 20 * limits.HEADERS:
        raise limits.past_limit("The message", 20 * limits.HEADERS, "lines of headers")
    lines = raw[:end].splitlines(keepends=True)
    mail_headers = [index for index, line in enumerate(lines) if _MAIL_HEADER.match(line)]
    if not mail_headers:
        raise BadInputError(
            "This is not a mail: it does not begin with headers such as From or Subject.",
            "If it is plain text, pass --format text.",
        )
    kept: list[bytes] = []
    is_well_formed = False
    for index, line in enumerate(lines):
        if header := _HEADER.match(line):
            line, is_well_formed = header[1] + line[header.end() - 1 :], True
        elif line[:1] not in b" \t":
            if index > mail_headers[-1] and b":" not in line:
                # The body begins with no blank line before it.
                ending = b"\r\n" if kept[-1].endswith(b"\r\n") else b"\n"
                return b"".join([*kept, ending, *lines[index:], raw[end:]])
            is_well_formed = False
        if is_well_formed:
            kept.append(line)
    return b"".join([*kept, raw[end:]])
