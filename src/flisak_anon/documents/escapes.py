"""Reading and editing escaped text, and writing a placeholder where "<" and ">" are not allowed."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from urllib.parse import quote

from flisak_anon.masking.placeholders.syntax import LABEL, PLACEHOLDER, label_of
from flisak_anon.masking.rewriting import Edit

# The .invalid domain is reserved (RFC 2606), so no reply to a masked mail reaches anyone.
MASKED_DOMAIN = "masked.invalid"

# email_1@masked.invalid
PLACEHOLDER_IN_ADDRESS = rf"(?i:\b(?P<address>email_\d+)@{re.escape(MASKED_DOMAIN)})"
# [PERSON_1]
PLACEHOLDER_IN_FILE_NAME = rf"\[(?P<file_name>{LABEL})\]"


@dataclass(frozen=True)
class Escapes:
    """One way of escaping text, such as HTML entities or percent signs."""

    pattern: re.Pattern[str]
    """Matches an escape."""
    decode: Callable[[re.Match[str]], str]
    """Returns the text that an escape stands for."""
    recase: Callable[[str], str] = str
    """Adds the capitals that a link or a file name leaves out. It must keep the text's length."""

    def find(self, source: str) -> Iterator[Edit]:
        """Yield each escape of `source` with what it stands for."""
        for match in self.pattern.finditer(source):
            if (text := self.decode(match)) != match[0]:
                yield Edit(match.start(), match.end(), text)


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Return `source` with edits that come in order. Where two overlap, both texts are written."""
    pieces, position = [], 0
    for start, end, text in edits:
        pieces += [source[position:start], text]
        position = max(position, end)
    pieces.append(source[position:])
    return "".join(pieces)


def overlaps(
    segments: Sequence[tuple[int, int]], start: int, end: int
) -> Iterator[tuple[int, int, int]]:
    """Yield the index of each segment that a range touches, and the range within that segment.

    A name may run across several tags, runs or lines, and each of them is edited separately.
    `segments` holds their starts and ends in the joined text, in order.
    """
    for index in range(bisect_right(segments, start, key=itemgetter(1)), len(segments)):
        first, last = segments[index]
        if first >= end:
            return
        yield index, max(start, first) - first, min(end, last) - first


def in_address(text: str) -> str:
    """Write `<EMAIL_1>` as `email_1@masked.invalid`, and another placeholder as `person_1`."""
    if not PLACEHOLDER.fullmatch(text):
        return text
    name = label_of(text).lower()
    return f"{name}@{MASKED_DOMAIN}" if name.startswith("email_") else name


def in_file_name(text: str) -> str:
    """Write `<PERSON_1>` as `[PERSON_1]`, and keep a restored value from naming another folder."""
    return re.sub(r"[/\\]", "_", PLACEHOLDER.sub(lambda found: f"[{label_of(found[0])}]", text))


def in_uri(text: str) -> str:
    """Write `<PERSON_1>` as `%3CPERSON_1%3E`, and escape a restored value likewise."""
    return quote(text, safe="@+", errors="replace")


def placeholder_of(match: re.Match[str]) -> str:
    """Return the placeholder that a match of either `PLACEHOLDER_IN_…` pattern stands for."""
    return f"<{match[str(match.lastgroup)].upper()}>"


def pseudonymous_id(identifier: str) -> str:
    """Return what replaces a Message-ID or Content-ID.

    It depends on nothing else, so replies thread even if they are masked on another day.
    """
    digest = hashlib.sha256(identifier.strip().encode(errors="replace")).hexdigest()
    return f"{digest[:32]}@{MASKED_DOMAIN}"
