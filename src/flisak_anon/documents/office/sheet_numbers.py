"""Numbers and dates as a spreadsheet stores them, and as people read them."""

import re
from datetime import date, timedelta

from flisak_anon.documents.draft import Passage
from flisak_anon.documents.escapes import apply_edits
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.strings import set_string
from flisak_anon.documents.office.vocabulary import Element, name_of, sibling_tag

# In digits. A shorter number with no label is not searched for identifiers.
SHORTEST_NUMBER_READ = 4
# A number this long may be a phone or a PESEL, and is seldom in two cells by chance.
SHORTEST_IDENTIFIER = 7

_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d{1,30})?(?:[Ee][-+]?\d{1,2})?", re.ASCII)  # 4.4051401359E10
_BUILT_IN_DATE_FORMATS = {*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)}
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]{0,40}\]|[_*].')  # "zł", \-, [Red], _)
_DIGIT_PATTERN = re.compile(r"[0 -]+")  # 00000000000, 000-000-00-00
# Excel takes 1900 for a leap year, which puts its day 0 here for all but the first two months.
_DAY_ZERO = date(1899, 12, 30)
_DAY_ZERO_ON_OLD_MACS = date(1904, 1, 1)
_LAST_DAY = 2_900_000
# A hidden number's cell gets ph="0", by which restoring knows to make it a number again. That means
# "show no phonetic guide", which is the default, so it changes nothing for Excel.
_MARK = "ph"


def plain_number(stored: str) -> str | None:
    """Return a whole number as its digits, a fraction as it is stored, and None for other text."""
    if not _NUMBER.fullmatch(stored):
        return None
    if stored.isdigit():
        return stored
    number = float(stored)
    return str(int(number)) if number.is_integer() and abs(number) < 1e20 else stored


class NumberFormats:
    """What a workbook's cell styles make of a number."""

    def __init__(self, workbook: Part) -> None:
        settings = workbook.root.find("{*}workbookPr")
        is_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self._day_zero = _DAY_ZERO_ON_OLD_MACS if is_1904 else _DAY_ZERO
        self._dates: set[str] = set()
        self._widths: dict[str, int] = {}
        for styles in workbook.related("styles"):
            codes = {
                one.get("numFmtId"): _LITERAL.sub("", one.get("formatCode", "")[:255]).lower()
                for one in styles.root.iterfind("{*}numFmts/{*}numFmt")
            }
            codes = dict.fromkeys(map(str, _BUILT_IN_DATE_FORMATS), "d") | codes
            for index, style in enumerate(styles.root.iterfind("{*}cellXfs/{*}xf")):
                code = codes.get(style.get("numFmtId"), "")
                if "d" in code.replace("standard", "") or "y" in code:
                    self._dates.add(str(index))
                elif _DIGIT_PATTERN.fullmatch(code):
                    self._widths[str(index)] = code.count("0")

    def is_date(self, style: str) -> bool:
        """Say whether the cell style of that number shows a date."""
        return style in self._dates

    def shown(self, number: str, style: str) -> str:
        """Return a date as 1980-05-14, and a number with the leading zeros that its format adds."""
        if style in self._dates and 0 < float(number) < _LAST_DAY:
            return (self._day_zero + timedelta(int(float(number)))).isoformat()
        return number.zfill(self._widths.get(style, 0)) if number.isdigit() else number

    def stored(self, text: str, style: str) -> str | None:
        """Return the number that is `shown` as `text`, if there is one."""
        if style in self._dates and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            try:
                return str((date.fromisoformat(text) - self._day_zero).days)
            except ValueError:
                return None
        return (
            (text.lstrip("0") or "0") if text.isascii() and text.isdigit() else plain_number(text)
        )


def make_text(cell: Element, passage: Passage) -> None:
    """Turn a cell's number into text, if anything in it has been hidden."""
    if not passage.edits:
        return
    text = apply_edits(passage.text, passage.edits)
    is_own = name_of(cell) == "x:c"  # The others are copies of a linked workbook's cells.
    if is_own and cell.find("{*}f") is None:
        cell.set("t", "inlineStr")
        set_string(_emptied_value(cell, "is"), text)
    else:
        cell.set("t", "str")
        _emptied_value(cell, "v").text = text
    if is_own:
        cell.set(_MARK, "0")


def was_number(cell: Element) -> bool:
    """Say whether `make_text` wrote this cell."""
    return bool(cell.get(_MARK) == "0" and cell.get("t") in ("inlineStr", "str"))


def make_number(cell: Element, formats: NumberFormats) -> None:
    """Undo `make_text`, once the cell's text has been restored."""
    text = cell.findtext("{*}is/{*}t") or cell.findtext("{*}v") or ""
    if (number := formats.stored(text, cell.get("s", "0"))) is not None:
        _emptied_value(cell, "v").text = number
        del cell.attrib["t"], cell.attrib[_MARK]


def _emptied_value(cell: Element, local: str) -> Element:
    value = next(cell.iterchildren("{*}v", "{*}is"))
    value.clear()
    value.tag = sibling_tag(cell, local)
    return value
