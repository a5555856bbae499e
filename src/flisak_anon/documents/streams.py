"""One document from a stream to a stream, whatever its format."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, TypeVar

from flisak_anon.documents import limits
from flisak_anon.documents.decoding import TextPipe
from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.settings import Format, Settings, refuse_binary
from flisak_anon.errors import BadInputError

_Record = TypeVar("_Record")

# A stretch of a streamed file: enough to fill the model's batches, little enough to hold.
_STRETCH_CHARACTERS = 100_000
_STRETCH_RECORDS = 1_000
_BUFFER_BYTES = 2**16

Advance = Callable[[float], None]


class _Metered(io.RawIOBase):
    """Reads at most `size` bytes, and reports each read."""

    def __init__(self, source: BinaryIO, size: int | None, advance: Advance | None) -> None:
        self._source, self._left, self._advance = source, size, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        content = self._source.read(
            len(buffer) if self._left is None else min(len(buffer), self._left)
        )
        buffer[: len(content)] = content
        if self._left is not None:
            self._left -= len(content)
        if self._advance:
            self._advance(len(content))
        return len(content)


def rewrite(
    source: BinaryIO,
    target: BinaryIO,
    format_: Format,
    settings: Settings,
    editor: Editor,
    *,
    size: int | None = None,
    first_message: int = 1,
    advance: Advance | None = None,
) -> None:
    """Write `source`, or its next `size` bytes, to `target` as `editor` changes it.

    After an error, `target` holds a part of the result, and must be thrown away. Each format's
    reader is imported here, when it is needed, so that one short mail does not wait for them all.
    """
    editor.begin_document()
    if format_ in (Format.CSV, Format.JSONL) and source.seekable():
        _look_ahead(source, editor)
    stream = io.BufferedReader(_Metered(source, size, advance), _BUFFER_BYTES)
    refuse_binary(stream.peek(8))
    if format_ == Format.MBOX:
        from flisak_anon.documents.mail.mailboxes import rewrite_mailbox

        rewrite_mailbox(stream, target, settings, editor, first_message)
    elif format_ == Format.EML:
        from flisak_anon.documents.mail.message import read_message

        draft = Draft(settings, restoring=editor.restoring)
        message = read_message(draft, stream.read(limits.MESSAGE_BYTES + 1))
        editor.edit(draft)
        editor.summary.messages += 1
        target.write(message())
    else:
        # RFC 8259 forbids writing a byte-order mark, and parsers trip over one.
        keep_bom = format_ not in (Format.JSON, Format.JSONL)
        pipe = TextPipe(stream, target, settings.encoding, keep_bom=keep_bom)
        _rewrite_text(pipe, format_, settings, editor)


def _look_ahead(source: BinaryIO, editor: Editor) -> None:
    start, overlap = source.tell(), b""
    while block := source.read(_BUFFER_BYTES):
        editor.look_ahead((overlap + block).decode("latin-1"))
        overlap = block[-64:]
    source.seek(start)


def _rewrite_text(pipe: TextPipe, format_: Format, settings: Settings, editor: Editor) -> None:
    match format_:
        case Format.CSV:
            from flisak_anon.documents.formats.csv_table import Table

            table = Table(pipe.lines(), settings.columns)
            _rewrite_records(table.records, table.read, pipe, settings, editor)
        case Format.JSONL:
            from flisak_anon.documents.formats.json_text import read_json_line

            _rewrite_records(enumerate(pipe.lines(), 1), read_json_line, pipe, settings, editor)
        case Format.JSON:
            from flisak_anon.documents.formats.json_text import read_json

            _rewrite_records([pipe.whole()], read_json, pipe, settings, editor)
        case Format.HTML:
            from flisak_anon.documents.formats.html_text import read_html

            _rewrite_records([pipe.whole()], read_html, pipe, settings, editor)
        case _:
            _rewrite_records([pipe.whole()], _read_text, pipe, settings, editor)


def _read_text(draft: Draft, text: str) -> Render:
    # Its base64 and quoted-printable would pass for text with no names in it.
    head = text[:_BUFFER_BYTES].replace("\r\n", "\n").partition("\n\n")[0].lower()
    is_mime = "\nmime-version:" in f"\n{head}" or "\ncontent-transfer-encoding:" in head
    if is_mime and draft.settings.format is None and not draft.restoring:
        raise BadInputError(
            "This is a mail with MIME headers; read as plain text, its encoded parts would leak.",
            "Pass --format eml or --format mbox, or --format text if you mean it.",
        )
    draft.is_plain_text = True
    return draft.text(text)


def _rewrite_records(
    records: Iterable[_Record],
    read: Callable[[Draft, _Record], Render],
    pipe: TextPipe,
    settings: Settings,
    editor: Editor,
) -> None:
    def stretches() -> Iterator[tuple[Draft, list[Render]]]:
        draft, renders = Draft(settings, restoring=editor.restoring), []
        for record in records:
            renders.append(read(draft, record))
            if draft.characters >= _STRETCH_CHARACTERS or len(renders) == _STRETCH_RECORDS:
                yield draft, renders
                draft, renders = Draft(settings, restoring=editor.restoring), []
        if renders:
            yield draft, renders

    for draft, renders in stretches():
        editor.edit(draft)
        pipe.write("".join(render() for render in renders))
