"""The properties of a .msg file, as [MS-OXMSG] stores them.

The file is a small file system. A message, each of its recipients and each attachment is a folder,
with a stream for each long property and one table of the short ones.
"""

import struct
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, BinaryIO

import olefile

from flisak_anon.documents.decoding import decoded
from flisak_anon.documents.draft import Draft
from flisak_anon.errors import BadInputError


class PidTag(IntEnum):
    """The properties that are read. [MS-OXPROPS] has them under these names, after "PidTag"."""

    IMPORTANCE = 0x0017
    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    CLIENT_SUBMIT_TIME = 0x0039
    SENT_REPRESENTING_NAME = 0x0042
    REPLY_RECIPIENT_NAMES = 0x0050
    SENT_REPRESENTING_EMAIL_ADDRESS = 0x0065
    TRANSPORT_MESSAGE_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_EMAIL_ADDRESS = 0x0C1F
    MESSAGE_DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    RTF_COMPRESSED = 0x1009
    HTML = 0x1013
    INTERNET_MESSAGE_ID = 0x1035
    INTERNET_REFERENCES = 0x1039
    IN_REPLY_TO_ID = 0x1042
    DISPLAY_NAME = 0x3001
    EMAIL_ADDRESS = 0x3003
    ATTACH_DATA = 0x3701
    ATTACH_FILENAME = 0x3704
    ATTACH_LONG_FILENAME = 0x3707
    ATTACH_MIME_TAG = 0x370E
    ATTACH_CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODEPAGE = 0x3FDE
    MESSAGE_CODEPAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    SENT_REPRESENTING_SMTP_ADDRESS = 0x5D02


_TABLE = "__properties_version1.0"
_UNICODE, _EIGHT_BIT, _BINARY, _FOLDER = "001f", "001e", "0102", "000d"
# The size of the table's header in a message, an embedded message, and a recipient or attachment.
_MESSAGE_HEADER, _EMBEDDED_HEADER, _CHILD_HEADER = 32, 24, 8
_ENTRY = struct.Struct("<2xH4xQ")
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)

# Windows's numbers for the charsets that Python does not call "cp" and the number.
_CHARSETS = {
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    20127: "ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
}
# Outlook keeps 8-bit text in the Windows code page of the charset that the mail travelled in.
_WINDOWS_CODE_PAGES = {
    **dict.fromkeys((28591, 28605), 1252),
    **dict.fromkeys((28595, 20866, 21866), 1251),
    **dict.fromkeys((50220, 50221, 50222, 51932), 932),
    28592: 1250,
    28594: 1257,
    28597: 1253,
    28599: 1254,
    51949: 949,
}


def charset_of(code_page: int) -> str:
    """Return the name of a Windows code page."""
    return _CHARSETS.get(code_page, f"cp{code_page}")


def damaged() -> BadInputError:
    """Return the refusal of a file that cannot be read."""
    return BadInputError(
        "The file is damaged, or is not an Outlook message.", "Save the message from Outlook again."
    )


class Properties:
    """A message, a recipient or an attachment."""

    def __init__(
        self, draft: Draft, folder: Any, path: list[str], header: int, charsets: Sequence[str] = ()
    ) -> None:
        self._draft = draft
        self._file = folder.olefile
        self._entries = {entry.name.lower(): entry for entry in folder.kids}
        self._path = path
        table = (self._stream(_TABLE) or b"")[header:]
        self._numbers = dict(_ENTRY.iter_unpack(table[: len(table) - len(table) % _ENTRY.size]))
        internet = self.number(PidTag.INTERNET_CODEPAGE)
        pages = self.number(PidTag.MESSAGE_CODEPAGE), _WINDOWS_CODE_PAGES.get(internet, internet)
        self._charsets = [*(charset_of(page) for page in pages if page), *charsets]

    @classmethod
    def of_file(cls, draft: Draft, source: BinaryIO) -> "Properties":
        """Open a .msg file."""
        try:
            # By default, olefile returns what there is of a stream that is cut short.
            root = olefile.OleFileIO(source, raise_defects=olefile.DEFECT_INCORRECT).root
        except Exception:  # noqa: BLE001 (olefile raises errors of every kind on a damaged file)
            raise damaged() from None
        if _TABLE not in root.kids_dict:
            raise damaged()
        named = draft.settings.named_encoding
        return cls(draft, root, [], _MESSAGE_HEADER, [named] if named else [])

    def text(self, *tags: PidTag) -> str:
        """Return the first of these properties that has any text."""
        for tag in tags:
            text: str | None = None
            if wide := self._stream(_name(tag, _UNICODE)):
                text = wide.decode("utf-16-le", "replace").replace("\0", "")
            elif narrow := self._stream(_name(tag, _EIGHT_BIT)):
                text = self.decode(narrow)
            if text:
                return text
        return ""

    def decode(self, content: bytes, first_choices: Sequence[str] = ()) -> str:
        """Return 8-bit text, which is in the message's code page if that fits."""
        text = decoded(content.replace(b"\0", b""), [*first_choices, *self._charsets])
        if text is None:
            raise BadInputError(
                "The message has text in an unknown code page.", "Name it with --encoding."
            )
        return text

    def binary(self, tag: PidTag) -> bytes | None:
        """Return a property's bytes."""
        return self._stream(_name(tag, _BINARY))

    def number(self, tag: PidTag, default: int = 0) -> int:
        """Return a 32-bit property."""
        return int(self._numbers.get(tag, default)) & 0xFFFFFFFF

    def time(self, tag: PidTag) -> datetime | None:
        """Return a moment, which is stored in tenths of a microsecond."""
        seconds = self._numbers.get(tag, 0) // 10**7
        is_a_date = 0 < seconds < (datetime(4500, 1, 1, tzinfo=UTC) - _EPOCH).total_seconds()
        return _EPOCH + timedelta(seconds=seconds) if is_a_date else None

    def folders(self, prefix: str) -> list[str]:
        """Return the names of the recipients' folders ("__recip") or attachments' ("__attach")."""
        return sorted(name for name in self._entries if name.startswith(prefix))

    def child(self, name: str, header: int = _CHILD_HEADER) -> "Properties":
        """Return a recipient or an attachment."""
        entry = self._entries[name]
        return Properties(self._draft, entry, [*self._path, name], header, self._charsets)

    def embedded_message(self) -> "Properties | None":
        """Return the message that this attachment is, if it is one."""
        name = _name(PidTag.ATTACH_DATA, _FOLDER)
        is_message = name in self._entries and _TABLE in self._entries[name].kids_dict
        return self.child(name, _EMBEDDED_HEADER) if is_message else None

    def _stream(self, name: str) -> bytes | None:
        if name not in self._entries:
            return None
        # Any number of streams can point at the same bytes, so they count as if unpacked.
        self._draft.unpack(self._entries[name].size)
        try:
            content: bytes = self._file.openstream([*self._path, name]).read()
        except Exception:  # noqa: BLE001 (as above)
            raise damaged() from None
        return content


def _name(tag: PidTag, type_: str) -> str:
    return f"__substg1.0_{tag:04x}{type_}"
