"""CSV split into records and raw cells, which keep their quotation marks.

The `csv` module forgets which cells were quoted, and its limit on a cell's size is global.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from flisak_anon.documents import limits
from flisak_anon.errors import BadInputError
from flisak_anon.masking.field_labels import is_bare_label

# In a tie the later one wins. The comma is first, since it is also common in numbers and prose.
_SEPARATORS = ",|;\t"
_RECORDS_SAMPLED = 300
_LINE_SAMPLED = 2**16  # characters
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_CLOSING_QUOTE = re.compile(rf'{_INSIDE_QUOTES}"')
# A quoted cell, and whatever strays after its closing quote: "a ""b"" c"x
_QUOTED = re.compile(rf' *"({_INSIDE_QUOTES})"(.*)', re.DOTALL)
# A first line of "sep=;" tells Excel the separator.
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Record(NamedTuple):
    """A row as it stands in the file, with the number of its first line."""

    line: int
    cells: list[str]
    ending: str

    def values(self) -> list[str]:
        """Return the cells without their quoting."""
        quoted = map(_QUOTED.fullmatch, self.cells)
        return [
            match[1].replace('""', '"') + match[2] if match else cell
            for cell, match in zip(self.cells, quoted, strict=True)
        ]


def format_cell(value: str, cell: str, separator: str) -> str:
    """Return `value` as a cell, quoted if it must be or if `cell` was."""
    if _QUOTED.match(cell) or any(mark in value for mark in (separator, '"', "\r", "\n")):
        return '"' + value.replace('"', '""') + '"'
    return value


def split_records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """Yield the records in `lines`, which keep their line ends."""
    plain = re.compile(rf"[^{re.escape(separator)}\r\n]*")
    opening_quote = re.compile(' *"')
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        cells, position = [], 0
        while True:
            start, pieces, size = position, [], 0
            if opening := opening_quote.match(line, position):
                position = opening.end()
                while not (closing := _CLOSING_QUOTE.match(line, position)):
                    pieces.append(line[start:])
                    size += len(line)
                    line, start, position = next(numbered, (0, ""))[1], 0, 0
                    if not line or size > limits.DOCUMENT_BYTES:
                        raise BadInputError(
                            f"A quotation mark opened in the row at line {number} is never closed.",
                            "Close it, or mask the file as plain text with --format text.",
                        )
                position = closing.end()
            position = plain.match(line, position).end()  # type: ignore[union-attr]
            cells.append("".join(pieces) + line[start:position])
            if not line.startswith(separator, position):
                break
            if len(cells) == limits.COLUMNS:
                raise limits.past_limit(f"The row at line {number}", limits.COLUMNS, "columns")
            position += 1
        yield Record(number, cells, line[position:])


def sample_records(lines: Sequence[str], separator: str, count: int) -> list[Record]:
    """Return the first `count` filled records, from lines that may stop in mid-record."""
    records: list[Record] = []
    filled = (row for row in split_records(lines, separator) if "".join(row.values()).strip())
    with suppress(BadInputError):
        records.extend(islice(filled, count))
    return records


def find_separator(lines: Sequence[str]) -> str:
    """Return the separator that cuts the first lines into the most regular table."""
    if lines and (hint := EXCEL_HINT.fullmatch(lines[0])):
        return hint[1]
    starts = [line[:_LINE_SAMPLED] for line in lines]

    def regularity(separator: str) -> tuple[bool, int, int]:
        """Score a separator: first by finding a header, then by its rows of equal width."""
        records = sample_records(starts, separator, _RECORDS_SAMPLED)
        tabular = [record for record in records if len(record.cells) > 1]
        labels = [sum(map(is_bare_label, record.values())) for record in records]
        # Only the true separator leaves a label such as "Nazwisko" alone in a cell.
        labelled = any(labels[:10])
        # A preamble may be longer than the table, and use another separator.
        heads_rows = any(
            count > 0 and 1 < len(row.cells) == len(below.cells)
            for count, (row, below) in zip(labels, pairwise(records), strict=False)
        )
        widths = Counter(len(record.cells) for record in tabular)
        # Under a wrong separator, quotation marks turn up in the middle of cells.
        astray = sum(
            any('"' in cell and cell.strip()[0] + cell.strip()[-1] != '""' for cell in row.cells)
            for row in records
        )
        rows = max(widths.values(), default=0)
        cuts_header = any(n and len(row.cells) > 1 for n, row in zip(labels, records, strict=True))
        has_row_numbers = all(row.values()[0].isdigit() for row in tabular)
        if labelled and not cuts_header and not has_row_numbers:
            # The table has one column, so the separator that cuts the fewest rows is the best.
            rows = -rows
        return (
            labelled or heads_rows,
            rows - astray,
            _SEPARATORS.index(separator) if tabular else -1,
        )

    return max(_SEPARATORS, key=regularity)
