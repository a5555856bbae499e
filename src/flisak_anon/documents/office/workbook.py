"""A workbook: its sheets, its tables and the workbooks that it links to."""

import re
from functools import partial
from itertools import groupby

from flisak_anon.documents.office.cells import CellReader, Position, position_of
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.escapes import decode_characters
from flisak_anon.documents.office.package import Package, Part
from flisak_anon.documents.office.pivots import read_pivot_cache
from flisak_anon.documents.office.runs import read_runs, text_of
from flisak_anon.documents.office.strings import string_runs
from flisak_anon.documents.office.vocabulary import name_of
from flisak_anon.languages.morphology import look_up
from flisak_anon.masking import kinds

# A first line such as "jkowalski:" or "PC0042:". A name with a capital is left to the model.
_LOGIN_HEADING = re.compile(r"(?:[a-z][\w.-]{2,30}|[A-Z][A-Z-]{1,20}\d{1,8}):\r?\n")


def read_workbook(context: OfficeContext, package: Package) -> None:
    """Read the names that formulas refer to, then the cells, then the copies of the cells."""
    workbook, draft = package.main, context.draft
    within = draft.place
    draft.place = f"{within}names of sheets and ranges"
    for sheet in workbook.root.iterfind("{*}sheets/{*}sheet"):
        context.names["sheet_name"].define(sheet.get("name", ""))
    for name in workbook.root.iterfind("{*}definedNames/{*}definedName"):
        context.names["range_name"].define(name.get("name", ""))
    parts = [part for part in package.parts if part.root is not None]
    sheets = [part for part in parts if part.root.find(".//{*}sheetData") is not None]
    _read_sheets(context, workbook, sheets, within)
    for part in parts:
        draft.place = within + part.name
        if name_of(part.root) == "x:pivotCacheDefinition":
            read_pivot_cache(context, part)
        elif name_of(part.root) == "x:comments":
            _read_comments(context, part)


def _read_sheets(context: OfficeContext, workbook: Part, sheets: list[Part], within: str) -> None:
    draft = context.draft
    for sheet in sheets:
        # An Excel 4 macro is a sheet. It is only emptied, since sheets are known by their index.
        if name_of(sheet.root) == "xne:macrosheet" and not draft.keeps_attachment():
            del sheet.root.find(".//{*}sheetData")[:]
    cells = CellReader(context, workbook)
    labelled = [(sheet, _table_headers(context, sheet), cells.label(sheet)) for sheet in sheets]
    for sheet, headers, of_sheet in labelled:
        for row, of_row in groupby(of_sheet, key=lambda one: one.position[0]):
            draft.place = f"{within}{sheet.name}, row {row}"
            for one in of_row:
                name = headers.get(one.position)
                is_same = name and decode_characters(name) == decode_characters(one.text)
                cells.read(one, name if is_same else None)
    cells.strings.empty_unused()


def _read_comments(context: OfficeContext, part: Part) -> None:
    """Excel begins a comment with its author's name and a colon."""
    authors = {author.text for author in part.root.iter("{*}author")}
    for comment in part.root.iter("{*}text"):
        runs = string_runs(comment)
        text = text_of(runs)
        heading = text.partition(":")[0]
        # If someone else has edited the comment since, that name is not in the list of authors.
        is_login = _LOGIN_HEADING.match(text) and not look_up(heading).everyday
        start = len(heading) if heading in authors or is_login else 0
        read_runs(context, runs, partial(context.draft.add, kind=kinds.PERSON), end=start)
        read_runs(context, runs, start=start)


def _table_headers(context: OfficeContext, sheet: Part) -> dict[Position, str]:
    """Return the names of the columns of a sheet's tables, by the positions of their cells."""
    headers = {}
    for table in sheet.related("table"):
        if table.root.get("tableType") == "xml" and not context.draft.restoring:
            del table.root.attrib["tableType"]  # Its XML map is removed.
        corner = position_of(table.root.get("ref", ""))
        for offset, column in enumerate(table.root.iterfind("{*}tableColumns/{*}tableColumn")):
            name = column.get("name", "")
            context.names["column_name"].define(name)
            if corner and table.root.get("headerRowCount") != "0":
                headers[corner[0], corner[1] + offset] = name
    return headers
