"""Which label stands above or beside each cell of a table, whatever format the table is in.

A label is a cell that names what other cells hold. Some labels announce a kind of personal data,
as "Nazwisko" (surname) announces a person, and a value fits such a label if it has that kind's
shape. A table has its labels in a header row, and a form has them in its first column.

Rows are taken one at a time, since a header may come after any amount of preamble, and one sheet
may hold several tables. Where a row could be a header or data, it is read as both: its cells are
masked under the old header, and its labels are added to the old ones.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple

from flisak_anon.documents.draft import Draft, Passage, Render
from flisak_anon.documents.formats.joined_words import may_hold_name
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.formats.values import bare_value, read_value
from flisak_anon.masking.field_labels import announces_kind, is_bare_label, kind_under

Row = Mapping[int, str]
"""The text of a row's cells, by column. Empty cells may be left out."""

# Marks a cell as data and not a header: "jan@example.com", "A12345", "601 234", or a number such
# as "12,50". A year such as "2024" may head a column.
_DATA = re.compile(r"@|\d{5}|\d{3}[ -]\d{3}|^(?!(?:19|20)\d\d$)[-+]?\d[\d\s.,]*$")
# =A1, @SUM(…) and -A1. A signed number, such as a phone with its country code, computes nothing.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s().,/-]*$))")
_LABELS_PER_COLUMN = 3
_LONGEST_GAP = 20  # The most empty rows to buffer while looking for the next filled row.


class Cell(NamedTuple):
    """What the table says about one of its cells."""

    label: str = ""
    """The header above it, or the label beside it."""
    is_label: bool = False
    """It is a label such as "Nazwisko" and nothing more, and is left as it is."""
    is_header: bool = False
    """It stands in a header, among such labels, so it seldom holds a name."""


def label_cells(rows: Iterable[Row]) -> Iterator[dict[int, Cell]]:
    """Yield, for each row, what is known of each of its cells. One filled row is read ahead."""
    table = _Table()
    waiting: Row | None = None
    gap: list[Row] = []
    for row in chain(rows, [None]):
        filled = _filled(row or {})
        if row is not None and not filled and len(gap) < _LONGEST_GAP:
            gap.append(row)
            continue
        if waiting is not None:
            cells = table.read(_filled(waiting), filled, gap_follows=bool(gap))
            yield dict.fromkeys(waiting, Cell()) | cells
        yield from (dict.fromkeys(empty, Cell()) for empty in gap)
        waiting, gap = (row, []) if filled or row is None else (None, [row])


def read_cell(draft: Draft, text: str, cell: Cell) -> Render:
    """Read a cell that is a plain string. It may hold a link, HTML or a whole document."""
    if cell.is_label or not text.strip():
        return lambda: text
    if cell.is_header:
        return draft.text(text, PROSE, read=may_hold_name)
    return read_value(draft, text, cell.label)


def add_cell(draft: Draft, text: str, cell: Cell) -> Passage:
    """Add a cell's text as it stands, for a caller that maps the edits onto its own markup."""
    if cell.is_label:
        return Passage(text, draft.place)
    read = not cell.is_header or (not draft.restoring and may_hold_name(text))
    return draft.add(text, label=cell.label, kind=kind_under(cell.label, text.strip()), read=read)


def becomes_formula(text: str, edited: str) -> bool:
    """Say whether a spreadsheet would compute a cell that it showed as text before the edit."""
    return bool(_FORMULA.match(edited)) and not _FORMULA.match(text)


def _filled(row: Row) -> dict[int, str]:
    return {column: text.strip() for column, text in sorted(row.items()) if text.strip()}


def _as_header(row: Row, labels: set[int]) -> dict[int, Cell]:
    return {
        column: Cell("", column in labels, bool(labels) and not _DATA.search(text))
        for column, text in row.items()
    }


