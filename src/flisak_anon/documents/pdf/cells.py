"""Finding the values that stand under a table's header or beside a form's label.

A PDF has no cells, so they are made out of where the lines stand. `documents.tables` then decides
which of them are labels, as it does for a sheet.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.layout import rows_of
from flisak_anon.documents.pdf.lines import Line
from flisak_anon.documents.tables import label_cells
from flisak_anon.masking.field_labels import is_bare_label, kind_under

# In font sizes: the most between the lines of a cell, between the rows of a table, and between a
# header and a value that does not stand directly under it.
_LINE_PITCH = 1.6
_TABLE_GAP = 3.5
_HEADER_OFFSET = 10
_MOST_LINES_IN_CELL = 4
_MOST_WORDS_IN_VALUE = 10
_MOST_WORDS_IN_LABEL = 4
_MOST_COLUMNS = 100


@dataclass(eq=False, repr=False)
class PdfCell:
    """One line, or a few that are wrapped within a column."""

    lines: list[Line]
    label: str = ""
    is_label: bool = False
    is_header: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return Box.union(line.box for line in self.lines)


def labelled_cells(lines: Sequence[Line]) -> Iterator[PdfCell]:
    """Yield the cells whose label says what they hold. The lines are of one angle, in order."""
    rows = _cells_by_row(lines)
    for table in _tables([row for row in rows if not _is_filled_in(row)]):
        grid = _in_columns(table)
        texts = ({column: cell.text for column, cell in row.items()} for row in grid)
        for cells, known in zip(grid, label_cells(texts), strict=True):
            for column, cell in cells.items():
                cell.label, cell.is_label, cell.is_header = known[column]
    for row in rows:
        _label_from_the_left(row)
    for row, below in pairwise(rows):
        _label_from_captions(row, below)
    yield from (cell for row in rows for cell in row if _is_labelled_value(cell))


def _is_labelled_value(cell: PdfCell) -> bool:
    if cell.is_label or is_bare_label(cell.text) or len(cell.text.split()) > _MOST_WORDS_IN_VALUE:
        return False
    # Two columns of prose look like a table, but a line that mentions a surname is no header.
    is_short = len(cell.label.split()) <= _MOST_WORDS_IN_LABEL
    return is_bare_label(cell.label) or (is_short and bool(kind_under(cell.label, cell.text)))


def _cells_by_row(lines: Sequence[Line]) -> list[list[PdfCell]]:
    rows = rows_of(lines)
    beside = {line: len(row) for row in rows for line in row}
    cells = {}
    cell = PdfCell([])
    for index, line in enumerate(lines):
        # A table is drawn cell by cell, so a cell's second line comes straight after its first.
        # Its row also holds fewer lines than the rows drawn around it.
        near = max(beside[other] for other in lines[max(index - 2, 0) : index + 3])
        if cell.lines and beside[line] < near and _wraps(cell, line):
            cell.lines.append(line)
        else:
            cell = cells[line] = PdfCell([line])
    return [found for row in rows if (found := [cells[line] for line in row if line in cells])]


def _wraps(cell: PdfCell, line: Line) -> bool:
    """Say whether a line carries on the text of the cell above it."""
    last = cell.lines[-1]
    is_whole_label = last.text.endswith(":") or is_bare_label(cell.text)
    return (
        len(cell.lines) < _MOST_LINES_IN_CELL
        and 0.6 < (line.baseline - last.baseline) / last.size < _LINE_PITCH
        and abs(line.size - last.size) < last.size / 8
        and line.box.shared_width(last.box) > 0
        and not line.text.startswith("(")
        and ":" not in line.text
        and (not is_whole_label or is_bare_label(f"{cell.text} {line.text}"))
    )


def _tables(rows: Sequence[list[PdfCell]]) -> Iterator[list[list[PdfCell]]]:
    """Yield runs of rows that follow closely. A line across several columns ends one."""
    table: list[list[PdfCell]] = []
    widest: list[PdfCell] = []
    for row in rows:
        if table:
            gap = row[0].box.top - max(cell.box.bottom for cell in table[-1])
            crossed = sum(row[0].box.shared_width(cell.box) > 0 for cell in widest)
            # A single line belongs to the table only if it follows closely and fits one column.
            allowed = _TABLE_GAP if len(row) > 1 else 1 if crossed < 2 else -1
            # With no table around it, a label such as "Nazwisko" labels only the next line.
            is_list = len(widest) == 1 and (len(table) > 1 or len(row) > 1)
            if is_list or gap > allowed * row[0].lines[0].size:
                yield table
                reopens = is_list and len(row) == 1 and gap < row[0].lines[0].size
                table = table[-1:] if reopens and table[-1][0].text.endswith(":") else []
                widest = []
        table.append(row)
        widest = max(widest, row, key=len)
    yield table


def _in_columns(table: Sequence[list[PdfCell]]) -> list[dict[int, PdfCell]]:
    """Return each row's cells by column, with the columns numbered from left to right."""
    columns: list[list[Box]] = []
    placed: list[dict[int, PdfCell]] = []
    for row in table:
        own: dict[int, PdfCell] = {}
        free = set(range(len(columns)))
        # Cells that stand squarely under another choose first.
        for cell in sorted(row[:_MOST_COLUMNS], key=lambda cell: -_best(cell, columns, free)[0]):
            overlap, column = _best(cell, columns, free)
            # A centred header may stand clear of the short values below it.
            reach = _HEADER_OFFSET * cell.lines[0].size if len(placed) == 1 else 0
            if overlap <= -reach:
                if len(columns) == _MOST_COLUMNS:
                    continue
                column = len(columns)
                columns.append([])
            free.discard(column)
            columns[column].append(cell.box)
            own[column] = cell
        placed.append(own)
    centres = [mean(box.left + box.right for box in boxes) for boxes in columns]
    rank = {
        old: new for new, old in enumerate(sorted(range(len(columns)), key=centres.__getitem__))
    }
    return [{rank[column]: cell for column, cell in row.items()} for row in placed]


