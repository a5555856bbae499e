"""The cells of a workbook, each read under the label that its table gives it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.formulas import read_formula
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.runs import Run, read_runs
from flisak_anon.documents.office.sheet_numbers import (
    SHORTEST_IDENTIFIER,
    SHORTEST_NUMBER_READ,
    NumberFormats,
    make_number,
    make_text,
    plain_number,
    was_number,
)
from flisak_anon.documents.office.strings import SharedStrings, set_string, string_runs
from flisak_anon.documents.office.vocabulary import Element
from flisak_anon.documents.tables import Cell, add_cell, label_cells, read_cell
from flisak_anon.masking.field_labels import announces_kind, kind_under

Position = tuple[int, int]
"""A row and a column, each from 1."""

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")  # B7
# A stored TRUE or FALSE, or an error such as #DIV/0!
_TRUTH_OR_ERROR = re.compile(r"[01]|#(?:N/A|NAME\?|(?:REF|DIV/0|NUM|NULL|VALUE|SPILL|CALC)!)")


@dataclass(slots=True)
class SheetCell:
    """A cell that has a value or a formula."""

    element: Element
    position: Position
    text: str
    """The value as it is shown."""
    number: str | None
    """The value as it is stored, if that is a number."""
    cell: Cell


def position_of(address: str) -> Position | None:
    """Return the row and column of a cell such as "B7", or of a range's first cell."""
    if not (match := _ADDRESS.match(address)):
        return None
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column


class CellReader:
    """Call `label` for every sheet before `read`, since a cell may copy one on a later sheet."""

    def __init__(self, context: OfficeContext, workbook: Part) -> None:
        self._context = context
        self._formats = NumberFormats(workbook)
        self.strings = SharedStrings(context.draft, workbook)

    def label(self, sheet: Part) -> list[SheetCell]:
        """Return a sheet's cells with their labels."""
        rows = list(self._rows(sheet.root))
        texts = ({one.position[1]: one.text for one in row} for row in rows)
        known = self._context.labels_of_values
        for row, cells in zip(rows, label_cells(texts), strict=True):
            for one in row:
                one.cell = cell = cells.get(one.position[1], one.cell)
                if cell.label and kind_under(cell.label, one.text.strip()):
                    known[one.text.strip()] = known[one.number or one.text.strip()] = cell.label
        return [one for row in rows for one in row]

    def read(self, one: SheetCell, column_name: str | None) -> None:
        """Read a cell. The header of an Excel table must stay equal to its `column_name`."""
        element, cell = one.element, one.cell
        formula = element.find("{*}f")
        is_copy = formula is not None or (
            len(one.text) >= SHORTEST_IDENTIFIER and one.text.isdigit()
        )
        if is_copy and not announces_kind(cell.label):
            label = self._context.labels_of_values.get(one.text.strip())
            cell = Cell(label) if label else cell
        if formula is not None and formula.text:
            self._context.text(
                formula, read_formula(self._context, formula.text, cell.label, one.text)
            )
        self._read_value(one, cell, column_name)
        if self._context.draft.restoring and was_number(element):
            self._context.defer(partial(make_number, element, self._formats))

    def _read_value(self, one: SheetCell, cell: Cell, column_name: str | None) -> None:
        """Read a value that is well formed. `roles` reads any other later, as bare text."""
        element, value = one.element, one.element.find("{*}v")
        if (inline := element.find("{*}is")) is not None:
            self._read_string(inline, cell, column_name)
        elif value is None or not one.text:
            return
        elif one.number is not None or element.get("t") == "d":
            self._context.already_read.add(value)
            self._read_number(one, cell)
        elif element.get("t") == "s":
            self._context.already_read.add(value)
            # A placeholder is restored alike under every label.
            use = column_name or (None if self._context.draft.restoring else cell)
            if (string := self.strings.take(value, use)) is not None:
                self._read_string(string, cell, column_name)
        elif _TRUTH_OR_ERROR.fullmatch(one.text):
            self._context.already_read.add(value)
        else:
            element.set("t", "e" if element.get("t") == "e" else "str")
            self._read_plain(value, cell)

    def _rows(self, root: Element) -> Iterator[list[SheetCell]]:
        """Yield the rows, and an empty one for each gap between them."""
        number = 0
        for row in root.iterfind(".//{*}sheetData/{*}row"):
            written = row.get("r", "")
            previous, number = number, _whole(written) or number + 1
            if number != previous + 1:
                yield []
            cells, column = [], 0
            for element in row:
                column = (position_of(element.get("r", "")) or (0, column + 1))[1]
                if len(element):
                    cells.append(
                        SheetCell(element, (number, column), *self._value(element), Cell())
                    )
            yield cells

    def _value(self, element: Element) -> tuple[str, str | None]:
        stored, type_ = element.findtext("{*}v") or "", element.get("t", "n")
        if type_ == "s":
            return self.strings.text(stored), None
        if (inline := element.find("{*}is")) is not None:
            return "".join(inline.itertext("{*}t", with_tail=False)), None
        if type_ == "n" and (number := plain_number(stored.strip())):
            return self._formats.shown(number, element.get("s", "0")), number
        return stored.partition("T")[0] if type_ == "d" else stored, None

    def _read_string(self, string: Element, cell: Cell, column_name: str | None) -> None:
        context, runs = self._context, string_runs(string)
        if column_name:
            context.already_read.update(run.element for run in runs)
            name = context.names["column_name"].define(column_name)
            context.defer(lambda: None if name() == column_name else set_string(string, name()))
        elif len(runs) == 1 and "_x0" not in runs[0].text:
            context.text(runs[0].element, read_cell(context.draft, runs[0].text, cell))
        else:
            read_runs(context, runs, partial(add_cell, context.draft, cell=cell))

    def _read_plain(self, value: Element, cell: Cell) -> None:
        if "_x0" in value.text:
            add = partial(add_cell, self._context.draft, cell=cell)
            read_runs(self._context, [Run(value.text, value)], add)
        else:
            self._context.text(value, read_cell(self._context.draft, value.text, cell))

    def _read_number(self, one: SheetCell, cell: Cell) -> None:
        draft, text = self._context.draft, one.text
        if draft.restoring:
            return
        kind = kind_under(cell.label, text)
        is_date = one.number is None or self._formats.is_date(one.element.get("s", "0"))
        if kind or is_date or (len(text) >= SHORTEST_NUMBER_READ and text.isdigit()):
            passage = draft.add(text, label=cell.label, kind=kind, read=is_date)
            self._context.defer(partial(make_text, one.element, passage))


def _whole(text: str) -> int:
    return int(text) if text.strip().isdecimal() and len(text) < 10 else 0
