"""The headers that describe a part's body. They are written anew from what is safe in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import quote
from urllib.parse import quote as percent_encode

from flisak_anon.documents.decoding import decoded
from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.formats.joined_words import read_file_name
from flisak_anon.documents.mail.header_text import (
    UNREADABLE,
    decode_words,
    one_line,
    raw_text,
)
from flisak_anon.documents.mail.parsing import MimePart

# "application/pdf". One with seven digits in a row could hold a phone number, and is not kept.
_MEDIA_TYPE = re.compile(r"(?!.*\d{7})[a-z]{1,20}/[a-z0-9.+-]{1,100}")
_SAFE_PARAMETERS = {
    "format": r"flowed|fixed",
    "delsp": r"yes|no",
    "method": r"publish|request|reply|add|cancel|refresh|counter|declinecounter",
    "report-type": r"delivery-status|disposition-notification",
    "type": r"text/html|multipart/alternative",
}


@dataclass(repr=False)
class ContentHeaders:
    """A part's type, its harmless parameters and its file name."""

    content_type: str
    parameters: dict[str, str]
    disposition: str | None
    file_name: str
    edited_file_name: Render

    def headers(self, **more_parameters: str) -> list[tuple[str, str]]:
        """Return Content-Type and, if the part had one, Content-Disposition."""
        parameters = self.parameters | more_parameters
        name = self.edited_file_name()
        if name:
            parameters["name"] = name
        headers = [("Content-Type", _with_parameters(self.content_type, parameters))]
        if self.disposition:
            value = _with_parameters(self.disposition, {"filename": name} if name else {})
            headers.append(("Content-Disposition", value))
        return headers


def describe(draft: Draft, part: MimePart, charsets: Sequence[str]) -> ContentHeaders:
    """Read a part's Content-Type and Content-Disposition."""
    content_type = part.declared_type()
    if not _MEDIA_TYPE.fullmatch(content_type):
        content_type = next(iter(_MEDIA_TYPE.findall(content_type.partition(" ")[0])), "")
    parameters = {
        name: value
        for name, shape in _SAFE_PARAMETERS.items()
        if re.fullmatch(shape, value := _parameter(part, "content-type", name, charsets).lower())
    }
    disposition = part.get_content_disposition()
    if disposition not in (None, "inline"):
        disposition = "attachment"
    name = _parameter(part, "content-disposition", "filename", charsets) or _parameter(
        part, "content-type", "name", charsets
    )
    draft.place = "Attachment name"
    return ContentHeaders(
        content_type or "application/octet-stream",
        parameters,
        disposition,
        name,
        read_file_name(draft, name),
    )


def declared_charset(part: MimePart) -> str:
    """Return the part's charset, or nothing if it declares none that says more than ASCII."""
    charset = _parameter(part, "content-type", "charset", ()).lower()
    return "" if charset in ("us-ascii", "ascii") else charset


def _parameter(part: MimePart, header: str, name: str, charsets: Sequence[str]) -> str:
    if name not in part.get(header, "").lower():
        return ""
    try:
        value = part.get_param(name, "", header)
    except (TypeError, ValueError):  # Continuations that are numbered wrongly.
        return UNREADABLE
    if isinstance(value, str):
        return decode_words(raw_text(value, charsets), charsets)
    charset, _, octets = value
    text = decoded(octets.encode("latin-1", "surrogateescape"), [charset or "ascii", *charsets])
    return UNREADABLE if text is None else decode_words(text, charsets)


def _with_parameters(value: str, parameters: dict[str, str]) -> str:
    for name, text in parameters.items():
        if text.isascii() and text.isprintable() and "=?" not in text:
            value += f'; {name}="{quote(text)}"'
        else:
            value += f"; {name}*=utf-8''{percent_encode(one_line(text), safe='')}"
    return value
