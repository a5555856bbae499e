"""Rewriting a file into a staging folder, from which a finished output moves into place."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from flisak_anon.documents.editors import Editor, ReviewedPassage
from flisak_anon.documents.rewriting import Advance, rewrite
from flisak_anon.documents.settings import Settings
from flisak_anon.documents.summary import Summary
from flisak_anon.errors import BadInputError, FlisakError

_SPOOLED_IN_MEMORY_BYTES = 2**23


class MailboxPiece(NamedTuple):
    """The messages that begin in `size` bytes from `start`, and the number of the first."""

    start: int
    size: int
    first_message: int


@dataclass(frozen=True)
class FileToRewrite:
    """All that a process, here or on a cluster, needs in order to stage one output."""

    source: Path | BinaryIO
    """A file, or what has been read from a pipe."""
    settings: Settings
    staging: Path
    size: int
    masked_path: str | None = None
    """The masked file's path. A mapping uses it to tell apart files whose masked text is equal."""
    piece: MailboxPiece | None = None


@dataclass
class StagedOutput:
    """Files in the staging folder that make one output when joined, or else an error."""

    paths: list[Path] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    error: FlisakError | None = None
    reviewed: list[ReviewedPassage] = field(default_factory=list, repr=False)


def stage(
    file: FileToRewrite, editor: Editor, advance: Advance = lambda size: None
) -> StagedOutput:
    """Rewrite a file. Each attempt writes under a new name, so a cluster may safely try again."""
    staged = file.staging / secrets.token_hex(8)
    editor.summary = Summary()
    editor.begin_document(file.masked_path)
    name = file.source.name if isinstance(file.source, Path) else ""
    try:
        source = file.source.open("rb") if isinstance(file.source, Path) else file.source
        with source, staged.open("x+b") as target:
            if file.piece is None:
                rewrite(source, target, file.settings, editor, name=name, advance=advance)
            else:
                from flisak_anon.documents.mail.mailboxes import rewrite_mailbox

                start, size, first = file.piece
                source.seek(start)
                rewrite_mailbox(
                    source, target, file.settings, editor, advance, size=size, first_number=first
                )
    except (FlisakError, OSError) as error:
        staged.unlink(missing_ok=True)
        return StagedOutput(error=without_name(error) if isinstance(error, OSError) else error)
    return StagedOutput([staged], editor.summary)


def joined(paths: Sequence[Path]) -> Path:
    """Append staged pieces to the first of them, and return it once it is safely on the disk."""
    with paths[0].open("ab") as whole:
        for path in paths[1:]:
            with path.open("rb") as piece:
                shutil.copyfileobj(piece, whole)
            path.unlink()
        whole.flush()
        # The journal is about to call the file done, which must stay true after a power cut.
        os.fsync(whole.fileno())
    return paths[0]


def put_in_place(staged: Path, target: Path | None) -> None:
    """Make a staged file `target` in one step, or copy it to a pipe or to standard output."""
    if target and not is_pipe(target):
        staged.replace(target)
    elif target:
        with staged.open("rb") as whole, target.open("wb") as pipe:
            shutil.copyfileobj(whole, pipe)
    else:
        with staged.open("rb") as whole:
            shutil.copyfileobj(whole, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def is_pipe(path: Path) -> bool:
    """Say whether `path` is a pipe or a device, such as /dev/stdout."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def spooled(pipe: Path | None) -> Iterator[BinaryIO]:
    """Yield all of a pipe, or of standard input, in a stream that can seek.

    The temporary file has no name on disk, so a killed run leaves no originals behind.
    """
    if pipe is None and (sys.stdin is None or sys.stdin.closed):
        raise BadInputError("Standard input is closed.", "Name a file, or pipe the text in.")
    with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY_BYTES) as spool:
        if pipe is None:
            shutil.copyfileobj(sys.stdin.buffer, spool)
        else:
            with pipe.open("rb") as source:
                shutil.copyfileobj(source, spool)
        yield cast(BinaryIO, spool)


def without_name(error: OSError) -> BadInputError:
    """Return an operating system's error without the file's name, which may be personal."""
    return BadInputError(
        f"{error.strerror or 'It cannot be read'}.", "Check its permissions and the free space."
    )
