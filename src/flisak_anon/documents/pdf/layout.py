"""The order in which a page's lines are read, and which of them are not its body."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from statistics import median

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.lines import Line

_FEWEST_WORDS_IN_PROSE = 4
# In font sizes: the lines of a paragraph are no further apart, even when double-spaced.
_WIDEST_PITCH = 2.6
# The share of a page's height, at its top and bottom, in which headers and footers stand.
_MARGIN = 0.2
# "koniec." and "tak?”", but not the initial in "Jan M." or the title in "mgr inż.".
_SENTENCE_END = re.compile(r"(?:\w{5}\.|[!?:])[\"”’)]?$")
# "7", "- 7 -", "7/12" and "Strona 7 z 12".
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]{1,6}\W+)?\d{1,4}(?:\W+(?:\w{1,3} )?\d{1,4})?\W*")


def rows_of(lines: Sequence[Line]) -> list[list[Line]]:
    """Return the lines that stand side by side, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > 0.7 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.box.left) for row in rows]


def ends_sentence(line: Line) -> bool:
    """Say whether no name can go on from this line to the next."""
    return _SENTENCE_END.search(line.text) is not None


def gap_beside(line: Line, following: Line) -> float | None:
    """Return the gap, in font sizes, to a line that stands to the right on the same baseline."""
    gap = (following.box.left - line.box.right) / line.size
    return gap if gap > -1 and abs(following.baseline - line.baseline) < line.size / 2 else None


def is_wrapped(line: Line, following: Line) -> bool:
    """Say whether a line ended only because the next word did not fit on it."""
    is_prose = line.text.count(" ") + 1 >= _FEWEST_WORDS_IN_PROSE
    if not is_prose or ends_sentence(line) or abs(line.size - following.size) > line.size / 5:
        return False
    pitch = (following.baseline - line.baseline) / line.size
    if pitch <= 0:  # The text goes on in the next column, or on the next page.
        return True
    first_word = following.box_of(0, len(following.text.partition(" ")[0]))
    is_full = line.box.right + first_word.width + line.size > following.box.right
    return pitch < _WIDEST_PITCH and is_full and line.box.shared_width(following.box) > 0


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Keep the order of drawing, but follow a paragraph down if columns were drawn row by row."""
    below: dict[Line, Line] = {}
    rows = rows_of(lines)
    for index, row in enumerate(rows):
        lower = [other for later in rows[index + 1 : index + 3] for other in later]
        for line in (line for line in row if " " in line.text):
            under = next((other for other in lower if other.box.shared_width(line.box) > 0), None)
            if under and is_wrapped(line, under):
                below[line] = under
    # A line that was cut at a wide space goes on beside itself, not below.
    for line, following in pairwise(lines):
        if (gap := gap_beside(line, following)) is not None and gap < 1.3:
            below.pop(line, None)
    ordered: dict[Line, None] = {}
    for first in lines:
        current: Line | None = first
        while current and current not in ordered:
            ordered[current] = None
            current = below.get(current)
    return list(ordered)


def without_numbers(line: Line) -> str:
    """Return a line's text without its digits, so that a footer is the same on every page."""
    return re.sub(r"\d+", "", line.text)


def margins(lines: Sequence[Line], page: Box, repeated: Collection[str]) -> set[Line]:
    """Return a page's header, footer and footnotes.

    `repeated` holds the lines of the nearby pages, as `without_numbers` gives them.
    """
    rows = rows_of(lines)
    size = median(line.size for line in lines for _ in line.text)

    def is_small(line: Line) -> bool:
        return line.size < 0.9 * size

    found = {
        line
        for ordered, edge in ((rows, page.top), (rows[::-1], page.bottom))
        for line in _apart_at_edge(ordered, edge, _MARGIN * page.height)
        if is_small(line) or without_numbers(line) in repeated or _PAGE_NUMBER.fullmatch(line.text)
    }
    for row in reversed(rows):
        if not all(line in found or is_small(line) for line in row):
            break
        found.update(row)
    return found


def _apart_at_edge(rows: Sequence[list[Line]], edge: float, reach: float) -> Iterator[Line]:
    """Yield the outermost rows, if they are near the edge and set apart from the rest."""
    apart = 0
    for count, (row, inner) in enumerate(pairwise(rows), 1):
        if abs(row[0].baseline - edge) > reach:
            break
        if abs(inner[0].baseline - row[0].baseline) > 1.8 * row[0].size:
            apart = count
    return (line for row in rows[:apart] for line in row)
