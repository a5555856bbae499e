"""Recognising files by their bytes, and refusing those that must be saved in a newer format first.

Each function takes a stream that can seek, and leaves it at its start.
"""

import codecs
import re
from collections.abc import Callable
from itertools import islice
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.documents.mail.mbox import split_mailbox
from flisak_anon.errors import BadInputError

_ZIP = b"PK\x03\x04"
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # The container of .doc, .xls, .ppt and .msg.
_HEAD_BYTES = 2**16
# "From jan@example.com Mon Apr  1 …" and then a header, after a byte-order mark or empty lines.
_MAILBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From [^\n]*\n[!-9;-~]+:")
# "Received: …" and further headers, up to "MIME-Version:" or "Message-ID:".
_MESSAGE_START = re.compile(
    rb"(?=[\w-]+:)(?:[^\r\n]+\r?\n){0,500}?(?i:mime-version|message-id|content-type):"
)

_AS_DOCX = "Open it in Word or LibreOffice, save it as .docx, and mask that."
_AS_XLSX = "Open it in Excel or LibreOffice, save it as .xlsx, and mask that."
_AS_PPTX = "Open it in PowerPoint or LibreOffice, save it as .pptx, and mask that."
_AS_MAIL = "Export its messages as .msg, .eml or mbox, and mask those."
UNSUPPORTED_EXTENSIONS = {
    **dict.fromkeys((".doc", ".dot", ".rtf", ".odt", ".pages", ".wps"), _AS_DOCX),
    **dict.fromkeys((".xls", ".xlt", ".xlsb", ".ods", ".numbers"), _AS_XLSX),
    **dict.fromkeys((".ppt", ".pps", ".pot", ".odp"), _AS_PPTX),
    **dict.fromkeys((".pst", ".ost"), _AS_MAIL),
}
# The name of a stream in a compound file, or of a member of a ZIP archive, and the format it shows.
_IDENTIFYING_PARTS = {
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "Book": ".xls",
    "PowerPoint Document": ".ppt",
    "xl/workbook.bin": ".xlsb",
}
# An OpenDocument file begins with its media type, uncompressed.
_OPEN_DOCUMENT = {b".text": ".odt", b".spreadsheet": ".ods", b".presentation": ".odp"}


def is_pdf(source: BinaryIO) -> bool:
    """Say whether this is a PDF."""
    return _head(source, 16).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"%PDF-")


def office_package(folder: str) -> Callable[[BinaryIO], bool]:
    """Return a test for an Office Open XML file whose main part is in `folder`."""

    def recognises(source: BinaryIO) -> bool:
        names = _zip_members(source)
        is_package = "[Content_Types].xml" in names and "xl/workbook.bin" not in names
        return is_package and any(name.startswith(folder) for name in names)

    return recognises


def is_outlook_message(source: BinaryIO) -> bool:
    """Say whether this is an Outlook .msg file."""
    return "__properties_version1.0" in _compound_streams(source)


def is_empty(source: BinaryIO) -> bool:
    """Say whether there is nothing in this file."""
    return not _head(source, 1)


def is_mailbox(source: BinaryIO) -> bool:
    """Say whether this begins as a mailbox does."""
    return _MAILBOX_START.match(_head(source)) is not None


def is_message(source: BinaryIO) -> bool:
    """Say whether this begins with the headers of a mail."""
    return _MESSAGE_START.match(_head(source)) is not None


def holds_several_messages(source: BinaryIO) -> bool:
    """Say whether this is a mailbox of more than one message."""
    try:
        return is_mailbox(source) and len(list(islice(split_mailbox(source), 2))) == 2
    finally:
        source.seek(0)


def locked_with_password() -> BadInputError:
    """Return the refusal of an encrypted Office or PDF file."""
    return BadInputError(
        "The document is locked with a password.", "Save a copy without one, and mask that."
    )


def refuse_unsupported_extension(extension: str) -> None:
    """Refuse a format that cannot be read, with the format to save it as."""
    if remedy := UNSUPPORTED_EXTENSIONS.get(extension):
        raise BadInputError(f"A file in the {extension} format cannot be masked.", remedy)


def refuse_other_binary(source: BinaryIO) -> None:
    """Refuse an older office file, a locked one or an archive, whatever it is called."""
    head = _head(source, 128)
    if head.startswith(b"{\\rtf"):
        refuse_unsupported_extension(".rtf")
    if head.startswith(b"!BDN"):
        refuse_unsupported_extension(".pst")
    if not head.startswith((_ZIP, _COMPOUND_FILE)):
        return
    parts = _zip_members(source) | _compound_streams(source)
    if "EncryptedPackage" in parts:
        raise locked_with_password()
    for part, extension in _IDENTIFYING_PARTS.items():
        if part in parts:
            refuse_unsupported_extension(extension)
    for subtype, extension in _OPEN_DOCUMENT.items():
        if b"opendocument" + subtype in head:
            refuse_unsupported_extension(extension)
    raise BadInputError(
        "This is an archive, or an office file that is damaged or in an older format.",
        "Unpack an archive. Save an office file again as .docx, .xlsx or .pptx.",
    )


def _head(source: BinaryIO, size: int = _HEAD_BYTES) -> bytes:
    head = source.read(size)
    source.seek(0)
    return head


def _starts_container(source: BinaryIO, signature: bytes) -> bool:
    """Say whether the file starts with `signature`. Refuse it if it is too large to list."""
    if _head(source, len(signature)) != signature:
        return False
    size = source.seek(0, 2)
    source.seek(0)
    if size > limits.BINARY_BYTES:
        raise limits.too_large("The document", limits.BINARY_BYTES)
    return True


def _zip_members(source: BinaryIO) -> set[str]:
    if not _starts_container(source, _ZIP):
        return set()
    import zipfile

    _refuse_long_directory(source)
    try:
        with zipfile.ZipFile(source) as archive:
            return set(archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return set()
    finally:
        source.seek(0)


def _refuse_long_directory(source: BinaryIO) -> None:
    """Count an archive's entries before zipfile does, since it makes an object of each."""
    count = 0
    while block := source.read(limits.MIB):
        count += block.count(_ZIP_DIRECTORY_ENTRY)
        if count > limits.ZIP_ENTRIES:
            raise limits.past_limit("The file", limits.ZIP_ENTRIES, "parts")
    source.seek(0)


def _compound_streams(source: BinaryIO) -> set[str]:
    if not _starts_container(source, _COMPOUND_FILE):
        return set()
    import olefile

    try:
        return {entry.name for entry in olefile.OleFileIO(source).root.kids}
    except Exception:  # noqa: BLE001 (olefile raises errors of every kind on a damaged file)
        return set()
    finally:
        source.seek(0)
