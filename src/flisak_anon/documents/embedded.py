"""Reading a whole file into a draft, whether it stands alone or lies inside another file."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.documents.decoding import Encoding, charset_in_markup, encoding_of
from flisak_anon.documents.draft import Draft, Render, Write
from flisak_anon.documents.registry import FormatEntry, format_of_attachment
from flisak_anon.errors import BadInputError


@dataclass(frozen=True)
class EmbeddedFile:
    """A file inside another that will be in the output."""

    render: Callable[[], bytes]
    """Returns the file, once the draft has been edited."""
    format: FormatEntry | None = None
    """None for a file that is kept as it is, unread."""


def read_embedded(
    draft: Draft, content: bytes, *, name: str = "", media_type: str = "", charset: str = ""
) -> EmbeddedFile | None:
    """Read a file that is inside another. Return None if it must be removed, and count it.

    A file that has no reader, is damaged or is locked is removed, unless the user keeps such
    files. One that is past a limit is an error of the whole document.
    """
    with draft.attempt():
        source = io.BytesIO(content)
        entry = format_of_attachment(source, name, media_type)
        if entry and (entry.restores or not draft.restoring):
            with draft.embedded():
                encoding = None
                if entry.reads != "bytes":
                    encoding = encoding_of_part(draft, entry, content, [charset])
                write = read_file(draft, entry, source, encoding)
            return EmbeddedFile(lambda: as_bytes(write), entry)
    return EmbeddedFile(lambda: content) if draft.keeps_attachment() else None


def read_file(
    draft: Draft, entry: FormatEntry, source: BinaryIO, encoding: Encoding | None = None
) -> Write:
    """Read a file whose format is known. A text format needs its `encoding`."""
    if source.seek(0, io.SEEK_END) > entry.largest_bytes:
        raise limits.too_large("The document", entry.largest_bytes)
    source.seek(0)
    if draft.restoring and not entry.restores:
        raise BadInputError(
            f"A {entry.name.upper()} file cannot be restored.",
            f"Restore the {entry.output_extension} file that masking it gave."
            if entry.output_extension
            else "Its text was painted over. Copy the text out, and restore that.",
        )
    if encoding is None:
        write: Write = entry.load_reader()(draft, source)
        return write
    render = read_decoded(draft, entry, encoding.decode(source.read()))
    return lambda target: target.write(mark_for(entry, encoding) + encoding.encode(render()))


def read_decoded(draft: Draft, entry: FormatEntry, text: str) -> Render:
    """Read the text of a file in a text format."""
    if entry.reads == "text":
        render: Render = entry.load_reader()(draft, text)
        return render
    records = entry.load_reader()(io.StringIO(text, newline=""), ())
    renders = []
    for read_record in records:
        draft.count_pieces()
        renders.append(read_record(draft))
    return lambda: "".join(render() for render in renders)


def encoding_of_part(
    draft: Draft, entry: FormatEntry, content: bytes, charsets: Sequence[str]
) -> Encoding:
    """Return the encoding of text inside another file, which may have declared `charsets`."""
    own = charset_in_markup(content) if entry.declares_charset else None
    return encoding_of(content, [*charsets, own, draft.settings.named_encoding])


def mark_for(entry: FormatEntry, encoding: Encoding) -> bytes:
    """Return the output's byte-order mark. Only that of UTF-8 is ever dropped."""
    return encoding.mark() if entry.keeps_byte_order_mark or encoding.codec != "utf-8" else b""


def as_bytes(write: Write) -> bytes:
    """Return what `write` writes."""
    target = io.BytesIO()
    write(target)
    return target.getvalue()
