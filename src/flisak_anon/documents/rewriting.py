"""The steps that every document takes: find its format, read it, edit it and write it back."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.documents.decoding import UTF_8, Encoding, encoding_of_file, recode, wide_encoding
from flisak_anon.documents.draft import Draft, ReadRecord, Render
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.embedded import mark_for, read_file
from flisak_anon.documents.registry import Format, FormatEntry, format_of_file
from flisak_anon.documents.settings import Settings

# CSV and JSON Lines are edited in chunks, large enough to fill the model's batches and no larger.
_CHUNK_CHARACTERS = 100_000
_CHUNK_RECORDS = 1_000
_CHUNK_PIECES = 50_000
_BLOCK_BYTES = 2**16

Advance = Callable[[float], None]
"""Moves the progress bar on by this many bytes of input."""


def rewrite(
    source: BinaryIO,
    target: BinaryIO,
    settings: Settings,
    editor: Editor,
    *,
    name: str = "",
    advance: Advance = lambda size: None,
) -> FormatEntry:
    """Write `source` to `target` as `editor` changes it, and return the format it was read in.

    `source` can seek and is at its start. `name` is its file name, if it has one. `target` can be
    read back. After an error it holds a part of the result, and must be thrown away.
    """
    entry = format_of_file(source, name, settings.format)
    if editor.restoring:
        editor.identify(source)
    is_mail = entry.name in (Format.EML, Format.MBOX)
    if is_mail and (wide := wide_encoding(source)):
        # Notepad and PowerShell can save a mail as UTF-16, which the mail parser cannot read.
        # A document that came in memory, as an upload does, never touches the disk.
        scratch = io.BytesIO if isinstance(source, io.BytesIO) else TemporaryFile
        with scratch() as narrow, scratch() as edited:
            recode(source, wide, narrow, UTF_8)
            narrow.seek(0)
            entry = format_of_file(narrow, name, entry.name)
            _rewrite_as(entry, narrow, edited, settings, editor, advance)
            edited.seek(0)
            recode(edited, UTF_8, target, wide)
    else:
        _rewrite_as(entry, source, target, settings, editor, advance)
    if not editor.restoring:
        editor.identify(target)
    return entry


@contextmanager
def _refusing_deep_nesting() -> Iterator[None]:
    """Each format limits its own depth, but deep documents inside each other add up."""
    try:
        yield
    except RecursionError:
        raise limits.PastLimitError(
            "The documents inside this one are nested too deeply.", "Mask them one by one."
        ) from None


@_refusing_deep_nesting()
def _rewrite_as(
    entry: FormatEntry,
    source: BinaryIO,
    target: BinaryIO,
    settings: Settings,
    editor: Editor,
    advance: Advance,
) -> None:
    encoding = None
    if entry.reads != "bytes":
        encoding = encoding_of_file(
            source, settings.named_encoding, is_markup=entry.declares_charset
        )
    if entry.name == Format.MBOX:
        from flisak_anon.documents.mail.mailboxes import rewrite_mailbox

        rewrite_mailbox(source, target, settings, editor, advance)
    elif encoding and entry.reads == "lines":
        target.write(mark_for(entry, encoding))
        _rewrite_records(source, target, entry, encoding, settings, editor, advance)
    else:
        draft = Draft(settings, restoring=editor.restoring)
        write = read_file(draft, entry, source, encoding)
        editor.edit(draft)
        write(target)
        editor.summary.messages += entry.name in (Format.EML, Format.MSG)
        advance(source.seek(0, io.SEEK_END))


def _rewrite_records(
    source: BinaryIO,
    target: BinaryIO,
    entry: FormatEntry,
    encoding: Encoding,
    settings: Settings,
    editor: Editor,
    advance: Advance,
) -> None:
    _reserve_placeholders(source, editor)
    records = entry.load_reader()(encoding.lines(source), settings.columns)
    done = 0
    for draft, renders in _chunks(records, settings, editor):
        editor.edit(draft)
        target.write(encoding.encode("".join(render() for render in renders)))
        advance(source.tell() - done)
        done = source.tell()


def _reserve_placeholders(source: BinaryIO, editor: Editor) -> None:
    """Scan the whole file for placeholders, so that no chunk reuses one from a later chunk."""
    overlap = b""
    while block := source.read(_BLOCK_BYTES):
        # Placeholders are ASCII, so dropping NUL bytes is enough to find them in UTF-16 too.
        editor.reserve_placeholders((overlap + block).replace(b"\0", b"").decode("latin-1"))
        overlap = block[-256:]
    source.seek(0)


def _chunks(
    records: Iterable[ReadRecord], settings: Settings, editor: Editor
) -> Iterator[tuple[Draft, list[Render]]]:
    draft, renders = Draft(settings, restoring=editor.restoring), []
    for read_record in records:
        renders.append(read_record(draft))
        is_full = draft.characters >= _CHUNK_CHARACTERS or draft.pieces >= _CHUNK_PIECES
        if is_full or len(renders) == _CHUNK_RECORDS:
            yield draft, renders
            draft, renders = Draft(settings, restoring=editor.restoring), []
    if renders:
        yield draft, renders
