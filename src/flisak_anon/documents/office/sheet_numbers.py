"""Numbers and dates as a spreadsheet stores them, and as people read them."""

import re
from datetime import date, timedelta

from flisak_anon.documents.office.package import Part

_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d{1,30})?(?:[Ee][-+]?\d{1,2})?", re.ASCII)  # 4.4051401359E10
_BUILT_IN_DATE_FORMATS = {*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)}
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]{0,40}\]|[_*].')  # "zł", \-, [Red], _)
_DIGIT_PATTERN = re.compile(r"[0 -]+")  # 00000000000, 000-000-00-00
# Excel takes 1900 for a leap year, which puts its day 0 here for all but the first two months.
_DAY_ZERO = date(1899, 12, 30)
_DAY_ZERO_ON_OLD_MACS = date(1904, 1, 1)
_LAST_DAY = 2_900_000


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
