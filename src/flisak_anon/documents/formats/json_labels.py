"""The label of each string and number of a JSON value: its key, or the header of its table.

The value is parsed so that an object is a tuple of (key, value) pairs, and a number is a string.
"""

from itertools import chain, islice
from typing import Any

from flisak_anon.documents.formats.member_labels import Parent, name_among
from flisak_anon.documents.tables import Cell, label_cells
from flisak_anon.masking.field_labels import announces_kind

_ROW_KEYS = ("values", "row", "data", "dane", "wiersz")

Context = Cell | int
"""For a string or a number, its label. For a key, a number that stands for its object."""


def contexts_of(value: Any, label: str) -> list[Context]:
    """Return the context of each key, string and number, in the order in which they are written."""
    contexts: list[Context] = []
    _walk(value, label, [], contexts)
    return contexts


def _walk(value: Any, label: str, header: list[str], contexts: list[Context]) -> None:
    """`header` names the columns, if the value is a table whose header stands beside it."""
    if isinstance(value, str):
        contexts.append(Cell(label))
    elif isinstance(value, tuple):
        parent, identity = Parent(label, name_among(value)), len(contexts)
        header = _header_among(value) or header
        for key, member in value:
            contexts.append(identity)
            own = parent.label_of(key, member if isinstance(member, str) else "")
            if key.lower() in _ROW_KEYS and _is_row(member, header):
                member = [member]
            _walk(member, own, header, contexts)
    elif isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        _walk_table(value, label, header, contexts)
    elif isinstance(value, list):
        shared = Cell(label)
        for item in value:
            if isinstance(item, str):
                contexts.append(shared)
            else:
                _walk(item, label, header, contexts)


def _is_row(value: Any, header: list[str]) -> bool:
    is_flat = isinstance(value, list) and not any(isinstance(item, list | tuple) for item in value)
    return is_flat and len(value) == len(header) and value != header


def _walk_table(
    rows: list[list[Any]], label: str, header: list[str], contexts: list[Context]
) -> None:
    """Walk [["nazwisko", "nip"], ["Kot", "5260250995"]], or such rows without their header."""
    header = header[: max(map(len, rows))]  # Many narrow tables may share one very wide header.
    texts = (
        {column: item for column, item in enumerate(row) if isinstance(item, str)}
        for row in chain([header], rows)
    )
    for row, cells in zip(rows, islice(label_cells(texts), 1, None), strict=True):
        for column, item in enumerate(row):
            cell = cells.get(column) or Cell(header[column] if column < len(header) else "")
            if not header and not announces_kind(cell.label):
                cell = cell._replace(label=label)  # The first row may be data, and label nothing.
            if isinstance(item, str):
                contexts.append(cell)
            else:
                _walk(item, cell.label, [], contexts)


def _header_among(members: tuple[tuple[str, Any], ...]) -> list[str]:
    """Return the names in "columns": ["nazwisko", "nip"], or in [{"name": "nazwisko"}, …]."""
    lists = ([_name(item) for item in member] for _, member in members if isinstance(member, list))
    best = max(lists, key=lambda names: sum(map(announces_kind, names)), default=[])
    return best if any(map(announces_kind, best)) else []


def _name(column: Any) -> str:
    if isinstance(column, tuple):
        return name_among(column)
    return column if isinstance(column, str) else ""
