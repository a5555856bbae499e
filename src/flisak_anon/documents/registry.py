"""The formats that can be masked, and how to tell which of them a file is in.

A format is a module with a reader, and an entry here. The entry names its reader in a string, so
that the module and its libraries are imported only when such a file turns up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from pathlib import PurePath
from typing import Any, BinaryIO, Literal

from flisak_anon.documents import limits, signatures
from flisak_anon.errors import BadInputError


class Format(StrEnum):
    """A kind of file that can be masked."""

    TEXT = "text"
    EML = "eml"
    MBOX = "mbox"
    HTML = "html"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    XML = "xml"
    VCARD = "vcard"
    DOCX = "docx"
    XLSX = "xlsx"
    PPTX = "pptx"
    PDF = "pdf"
    MSG = "msg"


@dataclass(frozen=True, kw_only=True)
class FormatEntry:
    """All that the rest of the package knows of a format."""

    name: Format
    reader: str
    """`module:function`, under this package. What the function takes depends on `reads`."""
    reads: Literal["bytes", "text", "lines"]
    """bytes: `(Draft, BinaryIO) -> Write`. The stream can seek, and is open until the writing ends.
    text: `(Draft, str) -> Render`. The text is decoded and encoded for the reader.
    lines: `(Iterable[str], columns) -> Iterator[ReadRecord]`, for a file of any size.
    """
    extensions: tuple[str, ...]
    media_types: tuple[str, ...]
    recognises: Callable[[BinaryIO], bool] | None = None
    """Recognises the format by a file's bytes. That overrides its name and its media type."""
    largest_bytes: int = limits.DOCUMENT_BYTES
    """The most that is read as a whole. A streamed file may be larger."""
    declares_charset: bool = False
    """Whether the text may name its own encoding, as HTML and XML do."""
    keeps_byte_order_mark: bool = True
    restores: bool = True
    output_extension: str = ""
    """Set, with `output_media_type`, only if the masked file is in another format."""
    output_media_type: str = ""

    def load_reader(self) -> Callable[..., Any]:
        """Import the format's module, and return its reader."""
        module, _, function = self.reader.partition(":")
        reader: Callable[..., Any] = getattr(import_module(f"{__package__}.{module}"), function)
        return reader


_OFFICE = "application/vnd.openxmlformats-officedocument"
_ENTRIES = (
    FormatEntry(
        name=Format.TEXT,
        reader="formats.plain_text:read_plain_text",
        reads="text",
        extensions=(".txt", ".text", ".md", ".log"),
        media_types=("message/delivery-status", "message/disposition-notification"),
    ),
    FormatEntry(
        name=Format.EML,
        reader="mail.message:read_eml",
        reads="bytes",
        extensions=(".eml",),
        media_types=("message/rfc822", "message/global", "message/news"),
        largest_bytes=limits.MESSAGE_BYTES,
    ),
    FormatEntry(
        name=Format.MBOX,
        reader="mail.mailboxes:read_mailbox",
        reads="bytes",
        extensions=(".mbox", ".mbx"),
        media_types=("application/mbox",),
        largest_bytes=limits.MESSAGE_BYTES,
    ),
    FormatEntry(
        name=Format.HTML,
        reader="formats.html_text:read_html",
        reads="text",
        extensions=(".html", ".htm", ".xhtml"),
        media_types=("text/html", "text/x-amp-html", "text/watch-html", "application/xhtml+xml"),
        declares_charset=True,
    ),
    FormatEntry(
        name=Format.JSON,
        reader="formats.json_text:read_json",
        reads="text",
        extensions=(".json",),
        media_types=("application/json", "application/ld+json", "text/json"),
        keeps_byte_order_mark=False,  # RFC 8259 forbids one, and parsers trip over it.
    ),
    FormatEntry(
        name=Format.JSONL,
        reader="formats.json_text:json_lines",
        reads="lines",
        extensions=(".jsonl", ".ndjson"),
        media_types=("application/x-ndjson",),
        keeps_byte_order_mark=False,
    ),
    FormatEntry(
        name=Format.CSV,
        reader="formats.csv_table:csv_rows",
        reads="lines",
        extensions=(".csv", ".tsv"),
        media_types=("text/csv", "text/tab-separated-values", "application/csv"),
    ),
    FormatEntry(
        name=Format.XML,
        reader="formats.xml_text:read_xml",
        reads="text",
        extensions=(".xml",),
        media_types=("text/xml", "application/xml"),
        declares_charset=True,
    ),
    FormatEntry(
        name=Format.VCARD,
        reader="formats.vcard:read_vcard",
        reads="text",
        extensions=(".vcf", ".ics"),
        media_types=(
            "text/vcard",
            "text/x-vcard",
            "text/directory",
            "text/calendar",
            "application/ics",
        ),
    ),
    FormatEntry(
        name=Format.DOCX,
        reader="office.reader:read_office",
        reads="bytes",
        extensions=(".docx", ".docm", ".dotx", ".dotm"),
        media_types=(f"{_OFFICE}.wordprocessingml.document",),
        recognises=signatures.office_package("word/"),
        largest_bytes=limits.BINARY_BYTES,
    ),
    FormatEntry(
        name=Format.XLSX,
        reader="office.reader:read_office",
        reads="bytes",
        extensions=(".xlsx", ".xlsm", ".xltx", ".xltm"),
        media_types=(f"{_OFFICE}.spreadsheetml.sheet",),
        recognises=signatures.office_package("xl/"),
        largest_bytes=limits.BINARY_BYTES,
    ),
    FormatEntry(
        name=Format.PPTX,
        reader="office.reader:read_office",
        reads="bytes",
        extensions=(".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm"),
        media_types=(f"{_OFFICE}.presentationml.presentation",),
        recognises=signatures.office_package("ppt/"),
        largest_bytes=limits.BINARY_BYTES,
    ),
    FormatEntry(
        name=Format.PDF,
        reader="pdf.reader:read_pdf",
        reads="bytes",
        extensions=(".pdf",),
        media_types=("application/pdf", "application/x-pdf"),
        recognises=signatures.is_pdf,
        largest_bytes=limits.BINARY_BYTES,
        restores=False,
    ),
    FormatEntry(
        name=Format.MSG,
        reader="outlook.message:read_msg",
        reads="bytes",
        extensions=(".msg",),
        media_types=("application/vnd.ms-outlook",),
        recognises=signatures.is_outlook_message,
        largest_bytes=limits.MESSAGE_BYTES,
        restores=False,
        output_extension=".eml",
        output_media_type="message/rfc822",
    ),
)
FORMATS = {entry.name: entry for entry in _ENTRIES}
EXTENSIONS = {extension: entry for entry in _ENTRIES for extension in entry.extensions}
MEDIA_TYPES = {media_type: entry for entry in _ENTRIES for media_type in entry.media_types}

