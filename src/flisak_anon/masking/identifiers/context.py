"""What stands round a number and says that it is an amount, a clause or part of a longer code.

This is weak evidence. Apart from a unit, it only keeps a value without a cue from being proposed.
Every look is bounded, which keeps time linear.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence

from flisak_anon.masking.identifiers.cues import WORD, Cue, is_listed

DATE = re.compile(  # 2024-03-12, 12.03.2024
    r"(?:(?:19|20)[0-9]{2}[./-][01][0-9][./-][0-3][0-9]"
    r"|[0-3]?[0-9][./-][01][0-9][./-](?:19|20)[0-9]{2})\b"
)
# What follows an amount: ",50 zł", " EUR", "%" (but not the "%20" of a link).
_AFTER_AMOUNT = re.compile(r"(?:[.,][0-9]{1,2}|,-)? ?(?:[€$£]|%(?![0-9A-F]{2})|([^\W\d_]+[23]?)\b)")
# "$" or "PLN 1 " before the digits.
_CURRENCY_BEFORE = re.compile(r"(?:[€$£]|\b(?:PLN|EUR|USD|GBP|CHF)) ?(?:[0-9]{1,3}[ .])?\Z")
# "52." or "= 3,". A comma after a number that opens a line parts the cells of a row instead.
_DECIMAL_BEFORE = re.compile(r"(?:(?<![0-9])(?:[0-9]{1,6}\.|0,)|[ \t=(:;-][0-9]{1,3},)\Z")
# ",50", but not the ",601 234" of a list.
_DECIMAL_AFTER = re.compile(r"[.,][0-9]{1,6}(?![0-9]|[ -][0-9]{3})")
# Dots that no phone number has: one alone (601234.567), beside a space, or before a year.
_ODD_DOTS = re.compile(r"[0-9]+\.[0-9]+|(?=.*[0-9]\s[0-9]).*\..*|.*\.20[0-9]{2}", re.DOTALL)
# The figures, and the values already found, that stand in a row with a number: "12 7,5% ".
_FIGURES_BEFORE = re.compile(r"(?<![\w.:/-])(?:(?:[0-9]++(?:,[0-9]++)?%?|\0++) )++\Z")
_FIGURES_AFTER = re.compile(r"(?: (?:[0-9]++(?:,[0-9]++)?%?|\0++)(?![\w:/-]|\.[0-9])){1,4}")
# Two figures of a table that only look like one wrapped number: "16 942" and "2019" under it.
_TWO_FIGURES = re.compile(
    r"[0-9]{1,2} [0-9]{3}\s+(?:19[89]|20[0-3])[0-9]"
    r"|[0-9]{1,3}(?: [0-9]{3})+\n+[0-9]{1,3}(?: [0-9]{3})+"
    r"|(?:19|20)[0-9]{2} .*|.*\sI+",
    re.DOTALL,
)
_SPACED_DIGITS = re.compile(r"(?=.* )[0-9I \n]{,18}", re.DOTALL)  # 601 234 567, but not 601-234-567
_FIGURE = re.compile("[0-9][0-9,]*")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[ .][0-9]{3}){1,6}")  # 512 480 300 or 512.480.300
_BILLIONS_BEFORE = re.compile(r"(?<=[^\W\d_] )[1-9] \Z")  # the "1 " of "about 1 512 480 300"
_HASH_BEFORE = re.compile(r"[0-9][A-Za-z]{1,8}\Z")  # a3f601234567
_HASH_AFTER = re.compile(r"[A-Za-z]{1,8}[0-9]")  # 601234567a3
_CODE_BEFORE = re.compile(r"(?:[0-9][./-]|[A-Z]{2}[/-]?|[A-Z]\.|#)\Z")  # FV/601234567, #601234567
# 601234567-12, 601234567/2026, 601234567/FV.
_CODE_AFTER = re.compile(r"[.-][0-9]{1,8}\b(?![ -][0-9]{3})|/[0-9]{4}\b|/[A-Z]{1,4}\b")
_GROUPS_BEFORE = re.compile(r"(?:[0-9]{4}[ -]){2}\Z")  # the tail of a longer number
# A clause's number, 3.1.2.4, has small parts. An IP address has a large one, or opens with 10.
_CLAUSE = re.compile(r"(?!10\.)1?[0-9](?:\.[12]?[0-9]){3}")
# A line that opens with a list's number ("2. Next"), a date or a postcode continues no value.
_NEW_ITEM = re.compile(
    rf"\.\n|\n+(?:[0-9]{{1,2}}[.)] [A-Z]|{DATE.pattern}|[0-9]{{2}}-[0-9]{{3}} [^\W\d])"
)
_COUNT = re.compile(r"\n[0-9]{1,2} [^\W\d_]")  # "12 pallets" at the start of a line
_SECTION_SIGN = re.compile(r"§ ?\Z")
# What no label reaches across: a number or a clause's end.
_ENDS_LABEL = re.compile(r"[0-9!?;\0]|\n\n")

# How many ordinary words may stand between a word of each list and the value that it describes.
_WORDS_BETWEEN = {"other_numbers": 0, "versions": 1, "offices": 0}
_REACH = 80


def ends_at(pattern: re.Pattern[str], text: str, position: int, reach: int) -> bool:
    """Say whether a pattern that ends in `\\Z` matches just before `position`."""
    return pattern.search(text, max(0, position - reach), position) is not None


def has_unit(text: str, end: int, *, is_small: bool = False) -> bool:
    """Say whether a currency or a unit follows the number that reaches `end`.

    Only a small number counts days or hours, so those words say nothing after a long one.
    """
    after = _AFTER_AMOUNT.match(text, end)
    lists = ("units", "small_units") if is_small else ("units",)
    return after is not None and (not after[1] or is_listed(after[1], *lists))


def is_in_table(written: str, text: str, start: int) -> bool:
    """Say whether spaced digits stand in a row of figures, where any groups may fit by chance."""
    if not _SPACED_DIGITS.fullmatch(written):
        return False
    if _TWO_FIGURES.fullmatch(written):
        return True
    before = _FIGURES_BEFORE.search(text, max(0, start - 48), start)
    after = _FIGURES_AFTER.match(text, start + len(written))
    sides = [_FIGURE.findall(side[0]) for side in (before, after) if side]
    if "\n" in written and any(sides):
        return True
    return any(len(figures) > 1 or (figures and len(figures[0]) == 3) for figures in sides)


def is_fragment(text: str, start: int, end: int) -> bool:
    """Say whether these digits follow a decimal point, or lie inside a hash."""
    return (
        ends_at(_DECIMAL_BEFORE, text, start, 8)
        or ends_at(_HASH_BEFORE, text, start, 9)
        or _HASH_AFTER.match(text, end) is not None
    )


def is_amount_or_code(text: str, start: int, end: int) -> bool:
    """Say whether the punctuation round these digits makes them an amount, a date or a code."""
    thousands = _THOUSANDS.match(text, start)
    in_row = text[start - 1 : start] == "," == text[end : end + 1]
    return bool(
        _CODE_AFTER.match(text, end)
        or DATE.match(text, start)
        or _ODD_DOTS.fullmatch(text, start, end)
        or (not in_row and _DECIMAL_AFTER.match(text, end))
        or (thousands and has_unit(text, thousands.end()))
        or (thousands and ends_at(_BILLIONS_BEFORE, text, start, 2))
        or ends_at(_CURRENCY_BEFORE, text, start, 10)
        or ends_at(_CODE_BEFORE, text, start, 3)
        or (end - start > 15 and ends_at(_GROUPS_BEFORE, text, start, 10))
    )


def is_clause(text: str, start: int, end: int) -> bool:
    """Say whether four dotted numbers look like a clause's or a version's, as 3.1.2.4 does."""
    return bool(_CLAUSE.fullmatch(text, start, end)) or ends_at(_SECTION_SIGN, text, start, 2)


def opens_new_item(text: str, end: int, *, or_count: bool = True) -> bool:
    """Say whether a line break at `end` is followed by a number that is a thing of its own."""
    return bool(_NEW_ITEM.match(text, end) or (or_count and _COUNT.match(text, end)))


def is_filler(word: str) -> bool:
    """Say whether a word may stand between a label and its value without loosening their tie."""
    return is_listed(word, "number_words", "label_words", "links", "copulas")


def is_described_by(word_list: str, text: str, start: int, cues: Sequence[Cue]) -> bool:
    """Say whether the value at `start` follows a word of this list, such as "invoice no."."""
    last = bisect_right(cues, start, key=lambda cue: cue.end)
    position, allowed = start, _WORDS_BETWEEN[word_list]
    for cue in reversed(cues[max(0, last - 3) : last]):
        between = text[cue.end : position]
        if start - cue.end > _REACH or _ENDS_LABEL.search(between):
            return False
        words = [word for word in WORD.findall(between) if not is_filler(word)]
        if word_list == "other_numbers":
            allowed -= len(words) + ("\n" in between or "," in between)
        else:  # The name of the product or of the office may stand between.
            allowed -= sum(word.islower() for word in words)
        if allowed < 0:
            return False
        if word_list in cue.meaning.lists:
            return True
        if cue.meaning.rows or cue.meaning.hinted:
            return False
        position = cue.start
    return False