class _Table:
    """Reads a table row by row, and remembers the header that applies to the current row."""

    def __init__(self) -> None:
        self._above: dict[int, list[str]] = {}
        """For each column, the labels that it may have, the likeliest first."""
        self._last_column = -1
        self._has_kinds = False
        """Whether any label of the header announces a kind."""
        self._in_form = False
        self._previous_width = 0
        self._after_gap = True

    def read(self, row: dict[int, str], following: Row, *, gap_follows: bool) -> dict[int, Cell]:
        """Label one filled row. The next one, `following`, helps to recognise a header."""
        labels = {column for column, text in row.items() if is_bare_label(text)}
        starts_block = self._after_gap or len(row) > self._previous_width
        self._in_form = self._is_form_row(row, labels, following, starts_block)
        self._after_gap, self._previous_width = gap_follows, len(row)
        if labels and all(text in self._above.get(column, ()) for column, text in row.items()):
            return _as_header(row, labels)  # The header again, as on each printed page.
        cells = self._as_data(row, labels)
        if self._in_form or not self._could_head(row, labels, following, starts_block):
            return cells
        values = [column for column in row if column not in labels]
        # Under a header, one label in a row may as well be a value: "telefon" under "kanał".
        is_doubtful = self._has_kinds and len(labels) < 2 and len(row) > 1
        if is_doubtful or any(self._fits_above(column, row[column]) for column in values):
            self._add_labels({column: row[column] for column in labels})
            return cells
        self._set_header(row, keeps_others=self._has_kinds and not values)
        return _as_header(row, labels)

    def _is_form_row(self, row: Row, labels: set[int], following: Row, starts_block: bool) -> bool:
        """Tell a form's "Nazwisko | Mróz" from a header's "Nazwisko | Auto"."""
        first = next(iter(row))
        if first not in labels or len(row) < 2:
            return False
        if row[first].endswith(":") and not list(row.values())[1].endswith(":"):
            return True
        if self._has_kinds or (len(row) > 2 and len(labels) > 1):
            return False
        goes_on = is_bare_label(following.get(first, "")) and following[first] != row[first]
        return goes_on or self._in_form or (len(labels) == 1 and not starts_block)

    def _could_head(self, row: Row, labels: set[int], following: Row, starts_block: bool) -> bool:
        """Say whether a row may be a header. `labels` are the columns in which it has a label."""
        if len(row) == 1 and len(following) > 1:
            # One cell above a wider row is a title, or else the header of a single column whose
            # rows are numbered.
            return bool(labels) and not any(map(is_bare_label, following.values()))
        if any(left in labels and right in labels for left, right in pairwise(row)):
            return True
        has_data = any(map(_DATA.search, row.values()))
        if not self._above:
            return not has_data or any(map(announces_kind, row.values()))
        if has_data:
            return False
        if any(map(announces_kind, row.values())):
            # With no gap before it, a header shows by the values below that fit its labels.
            fitting = (kind_under(row[column], following.get(column, "")) for column in labels)
            return (starts_block and (bool(labels) or not self._has_kinds)) or (
                not self._has_kinds and any(fitting)
            )
        return not self._has_kinds and len(row) > len(self._above)

    def _set_header(self, row: Row, *, keeps_others: bool) -> None:
        if not keeps_others:
            self._above = {}
        self._above.update({column: [text] for column, text in row.items()})
        self._last_column = max(row)
        self._has_kinds = any(map(announces_kind, row.values()))

    def _add_labels(self, labels: Row) -> None:
        for column, label in labels.items():
            known = self._above.setdefault(column, [])
            if label not in known:
                known[_LABELS_PER_COLUMN - 1 :] = [label]

    def _fits_above(self, column: int, text: str) -> str:
        """Return the first of a column's labels whose kind the text has the shape of."""
        labels = self._above.get(column, ()) if self._has_kinds else ()
        return next((label for label in labels if kind_under(label, bare_value(text))), "")

    def _as_data(self, row: Row, labels: set[int]) -> dict[int, Cell]:
        """Give each cell the label above it or, failing that, the label on its left."""
        shifts = self._shifts(row)
        cells: dict[int, Cell] = {}
        for column, text in row.items():
            fitting = (self._fits_above(column - shift, text) for shift in shifts)
            label = next(filter(None, fitting), "")
            above = self._above.get(column - shifts[0], [""])[0]
            before = cells.get(column - 1, Cell())
            if before.is_label and not label and (self._in_form or not announces_kind(above)):
                is_value = column not in labels or kind_under(row[column - 1], text)
                cells[column] = Cell(row[column - 1], is_label=not is_value)
            elif self._in_form and len(labels) == 1 and kind_under(before.label, text):
                cells[column] = before  # A table on its side: "nazwisko | Kot | Wilk".
            else:
                cells[column] = Cell(label or above, is_label=column in labels and not label)
        return cells

    def _shifts(self, row: Row) -> tuple[int, ...]:
        """Return how many columns to the right of its label a cell may stand: 0, 1 or either.

        R's write.table gives the column of row names no header, which shifts every cell by one.
        """
        if not self._has_kinds or max(row) != self._last_column + 1:
            return (0,)
        straight, shifted = (
            sum(bool(self._fits_above(column - shift, text)) for column, text in row.items())
            for shift in (0, 1)
        )
        return (0, 1) if straight == shifted else (0,) if straight > shifted else (1,)
