"""Bytes to text and back, for the formats that declare no encoding of their own."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.errors import BadInputError

_BOM = "\ufeff"
_NAME_IT = "Name its encoding with --encoding: cp1250 is common, and Windows also writes utf-16."


class TextPipe:
    """Reads a stream as text, and writes text to another in the same encoding.

    Line ends pass as they are. So does a byte-order mark if `keep_bom`: Excel relies on it.
    """

    def __init__(
        self, source: BinaryIO, target: BinaryIO, encoding: str, *, keep_bom: bool
    ) -> None:
        self._encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        self._source = source
        self._target = target
        self._encoder = codecs.getincrementalencoder(self._encoding)()
        self._keep_bom = keep_bom

    def whole(self) -> str:
        """Return all of the text."""
        content = self._source.read(limits.DOCUMENT_BYTES + 1)
        if len(content) > limits.DOCUMENT_BYTES:
            raise limits.too_large("The document", limits.DOCUMENT_BYTES)
        try:
            return self._without_bom(_without_nul(content.decode(self._encoding)))
        except UnicodeError:
            raise self._undecodable() from None

    def lines(self) -> Iterator[str]:
        """Yield the lines, with their ends."""
        reader = io.TextIOWrapper(self._source, self._encoding, newline="")
        try:
            line = self._without_bom(reader.readline(limits.DOCUMENT_BYTES + 1))
            while line:
                if len(line) >= limits.DOCUMENT_BYTES:
                    raise limits.too_large("A line", limits.DOCUMENT_BYTES)
                yield _without_nul(line)
                line = reader.readline(limits.DOCUMENT_BYTES + 1)
        except UnicodeError:
            raise self._undecodable() from None
        finally:
            if not self._source.closed:
                reader.detach()  # Or the wrapper would close a stream that is the caller's.

    def write(self, text: str) -> None:
        """Write text."""
        try:
            self._target.write(self._encoder.encode(text))
        except UnicodeError:
            raise BadInputError(
                f"The result holds a character that {self._encoding} lacks.",
                "Save the file as UTF-8 and try again.",
            ) from None

    def _without_bom(self, text: str) -> str:
        if self._keep_bom and text.startswith(_BOM):
            self.write(_BOM)
        return text.removeprefix(_BOM)

    def _undecodable(self) -> BadInputError:
        return BadInputError(f"The text is not valid {self._encoding}.", _NAME_IT)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise BadInputError("The input holds NUL bytes, so it is not text as it stands.", _NAME_IT)
    return text