def _best(cell: PdfCell, columns: Sequence[list[Box]], free: set[int]) -> tuple[float, int]:
    """Return how far a cell overlaps the free column that it is most nearly under, and which."""
    box = cell.box
    overlaps = ((box.shared_width(columns[column][-1]), column) for column in free)
    return max(overlaps, default=(float("-inf"), 0))


def _pairs(row: Sequence[PdfCell]) -> list[tuple[PdfCell, PdfCell]]:
    """Return each label of a row that has something other than a label to its right."""
    return [
        (left, right)
        for left, right in pairwise(row)
        if is_bare_label(left.text) and not (is_bare_label(right.text) or right.text.endswith(":"))
    ]


def _is_filled_in(row: Sequence[PdfCell]) -> bool:
    """Say whether a row is a form's label and value. In a header, all cells have one font."""
    pairs = _pairs(row)
    return bool(pairs) and all(
        label.text.endswith(":")
        or label.lines[0].font != value.lines[0].font
        or abs(label.lines[0].size - value.lines[0].size) > label.lines[0].size / 20
        for label, value in pairs
    )


def _label_from_the_left(row: Sequence[PdfCell]) -> None:
    """Label the values of a form, whose rows need not line up as a table's do."""
    pairs = _pairs(row)
    alternates = len(row) == 2 * len(pairs) > 2  # "Imię | Jan | Nazwisko | Wilk"
    for label, cell in pairs:
        has_label = cell.is_header or kind_under(cell.label, cell.text)
        if alternates or label.text.endswith(":") or not has_label:
            cell.label, cell.is_label = label.text, False


def _label_from_captions(row: Sequence[PdfCell], below: Sequence[PdfCell]) -> None:
    """Label a value by the caption under its dotted line, such as "(imię i nazwisko)"."""
    for caption in below:
        label, line = caption.text.strip("()/ "), caption.lines[0]
        if caption.text[0] not in "(/" or not is_bare_label(label):
            continue
        for cell in row:
            is_above = caption.box.top - cell.box.bottom < 2 * line.size
            if is_above and cell.box.shared_width(caption.box) > 0 and kind_under(label, cell.text):
                cell.label, cell.is_label = label, False
