"""What a batch has written, so that a rerun can skip it, and replaces no file but its own.

The journal is kept in the user's cache: the output folder is there to be shared, and even the
digest of a file's name would let a stranger confirm a guess at it.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from flisak_anon.atomic import write_atomically
from flisak_anon.documents.batch.destinations import locked
from flisak_anon.errors import BadInputError
from flisak_anon.resources import cache_folder
from flisak_anon.stored import Strict


class JournalEntry(Strict):
    """One line of a journal. A later line about the same source replaces an earlier one."""

    format_version: Literal[1, 2] = 2
    source: str
    """The digest of the input's path within the batch."""
    output: str
    """The output's path within the folder. Empty for a restored file, whose name is personal."""
    choices: str
    """The digest of the model and of every option that the output depends on."""
    done: tuple[int, int] | None = None
    """The size and modification time of the input, once its output is in place."""
    origin: str | None = None
    """The digest of the input's absolute path. Version 1 has none."""
    content: str | None = None
    """The digest of the output as it was written. Version 1 has none."""

    def finished(self, done: tuple[int, int] | None, output: Path) -> Self:
        """Return this entry as it stands once `output` has been written."""
        return self.model_copy(update={"done": done, "content": file_digest(output)})

    def wrote(self, path: Path) -> bool:
        """Say whether the file at `path` is this entry's output, unchanged since."""
        if self.done is None or not path.is_file():
            return False
        return self.content is None or self.content == file_digest(path)


def digest(*parts: object) -> str:
    """Return a digest of values whose `repr` is stable."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Return a digest of a file's content."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Journal:
    """The journal of one output folder."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self.path = cache_folder() / "batches" / f"{digest(os.fspath(out.resolve()))[:32]}.jsonl"
        self.entries: dict[str, JournalEntry] = {}

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Wait until no other run uses the folder, read the entries, and hold the folder."""
        with locked(self._out / "flisak-anon", "the output folder"):
            # Once the folder has been emptied, the entries describe nothing.
            has_outputs = any(path.suffix != ".lock" for path in self._out.iterdir())
            if self.path.exists() and has_outputs:
                for line in self.path.read_bytes().splitlines():
                    # A killed run may leave half a line. That one file is then done again.
                    with suppress(ValidationError):
                        entry = JournalEntry.model_validate_json(line)
                        self.entries[entry.source] = entry
            yield

    def forget_choices(self) -> None:
        """Make every earlier output count as one made under other options."""
        self.entries = {k: e.model_copy(update={"choices": ""}) for k, e in self.entries.items()}

    def start(self, entries: Iterable[JournalEntry]) -> None:
        """Write the journal afresh, with the entries of the batch that begins."""
        self.entries |= {entry.source: entry for entry in entries}
        try:
            write_atomically(self.path, _lines(self.entries.values()), private=True)
        except OSError as error:
            raise BadInputError(
                f"Cannot keep the batch's journal in {self.path.parent}: {error.strerror}.",
                "Set FLISAK_CACHE to a folder that you can write to.",
            ) from None

    def add(self, entries: Iterable[JournalEntry]) -> None:
        """Append entries."""
        with self.path.open("ab") as stream:
            stream.write(_lines(entries))


def _lines(entries: Iterable[JournalEntry]) -> bytes:
    return "".join(f"{entry.model_dump_json()}\n" for entry in entries).encode()
