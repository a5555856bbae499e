"""What is done to a draft's passages: masking them, or restoring them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, Protocol

from flisak_anon.documents.draft import Draft
from flisak_anon.documents.large_documents import fits_one_batch, mask_in_batches
from flisak_anon.documents.summary import Summary
from flisak_anon.masking.fields import Field
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.respelling import kind_in
from flisak_anon.masking.rewriting import Edit

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.result import MaskResult, NearMiss, Span


class ReviewedPassage(NamedTuple):
    """An original passage for the reports, with its hidden spans and its near misses."""

    title: str
    place: str
    label: str
    text: str
    spans: Sequence["Span"]
    near_misses: Sequence["NearMiss"] = ()


class Editor(Protocol):
    """Gives the passages of a draft their edits, and counts the edits in `summary`."""

    restoring: bool
    summary: Summary

    def begin_document(self, masked_path: str | None = None) -> None:
        """Start another document. `masked_path` is where its masked file is, or will be."""

    def identify(self, masked: BinaryIO) -> None:
        """Take the masked document's bytes, by which a mapping recognises it without a path."""

    def reserve_placeholders(self, text: str) -> None:
        """Take text from further on in the document, which may already hold placeholders."""

    def edit(self, draft: Draft) -> None:
        """Edit the next chunk of the document."""

    def edit_messages(self, drafts: Sequence[Draft]) -> None:
        """Edit drafts that are each a document."""


class Masker:
    """The editor that masks. Each document is numbered from 1, unless all share a `mapping`."""

    restoring = False

    def __init__(
        self,
        anonymiser: "Anonymiser | Callable[[], Anonymiser]",
        mapping: Mapping | None = None,
        review: Callable[[ReviewedPassage], None] | None = None,
    ) -> None:
        """`anonymiser` may be a function, so that bad input is refused before a model loads."""
        self.summary = Summary()
        self._given = anonymiser
        self._shared = mapping
        self._review = review
        self.begin_document()

    @cached_property
    def _anonymiser(self) -> "Anonymiser":
        return self._given() if callable(self._given) else self._given

    def begin_document(self, masked_path: str | None = None) -> None:
        """Start the numbering again."""
        self._mapping = Mapping(exact=False) if self._shared is None else self._shared
        self._mapping.begin_document(masked_path)

    def identify(self, masked: BinaryIO) -> None:
        """Tell the mapping what has been written."""
        self._mapping.ledger.originals.end_document(masked)

    def reserve_placeholders(self, text: str) -> None:
        """Keep the placeholders that `text` already holds from being given to other values."""
        self._mapping.ledger.reserve(text)

    def edit(self, draft: Draft) -> None:
        """Mask the next chunk of the document."""
        self.apply(draft, mask_in_batches(self._anonymiser, _fields(draft), self._mapping))

    def edit_messages(self, drafts: Sequence[Draft]) -> None:
        """Mask messages, in one call to the model if their numberings are independent."""
        if self._shared is not None or not all(fits_one_batch(_fields(one)) for one in drafts):
            for draft in drafts:
                if self._shared is None:
                    self.begin_document()
                self.edit(draft)
            return
        masked = self._anonymiser.mask_documents([_fields(draft) for draft in drafts])
        for draft, results in zip(drafts, masked, strict=True):
            self.apply(draft, results)

    def apply(self, draft: Draft, results: Sequence["MaskResult"]) -> None:
        """Give each passage the edits of its result. Nothing has been written yet.

        This is the step between finding and writing: a subclass may correct the results here.
        """
        self.summary.attachments_removed += draft.attachments_removed
        self.summary.attachments_kept += draft.attachments_kept
        self.summary.details_removed += draft.details_removed
        for passage, result in zip(draft.passages, results, strict=True):
            if not passage.is_output:
                continue
            if spans := result.spans:
                passage.edits = [Edit(span.start, span.end, span.placeholder) for span in spans]
                self.summary.replaced.update(span.kind for span in spans)
            if result.left_readable:
                self.summary.left_readable.update(result.left_readable)
            if self._review:
                where = draft.title, passage.place, passage.label
                self._review(ReviewedPassage(*where, passage.text, spans, result.near_misses))


class Restorer:
    """The editor that puts a mapping's values back."""

    restoring = True

    def __init__(self, mapping: Mapping, *, inflect: bool = False) -> None:
        self.summary = Summary()
        self._mapping = mapping
        self._inflect = inflect
        self.begin_document()

    def begin_document(self, masked_path: str | None = None) -> None:
        """Say which masked file comes next, since another may hold the very same masked text."""
        self._masked_path = masked_path
        self._seen: Counter[str] = Counter()

    def identify(self, masked: BinaryIO) -> None:
        """Recognise a document that was masked into a pipe or into memory."""
        self._masked_path = self._mapping.ledger.originals.source_of(masked, self._masked_path)

    def reserve_placeholders(self, text: str) -> None:
        """Do nothing: restoring gives out no placeholders."""

    def edit(self, draft: Draft) -> None:
        """Restore the next chunk of the document."""
        # "Kowalski" and "Kowalskiego" may have been masked to the same text. Counting how often
        # that text has been met gives each cell its own original. A plain text takes the latest.
        seen = None if draft.is_plain_text else self._seen
        for passage in draft.passages:
            edits = []
            for start, end, value in self._mapping.replacements(
                passage.text, seen, inflect=self._inflect, source=self._masked_path
            ):
                placeholder = passage.text[start:end]
                if value is None:
                    self.summary.unknown_placeholders.add(placeholder)
                elif value != placeholder:
                    edits.append(Edit(start, end, value))
                    self.summary.replaced[kind_in(placeholder)] += 1
            passage.edits = edits

    def edit_messages(self, drafts: Sequence[Draft]) -> None:
        """Restore messages."""
        for draft in drafts:
            self.edit(draft)


def _fields(draft: Draft) -> list[Field]:
    return [Field(p.text, p.label, p.kind, read=p.read) for p in draft.passages]
