"""Spreadsheet formulas: their strings and long numbers, and the names that they refer to."""

import re

from flisak_anon.documents.draft import Render, rewritten
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.escapes import shortened
from flisak_anon.documents.office.links import read_path
from flisak_anon.documents.office.sheet_numbers import SHORTEST_IDENTIFIER

_LONGEST_STRING = 255
# A hidden number is written "<PESEL_1>"&"". The suffix tells restoring to drop the quotes.
_WAS_NUMBER = '&""'
_TOKEN = re.compile(
    r"""
      "(?P<string>(?:[^"]++|"")*+)(?P<was_number>"&""(?!"))?"?      # "Jan ""Kowal"" Nowak"
    | '(?P<quoted_sheet>(?:[^']++|'')*+)'?                          # 'Jan Kowalski'!
    | \#(?:REF!|N/A|DIV/0!|NAME\?|NUM!|NULL!|VALUE!|SPILL!|CALC!)
    | (?<![\w.\\$])(?P<sheet>(?:\[\d++\])?[\w.]++(?::(?![A-Z]{1,3}\d)[\w.]++)?)!   # [1]Jan:Mar!
    | \[(?:\d++|\#[A-Za-z ]{3,8})\]                                 # a workbook's number, [#All]
    | \[@?(?P<column>(?:[^\[\]']|'.){1,255}+)\]                     # Table1[Jan Kowalski]
    | (?<![\w.$])\$?[A-Z]{1,3}(?:\$?\d{1,7}|:\$?[A-Z]{1,3})(?![\w.(\[])    # $B$2, A:C
    | (?P<number>\d++(?:\.\d*+)?(?:[Ee][-+]?\d++)?)
    | (?P<name>[\w\\][\w.\\?]*+)(?P<call>\()?                       # Premia_Jana, SUM(
    | (?P<brace>[{}])
    """,
    re.VERBOSE,
)
_BOOK_AND_SHEETS = re.compile(r"(.*\])?(.*)", re.DOTALL)  # (C:\Data\[Book.xlsx])(Sheet1)
_BUILT_IN = re.compile(r"TRUE|FALSE|_xl(?:fn|eta)\.(?:_xlws\.)?[A-Z\d._]+")  # _xlfn.XLOOKUP


def read_formula(context: OfficeContext, formula: str, label: str = "", result: str = "") -> Render:
    """Read a formula. A literal that shows in the cell's `result` has the cell's `label`."""
    parts: list[tuple[int, int, Render]] = []
    in_array = False
    for token in _TOKEN.finditer(formula):
        render = None
        if token["brace"]:
            in_array = token["brace"] == "{"
        elif token["string"] or len(token["number"] or "") >= SHORTEST_IDENTIFIER:
            literal = (token["string"] or token["number"]).replace('""', '"')
            own_label = label if literal in result else ""
            own_label = context.labels_of_values.get(literal, own_label)
            render = _read_literal(context, token, literal, own_label, in_array)
        elif token["quoted_sheet"] or token["sheet"]:
            render = _read_sheets(context, token)
        elif token["column"]:
            parts.append((*token.span("column"), _read_column(context, token["column"])))
        elif (name := token["name"]) and _is_defined_name(context, name, bool(token["call"])):
            parts.append((*token.span("name"), context.names["range_name"].refer(name)))
        if render:
            parts.append((*token.span(), render))
    return rewritten(formula, parts)


def _is_defined_name(context: OfficeContext, name: str, is_called: bool) -> bool:
    is_built_in = _BUILT_IN.fullmatch(name) or (is_called and name.isupper())
    return name in context.names["range_name"] or not is_built_in


def _read_literal(
    context: OfficeContext, token: re.Match[str], literal: str, label: str, in_array: bool
) -> Render | None:
    if token["number"] and not literal.isdigit():
        return None
    value, source = read_value(context.draft, literal, label), token[0]
    was_number, is_number = bool(token["was_number"]), bool(token["number"])

    def render() -> str:
        new = value()
        if new == literal:
            return source
        if was_number and new.isascii() and new.isdigit():
            return new
        quoted = '"{}"'.format(shortened(new, _LONGEST_STRING).replace('"', '""'))
        return quoted + _WAS_NUMBER if was_number or (is_number and not in_array) else quoted

    return render


def _read_sheets(context: OfficeContext, token: re.Match[str]) -> Render:
    source = token[0]
    written = token["sheet"] or token["quoted_sheet"].replace("''", "'")
    split = _BOOK_AND_SHEETS.fullmatch(written)
    assert split
    book = split[1] or ""
    path: Render = (lambda: book) if book[1:-1].isdigit() else read_path(context.draft, book)
    sheets = [context.names["sheet_name"].refer(name) for name in split[2].split(":")]

    def render() -> str:
        new = path() + ":".join(sheet() for sheet in sheets)
        if new == written:
            return source
        return "'{}'{}".format(new.replace("'", "''"), "!" if source.endswith("!") else "")

    return render


def _read_column(context: OfficeContext, written: str) -> Render:
    name = re.sub(r"'(.)", r"\1", written)
    # Excel codes a line break in a table's column as _x000a_, but not in a formula.
    coded = name.replace("\n", "_x000a_")
    column = context.names["column_name"].refer(coded)

    def render() -> str:
        if (new := column()) == coded:
            return written
        return re.sub(r"[\[\]#'@]", r"'\g<0>", new.replace("_x000a_", "\n"))

    return render
