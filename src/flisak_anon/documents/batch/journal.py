"""What a batch has done, so that a rerun can skip it.

The journal is kept in the user's cache: the output folder is there to be shared, and even the
digest of a file's name would let a stranger confirm a guess at it.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from flisak_anon.atomic import write_atomically
from flisak_anon.errors import BadInputError
from flisak_anon.resources import cache_folder
from flisak_anon.stored import Strict


class JournalEntry(Strict):
    """One line of a journal. A later line about the same source replaces an earlier one."""

    format_version: Literal[1] = 1
    source: str
    """The digest of the input's path within the batch."""
    output: str
    choices: str
    """The digest of the model and of every option that bears on the output."""
    done: tuple[int, int] | None = None
    """The size and modification time of the input, once its output is in place."""


def digest(*parts: object) -> str:
    """Return a digest of values whose `repr` is stable."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class Journal:
    """The journal of one output folder."""

    def __init__(self, out: Path) -> None:
        self.path = cache_folder() / "batches" / f"{digest(os.fspath(out.resolve()))[:32]}.jsonl"
        self.entries: dict[str, JournalEntry] = {}
        if self.path.exists() and out.exists():
            for line in self.path.read_bytes().splitlines():
                # A line cut short by a kill costs only the file that it was about.
                with suppress(ValidationError):
                    entry = JournalEntry.model_validate_json(line)
                    self.entries[entry.source] = entry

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