# These types say nothing of the format. Mail programs give them to any file that they do not know,
# and Windows gives the last one to CSV.
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "application/vnd.ms-excel")


def format_of_file(source: BinaryIO, name: str, chosen: Format | None) -> FormatEntry:
    """Return the format in which to read a file, or refuse it. Input with no name is text."""
    entry = _by_bytes(source)
    if entry and chosen and entry.name != chosen:
        raise BadInputError(
            f"This is a {entry.name.upper()} file, not {chosen}.", "Leave out --format."
        )
    if chosen:
        entry = FORMATS[chosen]
    entry = (
        entry or _by_name(name) or (FORMATS[Format.TEXT] if not name else _as_mail(source, name))
    )
    if entry is None:
        raise BadInputError(
            "The file's format cannot be told from its extension or its content.",
            f"If the file is one of {', '.join(Format)}, say which with --format.",
        )
    return _mailbox_if_several(entry, source)


def format_of_attachment(source: BinaryIO, name: str, media_type: str) -> FormatEntry | None:
    """Return the format of a file inside another: None if unknown, an error if unsupported."""
    entry = _by_bytes(source)
    if entry is None and media_type not in _VAGUE_TYPES:
        entry = MEDIA_TYPES.get(media_type)
    entry = entry or _by_name(name)
    if entry is None and media_type.startswith("text/"):
        entry = FORMATS[Format.TEXT]
    return entry and _mailbox_if_several(entry, source)


def output_name(name: str) -> str:
    """Return a file's name with the extension that it has once it is masked."""
    extension = PurePath(name).suffix
    entry = EXTENSIONS.get(extension.lower())
    if entry is None or not entry.output_extension:
        return name
    return name.removesuffix(extension) + entry.output_extension


def _by_bytes(source: BinaryIO) -> FormatEntry | None:
    for entry in _ENTRIES:
        if entry.recognises and entry.recognises(source):
            return entry
    signatures.refuse_other_binary(source)
    return None


def _by_name(name: str) -> FormatEntry | None:
    extension = PurePath(name).suffix.lower()
    signatures.refuse_unsupported_extension(extension)
    return EXTENSIONS.get(extension)


def _as_mail(source: BinaryIO, name: str) -> FormatEntry | None:
    """Recognise mail that has no extension, such as Thunderbird's Inbox and Apple Mail's mbox."""
    is_empty_folder = not PurePath(name).suffix and signatures.is_empty(source)
    if is_empty_folder or signatures.is_mailbox(source):
        return FORMATS[Format.MBOX]
    return FORMATS[Format.EML] if signatures.is_message(source) else None


def _mailbox_if_several(entry: FormatEntry, source: BinaryIO) -> FormatEntry:
    """Recognise a mailbox named .eml, whose later messages would pass for the first one's body."""
    is_mailbox = entry.name == Format.EML and signatures.holds_several_messages(source)
    return FORMATS[Format.MBOX] if is_mailbox else entry
