"""A document's original passages: for a reviewer to read, and as labelled text to tune on."""

import re
from collections.abc import Sequence
from itertools import count

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.documents.draft import Draft, Passage
from flisak_anon.documents.editors import Masker
from flisak_anon.documents.limits import PastLimitError
from flisak_anon.documents.registry import FORMATS, Format
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.field_labels import context_for
from flisak_anon.masking.fields import Field
from flisak_anon.masking.result import MaskResult, NearMiss, Span
from flisak_anon.service.corrections import Corrector
from flisak_anon.service.schema import Json

_LONE_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\N{REPLACEMENT CHARACTER}")
_OFFICE = (Format.DOCX, Format.XLSX, Format.PPTX)
_OFFICE_TYPES = {media_type for one in _OFFICE for media_type in FORMATS[one].media_types}
_FORMATTING_PART = re.compile(
    r"/(?:theme|(?:slide|notes|handout)Masters|slideLayouts)/"
    r"|/(?:styles\w*|tableStyles|fontTable|numbering|(?:webS|s)ettings|(?:pres|view)Props)\.xml$"
)


class ReviewedMasker(Masker):
    """Masks a document with its corrections. With `most_kept` it also keeps the passages."""

    def __init__(self, anonymiser: Anonymiser, corrector: Corrector, most_kept: int | None) -> None:
        super().__init__(anonymiser, corrector.mapping)
        self._corrector = corrector
        self._most_kept = most_kept
        self._kept: list[tuple[str, Passage, MaskResult]] = []
        self._indexes = count()

    def edit(self, draft: Draft) -> None:
        """Mask the next chunk of the document."""
        indexes = [next(self._indexes) if one.is_output else None for one in draft.passages]
        if self._most_kept is not None and self._most_kept in indexes:
            raise PastLimitError(
                f"The document has more than {self._most_kept:,} paragraphs and cells, "
                "which is the limit for a review.",
                "Split it, or mask it without reviewing it.",
            )
        fields = [Field(one.text, one.label, one.kind, one.read) for one in draft.passages]
        results = self._corrector.mask(fields, indexes)
        self.apply(draft, results)
        if self._most_kept is not None:
            pairs = zip(draft.passages, results, strict=True)
            self._kept += [(draft.title, one, result) for one, result in pairs if one.is_output]

    def passages(self, format_: Format) -> list[Json]:
        """Return each passage, with what was hidden in it and what nearly was."""
        return [
            {
                "title": title,
                "place": passage.place,
                "label": passage.label,
                "is_formatting": _is_formatting(passage, format_),
                "text": passage.text,
                **what_was_found(result),
            }
            for title, passage, result in self._kept
        ]

    def labels(self, format_: Format) -> str:
        """Return labelled JSON Lines: each different passage that somebody wrote, once."""
        rows = (
            _labelled_row(passage, result)
            for _, passage, result in self._kept
            if passage.read and any(map(str.isalpha, passage.text))
            if not _is_formatting(passage, format_)
        )
        return "".join(dict.fromkeys(rows))


def what_was_found(result: MaskResult) -> Json:
    """Return a text's spans and near misses, as the routes give them."""
    return {"spans": _as_json(result.spans), "near_misses": _as_json(result.near_misses)}


def _as_json(found: Sequence[Span | NearMiss]) -> list[Json]:
    return [{name: getattr(one, name) for name in one.__match_args__} for one in found]


def _is_formatting(passage: Passage, format_: Format) -> bool:
    """Say whether a passage is among the names of an Office file's styles, fonts and layouts."""
    # Styles are read before any part is, so their place is that of the whole file or attachment.
    is_style = passage.place in _OFFICE_TYPES or (not passage.place and format_ in _OFFICE)
    return is_style or _FORMATTING_PART.search(passage.place) is not None


def _labelled_row(passage: Passage, result: MaskResult) -> str:
    # A model sees a cell after the words of its label, so it is trained and tested so.
    context = context_for(passage.label)
    spans = tuple(
        LabelledSpan(len(context) + found.start, len(context) + found.end, found.kind)
        for found in result.findings
    )
    text = (context + passage.text).translate(_LONE_SURROGATES)
    return LabelledText(text, spans, format="cell" if context else "prose").json_line()
