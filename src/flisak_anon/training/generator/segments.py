"""Text under construction. Offsets are computed last, so no edit before that can break them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText

# The generator uses the labels of KPWr, the Polish corpus. This is its label for a person.
PERSON = "nam_liv_person"


class Segment(NamedTuple):
    """A run of text, which is one whole entity if it has a label.

    `form` says how a name is written, such as `surname_gen` for a surname in the genitive.
    """

    text: str
    label: str | None = None
    form: str | None = None


Segments = list[Segment]


def plain(segments: Iterable[Segment]) -> str:
    """Return the text alone."""
    return "".join(segment.text for segment in segments)


def joined(separator: str, parts: Iterable[Segments]) -> Segments:
    """Put `separator` between the parts that are not empty."""
    segments: Segments = []
    for part in parts:
        if segments and part:
            segments.append(Segment(separator))
        segments += part
    return segments


def rewritten(segments: Segments, rewrite: Callable[[str], str]) -> Segments:
    """Rewrite the text of each segment; its length may change."""
    return [Segment(rewrite(text), label, form) for text, label, form in segments]


def segments_of(text: LabelledText) -> Segments:
    """Cut a labelled text at the edges of its spans."""
    segments, offset = [], 0
    for span in text.spans:
        segments.append(Segment(text.text[offset : span.start]))
        segments.append(Segment(text.text[span.start : span.end], span.label, span.form))
        offset = span.end
    return [*segments, Segment(text.text[offset:])]


def labelled_text(segments: Segments, language: str | None, text_format: str) -> LabelledText:
    """Join the segments, and give each entity its offsets."""
    spans = []
    offset = 0
    for text, label, form in segments:
        if label:
            spans.append(LabelledSpan(offset, offset + len(text), label, form))
        offset += len(text)
    return LabelledText(plain(segments), tuple(spans), language, text_format)
