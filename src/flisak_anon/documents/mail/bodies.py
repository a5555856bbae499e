"""The content of one part: decoded, read as its format, and encoded again."""

import base64
import binascii
import re
from collections.abc import Sequence
from email.errors import InvalidBase64LengthDefect
from pathlib import PurePath

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.formats.prose import prose_escapes, read_prose
from flisak_anon.documents.mail.parsing import Part
from flisak_anon.documents.settings import EXTENSIONS, OFFICE_EXTENSIONS
from flisak_anon.errors import BadInputError

BOUNDARY_START = "=_flisak_"

_READERS = {
    **dict.fromkeys(("message/rfc822", "message/global", "message/news"), "eml"),
    **dict.fromkeys(("text/rfc822-headers", "message/global-headers"), "eml"),
    **dict.fromkeys(("message/delivery-status", "message/disposition-notification"), "text"),
    **dict.fromkeys(("text/html", "text/x-amp-html", "text/watch-html", "text/xml"), "html"),
    "application/xhtml+xml": "html",
    **dict.fromkeys(("application/json", "application/ld+json", "text/json"), "json"),
    "application/x-ndjson": "jsonl",
    **dict.fromkeys(("text/csv", "text/tab-separated-values", "application/csv"), "csv"),
    **dict.fromkeys(("text/calendar", "application/ics", "text/directory"), "card"),
    **dict.fromkeys(("text/vcard", "text/x-vcard"), "card"),
    "text/enriched": "enriched",
    "text/rtf": None,
}
_BY_EXTENSION = {
    **{extension: str(format_) for extension, format_ in EXTENSIONS.items()},
    **dict.fromkeys((".mbox", ".mbx", ".pdf", *OFFICE_EXTENSIONS)),
    **dict.fromkeys((".ics", ".vcf"), "card"),
}
# Mailers give these types to whatever they do not know; Windows gives the last to CSV.
_VAGUE_TYPES = ("text/plain", "application/octet-stream", "application/vnd.ms-excel")
_PLAIN_ENCODINGS = ("", "7bit", "8bit", "binary")
_ENCODINGS = (*_PLAIN_ENCODINGS, "base64", "quoted-printable", "x-uuencode", "uuencode")
_TOO_LONG_LINE = re.compile(rb"^[^\n]{991}", re.MULTILINE)
_FLOWED = prose_escapes(r"(?<!--) \r?\n>*")
_ENRICHED = prose_escapes(r"</?[a-z-]{1,60}>|<(?=<)")


def reader_of(content_type: str, file_name: str) -> str | None:
    """Name the way to read a part, or return None if there is none."""
    extension = PurePath(file_name).suffix.lower()
    if content_type in _VAGUE_TYPES and extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    return _READERS.get(content_type, "text" if content_type.startswith("text/") else None)


def transfer_encoding(part: Part) -> str:
    """Return the part's declared transfer encoding, in lower case and with no comment."""
    return re.sub(r"[\s\"]|[(;].*", "", part.get("content-transfer-encoding", "")).lower()


def content_of(part: Part) -> bytes:
    """Undo the transfer encoding. Text that stayed encoded would pass unmasked, so that fails."""
    encoding = transfer_encoding(part)
    del part["content-transfer-encoding"]
    part["content-transfer-encoding"] = encoding
    content = part.get_payload(decode=True)
    if encoding not in _ENCODINGS:
        cause = "A part has an unknown transfer encoding."
    elif any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        cause = "A part's base64 is damaged."
    else:
        return content if isinstance(content, bytes) else b""
    raise BadInputError(cause, "Export the message again.")


def is_plain(part: Part) -> bool:
    """Say whether the part's bytes stand in the message as they are."""
    return transfer_encoding(part) in _PLAIN_ENCODINGS


def read_body(draft: Draft, text: str, reader: str, parameters: dict[str, str]) -> Render:
    """Read the decoded text of a part. Each format's reader is imported when it is needed."""
    match reader:
        case "html":
            from flisak_anon.documents.formats.html_text import read_html

            return read_html(draft, text)
        case "json":
            from flisak_anon.documents.formats.json_text import read_json

            return read_json(draft, text)
        case "jsonl":
            from flisak_anon.documents.formats.json_text import read_json_line

            lines = enumerate(re.split(r"(?<=\n)", text), 1)
            return _joined([read_json_line(draft, line) for line in lines])
        case "csv":
            from flisak_anon.documents.formats.csv_table import read_csv

            return read_csv(draft, text)
        case "card":
            from flisak_anon.documents.formats.cards import read_card

            return read_card(draft, text)
        case "enriched":
            return draft.text(text, _ENRICHED, lambda put_in: put_in.replace("<", "<<"))
    if parameters.get("delsp") == "yes":
        return read_prose(draft, text, _FLOWED)
    return read_prose(draft, text)


def encode_body(content: bytes, encoding: str, newline: bytes) -> tuple[str, bytes]:
    """Return a transfer encoding, the one given if it still serves, and `content` in it."""
    if encoding in _PLAIN_ENCODINGS and b"\0" not in content:
        if BOUNDARY_START.encode() not in content and not _TOO_LONG_LINE.search(content):
            return "7bit" if content.isascii() else "8bit", content
        encoding = "quoted-printable"
    if encoding == "quoted-printable" and not re.search(rb"\0|\r(?!\n)", content):
        lines = binascii.b2a_qp(content.replace(b"\r\n", b"\n"))
        return encoding, lines.replace(b"\n", newline)
    return "base64", base64.encodebytes(content).replace(b"\n", newline)


def _joined(renders: Sequence[Render]) -> Render:
    return lambda: "".join(render() for render in renders)
