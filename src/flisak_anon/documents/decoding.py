"""Bytes to text, and back in the same encoding and byte order."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.errors import BadInputError

BYTE_ORDER_MARK = "\ufeff"

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARKS = {BYTE_ORDER_MARK.encode(codec): codec for codec in (*_WIDE, "utf-8")}
# chardet chooses among these. Each further candidate makes it wrong more often on short texts.
_CANDIDATES = ("utf-8", "cp1250", "iso-8859-2", "cp1251", *_WIDE)
_SAMPLE_BYTES = 2**17
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# Real text has no C1 control characters. They appear when cp1250 is decoded as ISO-8859-2.
_CONTROLS = re.compile("[\x80-\x9f]")
# <?xml version="1.0" encoding="windows-1250"?>, <meta charset=utf-8>, <meta content="…; charset=…">
_DECLARATION = re.compile(
    rb"""<(?:\?xml\s[^>]{0,100}?encoding|meta\s[^>]{0,200}?charset)\s*=\s*["']?([\w-]+)""", re.I
)
# Charset names that mail programs write, and the Python codec that reads each.
_ALIASES = {
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
    "unicode-1-1-utf-7": "utf-7",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
}


@dataclass(frozen=True)
class Encoding:
    """A codec of fixed byte order, and whether the text begins with a byte-order mark."""

    codec: str
    has_mark: bool = False

    @property
    def charset(self) -> str:
        """The name for a Content-Type header: "windows-1250" for cp1250, "utf-16" with a mark."""
        if self.codec in _WIDE:
            return self.codec[:6] + ("" if self.has_mark else self.codec[7:])
        name = re.sub(r"^cp(?=125\d)", "windows-", self.codec)
        return name.replace("iso8859", "iso-8859").replace("iso2022", "iso-2022").replace("_", "-")

    def decode(self, content: bytes) -> str:
        """Return the text, without its byte-order mark."""
        try:
            return _without_nul(content.decode(self.codec)).removeprefix(BYTE_ORDER_MARK)
        except UnicodeError:
            raise self._undecodable() from None

    def lines(self, source: BinaryIO) -> Iterator[str]:
        """Yield the lines of a stream with their ends, and without the byte-order mark."""
        reader = io.TextIOWrapper(source, self.codec, newline="")
        try:
            line = reader.readline(limits.DOCUMENT_BYTES + 1).removeprefix(BYTE_ORDER_MARK)
            while line:
                if len(line) >= limits.DOCUMENT_BYTES:
                    raise limits.too_large("A line", limits.DOCUMENT_BYTES)
                yield _without_nul(line)
                line = reader.readline(limits.DOCUMENT_BYTES + 1)
        except UnicodeError:
            raise self._undecodable() from None
        finally:
            if not source.closed:
                reader.detach()  # Otherwise the wrapper would close the caller's stream.

    def mark(self) -> bytes:
        """Return the byte-order mark that the text came with, if any."""
        return BYTE_ORDER_MARK.encode(self.codec) if self.has_mark else b""

    def encode(self, text: str) -> bytes:
        """Return text in this encoding, with no mark."""
        try:
            return text.encode(self.codec)
        except UnicodeError:
            raise BadInputError(
                f"The result holds a character that {self.charset} lacks.",
                "Name the original's encoding with --encoding, or save the file as UTF-8.",
            ) from None

    def _undecodable(self) -> BadInputError:
        return BadInputError(
            f"The text is not valid {self.charset} throughout.",
            "Name its encoding with --encoding, or save it again as UTF-8.",
        )


UTF_8 = Encoding("utf-8")


def wide_encoding(source: BinaryIO) -> Encoding | None:
    """Return the encoding of a stream that begins with the mark of UTF-16 or UTF-32."""
    marked = _marked(source.read(4))
    source.seek(0)
    return marked if marked and marked.codec in _WIDE else None


def recode(source: BinaryIO, old: Encoding, target: BinaryIO, new: Encoding) -> None:
    """Copy a text into another encoding."""
    target.write(new.mark())
    target.writelines(map(new.encode, old.lines(source)))


