"""The cells of a workbook, each read under the label that its table gives it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from lxml import etree

from flisak_anon.documents.draft import Passage
from flisak_anon.documents.office.formulas import read_formula
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.reading import Reading, set_text
from flisak_anon.documents.office.runs import Run, read_runs
from flisak_anon.documents.office.sheet_numbers import NumberFormats, plain_number
from flisak_anon.documents.office.vocabulary import Element, name_of, sibling_tag
from flisak_anon.documents.tables import Cell, add_cell, label_cells, read_cell
from flisak_anon.masking import kinds
from flisak_anon.masking.field_labels import announces_kind, kind_under
from flisak_anon.masking.rewriting import Rewritten

Position = tuple[int, int]
"""A row and a column, each from 1."""

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")  # B7
_TRUTH_OR_ERROR = re.compile(r"[01]|#(?:N/A|NAME\?|(?:REF|DIV/0|NUM|NULL|VALUE|SPILL|CALC)!)")
# No identifier is shorter, and a number this long is rarely in two cells by chance.
_SHORTEST_NUMBER_READ = 4
_SHORTEST_UNIQUE_NUMBER = 7
# A hidden number becomes text with this attribute, by which restoring knows to make it a number
# again. It says "show no phonetic guide", which is the default, so Excel pays it no heed.
_WAS_NUMBER = ("ph", "0")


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


def string_runs(string: Element) -> list[Run]:
    """Return the runs of a shared string, an inline string or a comment."""
    return [Run(text.text or "", text) for text in string.iter("{*}t")]


class Cells:
    """Labels the cells of every sheet first, since a cell may copy one on a later sheet."""

    def __init__(self, reading: Reading, workbook: Part) -> None:
        self._reading = reading
        self._formats = NumberFormats(workbook)
        tables = [part.root for part in workbook.related("sharedStrings")]
        self._strings: list[Element] = [one for table in tables for one in table.iterfind("{*}si")]
        self._texts = [
            "".join(string.itertext("{*}t", with_tail=False)) for string in self._strings
        ]
        self._readings: dict[tuple[int, Cell | None], int] = {}
        """For each shared string and each label that it is under, the copy that was read so."""
        self._used: set[int] = set()

    def label(self, sheet: Part) -> list[SheetCell]:
        """Return a sheet's cells with their labels."""
        rows = list(self._rows(sheet.root))
        texts = ({one.position[1]: one.text for one in row} for row in rows)
        known = self._reading.labels_of_values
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
            len(one.text) >= _SHORTEST_UNIQUE_NUMBER and one.text.isdigit()
        )
        if is_copy and not announces_kind(cell.label):
            label = self._reading.labels_of_values.get(one.text.strip())
            cell = Cell(label) if label else cell
        if formula is not None and formula.text:
            self._reading.text(
                formula, read_formula(self._reading, formula.text, cell.label, one.text)
            )
        value = element.find("{*}v")
        self._reading.claimed.add(value)
        if one.number is not None:
            self._read_number(one, cell)
        elif element.get("t") == "s":
            self._read_shared(value, cell, column_name)
        elif (inline := element.find("{*}is")) is not None:
            self._reading.claimed.discard(value)
            self._read_string(inline, cell, column_name)
        elif one.text and not _TRUTH_OR_ERROR.fullmatch(one.text):
            self._read_text_value(one, cell, value)
        if element.get(_WAS_NUMBER[0]) == _WAS_NUMBER[1] and self._reading.draft.restoring:
            self._reading.later(partial(self._make_number, element))

    def finish(self) -> None:
        """Empty the shared strings that no cell uses, which are left over from earlier edits."""
        draft = self._reading.draft
        for index, text in enumerate(self._texts):
            if index not in self._used and text and not draft.restoring:
                _set_string(self._strings[index], "")
                draft.details_removed += 1
        if len(self._strings) > len(self._texts):
            self._strings[0].getparent().set("uniqueCount", str(len(self._strings)))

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
            index = _whole(stored)
            return self._texts[index] if index < len(self._texts) else "", None
        if (inline := element.find("{*}is")) is not None:
            return "".join(inline.itertext("{*}t", with_tail=False)), None
        if type_ == "n" and (number := plain_number(stored.strip())):
            return self._formats.shown(number, element.get("s", "0")), number
        return stored.partition("T")[0] if type_ == "d" else stored, None

    def _read_shared(self, value: Element, cell: Cell, column_name: str | None) -> None:
        index = _whole(value.text or "") if value is not None else len(self._texts)
        if index >= len(self._texts) or not (value.text or "").strip().isdecimal():
            self._reading.claimed.discard(value)
            return
        key = (index, None if column_name else Cell() if self._reading.draft.restoring else cell)
        if key not in self._readings:
            self._readings[key] = index
            if index in self._used:
                self._readings[key] = len(self._strings)
                self._strings.append(deepcopy(self._strings[index]))
                self._strings[index].getparent().append(self._strings[-1])
            self._used.add(index)
            self._read_string(self._strings[self._readings[key]], cell, column_name)
        value.text = str(self._readings[key])

    def _read_string(self, string: Element, cell: Cell, column_name: str | None) -> None:
        reading, runs = self._reading, string_runs(string)
        if column_name:
            reading.claimed.update(run.element for run in runs)
            name = reading.names["column_name"].define(column_name)
            reading.later(lambda: None if name() == column_name else _set_string(string, name()))
        elif len(runs) == 1 and "_x0" not in runs[0].text:
            reading.text(runs[0].element, read_cell(reading.draft, runs[0].text, cell))
        else:
            read_runs(reading, runs, partial(add_cell, reading.draft, cell=cell))

    def _read_text_value(self, one: SheetCell, cell: Cell, value: Element) -> None:
        if one.element.get("t") == "d":
            self._read_number(one, cell)
        else:
            self._read_plain(value, cell)
            if one.element.get("t", "n") == "n":
                one.element.set("t", "str")

    def _read_plain(self, value: Element, cell: Cell) -> None:
        if "_x0" in value.text:
            add = partial(add_cell, self._reading.draft, cell=cell)
            read_runs(self._reading, [Run(value.text, value)], add)
        else:
            self._reading.text(value, read_cell(self._reading.draft, value.text, cell))

    def _read_number(self, one: SheetCell, cell: Cell) -> None:
        draft, text = self._reading.draft, one.text
        if draft.restoring:
            return
        kind = kind_under(cell.label, text)
        if one.number is None or self._formats.is_date(one.element.get("s", "0")):
            kind = kind or kinds.DATE_TIME
        if kind or (len(text) >= _SHORTEST_NUMBER_READ and text.isdigit()):
            passage = draft.add(text, label=cell.label, kind=kind, read=False)
            self._reading.later(partial(_make_text, one.element, passage))

    def _make_number(self, element: Element) -> None:
        text = element.findtext("{*}is/{*}t") or element.findtext("{*}v") or ""
        if (number := self._formats.stored(text, element.get("s", "0"))) is not None:
            _replace_value(element, "v").text = number
            element.attrib.pop("t", None)
            del element.attrib[_WAS_NUMBER[0]]


def _make_text(element: Element, passage: Passage) -> None:
    if not passage.edits:
        return
    text = Rewritten(passage.text, passage.edits).text
    is_own_cell = name_of(element) == "x:c"  # The others are copies of a linked workbook's cells.
    if is_own_cell and element.find("{*}f") is None:
        element.set("t", "inlineStr")
        _set_string(_replace_value(element, "is"), text)
    else:
        element.set("t", "str")
        _replace_value(element, "v").text = text
    if is_own_cell:
        element.set(*_WAS_NUMBER)


def _replace_value(element: Element, local: str) -> Element:
    old = next(element.iterchildren("{*}v", "{*}is"))
    old.clear()
    old.tag = sibling_tag(element, local)
    return old


def _set_string(string: Element, text: str) -> None:
    del string[:]
    set_text(etree.SubElement(string, sibling_tag(string, "t")), text)


def _whole(text: str) -> int:
    return int(text) if text.strip().isdecimal() and len(text) < 10 else 0
