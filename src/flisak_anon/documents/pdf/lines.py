"""From glyphs to lines of text.

A PDF has no words or lines, only glyphs with their places, drawn in any order. A line here is a
row of words on one baseline. It ends at a wide gap, such as that between two columns.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flisak_anon.documents.pdf.geometry import Box

UNKNOWN = "\ufffd"
"""Stands for a glyph whose letter is not known."""

# Gaps, in font sizes.
_WORD_GAP = 0.14
_CELL_GAP = 0.5
_COLUMN_GAP = 0.8
_WIDEST_EVEN_GAP = 2.5
# The dots or underscores on which a form's values are typed: "........" and "______".
_LEADER = re.compile(r"[._…·]{4,}|…{2,}")
# TeX draws an accent and its letter as two glyphs.
_ACCENTS = {
    **{accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¨˙˛¸˘˚˝¯"},
    "`": "\u0300",
    "ˆ": "\u0302",
    "ˇ": "\u030c",
}


class Glyph(NamedTuple):
    """One character, measured on the page turned back by `angle`."""

    text: str
    box: Box
    baseline: float
    size: float
    angle: int
    after_space: bool
    object_index: int
    font: int
    code: int


@dataclass(slots=True, repr=False)
class PdfWord:
    """Characters with no gap between them, and a box for each."""

    text: str
    boxes: list[Box]
    baseline: float
    size: float
    angle: int
    order: int
    """The place of its first piece in the order of drawing, nearly always that of reading."""
    last_order: int
    """The same for its last piece."""
    after_space: bool = False
    font: int = 0
    is_legible: bool = True


@dataclass(slots=True, eq=False, repr=False)
class Line:
    """Words on one baseline, measured on the page turned back by `angle`."""

    text: str
    boxes: NDArray[np.int16]
    """One row for each character."""
    box: Box
    baseline: float
    size: float
    angle: int
    order: int
    font: int = 0
    illegible: Sequence[tuple[int, int]] = ()
    """The ranges of `text` that are only a guess of OCR."""
    hidden: list[tuple[int, int, str, bool]] = field(default_factory=list)
    """Each hidden range, its placeholder, and whether the value began in an earlier line."""

    def box_of(self, start: int, end: int) -> Box:
        """Return the box around some of the characters."""
        return Box.union(self.boxes[start:end].tolist())


def lines_of(glyphs: Sequence[Glyph]) -> list[Line]:
    """Return the lines that the glyphs make, in the order of drawing."""
    by_angle: defaultdict[int, list[PdfWord]] = defaultdict(list)
    for word in _words(_with_accents(_without_leaders(glyphs))):
        by_angle[word.angle].append(word)
    rows = (row for words in by_angle.values() for row in _rows(words))
    layers = (layer for row in rows for layer in _layers(row))
    has_spaces = any(glyph.after_space for glyph in glyphs)
    lines = [line for layer in layers for line in split_row(_join_letters(layer), has_spaces)]
    return sorted(lines, key=lambda line: line.order)


def split_row(words: Sequence[PdfWord], has_spaces: bool = False) -> Iterator[Line]:
    """Cut a row of words, given from left to right, where a gap separates two columns.

    On a page that `has_spaces` drawn between its words, any gap without one may end a cell.
    """
    gaps = [_gap(left, right) for left, right in pairwise(words)]
    # PDFium drops some of a justified line's spaces, so a cell's gap must also stand out.
    cell_gap = max(_CELL_GAP, 1.5 * median(gaps)) if len(gaps) > 4 else _CELL_GAP
    start = 0
    for index, gap in enumerate(gaps):
        # A justified line may have wide gaps, but they are all alike, or follow a full stop.
        beside = [*gaps[max(index - 1, 0) : index], *gaps[index + 1 : index + 2]]
        is_even = gap < _WIDEST_EVEN_GAP and any(abs(gap - other) < 0.06 for other in beside)
        is_pause = gap < 2 * _COLUMN_GAP and words[index].text[-1] in ".,;!?"
        is_next = words[index + 1].order == words[index].last_order + 1
        is_number = (words[index].text[-1] + words[index + 1].text[0]).isdigit()
        ends_cell = has_spaces and gap > cell_gap and not words[index + 1].after_space
        is_wide = gap > _COLUMN_GAP and not (is_next and (is_even or is_pause))
        if is_wide or (ends_cell and not is_number):
            yield _line(words[start : index + 1])
            start = index + 1
    if words:
        yield _line(words[start:])


def _without_leaders(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Leave out dotted lines, which would otherwise be shuffled into the value typed on them."""
    kept = list(glyphs)
    for leader in reversed(list(_LEADER.finditer("".join(glyph.text for glyph in glyphs)))):
        del kept[leader.start() : leader.end()]
    return kept


