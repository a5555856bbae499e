"""The content of one part: decoded, read as its format, and encoded again."""

import base64
import binascii
import re
from email.errors import InvalidBase64LengthDefect

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.embedded import read_decoded
from flisak_anon.documents.formats.prose import prose_escapes, read_prose
from flisak_anon.documents.mail.content_headers import ContentHeaders
from flisak_anon.documents.mail.parsing import MimePart
from flisak_anon.documents.mail.quoted import from_quoted_printable
from flisak_anon.documents.registry import Format, FormatEntry
from flisak_anon.errors import BadInputError

BOUNDARY_START = "=_flisak_"

_PLAIN_ENCODINGS = ("", "7bit", "8bit", "binary")
_ENCODINGS = (*_PLAIN_ENCODINGS, "base64", "quoted-printable", "x-uuencode", "uuencode")
# What mail programs write, less its punctuation: "8-bit", "7 BITS", "Quoted_Printable".
_ALIASES = {
    **{re.sub(r"\W", "", name): name for name in _ENCODINGS},
    **dict.fromkeys(("7bits", "8bits", "none", "plain", "text", "utf8", "usascii"), "8bit"),
}
# SMTP allows 998 bytes in a line.
_TOO_LONG_LINE = re.compile(rb"^[^\n]{991}", re.MULTILINE)
# With delsp=yes, a space at the end of a line joins it to the next: "Kowa \nlski".
_FLOWED = prose_escapes(r"(?<!--) \r?\n>*")
# The commands of text/enriched, such as <bold>, and the first half of its "<<".
_ENRICHED = prose_escapes(r"</?[a-z-]{1,60}>|<(?=<)")


def transfer_encoding(part: MimePart) -> str:
    """Return the part's declared transfer encoding by its proper name, with no comment."""
    declared = re.sub(r"[(;].*|[\W_]", "", part.get("content-transfer-encoding", "")).lower()
    return _ALIASES.get(declared, declared)


def content_of(part: MimePart) -> bytes:
    """Undo the transfer encoding, or refuse the part: encoded text would pass unmasked."""
    encoding = transfer_encoding(part)
    del part["content-transfer-encoding"]
    # Quoted-printable is decoded below, since the parser misses a space after a line's final "=".
    part["content-transfer-encoding"] = "8bit" if encoding == "quoted-printable" else encoding
    content = part.get_payload(decode=True)
    part.replace_header("content-transfer-encoding", encoding)
    if encoding not in _ENCODINGS:
        cause = "A part has an unknown transfer encoding."
    elif any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        cause = "A part's base64 is damaged."
    elif not isinstance(content, bytes):
        return b""
    else:
        return from_quoted_printable(content) if encoding == "quoted-printable" else content
    raise BadInputError(cause, "Export the message again.")


def is_plain(part: MimePart) -> bool:
    """Say whether the part's bytes stand in the message as they are."""
    return transfer_encoding(part) in _PLAIN_ENCODINGS


def read_body(draft: Draft, text: str, entry: FormatEntry, description: ContentHeaders) -> Render:
    """Read the decoded text of a part. text/enriched and flowed text exist only in mail."""
    if description.content_type == "text/enriched":
        return draft.text(text, _ENRICHED, lambda put_in: put_in.replace("<", "<<"))
    if entry.name == Format.TEXT and description.parameters.get("delsp") == "yes":
        return read_prose(draft, text, _FLOWED)
    with draft.embedded():
        return read_decoded(draft, entry, text)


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
