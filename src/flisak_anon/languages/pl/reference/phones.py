"""Polish phone numbers.

phonenumbers only judges candidates. Its own matcher takes amounts for numbers, and gives up
without a word after 65,535 tries.
"""

import re
from collections.abc import Iterator

from flisak_anon.languages.pl.reference import context

_SPACE = r"(?:[ \u00a0]|\r?\n)"
# What parts two groups: " ", "-", ") " or ".".
_GAP = rf"(?:{_SPACE}?[–/-]{_SPACE}?|\){_SPACE}?[(-]?|{_SPACE}?\(|\.|{_SPACE})"
_RUN = re.compile(rf"[0-9]++(?:{_GAP}[0-9]++)*+")  # 48 (22) 621-45-67
_GROUP = re.compile("[0-9]+")
_PLUS = re.compile(r"(?<![0-9])(?:\+ ?\(?|%2[Bb])\Z")  # "+", "+ (" or a link's "%2B"
_MOST_DIGITS = 17  # fifteen, after 00

# A label straight before the number: "tel. ", "T: " or "telefon służbowy: ".
_LABEL = re.compile(
    r"(?<![^\W\d_])(?:tel\w{0,9}|kom|kom[oó]rk\w+|fax|faks\w*|gsm|mob|mobile|phone|cell|whatsapp"
    r"|[tm](?=[.:]))(?:[ .:/-]{1,3}(?:kontaktow\w+|stacjonarn\w+|służbow\w+|number|no|nr|to|is))?"
    r"[\s.:=/(\"'#-]{0,5}\Z",
    re.IGNORECASE,
)
# A word earlier in the sentence: "zadzwoń jutro na ".
_HINT = re.compile(
    r"(?:\b(?:tel|kom[oó]rk|kontakt|stacjonarn|infolini|sms|fa[xk]|call|phone|dial|pod numer)"
    r"|dzwo[nń])[^.!?]{0,40}\Z",
    re.IGNORECASE,
)
_MOBILE_LAYOUTS = {(9,), (3, 3, 3), (3, 2, 2, 2), (3, 6), (6, 3), (3, 2, 4)}
_LANDLINE_LAYOUTS = {(2, 3, 2, 2), (2, 7), (2, 3, 4), (2, 4, 3), (2, 2, 2, 3), (2, 2, 3, 2)}
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
# Matches "12/", "FV/" or "#" before the digits.
_LONGER_BEFORE = re.compile(r"(?:[0-9][./-]|[A-Z]{2}[/-]?|#)\Z")
_BILLIONS_BEFORE = re.compile(r"(?<=[^\W\d_] )[1-9] \Z")  # the "1 " of "około 1 512 480 300"
# Matches "-12", "/2026" or "/FV" after the digits.
_LONGER_AFTER = re.compile(r"[.-][0-9]{1,8}\b(?![ -][0-9]{3})|/[0-9]{4}\b|/[A-Z]{1,4}\b")

_Groups = list[tuple[int, int]]


def find_polish(text: str) -> Iterator[context.Span]:
    """Yield Polish numbers, with or without +48 or 0048."""
    taken = 0
    for run in _RUN.finditer(text):
        if run.end() - run.start() < 7:
            continue
        groups = [group.span() for group in _GROUP.finditer(text, *run.span())]
        for index, (start, _) in enumerate(groups):
            if start < taken:
                continue
            ahead = groups[index : index + _MOST_DIGITS]
            listed = taken > 0 and start - taken <= 3
            span = _international(text, ahead) or _polish(text, ahead, listed)
            if span:
                yield _with_bracket(text, *span, taken)
                taken = span[1]


def _readings(text: str, groups: _Groups) -> Iterator[tuple[str, int]]:
    """Yield the digits of the first group, of the first two, and so on, with where they end."""
    digits = ""
    for start, end in groups:
        if len(digits) + end - start > _MOST_DIGITS:
            return
        digits += text[start:end]
        yield digits, end


def _international(text: str, groups: _Groups) -> tuple[int, int] | None:
    start = groups[0][0]
    plus = _PLUS.search(text, max(0, start - 3), start)
    if not plus and not text.startswith("00", start):
        return None
    readings = [(digits.removeprefix("00"), end) for digits, end in _readings(text, groups)]
    readings = [(digits, end) for digits, end in readings if len(digits) >= 8]
    ends = [end for digits, end in readings if re.fullmatch("480?[1-9][0-9]{8}", digits)]
    if ends and context.has_unit(text, ends[-1]):
        ends.pop()
    if not ends or (not plus and context.is_quantity(text, start, ends[-1])):
        return None
    return plus.start() if plus else start, ends[-1]


def _polish(text: str, groups: _Groups, listed: bool) -> tuple[int, int] | None:
    start = groups[0][0]
    for digits, end in _readings(text, groups):
        prefix = digits[:-9]
        if len(digits) < 9 or prefix not in ("", "0", "48") or digits[-9] == "0":
            continue
        layout = _layout(text[start:end], len(prefix))
        if layout not in _MOBILE_LAYOUTS and layout not in _LANDLINE_LAYOUTS:
            continue
        if context.has_unit(text, end) or _DECIMAL.fullmatch(text, start, end):
            continue
        if context.ends_at(_LABEL, text, start) or _is_unlabelled_phone(
            text, start, end, digits[-9:], layout, listed
        ):
            return start, end
    return None


def _layout(written: str, prefix_length: int) -> tuple[int, ...]:
    sizes = [len(group) for group in _GROUP.findall(written)]
    sizes[0] -= prefix_length
    # A line may be wrapped anywhere, so its break says nothing about the grouping.
    if len(sizes) == 2 and "\n" in written:
        return (9,)
    return tuple(size for size in sizes if size)


def _is_unlabelled_phone(
    text: str, start: int, end: int, national: str, layout: tuple[int, ...], listed: bool
) -> bool:
    if not listed and (
        context.is_quantity(text, start, end)
        or context.is_inside_code(text, start, end)
        or context.is_named_otherwise(text, start)
        or context.ends_at(_LONGER_BEFORE, text, start, 3)
        or context.DATE.match(text, start)
    ):
        return False
    if _LONGER_AFTER.match(text, end):
        return False
    if context.ends_at(_HINT, text, start):
        return True
    if layout == (3, 3, 3) and context.ends_at(_BILLIONS_BEFORE, text, start, 2):
        return False
    import phonenumbers

    number = phonenumbers.PhoneNumber(country_code=48, national_number=int(national))
    line = phonenumbers.number_type(number)
    if line == phonenumbers.PhoneNumberType.UNKNOWN or national.endswith("00000"):
        return False
    # Most nine digits are some valid landline, so one of those must also be written like one.
    as_landline = layout in _LANDLINE_LAYOUTS or len(context.digits_of(text[start:end])) > 9
    return listed or line == phonenumbers.PhoneNumberType.MOBILE or as_landline


def _with_bracket(text: str, start: int, end: int, taken: int) -> tuple[int, int]:
    """Take in the bracket that opens an area code, but not one that opens a remark."""
    written = text[start:end]
    opens = start > taken and text[start - 1] == "(" and written.count(")") > written.count("(")
    return start - opens, end
