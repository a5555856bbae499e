"""From a page's lines to passages for the model, and from the edits back to the lines.

A name may be broken over two lines, two columns or two pages. So the body of a document is read as
running text, with its headers and footers set aside, and an unfinished sentence waits for its end.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from flisak_anon.documents.draft import Draft, Passage
from flisak_anon.documents.escapes import overlaps
from flisak_anon.documents.pdf import layout
from flisak_anon.documents.pdf.cells import labelled_cells
from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.lines import Line
from flisak_anon.masking.field_labels import kind_under

_MOST_LINES_CARRIED = 12
# "jan.kowalski@" or "jan@example." at the end of a line.
_BROKEN_ADDRESS = re.compile(r"\w@$|@[\w.-]+\.$")


class _Placed(NamedTuple):
    """A passage, and where each of its lines starts and ends in it."""

    passage: Passage
    lines: Sequence[Line]
    segments: list[tuple[int, int]]


class Passages:
    """The text of one PDF, as passages of a draft."""

    def __init__(self, draft: Draft, pages: Sequence[tuple[Box, Sequence[Line]]]) -> None:
        """Add the pages, each with its size and its lines in the order of drawing."""
        self._draft = draft
        self._placed: list[_Placed] = []
        self._unfinished: list[Line] = []
        for index, (page, lines) in enumerate(pages):
            draft.place = f"Page {index + 1}"
            neighbours = [*pages[max(index - 2, 0) : index], *pages[index + 1 : index + 3]]
            repeated = {layout.without_numbers(line) for _, others in neighbours for line in others}
            self._add_page(page, lines, repeated, is_last=index + 1 == len(pages))
        self._add(self._unfinished)

    def hand_edits_to_lines(self) -> None:
        """Tell each line what is hidden in it, once the draft has been edited."""
        for _, lines, _ in self._placed:
            for line in lines:
                line.hidden = []
        for passage, lines, segments in self._placed:
            for start, end, placeholder in passage.edits:
                for count, (index, first, last) in enumerate(overlaps(segments, start, end)):
                    # A value that goes on in the next line also hides this line's final hyphen.
                    stop = last if end <= segments[index][1] else len(lines[index].text)
                    lines[index].hidden.append((first, stop, placeholder, count > 0))

    def _add_page(
        self, page: Box, lines: Sequence[Line], repeated: set[str], *, is_last: bool
    ) -> None:
        by_angle: defaultdict[int, list[Line]] = defaultdict(list)
        for line in lines:
            by_angle[line.angle].append(line)
        groups = sorted(by_angle.values(), key=lambda own: -sum(len(line.text) for line in own))
        for group in groups:
            cells = list(labelled_cells(group))
            values = {line for cell in cells for line in cell.lines}
            # Left in the running text, a label would be applied to whatever follows it there.
            used = {cell.label for cell in cells}
            labels = {line: None for line in group if line.text in used and line not in values}
            rest = [line for line in group if line not in values and line not in labels]
            if group is groups[0]:  # Text at another angle is a stamp, or a note in the margin.
                margins = layout.margins(group, page.turned(-group[0].angle), repeated)
                body = layout.in_reading_order([line for line in rest if line not in margins])
                self._add_body(body, is_last=is_last)
                rest = [line for line in rest if line in margins]
            self._add(layout.in_reading_order(rest))
            for cell in cells:
                self._add(cell.lines, cell.label)
            for line in labels:
                self._add([line])

    def _add_body(self, body: list[Line], *, is_last: bool) -> None:
        lines = self._unfinished + body
        cut = len(lines)
        while not is_last and cut > max(len(lines) - _MOST_LINES_CARRIED, 0):
            if layout.ends_sentence(lines[cut - 1]):
                break
            cut -= 1
        self._add(lines[:cut])
        self._unfinished = lines[cut:]

    def _add(self, lines: Sequence[Line], label: str = "") -> None:
        pieces, segments, length = [], [], 0
        for line, following in zip_longest(lines, lines[1:]):
            text, joint = _joined(line, following, in_cell=bool(label))
            pieces += [text, joint]
            segments.append((length, length + len(text)))
            length += len(text) + len(joint)
        if text := "".join(pieces):
            passage = self._draft.add(text, label=label, kind=kind_under(label, text))
            self._placed.append(_Placed(passage, lines, segments))


def _joined(line: Line, following: Line | None, *, in_cell: bool) -> tuple[str, str]:
    """Return a line's text, less a hyphen that only breaks a word, and what follows it."""
    text = line.text
    if following is None:
        return text, ""
    if (gap := layout.gap_beside(line, following)) is not None:
        return text, " " if gap < 2 else "\t"
    opening = following.text[0]
    if re.search(r"[^\W\d_][-‐]$", text) and (opening.isalpha() or opening == "-"):
        # "Kowal-|ski", "KOWAL-|SKI" and Polish "Nowak-|-Wilk" lose one; "Nowak-|Wilk" does not.
        is_double_name = following.text[:2].istitle() and opening != "-"
        return (text if is_double_name else text[:-1]), ""
    if _BROKEN_ADDRESS.search(text) and opening.islower():
        return text, ""
    return text, " " if in_cell or layout.is_wrapped(line, following) else "\n"
