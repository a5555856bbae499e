"""The ZIP archive of an Office file and the XML in it, read within limits."""

import codecs
import zipfile
import zlib
from collections.abc import Iterable
from typing import BinaryIO
from urllib.parse import unquote

from lxml import etree

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.office.vocabulary import Element
from flisak_anon.documents.signatures import locked_with_password
from flisak_anon.errors import BadInputError

# Parsed XML is held in memory, and counts towards `limits.PIECES` by its size and by its nodes,
# which are elements and attributes.
BYTES_PER_PIECE = 400
NODES_PER_PIECE = 4

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)


def damaged(cause: str) -> BadInputError:
    """Return the refusal of a file that Office would have to repair."""
    return BadInputError(
        f"The Office file is damaged: {cause}.", "Open it in Office and save it again."
    )


def entry_key(name: str) -> str:
    """Return a part's name in a normal form, since files differ in case, slashes and escapes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


class Archive:
    """The entries of a ZIP file. Their sizes are counted before any is inflated."""

    def __init__(self, draft: Draft, source: BinaryIO) -> None:
        self._draft = draft
        try:
            self._zip = zipfile.ZipFile(source)
        except _ZIP_ERRORS:
            raise damaged("it is not a whole ZIP archive") from None
        entries = self._zip.infolist()
        draft.unpack(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise locked_with_password()
        self.entries = {entry_key(one.filename): one for one in entries if not one.is_dir()}

    def read(self, name: str) -> bytes:
        """Return an entry's content, inflating no more than the size that it declares."""
        entry = self.entries[entry_key(name)]
        # The standard allows these two, and zipfile cannot bound what the others inflate to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("a part is compressed in a way that Office does not use")
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except _ZIP_ERRORS:
            raise damaged("a part cannot be unpacked") from None

    def xml(self, name: str, *, lenient: bool = False) -> Element:
        """Return the root of an XML part. Old Excel's drawings need `lenient` for a bare <br>."""
        self._draft.count_pieces(self.entries[entry_key(name)].file_size // BYTES_PER_PIECE)
        content = self.read(name)
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            content = content.decode("utf-16").encode() if is_utf16 else content
        except UnicodeError:
            raise damaged("a part is not well-formed XML") from None
        if b"<!DOCTYPE" in content:
            raise damaged("a part declares a DTD, which the format forbids")
        nodes = content.count(b"<") - content.count(b"</") + content.count(b"=")
        self._draft.count_pieces(nodes // NODES_PER_PIECE)
        parser = etree.XMLParser(
            encoding="utf-8",
            resolve_entities=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            recover=lenient,
        )
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
                raise limits.past_limit(
                    "A part", 256, "levels of XML, or 10 MB in a text"
                ) from None
            root = None
        if root is None:
            raise damaged("a part is not well-formed XML")
        self._draft.details_removed += content.count(b"<!--")
        return root


def serialise(root: Element) -> bytes:
    """Return an XML part as bytes. VML, whose root has no namespace, takes no declaration."""
    if root.tag == "xml":
        return bytes(etree.tostring(root, encoding="utf-8"))
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True))


def write_archive(target: BinaryIO, entries: Iterable[tuple[str, bytes]]) -> None:
    """Write a new archive, which has none of the old one's times, comments or extra fields."""
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in entries:
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
