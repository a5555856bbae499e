"""A document taken apart into passages of plain text.

A reader adds a source's passages to a `Draft` and returns a function. An editor then masks or
restores all the passages together, and the function writes the source back with their edits.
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
"""Returns a piece of text with its edits."""
Write = Callable[[BinaryIO], object]
"""Writes a file with its edits, to a stream that can seek."""
ReadRecord = Callable[["Draft"], Render]
"""Adds one record of a streamed file to a draft."""


@dataclass(slots=True, repr=False)
class Passage:
    """Decoded text. `label`, `kind` and `read` are those of `masking.Field`."""

    text: str
    place: str
    label: str = ""
    kind: str | None = None
    read: bool = True
    is_output: bool = True
    """False for a hint, which only tells the editor of a name to look for elsewhere."""
    edits: Sequence[Edit] = ()


@dataclass(slots=True, repr=False)
class _EscapedText:
    """The render of a passage. A document may have a million, and closures are far larger."""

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
        """Where the reader is, in words for the review page."""
        self.is_plain_text = False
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
        """Count things that a reader keeps in memory, such as tags, and refuse too many."""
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
        """Add text spelt with `escapes`; `write` spells what is put in. The rest stays as it is."""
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
        """Count content that cannot be read, and say whether it stays."""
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
        """Swallow a reader's refusal and forget what it added, unless a limit was passed."""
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
    """Return a render of `source` in which each range, in order, has a render of its own."""
    return lambda: apply_edits(source, (Edit(start, end, render()) for start, end, render in parts))
