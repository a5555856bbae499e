"""Identifiers that their checksum or an unmistakable layout gives away, with no cue beside them.

A cue is a word such as "PESEL" or "tel.", and a row describes one type of identifier (rows.py).
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from flisak_anon.masking.findings import Bounds
from flisak_anon.masking.identifiers import context
from flisak_anon.masking.identifiers.cues import Cue
from flisak_anon.masking.identifiers.rows import DIGIT, Row, any_shape
from flisak_anon.masking.identifiers.values import (
    ONE_BY_ONE,
    Fit,
    PassageCache,
    Value,
    candidates_at,
    fit_of,
    repair,
)

# Five or more digits, with at most a few capitals or separators between any two: "4M/00160286/2".
_NUMBER = re.compile(rf"[0-9](?:[A-ZА-Я \n.,'’/()|–-]{{0,5}}?{DIGIT}){{4,}}+")
# With fewer than nine digits, an identifier also has capitals, misread digits or a plus.
_NINE_DIGITS = re.compile("(?:[^0-9]*+[0-9]){9}")  # 601 234 567
# The C of ABC 123456, the + of +48, or ab123456.
_SERIES = re.compile(r"[A-ZА-Я+l](?![a-zà-žа-я])|[a-z][0-9]|[0-9][a-z]")
_DATED = re.compile(rf"{context.DATE.pattern}|[0-9/]{{1,5}}/20[0-9]{{2}}")  # also 118/2026
_MOST_STARTS = 6
_MARGIN = 16  # the letters of a series or a country before the first digit, or after the last
_PATTERN_REACH = 120
_LONGEST_DAMAGED = 100  # a longer run of numbers is a table
_GROUP = re.compile(r"[^\W_]+")
# The first character of a number that no other number precedes on its line: the A of "ABA 300000".
_BEGINS = re.compile(
    r"[+0-9A-ZА-Яl](?<![\w+].)(?![a-km-zà-žа-я])(?<![0-9Ol][ .,'’/|–-].)(?<![0-9]\) .)"
)
_GOES_ON = re.compile(r"[^\W_]|[ .,'’/|–-][0-9]")  # more of the same number: "8", " 8" or "-8"
_WORD_INSIDE = re.compile("[a-km-np-z][a-z]{4}")  # a word in small letters, such as "dzien"
_COUNTING = "0123456789101112"  # page numbers, or the points of a scale
_BREAK = re.compile(r"\n+")
# What opens a line or a cell: "\n", "| ", "• " or "Anna, ".
_OWN_LINE_BEFORE = re.compile(r"(?:\A|[\n|•·]|[^\W\d_],|[^\w\s.,:;=#-]) ?\(?\Z")
_OWN_LINE_AFTER = re.compile(r" ?(?:[\n|•·]|\Z)")  # what closes one: "\n" or " |"
_CONTACT = re.compile(r"\0|www\.|\n-- ?\n")  # an e-mail address is blanked by now
_SIGNATURE_REACH = 300


def number_spans(text: str) -> list[Bounds]:
    """Return the spans that hold enough digits for an identifier. Most prose has none."""
    spans = map(re.Match.span, _NUMBER.finditer(text))
    return [(start, end) for start, end in spans if _may_be_identifier(text, start, end)]


def _may_be_identifier(text: str, start: int, end: int) -> bool:
    if _NINE_DIGITS.match(text, start, end):
        return True
    has_series = _SERIES.search(text, max(0, start - 5), end + 2)
    return bool(has_series) and not _DATED.fullmatch(text, start, end)


def with_margins(spans: Iterable[Bounds], margin: int = _MARGIN) -> list[Bounds]:
    """Return the spans with a margin, joined where they touch, so that nothing is read twice."""
    joined: list[Bounds] = []
    for start, end in spans:
        if joined and start - margin <= joined[-1][1]:
            joined[-1] = (joined[-1][0], end + margin)
        else:
            joined.append((max(0, start - margin), end + margin))
    return joined


def find_by_pattern(text: str, row: Row, cues: Sequence[Cue]) -> Iterator[Value]:
    """Yield the matches of a row's `pattern`, looking only round its anchors."""
    anchors = map(re.Match.span, row.anchor_regex.finditer(text))
    position = 0
    for first, last in with_margins(anchors, _PATTERN_REACH):
        position = max(position, first)
        # A key may be longer than the reach, and must not be cut short by it.
        limit = len(text) if row.alone == "certain" else last
        while match := row.pattern_regex.search(text, position, limit):
            start, end = match.span(match.lastgroup or 0)
            position = end
            if _is_plausible(text, start, end, row, cues):
                yield Value(Fit.VALID, start, end, row)
        if limit == len(text):
            return


def _is_plausible(text: str, start: int, end: int, row: Row, cues: Sequence[Cue]) -> bool:
    written = text[start:end]
    if row.check and not row.is_valid(written if row.alone == "certain" else repair(written)):
        return False
    if row.alone == "certain":
        return True
    return not (
        written.isalpha()  # Its only digit is a letter that was taken for a misread one.
        or context.has_unit(text, end, is_small=not row.check)
        or context.is_clause(text, start, end)
        or (row.unless and context.is_described_by(row.unless, text, start, cues))
    )


def find_as_written(
    text: str, areas: Sequence[Bounds], row: Row, cues: Sequence[Cue]
) -> Iterator[Value]:
    """Yield a row's values in their usual layouts, which are known even among other numbers."""
    caches = PassageCache(text), PassageCache(text)
    search = row.written_regex.search
    taken = -_MARGIN
    for position, last in areas:
        while match := search(text, position, last):
            start, end = match.span()
            # In a list of values, a comma or a slash is no sign of an amount or a code.
            is_listed = start - taken <= 3 or text[start - 2 : start - 1] == "\0"
            value = caches[is_listed].value_in(
                start, end, _written_value, text, match, row, cues, is_listed
            )
            if value:
                yield value
                taken = value.end
            position = value.end if value else start + 1


