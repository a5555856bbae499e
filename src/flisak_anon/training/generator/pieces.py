"""Text under construction. Offsets are computed last, so no edit before that can break them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText

PERSON = "nam_liv_person"


class Piece(NamedTuple):
    """A run of text: one whole entity when it has a label."""

    text: str
    label: str | None = None
    form: str | None = None


Pieces = list[Piece]


def plain(pieces: Iterable[Piece]) -> str:
    """Return the text alone."""
    return "".join(piece.text for piece in pieces)


def joined(separator: str, parts: Iterable[Pieces]) -> Pieces:
    """Put `separator` between the parts that are not empty."""
    pieces: Pieces = []
    for part in parts:
        if pieces and part:
            pieces.append(Piece(separator))
        pieces += part
    return pieces


def rewritten(pieces: Pieces, rewrite: Callable[[str], str]) -> Pieces:
    """Rewrite the text of each piece; its length may change."""
    return [Piece(rewrite(text), label, form) for text, label, form in pieces]


def pieces_of(text: LabelledText) -> Pieces:
    """Cut a labelled text at the edges of its spans."""
    pieces, offset = [], 0
    for span in text.spans:
        pieces.append(Piece(text.text[offset : span.start]))
        pieces.append(Piece(text.text[span.start : span.end], span.label, span.form))
        offset = span.end
    return [*pieces, Piece(text.text[offset:])]


def labelled_text(pieces: Pieces, language: str | None, text_format: str) -> LabelledText:
    """Join the pieces, and give each entity its offsets."""
    spans = []
    offset = 0
    for text, label, form in pieces:
        if label:
            spans.append(LabelledSpan(offset, offset + len(text), label, form))
        offset += len(text)
    return LabelledText(plain(pieces), tuple(spans), language, text_format)
