"""A document taken apart into passages of plain text.

A document goes through three steps. The reader of its format adds each passage to a `Draft`, and
returns a `Render` or `Write` function. An editor then masks or restores all the passages together,
by giving each its edits. Last, that function is called, and writes the document with those edits.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from flisak_anon.documents import limits
from flisak_anon.documents.escapes import Escapes, apply_edits
from flisak_anon.documents.settings import Settings
from flisak_anon.errors import BadInputError
from flisak_anon.masking.rewriting import Edit, Rewritten

Render = Callable[[], str]
"""Returns some text with its edits. It is called once the draft has been edited."""
Write = Callable[[BinaryIO], object]
"""Writes a file with its edits, to a stream that can seek."""
ReadRecord = Callable[["Draft"], Render]
"""Adds one record of a streamed file to a draft."""


@dataclass(slots=True, repr=False)
class Passage:
    """Decoded text. `label`, `kind` and `read` are those of `masking.Field`."""

    text: str
    place: str
    """Where it is in the document, such as "Subject" or "Line 7"."""
    label: str = ""
    kind: str | None = None
    read: bool = True
    is_output: bool = True
    """False for text that is never written, and only supplies a name to look for elsewhere."""
    edits: Sequence[Edit] = ()


@dataclass(slots=True, repr=False)
class _EscapedText:
    """A passage's `Render`. There may be a million, and a closure would take far more memory."""

    source: str
    escapes: Escapes | None
    write: Callable[[str], str]
    passage: Passage

    def __call__(self) -> str:
        if not self.passage.edits:
            return self.source
        view = Rewritten(self.source, self.escapes.find(self.source) if self.escapes else ())
        edits = (
            Edit(*view.to_original(start, end), self.write(new))
            for start, end, new in self.passage.edits
        )
        return apply_edits(self.source, edits)


class Draft:
    """The passages of one message or document, or of one chunk of a streamed one."""

    def __init__(self, settings: Settings, *, restoring: bool = False, title: str = "") -> None:
        self.title = title
        self.settings = settings
        self.restoring = restoring
        self.passages: list[Passage] = []
        self.characters = 0
        self.pieces = 0
        self.place = ""
        """The `place` of the passages that are added next. The review page shows it."""
        self.is_plain_text = False
        """Whether the whole document is one passage, which `Restorer` needs to know."""
        self.attachments_removed = 0
        self.attachments_kept = 0
        self.details_removed = 0
        self._embedding = 0
        self._unpacked_bytes = 0

    def add(
        self, text: str, *, label: str = "", kind: str | None = None, read: bool = True
    ) -> Passage:
        """Add a passage, whose edits the caller will write back."""
        passage = Passage(text, self.place, label, kind, read)
        self.count_pieces()
        if text and not text.isspace():
            self.passages.append(passage)
            self.characters += len(text)
            if self.characters > limits.CHARACTERS:
                raise limits.past_limit("The document", limits.CHARACTERS, "characters of text")
        return passage

    def count_pieces(self, count: int = 1) -> None:
        """Count cells, tags and the like that a reader holds in memory, up to `limits.PIECES`."""
        self.pieces += count
        if self.pieces > limits.PIECES:
            raise limits.past_limit("The document", limits.PIECES, "cells, values and tags")

    def text(
        self,
        source: str,
        escapes: Escapes | None = None,
        write: Callable[[str], str] = str,
        *,
        label: str = "",
        kind: str | None = None,
        read: bool | Callable[[str], bool] = True,
    ) -> Render:
        """Add `source` as a passage, and return the function that gives it back edited.

        The editor sees the text with its `escapes` decoded. `write` escapes each replacement, and
        all else is copied from `source` unchanged. `read` says whether the model reads the text,
        and may be a function that decides from the decoded text.
        """
        text = source
        if escapes:
            found = list(islice(escapes.find(source), limits.PIECES + 1))
            if len(found) > limits.PIECES:
                raise limits.past_limit("A text", limits.PIECES, "escapes")
            text = apply_edits(source, found)
            text = text if self.restoring else escapes.recase(text)
        if callable(read):
            read = not self.restoring and read(text)
        return _EscapedText(
            source, escapes, write, self.add(text, label=label, kind=kind, read=read)
        )

    def keeps_attachment(self) -> bool:
        """Count one attachment or picture that cannot be read, and return whether to keep it."""
        if self.restoring:
            return True
        self.attachments_kept += self.settings.keep_attachments
        self.attachments_removed += not self.settings.keep_attachments
        return self.settings.keep_attachments

    def unpack(self, size: int) -> None:
        """Count `size` bytes that are about to be decompressed, and refuse too many."""
        self._unpacked_bytes += size
        if self._unpacked_bytes > limits.UNPACKED_BYTES:
            raise limits.too_large("Unpacked, the document", limits.UNPACKED_BYTES)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Try a reader. If it refuses its input, undo what it added and carry on.

        Passing a limit is still an error of the whole document.
        """
        count, place = len(self.passages), self.place
        counters = self.attachments_removed, self.attachments_kept, self.details_removed
        try:
            yield
        except limits.PastLimitError:
            raise
        except BadInputError:
            self.attachments_removed, self.attachments_kept, self.details_removed = counters
            self.place = place
            del self.passages[count:]

    @property
    def is_embedded(self) -> bool:
        """Whether the reader is in a file or value that lies inside another."""
        return self._embedding > 0

    @contextmanager
    def embedded(self) -> Iterator[None]:
        """Enter one format inside another, such as HTML in a JSON string."""
        if self._embedding == limits.EMBEDDING:
            raise limits.past_limit(
                "The document", limits.EMBEDDING, "levels of one format in another"
            )
        self._embedding += 1
        try:
            yield
        finally:
            self._embedding -= 1


def rewritten(source: str, parts: Sequence[tuple[int, int, Render]]) -> Render:
    """Return a `Render` of `source` that replaces each (start, end) by its own render's text."""
    return lambda: apply_edits(source, (Edit(start, end, render()) for start, end, render in parts))