def _written_value(
    text: str, match: re.Match[str], row: Row, cues: Sequence[Cue], is_listed: bool
) -> Value | None:
    start, end = match.start() + (match[0][0] == "("), _valid_end(text, match, row)
    if not end or _is_something_else(text, start, end, row, cues, is_listed):
        return None
    return Value(Fit.VALID, start, end, row)


def _valid_end(text: str, match: re.Match[str], row: Row) -> int:
    """Return where the longest valid value within a match ends, or 0."""
    start = match.start()
    groups = list(_GROUP.finditer(text, *match.span()))
    compact = "+" * (text[start] == "+") + "".join([group[0] for group in groups])
    found = 0
    for group in reversed(groups):
        end = group.end()
        # A value that is valid where its line ends does not take in a number from the next.
        if not found or context.opens_new_item(text, end):
            if end < match.end() and not row.written_regex.fullmatch(text, start, end):
                break
            is_amount = row.alone != "certain" and context.has_unit(text, end)
            if not is_amount and fit_of(row, compact, text[start:end]) == Fit.VALID:
                found = end
        compact = compact[: -len(group[0])]
    return found


def _is_something_else(
    text: str, start: int, end: int, row: Row, cues: Sequence[Cue], is_listed: bool = False
) -> bool:
    if _WORD_INSIDE.search(text, start, end):
        return True
    if row.alone == "certain" or text[start] == "+":
        return False
    if len(_BREAK.findall(text, start, end)) > 1:
        return True
    if text[start].isalpha() and text[start - 1 : start].isalnum():
        return True
    if text[end - 1].isalpha() and text[end : end + 1].isalnum():
        return True
    if is_listed:
        return False
    if context.is_fragment(text, start, end):
        return True
    if not row.unless:
        return False
    has_area_code = ")" in text[start:end]  # No order number is written so.
    return context.is_amount_or_code(text, start, end) or (
        not has_area_code and context.is_described_by(row.unless, text, start, cues)
    )


def find_damaged(
    text: str, numbers: Sequence[Bounds], rows: tuple[Row, ...], cues: Sequence[Cue]
) -> Iterator[Value]:
    """Yield whole numbers that are valid but spaced out or broken, and phones in signatures."""
    passages = PassageCache(text)
    taken = 0
    for first, last in numbers:
        if last - first > _LONGEST_DAMAGED or text[first] == "\0":
            continue
        begins = _BEGINS.finditer(text, max(taken, first - _MARGIN), last)
        for start in islice(map(re.Match.start, begins), _MOST_STARTS):
            if taken <= start <= last - 4 and (
                value := passages.value_in(start, last, _whole_value, text, start, rows, cues)
            ):
                yield value
                taken = value.end


def _whole_value(text: str, start: int, rows: tuple[Row, ...], cues: Sequence[Cue]) -> Value | None:
    for end, compact in reversed(candidates_at(text, start)):
        if len(compact) < 8:
            return None
        written = text[start:end]
        if not any_shape(rows).fullmatch(compact):
            continue
        if written.isalnum() or written.count("\n") > 4 or _GOES_ON.match(text, end):
            continue
        for row in rows:
            if (
                row.shape_regex.fullmatch(compact)
                and _is_laid_out_for(row, text, start, end, cues)
                and fit_of(row, compact, compact) == Fit.VALID
                and (row.alone == "certain" or not context.has_unit(text, end))
                and not _is_something_else(text, start, end, row, cues)
            ):
                return Value(Fit.VALID, start, end, row)
    return None


def _is_laid_out_for(row: Row, text: str, start: int, end: int, cues: Sequence[Cue]) -> bool:
    """Say whether the gaps in a value look like damage, and not like those between numbers."""
    written = text[start:end]
    if row.alone == "signature":
        is_number = "\n" not in written and not context.is_amount_or_code(text, start, end)
        return is_number and _is_in_signature(text, start, end, cues)
    lines = _BREAK.split(written)
    if len(lines) == 2 and row.written_regex.fullmatch("".join(lines)):
        return True
    sizes = [len(group) for group in _GROUP.findall(written)]
    if max(sizes) == 1 or ONE_BY_ONE.fullmatch(written):
        return len(lines) <= 2 and "".join(_GROUP.findall(written)) not in _COUNTING
    if row.unless:  # Its check is too weak to tell it from an amount.
        return False
    is_thousands = len(lines) == 1 and set(sizes[1:]) == {3} and not written[:4].isdigit()
    is_slashed = len(sizes) == 2 and "/" in written
    return (
        is_thousands
        or is_slashed
        or (row.alone == "certain" and sum(size < 4 for size in sizes) <= 3)
    )


def _is_in_signature(text: str, start: int, end: int, cues: Sequence[Cue]) -> bool:
    """Say whether a number has a line or a cell to itself, near a sign-off or other contacts."""
    if not context.ends_at(_OWN_LINE_BEFORE, text, start, 4) or not _OWN_LINE_AFTER.match(
        text, end
    ):
        return False
    last = bisect_right(cues, start, key=lambda cue: cue.end)
    return any(
        "closings" in cue.meaning.lists and start - cue.end < _SIGNATURE_REACH
        for cue in cues[max(0, last - 12) : last]
    ) or bool(_CONTACT.search(text, max(0, start - 80), end + 80))