def encoding_of_file(source: BinaryIO, named: str | None, *, is_markup: bool) -> Encoding:
    """Return a file's encoding. Refuse a `named` one that the file's bytes contradict."""
    head = source.read(_SAMPLE_BYTES)
    source.seek(0)
    sample = _sample(source)
    source.seek(0)
    if named is None:
        return _encoding(head, sample, [charset_in_markup(head)] if is_markup else [])
    codec = codecs.lookup(named).name.removesuffix("-sig")
    if marked := _marked(head):
        if marked.codec.startswith(codec):
            return marked
        cause = f"The file's byte-order mark says that it is {marked.charset}, not {named}."
    elif codec in ("utf-16", "utf-32") or (codec in _WIDE and not _fitting(codec, sample)):
        # Almost any bytes decode as UTF-16, and would be written back unmasked.
        cause = f"The file has no byte-order mark, so it is not {named}."
    elif codec != "utf-8" and not sample.isascii() and _fitting("utf-8", sample):
        cause = f"The file is UTF-8, not {named}."
    else:
        return Encoding(codec)
    raise BadInputError(cause, "Leave out --encoding to have each file's encoding detected.")


def encoding_of(content: bytes, charsets: Iterable[str | None] = ()) -> Encoding:
    """Return the encoding of a mail part or an embedded file.

    A byte-order mark decides. Without one, the first of `charsets` that fits is used, and chardet
    is asked only if none does.
    """
    return _encoding(content[:4], _sample(io.BytesIO(content)), charsets)


def decoded(content: bytes, charsets: Iterable[str | None] = ()) -> str | None:
    """Return `content` as text, as `encoding_of` reads it, or None if it is not text."""
    try:
        return encoding_of(content, charsets).decode(content)
    except BadInputError:
        return None


def charset_in_markup(content: bytes) -> str | None:
    """Return the charset that a page or an XML document declares."""
    found = _DECLARATION.search(content, 0, _SAMPLE_BYTES)
    return found[1].decode() if found else None


def _encoding(head: bytes, sample: bytes, charsets: Iterable[str | None]) -> Encoding:
    if marked := _marked(head):
        return marked
    # Any bytes fit a single-byte charset, so UTF-8 that is declared as one must be tried first.
    declared = [*charsets, "utf-8"] if sample.isascii() else ["utf-8", *charsets]
    codec = next(filter(None, (_fitting(name, sample) for name in declared if name)), None)
    return Encoding(codec or _detect(sample))


def _detect(sample: bytes) -> str:
    import chardet

    # chardet would trust a declaration in the text, which has been tried already.
    evidence = _DECLARATION.sub(b"", sample)
    found = chardet.detect(
        evidence, include_encodings=_CANDIDATES, no_match_encoding=None, compat_names=False
    )
    if found["encoding"] is None:
        raise BadInputError(
            "The input holds NUL bytes or other binary data, so it cannot be read as text.",
            "If it is text, name its encoding with --encoding.",
        )
    return codecs.lookup(found["encoding"]).name


def _marked(head: bytes) -> Encoding | None:
    codec = next((codec for mark, codec in _MARKS.items() if head.startswith(mark)), None)
    return Encoding(codec, has_mark=True) if codec else None


def _fitting(charset: str, sample: bytes) -> str | None:
    """Return the codec of a declared charset, if the sample reads as text in it."""
    charset = charset.lower()
    try:
        codec = codecs.lookup(_ALIASES.get(charset) or charset.removeprefix("x-")).name
        "".encode(codec)  # Refuses base64 and the other codecs that are not for text.
        text = codecs.getincrementaldecoder(codec)().decode(sample, len(sample) < _SAMPLE_BYTES)
    except (LookupError, ValueError):
        return None
    codec = codec.removesuffix("-sig")
    # ASCII is read as UTF-8, and UTF-16 or UTF-32 with no byte order needs a byte-order mark.
    if codec in ("ascii", "utf-16", "utf-32") or "\0" in text:
        return None
    if codec in _WIDE:
        return codec if b"\0" in sample else None
    return codec if codec == "utf-8" or not _CONTROLS.search(text) else None


def _sample(source: BinaryIO) -> bytes:
    """Return a sample around the first non-ASCII byte, since encodings agree on ASCII."""
    first = block = source.read(_SAMPLE_BYTES)
    while block and block.isascii():
        block = source.read(_SAMPLE_BYTES)
    if not (found := _NOT_ASCII.search(block)):
        return first
    start = max(0, found.start() - 256) // 4 * 4
    return block[start:] + source.read(start)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise BadInputError(
            "The input holds NUL bytes, so it cannot be read as text.",
            "If it is text, name its encoding with --encoding.",
        )
    return text
