"""The tables of an HTML page, gathered into rows so that their cells can be given labels."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from flisak_anon.documents.formats.html_tokens import Markup
from flisak_anon.documents.tables import label_cells
from flisak_anon.masking.field_labels import announces_kind

TABLE_TAGS = ("table", "tr", "td", "th")
# Enough of a cell to tell a label, or a value of a known shape, from running text.
_LONGEST_CELL_SOURCE = 400


@dataclass(slots=True)
class _HtmlCell:
    tag: Markup
    source: str = ""


@dataclass
class _HtmlTable:
    rows: list[dict[int, _HtmlCell]] = field(default_factory=lambda: [{}])
    next_column: int = 0

    def open_cell(self, tag: Markup) -> _HtmlCell:
        cell = self.rows[-1][self.next_column] = _HtmlCell(tag)
        span = dict(tag.attributes).get("colspan") or ""
        self.next_column += max(1, int(span)) if span.isdecimal() and len(span) < 5 else 1
        return cell


def cell_labels(source: str, markup: Sequence[Markup]) -> dict[int, str]:
    """Return the label of each cell that has one such as "Nazwisko", by where its tag starts."""
    labels = {}
    for table in _tables(source, markup):
        for row, cells in zip(table.rows, label_cells(map(_texts, table.rows)), strict=True):
            for column, cell in cells.items():
                if not cell.is_label and announces_kind(cell.label):
                    labels[row[column].tag.start] = cell.label
    return labels


def _tables(source: str, markup: Sequence[Markup]) -> Iterator[_HtmlTable]:
    """Yield the tables, which may be nested, and whose end tags may be missing."""
    tables = [_HtmlTable()]  # The first takes the rows of a fragment that has no <table>.
    cell, position = None, 0
    for tag in markup:
        if cell and len(cell.source) < _LONGEST_CELL_SOURCE:
            cell.source += source[position : min(tag.start, position + _LONGEST_CELL_SOURCE)]
        position = tag.end
        if tag.name not in TABLE_TAGS:
            continue
        cell = None
        if tag.name == "tr" and tables[-1].rows[-1]:
            tables[-1].rows.append({})
            tables[-1].next_column = 0
        elif tag.name in ("td", "th") and tag.role == "start":
            cell = tables[-1].open_cell(tag)
        elif tag.name == "table" and tag.role == "start":
            tables.append(_HtmlTable())
        elif tag.name == "table" and len(tables) > 1:
            yield tables.pop()
    if cell:
        cell.source += source[position : position + _LONGEST_CELL_SOURCE]
    yield from tables


def _texts(row: dict[int, _HtmlCell]) -> dict[int, str]:
    texts = {column: " ".join(html.unescape(cell.source).split()) for column, cell in row.items()}
    if [cell.tag.name for cell in row.values()][:2] == ["th", "td"] and texts[0]:
        texts[0] = texts[0].removesuffix(":") + ":"  # It heads its row, as a form's label does.
    return texts
