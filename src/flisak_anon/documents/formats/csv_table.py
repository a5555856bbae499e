"""CSV read as a table, in which a header is the context of the cells below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.formats.csv_records import (
    EXCEL_HINT,
    Record,
    find_separator,
    sample_records,
    spell_cell,
    split_records,
)
from flisak_anon.documents.formats.name_words import may_hold_name
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.labels import announces_kind, is_bare_label
from flisak_anon.errors import BadInputError

_LINES_SAMPLED = 500
_ROWS_ABOVE_HEADER = 20
# A signed number, such as a phone with its country code, computes nothing.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s().,/-]*$))")


class Table:
    """The records of a CSV file, to be read one after another."""

    def __init__(self, lines: Iterable[str], columns: Sequence[str] = ()) -> None:
        lines = iter(lines)
        first = list(islice(lines, _LINES_SAMPLED))
        self._separator = find_separator(first)
        header = _find_header(sample_records(first, self._separator), columns)
        self._header_line = header.line if header else 0
        self._labels = [value.strip() for value in header.values()] if header else []
        self._left_alone = _columns_left_alone(self._labels, columns) if header else set()
        self._columns = columns
        self.records: Iterator[Record] = split_records(chain(first, lines), self._separator)

    def read(self, draft: Draft, record: Record) -> Render:
        """Read the next record. A title and a header are masked too: they may be data."""
        values = record.values()
        draft.place = f"Line {record.line}"
        in_body = record.line > self._header_line
        if in_body and not self._columns and _heads_another_table(values):
            self._labels = [value.strip() for value in values]
        renders: list[Render | None] = []
        for column, value in enumerate(values):
            skipped = record.line >= self._header_line and column in self._left_alone
            if skipped or not value.strip() or is_bare_label(value):
                renders.append(None)
            elif in_body:
                renders.append(read_value(draft, value, self._label(values, column)))
            elif record.line == self._header_line and any(map(is_bare_label, values)):
                renders.append(draft.text(value, PROSE, read=may_hold_name))
            else:
                renders.append(read_value(draft, value))
        return lambda: self._spell(record, values, renders)

    def _label(self, values: list[str], column: int) -> str:
        above = self._labels[column] if column < len(self._labels) else ""
        # A form is exported as rows of a label and its value.
        if column and not announces_kind(above) and is_bare_label(values[column - 1]):
            return values[column - 1].strip()
        return above

    def _spell(self, record: Record, values: list[str], renders: list[Render | None]) -> str:
        cells = list(record.cells)
        for column, (value, render) in enumerate(zip(values, renders, strict=True)):
            if render and (edited := render()) != value:
                if _FORMULA.match(edited) and not _FORMULA.match(value):
                    edited = "'" + edited
                cells[column] = spell_cell(edited, cells[column], self._separator)
        return self._separator.join(cells) + record.ending


def read_csv(draft: Draft, source: str) -> Render:
    """Read a whole table that is already in memory, such as an attachment."""
    table = Table(re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", source))
    rows = [table.read(draft, record) for record in table.records]
    return lambda: "".join(row() for row in rows)


def _heads_another_table(values: list[str]) -> bool:
    # Labels side by side are a header; labels and values in turn are a form.
    return any(all(pair) for pair in pairwise(map(is_bare_label, values)))


def _is_form(rows: list[list[str]]) -> bool:
    labelled = [row for row in rows if is_bare_label(row[0]) and not is_bare_label(row[-1])]
    return len(labelled) > 1 and max(map(len, rows)) == 2


def _find_header(records: list[Record], columns: Sequence[str]) -> Record | None:
    """Return the row that heads the table, below any title; None for a form or an empty file."""
    records = [row for row in records if not EXCEL_HINT.fullmatch(";".join(row.cells))]
    if not records:
        return None
    filled = [[value for value in record.values() if value.strip()] for record in records]
    if not columns and _is_form(filled):
        return None
    width = Counter(map(len, filled)).most_common(1)[0][0]
    wanted = set(map(_folded, columns))

    def likelihood(index: int) -> tuple[int, bool, bool, bool]:
        row = filled[index]
        chosen = len(wanted.intersection(map(_folded, row)))
        wordy = not any(re.search(r"\d{3}|@", value) for value in row)
        wide = len(row) >= min(width, 2)
        labelled = wide and any(map(is_bare_label if index else announces_kind, row))
        return chosen, labelled and wordy, labelled, len(row) >= width

    return records[max(range(min(len(records), _ROWS_ABOVE_HEADER)), key=likelihood)]


def _columns_left_alone(labels: list[str], columns: Sequence[str]) -> set[int]:
    if not columns:
        return set()
    left_alone = set(range(len(labels)))
    for column in columns:
        named = {index for index, label in enumerate(labels) if _folded(label) == _folded(column)}
        if not named and column in map(str, range(1, len(labels) + 1)):
            named = {int(column) - 1}
        if not named:
            raise BadInputError(
                f"The table has no column {column!r}.",
                f"Give --column a header as it is written, or a number from 1 to {len(labels)}.",
            )
        left_alone -= named
    return left_alone


def _folded(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
