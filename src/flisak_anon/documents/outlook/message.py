"""An Outlook message, converted to MIME so that the mail reader can mask it.

Only what is named here is carried over. A .msg has hundreds of other properties, with names,
addresses and copies of the body in them.
"""

import base64
import re
import uuid
from collections.abc import Sequence
from typing import BinaryIO
from urllib.parse import quote

from flisak_anon.documents.decoding import charset_in_markup
from flisak_anon.documents.draft import Draft, Write
from flisak_anon.documents.mail.bodies import encode_body
from flisak_anon.documents.mail.header_text import header_line, one_line
from flisak_anon.documents.mail.message import read_message
from flisak_anon.documents.mail.parsing import PartBudget
from flisak_anon.documents.outlook.headers import headers_of
from flisak_anon.documents.outlook.properties import PidTag, Properties, charset_of
from flisak_anon.documents.outlook.rtf import read_rtf
from flisak_anon.errors import BadInputError

# Outlook saves these as .msg too. Their content is in fields that mail does not have.
_NOT_MAIL = {
    "ipm.contact": ("a contact", "a vCard (.vcf)"),
    "ipm.distlist": ("a contact group", "text (.txt)"),
    "ipm.appointment": ("an appointment", "iCalendar (.ics)"),
}
# "application/pdf". A multipart cannot be the type of a file.
_MEDIA_TYPE = re.compile(r"(?!multipart/)[a-z]+/[a-z0-9.+-]+")
# The charset in <meta charset=windows-1250> and <meta content="text/html; charset=…">.
_META_CHARSET = re.compile(r"""(<meta\s[^>]{0,200}?charset\s*=\s*["']?)[\w-]+""", re.IGNORECASE)


def read_msg(draft: Draft, source: BinaryIO) -> Write:
    """Read a .msg file, and return the function that writes it as a masked .eml."""
    mail = _Converter(draft).message(Properties.of_file(draft, source), depth=0)
    masked = read_message(draft, mail)
    return lambda target: target.write(masked())


class _Converter:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._budget = PartBudget()

    def message(self, message: Properties, depth: int) -> bytes:
        class_ = message.text(PidTag.MESSAGE_CLASS).lower()
        if refused := _NOT_MAIL.get(".".join(class_.split(".")[:2])):
            raise BadInputError(
                f"This Outlook file is {refused[0]}, not a message.",
                f"Save it from Outlook as {refused[1]}, and mask that.",
            )
        head = _head(headers_of(message))
        folders = message.folders("__attach")
        for _ in folders:
            self._budget.spend(depth + 1)
        if class_.endswith(".multipartsigned") and len(folders) == 1:
            # Outlook keeps the whole body of a signed message in one attachment, as it came.
            signed = message.child(folders[0]).binary(PidTag.ATTACH_DATA) or b""
            if re.match(rb"(?i)(?:content-|mime-version)", signed):
                return head + signed
        body = self._body(message)
        parts = [self._attachment(message.child(folder), depth + 1) for folder in folders]
        return head + _multipart("mixed", [body, *filter(None, parts)])

    def _body(self, message: Properties) -> bytes:
        plain, html = message.text(PidTag.BODY), _html(message)
        if not html and (compressed := message.binary(PidTag.RTF_COMPRESSED)):
            rtf = read_rtf(self._draft, compressed)
            plain, html = (plain, rtf.text) if rtf.is_html else (plain or rtf.text, "")
        parts = [_text("plain", plain)] if plain or not html else []
        if html:
            parts.append(_text("html", _META_CHARSET.sub(r"\1utf-8", html)))
        return _multipart("alternative", parts)

    def _attachment(self, attachment: Properties, depth: int) -> bytes | None:
        name = attachment.text(
            PidTag.ATTACH_LONG_FILENAME, PidTag.ATTACH_FILENAME, PidTag.DISPLAY_NAME
        )
        if inner := attachment.embedded_message():
            with self._draft.attempt():
                name = f"{name.removesuffix('.msg')}.eml" if name else ""
                head = _head([("Content-Type", "message/rfc822"), _disposition(name)])
                return head + b"\r\n" + self.message(inner, depth)
        content = attachment.binary(PidTag.ATTACH_DATA)
        if content is None:  # A link to a file, an OLE object, or an item that is not a message.
            self._draft.attachments_removed += 1
            return None
        media_type = _MEDIA_TYPE.match(attachment.text(PidTag.ATTACH_MIME_TAG).lower())
        headers = [
            ("Content-Type", media_type[0] if media_type else "application/octet-stream"),
            _disposition(name),
            ("Content-Transfer-Encoding", "base64"),
        ]
        if identifier := one_line(attachment.text(PidTag.ATTACH_CONTENT_ID)).strip("<> "):
            headers.append(("Content-ID", f"<{identifier}>"))
        return _head(headers) + b"\r\n" + base64.encodebytes(content)


def _html(message: Properties) -> str:
    content = message.binary(PidTag.HTML)
    if not content:
        return message.text(PidTag.HTML)
    code_page = message.number(PidTag.INTERNET_CODEPAGE)
    own = charset_in_markup(content) or ""
    return message.decode(content, [charset_of(code_page), own] if code_page else [own])


def _head(headers: Sequence[tuple[str, str]]) -> bytes:
    return b"".join(header_line(name, value, "\r\n") for name, value in headers)


def _disposition(name: str) -> tuple[str, str]:
    escaped = quote(one_line(name)[-255:], safe="")
    return (
        "Content-Disposition",
        f"attachment; filename*=utf-8''{escaped}" if name else "attachment",
    )


def _text(subtype: str, text: str) -> bytes:
    lines = re.sub(r"\r\n?|\n", "\r\n", text)
    encoding, content = encode_body(lines.encode(errors="replace"), "8bit", b"\r\n")
    headers = [
        ("Content-Type", f"text/{subtype}; charset=utf-8"),
        ("Content-Transfer-Encoding", encoding),
    ]
    return _head(headers) + b"\r\n" + content


def _multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    if len(parts) == 1:
        return parts[0]
    boundary = uuid.uuid4().hex
    head = _head([("Content-Type", f'multipart/{subtype}; boundary="{boundary}"')])
    delimiter = f"\r\n--{boundary}".encode()
    return head + b"".join(delimiter + b"\r\n" + part for part in parts) + delimiter + b"--\r\n"
