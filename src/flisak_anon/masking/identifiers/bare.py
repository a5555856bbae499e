"""Values without a cue, which their checksum or an unmistakable layout gives away."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from flisak_anon.masking.identifiers import context
from flisak_anon.masking.identifiers.cues import Cue
from flisak_anon.masking.identifiers.rows import DIGIT, Row
from flisak_anon.masking.identifiers.values import Fit, Value, fit_of, readings_at, repair

Span = tuple[int, int]

# Six or more digits, with at most a few letters or separators between any two.
_NUMBER = re.compile(rf"[0-9](?:[A-ZА-Я \n.,'’/()|–-]{{0,5}}?{DIGIT}){{4,}}+")
_MARGIN = 16  # the letters of a series or a country before the first digit, or after the last
_PATTERN_REACH = 120
_LONGEST_DAMAGED = 100  # a longer run of numbers is a table
_GROUP = re.compile(r"[^\W_]+")
# Where a whole number begins or ends: no other number is beside it on the line.
_BEGINS = re.compile(r"(?:\+|(?<![\w+])[0-9A-ZА-Яl])(?<![0-9Ol][ .,'’/|–-].)(?<![0-9]\) .)")
_GOES_ON = re.compile(r"[^\W_]|[ .,'’/|–-][0-9]")
_WORD_INSIDE = re.compile("[a-km-np-z][a-z]{4}")
_COUNTING = "0123456789101112"  # page numbers, or the points of a scale
_BREAK = re.compile(r"\n+")
_OWN_LINE_BEFORE = re.compile(r"(?:\A|[\n|•·]|[^\W\d_],|[^\w\s.,:;=#-]) ?\(?\Z")
_OWN_LINE_AFTER = re.compile(r" ?(?:[\n|•·]|\Z)")
_CONTACT = re.compile(r"\0|www\.|\n-- ?\n")  # an e-mail address is blanked by now
_SIGNATURE_REACH = 300


def number_spans(text: str) -> list[Span]:
    """Return the spans that hold enough digits for an identifier. Most prose has none."""
    return [match.span() for match in _NUMBER.finditer(text)]


def _widened(spans: Iterable[Span], margin: int) -> list[Span]:
    """Return the spans with a margin, joined where they touch, so that nothing is read twice."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and start - margin <= joined[-1][1]:
            joined[-1] = (joined[-1][0], end + margin)
        else:
            joined.append((max(0, start - margin), end + margin))
    return joined


def find_by_pattern(text: str, row: Row, cues: Sequence[Cue]) -> Iterator[Value]:
    """Yield the matches of a row's `pattern`, looking only round its anchors."""
    anchors = (anchor.span() for anchor in row.anchor_regex.finditer(text))
    position = 0
    for first, last in _widened(anchors, _PATTERN_REACH):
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
        context.has_unit(text, end, is_small=not row.check)
        or context.is_clause(text, start, end)
        or (row.unless and context.is_described_by(row.unless, text, start, cues))
    )


def find_as_written(
    text: str, numbers: Sequence[Span], row: Row, cues: Sequence[Cue]
) -> Iterator[Value]:
    """Yield a row's values in their usual layouts, which are known even among other numbers."""
    taken = -_MARGIN
    for position, last in _widened(numbers, _MARGIN):
        while match := row.written_regex.search(text, position, last):
            start = match.start() + (match[0][0] == "(")
            end = _valid_end(text, match, row)
            # In a list of values, a comma or a slash is no sign of an amount or a code.
            is_listed = start - taken <= 3 or text[start - 2 : start - 1] == "\0"
            if end and not _is_something_else(text, start, end, row, cues, is_listed):
                yield Value(Fit.VALID, start, end, row)
                position = taken = end
            else:
                position = start + 1


def _valid_end(text: str, match: re.Match[str], row: Row) -> int:
    """Return where the longest valid value within a match ends, or 0."""
    start = match.start()
    prefix = "+" if text[start] == "+" else ""
    groups = list(_GROUP.finditer(text, *match.span()))
    compact = prefix + "".join([group[0] for group in groups])
    found = 0
    for group in reversed(groups):
        end = group.end()
        is_cut = end < match.end()
        if is_cut and not row.written_regex.fullmatch(text, start, end):
            break
        if (not found or text[end] == "\n") and fit_of(row, compact, text[start:end]) == Fit.VALID:
            if found and not context.opens_new_item(text, end):
                break
            if row.alone == "certain" or not context.has_unit(text, end):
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
    return bool(row.unless) and (
        context.is_amount_or_code(text, start, end)
        or context.is_described_by(row.unless, text, start, cues)
    )


def find_damaged(
    text: str, numbers: Sequence[Span], rows: Sequence[Row], cues: Sequence[Cue]
) -> Iterator[Value]:
    """Yield whole numbers that are valid but spaced out or broken, and phones in signatures."""
    taken = 0
    for first, last in numbers:
        if last - first > _LONGEST_DAMAGED:
            continue
        for begin in _BEGINS.finditer(text, max(taken, first - _MARGIN), last - 5):
            start = begin.start()
            if start >= taken and (value := _whole_value(text, start, rows, cues)):
                yield value
                taken = value.end


def _whole_value(text: str, start: int, rows: Sequence[Row], cues: Sequence[Cue]) -> Value | None:
    for end, compact in reversed(readings_at(text, start)):
        if len(compact) < 8:
            return None
        written = text[start:end]
        if written.isalnum() or written.count("\n") > 4 or _GOES_ON.match(text, end):
            continue
        for row in rows:
            if (
                row.shape_regex.fullmatch(compact)
                and _is_laid_out_for(row, text, start, end, cues)
                and fit_of(row, compact, compact) == Fit.VALID
                and not context.has_unit(text, end)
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
    if max(sizes) == 1:
        return len(lines) <= 2 and "".join(_GROUP.findall(written)) not in _COUNTING
    if row.unless:  # Its check is too weak to tell it from an amount.
        return False
    is_thousands = len(lines) == 1 and all(size == 3 for size in sizes[1:]) and sizes[0] <= 3
    return is_thousands or (row.alone == "certain" and sum(size < 4 for size in sizes) <= 3)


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
