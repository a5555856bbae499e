"""Which headers stay, which are masked, and which go.

Only a header that is listed here is written. Servers and mailers put addresses, host names and
encoded copies of both into all the others, and no list of those could be complete.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.escapes import pseudonymous_id
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.mail.addresses import read_addresses
from flisak_anon.documents.mail.header_text import decode_words, encode_words, raw_text
from flisak_anon.documents.mail.parsing import MimePart

_ADDRESSES = frozenset({
    "from", "sender", "reply-to", "to", "cc", "bcc", "resent-from", "resent-sender", "resent-to",
    "resent-cc", "resent-bcc", "return-path", "delivered-to", "x-original-to",
    "disposition-notification-to", "mail-followup-to",
})  # fmt: skip
_TEXTS = frozenset({"subject", "comments", "keywords", "thread-topic", "content-description"})
_IDENTIFIERS = frozenset(
    {"message-id", "in-reply-to", "references", "resent-message-id", "content-id"}
)
# Mon, 1 Apr 2019 07:55:00 +0200
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun),? +)?\d\d? +"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) +\d{2,4} +\d\d?:\d\d(?::\d\d)?"
    r"(?: +(?:[+-]\d{4}|utc?|gmt|z|[cemp][sd]t|ces?t)\b)?"
)
# These headers keep only the start of their value that matches: "1" of "X-Priority: 1 (Highest)".
_SAFE = {
    name: re.compile(shape, re.IGNORECASE)
    for name, shape in {
        "date": _DATE + r"(?: +\((?:utc?|gmt|[cemp][sd]t|[cew]es?t)\))?",
        "resent-date": _DATE,
        "mime-version": r"1\.0",
        "importance": r"low|normal|high",
        "priority": r"normal|urgent|non-urgent",
        "x-priority": r"[1-5]\b",
        "sensitivity": r"personal|private|company-confidential",
        "precedence": r"bulk|list|junk",
        "auto-submitted": r"no\b|auto-(?:generated|replied|notified)",
        "content-language": r"[a-z]{2}(?:-[a-z]{2})?\b",
        "status": r"[RO]{1,2}$",
        "x-status": r"[ADFT]{1,4}$",
        "x-mozilla-status": r"[0-9a-f]{4}$",
    }.items()
}
_REWRITTEN_WITH_THE_BODY = frozenset(
    {"content-type", "content-transfer-encoding", "content-disposition"}
)


def read_headers(
    draft: Draft, part: MimePart, charsets: Sequence[str], hint: Callable[[str], None]
) -> list[tuple[str, Render]]:
    """Read the headers that do not describe the body. Restoring drops none and renames no id."""
    headers: list[tuple[str, Render]] = []
    for name, raw in part.items():
        key, value = name.lower(), raw.strip()
        draft.place = name
        if key in _ADDRESSES:
            headers.append((name, read_addresses(draft, raw_text(value, charsets), charsets, hint)))
        elif key in _TEXTS:
            text = draft.text(decode_words(raw_text(value, charsets), charsets), PROSE)
            headers.append((name, partial(_encoded, text)))
        elif key in _REWRITTEN_WITH_THE_BODY:
            continue
        elif kept := value if draft.restoring else _harmless_part(key, value):
            headers.append((name, partial(str, kept)))
    return headers


def _encoded(text: Render) -> str:
    return encode_words(text())


def _harmless_part(key: str, value: str) -> str:
    if key in _IDENTIFIERS:
        identifiers = re.findall(r"<([^<>]+)>", value) or value.split()
        return " ".join(f"<{pseudonymous_id(each)}>" for each in identifiers)
    shaped = _SAFE[key].match(value) if key in _SAFE else None
    return shaped[0] if shaped else ""
