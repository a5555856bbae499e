"""Which label, if any, stands above or beside a cell of an HTML table."""

import html
from dataclasses import dataclass, field

from flisak_anon.documents.formats.html_tokens import Markup
from flisak_anon.documents.labels import is_bare_label

_LONGEST_LABEL_SOURCE = 200


@dataclass
class _Table:
    above: dict[int, str] = field(default_factory=dict)
    rows: int = 0
    column: int = -1
    is_header_row: bool = False
    last_was_label: bool = False


class Tables:
    """Follows the tags of a page's tables, which may be nested."""

    def __init__(self) -> None:
        self._open = [_Table()]
        self._cell: list[str] | None = None
        self._cell_tag = ""
        self._label = ""

    def text(self, text: str) -> None:
        """Add text to the cell that is open."""
        if self._cell is not None:
            self._cell.append(text)

    def follow(self, tag: Markup) -> str:
        """Take a table, tr, td or th tag, and return the label of the cell that it opens."""
        self._close_cell()
        table = self._open[-1]
        if tag.name in ("td", "th"):
            return self._open_cell(table, tag.name) if tag.role == "start" else ""
        if self._label and self._heads_column(table, self._cell_tag):
            table.above[table.column] = self._label
        self._label = ""
        if tag.name == "tr":
            table.rows += table.column >= 0
            table.column, table.is_header_row, table.last_was_label = -1, False, False
        elif tag.role == "start":
            self._open.append(_Table())
        elif len(self._open) > 1:
            self._open.pop()
        return ""

    def _close_cell(self) -> None:
        if self._cell is None:
            return
        table = self._open[-1]
        text = html.unescape("".join(self._cell)[:_LONGEST_LABEL_SOURCE]).strip()
        self._cell, self._label = None, text if is_bare_label(text) else ""
        table.is_header_row |= table.last_was_label and bool(self._label)
        table.last_was_label = bool(self._label)

    def _open_cell(self, table: _Table, name: str) -> str:
        beside = ""
        if self._label and self._heads_column(table, name):
            table.above[table.column] = self._label
        else:
            beside = self._label
        self._cell, self._cell_tag, self._label = [], name, ""
        table.column += 1
        return beside or table.above.get(table.column, "")

    def _heads_column(self, table: _Table, next_tag: str) -> bool:
        """Tell a header's "Nazwisko | Auto" from a form's "Nazwisko: | Mróz"."""
        if self._label.endswith(":") or self._cell_tag != next_tag:
            return False
        return next_tag == "th" or table.rows == 0 or table.is_header_row