def _with_accents(glyphs: Iterable[Glyph]) -> list[Glyph]:
    result: list[Glyph] = []
    for glyph in glyphs:
        if result and (glyph.text in _ACCENTS) != (result[-1].text in _ACCENTS):
            letter, accent = sorted((result[-1], glyph), key=lambda each: each.text in _ACCENTS)
            text = unicodedata.normalize("NFC", letter.text + _ACCENTS[accent.text])
            if len(text) == 1 and letter.box.shared_width(accent.box) > accent.box.width / 3:
                box = Box.union((letter.box, accent.box))
                result[-1] = letter._replace(text=text, box=box, after_space=result[-1].after_space)
                continue
        result.append(glyph)
    return result


def _words(glyphs: Iterable[Glyph]) -> list[PdfWord]:
    """Join the glyphs that are drawn one after another and touch."""
    words: list[PdfWord] = []
    for glyph in glyphs:
        if words and _continues(words[-1], glyph):
            words[-1].text += glyph.text
            words[-1].boxes.append(glyph.box)
        else:
            place = glyph.baseline, glyph.size, glyph.angle, len(words), len(words)
            words.append(PdfWord(glyph.text, [glyph.box], *place, glyph.after_space, glyph.font))
    return words


def _continues(word: PdfWord, glyph: Glyph) -> bool:
    last = word.boxes[-1]
    return (
        not glyph.after_space
        and glyph.angle == word.angle
        and abs(glyph.baseline - word.baseline) < word.size / 5
        # The letters of a ligature share one box, and an italic "j" starts under the letter before.
        and last.left - word.size / 4 < glyph.box.left < last.right + _WORD_GAP * word.size
    )


def _rows(words: Iterable[PdfWord]) -> list[list[PdfWord]]:
    rows: list[list[PdfWord]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        first = rows[-1][0] if rows else None
        if not first or word.baseline - first.baseline > min(word.size, first.size) / 2:
            rows.append([])
        rows[-1].append(word)
    return rows


def _layers(row: Iterable[PdfWord]) -> Iterator[list[PdfWord]]:
    """Separate texts that are printed over each other, and yield each from left to right."""
    phrases: list[list[PdfWord]] = []
    for word in sorted(row, key=lambda word: word.order):
        if not phrases or not -0.5 < _gap(phrases[-1][-1], word) < _COLUMN_GAP:
            phrases.append([])
        phrases[-1].append(word)
    layers: list[tuple[set[int], list[PdfWord]]] = []
    for phrase in phrases:
        columns = {column for word in phrase for column in _columns_under(word)}
        layer = next((each for each in layers if each[0].isdisjoint(columns)), None)
        if layer is None:
            layers.append(layer := (set(), []))
        layer[0].update(columns)
        layer[1].extend(phrase)
    return (sorted(words, key=lambda word: word.boxes[0].left) for _, words in layers)


def _columns_under(word: PdfWord) -> range:
    """Return the columns of pixels under a word, less its edges, where kerned letters overlap."""
    edge = word.size / 5
    return range(round(word.boxes[0].left + edge), round(word.boxes[-1].right - edge))


def _join_letters(row: Sequence[PdfWord]) -> list[PdfWord]:
    """Join the pieces of words that were drawn out of order, letter-spaced or typed into boxes."""
    joined = [row[0]]
    gaps = [_gap(left, right) for left, right in pairwise(row)]
    single = [len(word.text) == 1 for word in row]
    for index, (before, word) in enumerate(pairwise(row)):
        gap, last = gaps[index], joined[-1]
        # In letter-spaced text, only a gap well above the usual one between letters ends a word.
        near = range(max(index - 3, 0), min(index + 4, len(gaps)))
        spaced = [gaps[at] for at in near if single[at] and single[at + 1]]
        is_spaced = len(spaced) > 1 and (single[index] and single[index + 1])
        spacing = min(max(median(spaced), 0), _WIDEST_EVEN_GAP / 2) if is_spaced else 0
        is_apart = (word.after_space and word.order == before.last_order + 1) or (
            abs(word.baseline - before.baseline) > word.size / 5  # A footnote's mark.
        )
        if not is_apart and gap < 1.4 * spacing + _WORD_GAP:
            last.text += word.text
            last.boxes += word.boxes
            last.order, last.last_order = min(last.order, word.order), word.last_order
        else:
            joined.append(word)
    return joined


def _gap(left: PdfWord, right: PdfWord) -> float:
    return (right.boxes[0].left - left.boxes[-1].right) / max(left.size, right.size)


def _line(words: Sequence[PdfWord]) -> Line:
    boxes: list[Box] = []
    illegible = []
    for word in words:
        if boxes:  # The space before the word.
            boxes.append(boxes[-1]._replace(left=boxes[-1].right))
        if not word.is_legible:
            illegible.append((len(boxes), len(boxes) + len(word.text)))
        boxes += word.boxes
    edges = np.clip(boxes, -30_000, 30_000)
    rounded = np.hstack([np.floor(edges[:, :2]), np.ceil(edges[:, 2:])]).astype(np.int16)
    longest = max(words, key=lambda word: len(word.text))
    place = Box.union(boxes), longest.baseline, longest.size, longest.angle
    text, order = " ".join(word.text for word in words), min(word.order for word in words)
    return Line(text, rounded, *place, order, longest.font, tuple(illegible))
