"""CSV read as a table, in which a header is the context of the cells below it."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, tee

from flisak_anon.documents.draft import Draft, ReadRecord, Render
from flisak_anon.documents.formats.csv_records import (
    EXCEL_HINT,
    Record,
    find_separator,
    format_cell,
    sample_records,
    split_records,
)
from flisak_anon.documents.tables import Cell, becomes_formula, label_cells, read_cell
from flisak_anon.errors import BadInputError
from flisak_anon.masking.field_labels import is_bare_label

_LINES_SAMPLED = 1_000
_CHARACTERS_SAMPLED = 2**20


def csv_rows(lines: Iterable[str], columns: Sequence[str]) -> Iterator[ReadRecord]:
    """Yield a reader of each row. With `columns`, the table's other columns are left alone."""
    lines = iter(lines)
    first = _first_lines(lines)
    separator = find_separator(first)
    sample = sample_records(first, separator, _LINES_SAMPLED) if columns else []
    header_line, left_alone = _columns_left_alone(sample, columns)
    records = split_records(chain(first, lines), separator)
    rows, ahead = tee((record, record.values()) for record in records)
    labelled = label_cells({} if _is_hint(row) else dict(enumerate(text)) for row, text in ahead)
    for (record, values), cells in zip(rows, labelled, strict=True):
        if left_alone and record.line >= header_line:
            cells = {column: cell for column, cell in cells.items() if column not in left_alone}
        yield partial(_read_row, record, values, cells, separator)


def _first_lines(lines: Iterator[str]) -> list[str]:
    first, size = [], 0
    for line in islice(lines, _LINES_SAMPLED):
        first.append(line)
        if (size := size + len(line)) > _CHARACTERS_SAMPLED:
            break
    return first


def _is_hint(record: Record) -> bool:
    return record.line == 1 and EXCEL_HINT.fullmatch(";".join(record.cells)) is not None


def _read_row(
    record: Record, values: list[str], cells: dict[int, Cell], separator: str, draft: Draft
) -> Render:
    """Read a row. A title and a header are masked too: they may be data."""
    draft.place = f"Line {record.line}"
    draft.count_pieces(values.count(""))
    renders = {
        column: read_cell(draft, values[column], cell)
        for column, cell in cells.items()
        if values[column]
    }

    def render() -> str:
        raw_cells = list(record.cells)
        for column, render_cell in renders.items():
            if (edited := render_cell()) != values[column]:
                if becomes_formula(values[column], edited):
                    edited = "'" + edited
                raw_cells[column] = format_cell(edited, raw_cells[column], separator)
        return separator.join(raw_cells) + record.ending

    return render


def _columns_left_alone(records: list[Record], columns: Sequence[str]) -> tuple[int, set[int]]:
    """Return the line of the header that has `columns`, and the header's other columns."""
    if not records:
        return 0, set()
    wanted = set(map(_folded, columns))

    def likelihood(record: Record) -> tuple[int, bool, int]:
        filled = [value for value in record.values() if value.strip()]
        named = len(wanted.intersection(map(_folded, filled)))
        return named, len(filled) > 1 and any(map(is_bare_label, filled)), len(record.cells)

    header = max(records, key=likelihood)
    labels = [_folded(value) for value in header.values()]
    # R writes no header for its row names, so each column stands one right of its label.
    body = [record.cells for record in records if record.line > header.line]
    is_wider = all(len(cells) == len(labels) + 1 for cells in body)
    shifts = (0, 1) if is_wider and any(cells[-1].strip() for cells in body) else (0,)
    left_alone = set(range(len(labels) + shifts[-1]))
    for column in columns:
        folded = _folded(column)
        named = {at + by for at, label in enumerate(labels) if label == folded for by in shifts}
        if not named and column in map(str, range(1, len(labels) + 1)):
            named = {int(column) - 1}
        if not named:
            raise BadInputError(
                f"The table has no column {column!r}.",
                f"Give --columns a header as it is written, or a number from 1 to {len(labels)}.",
            )
        left_alone -= named
    return header.line, left_alone


def _folded(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
