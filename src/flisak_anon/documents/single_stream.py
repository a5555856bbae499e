"""One document from a file or standard input, to a file or standard output."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from flisak_anon.atomic import atomic_file
from flisak_anon.documents.batch.listing import is_in_maildir
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.settings import Format, Settings, format_of
from flisak_anon.documents.streams import rewrite
from flisak_anon.errors import BadInputError
from flisak_anon.progress import progress

_SPOOLED_IN_MEMORY_BYTES = 2**20
_WORTH_A_PROGRESS_BAR_BYTES = 2**18


def _format(source: Path | None, settings: Settings, editor: Editor) -> Format:
    if source is None or not source.is_file():  # Standard input and pipes have no extension.
        return settings.format or Format.TEXT
    chosen = settings.format or (Format.EML if is_in_maildir(source.absolute()) else None)
    try:
        return format_of(source.name, chosen)
    except BadInputError as error:
        from flisak_anon.documents.batch.naming import edited_name

        name = source.name if editor.restoring else edited_name(source.name, editor)
        raise BadInputError(f"{name}: {error.cause}", error.remedy) from None


def rewrite_one(
    source: Path | None,
    target: Path | None,
    settings: Settings,
    editor: Editor,
    before_output: Callable[[], None] | None = None,
) -> None:
    """Rewrite a document. Nothing is output unless all of it, and `before_output`, succeeds."""
    format_ = _format(source, settings, editor)
    with _whole_or_nothing(target) as output:
        with ExitStack() as stack:
            stream = stack.enter_context(source.open("rb")) if source else sys.stdin.buffer
            size = source.stat().st_size if source else 0
            advance = None
            if size >= _WORTH_A_PROGRESS_BAR_BYTES:
                description = "Restoring" if editor.restoring else "Masking"
                advance = stack.enter_context(progress(description, size))
            rewrite(stream, output, format_, settings, editor, advance=advance)
        if before_output:
            before_output()


@contextmanager
def _whole_or_nothing(target: Path | None) -> Iterator[BinaryIO]:
    if target and (target.is_file() or not target.exists()):
        with atomic_file(target) as output:
            yield output
        return
    # What has gone down a pipe cannot be taken back.
    with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY_BYTES) as spool, ExitStack() as stack:
        yield cast(BinaryIO, spool)
        spool.seek(0)
        pipe = stack.enter_context(target.open("wb")) if target else sys.stdout.buffer
        shutil.copyfileobj(spool, pipe)
        pipe.flush()
