"""The mbox format: splitting a file into its messages, and writing them back.

`mailbox.mbox` indexes the whole file before it yields anything, and cannot read a pipe.
"""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from flisak_anon.documents import limits
from flisak_anon.errors import BadInputError

# Mon Apr  1 07:55:00 2019
_DATE = re.compile(
    rb"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) "
    rb"+\d\d? \d\d:\d\d(?::\d\d)?(?: [+-]\d{4})? \d{4}"
)
# A sender, then a full date in any order: "From - Mon, 8 Jan 2024 10:00:00".
_ENVELOPE = re.compile(
    rb'From (?:"[^"]*")?\S*+ +(?=.{0,30}\d:\d\d)(?=.{0,40}\d{4})(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b'
)
# Any header's name and its colon: "Subject:"
_HEADER = re.compile(rb"[!-9;-~]+:")
# With no date, a sender and nothing more: "From jan@example.com", "From MAILER-DAEMON".
_BARE_ENVELOPE = re.compile(rb"From \S+\s*")
# The headers that a mail begins with. "Date:" is left out, since body text may begin a line so.
_MAIL_HEADER = re.compile(
    rb"(?i:from|subject|received|return-path|delivered-to|message-id|mime-version|content-[\w-]+"
    rb"|x-[\w-]+):"
)
_NO_DATE = b"Thu Jan  1 00:00:00 1970"


class MboxEntry(NamedTuple):
    """A message, its envelope (the "From " line before it), and that line's offset.

    A message past the size limit is cut just beyond it, for its reader to refuse.
    """

    offset: int
    envelope: bytes
    message: bytes


def split_mailbox(stream: BinaryIO) -> Iterator[MboxEntry]:
    """Yield the messages of a mailbox."""
    offset = start = 0
    envelope, message = b"", bytearray()
    line = stream.readline(limits.MESSAGE_BYTES)
    if line.startswith(codecs.BOM_UTF8):
        line, offset = line[3:], 3
    while line:
        following = stream.readline(limits.MESSAGE_BYTES)
        if line.startswith(b"From ") and (not envelope or _starts_message(line, following)):
            if envelope:
                yield MboxEntry(start, envelope, _without_separator(message))
            start, envelope, message = offset, line, bytearray()
        elif envelope and len(message) <= limits.MESSAGE_BYTES + 2:
            message += line
        elif not envelope and line.strip():
            raise BadInputError(
                'This is not a mailbox: it does not begin with a "From " line.',
                "For a single message, pass --format eml.",
            )
        offset += len(line)
        line = following
    if envelope:
        yield MboxEntry(start, envelope, _without_separator(message))


def format_entry(envelope: bytes, message: bytes) -> bytes:
    """Return a message as a mailbox holds it. Of the envelope, only the date is kept."""
    newline = b"\r\n" if envelope.endswith(b"\r\n") else b"\n"
    date = found[0] if (found := _DATE.search(envelope)) else _NO_DATE
    escaped = message.replace(b"\nFrom ", b"\n>From ")
    ending = newline if escaped.endswith(b"\n") else newline * 2
    return b"From MAILER-DAEMON " + date + newline + escaped + ending


def _starts_message(line: bytes, following: bytes) -> bool:
    """Tell an envelope from a body's "From our office", which some writers leave unescaped."""
    if _ENVELOPE.match(line):
        return _HEADER.match(following) is not None
    return bool(_BARE_ENVELOPE.fullmatch(line) and _MAIL_HEADER.match(following))


def _without_separator(message: bytearray) -> bytes:
    for blank_line in (b"\r\n", b"\n"):
        if message.endswith(b"\n" + blank_line):
            return bytes(message[: -len(blank_line)])
    return bytes(message)
