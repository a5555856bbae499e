"""Reads a value through its separators and scanning errors, and says how well it fits a row.

A row is one form of one kind of identifier, as the packs' `identifiers.toml` files give it.
"""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple, ParamSpec

from flisak_anon.masking.identifiers import context
from flisak_anon.masking.identifiers.rows import DIGIT, MISREAD, SEPARATOR, Row, any_of, any_shape

_LONGEST = 34  # characters in the longest identifier, an IBAN
# "601", or "+(48" as its plus and its digits.
_FIRST_GROUP = re.compile(r"(\+ ?\(?)?([^\W_]{1,64}+)")
_GLUED_WORD = re.compile(r"[^\W_]*[0-9](?=[a-z]\Z|[^\W\d_]{2,}\Z)")  # the number in "603456789Jan"
_MISREAD_GROUP = re.compile("[Ol]+")  # the "OOO" of "300 OOO"
_BREAK = re.compile(r"\n+")
# "4 4 0 5 1". The normalised view has already joined any letters that were spelt out so.
ONE_BY_ONE = re.compile(r"\+?(?:(?:[^\W\d]+|\d)[ .\n]){4,}(?:[^\W\d]+|\d)")
_MAY_BE_MISREAD = re.compile(f"[{''.join(MISREAD)}]")
_REPAIR = str.maketrans(MISREAD)
_LONG_GROUP_ENDS = re.compile(rf"(?<={DIGIT}{{6}}) (?!/)")  # the space in "87031429587 12"
_CONTEXT = 100  # characters on each side, which is more than any rule about context looks at
_LOOKAHEAD = 16  # characters after a value that may decide where it ends
_PASSAGES_CACHED = 1024

_Arguments = ParamSpec("_Arguments")


class Fit(IntEnum):
    """How well a value fits a row, from not at all to passing its validator."""

    NONE = 0
    LOOSE = 1
    SHAPE = 2
    VALID = 3


_MOST_BREAKS = {Fit.LOOSE: 1, Fit.SHAPE: 2, Fit.VALID: 6}


class Candidate(NamedTuple):
    """One guess at a value's length: where it would end, and its characters without separators."""

    end: int
    compact: str


class Value(NamedTuple):
    """A candidate that fits a row."""

    fit: Fit
    start: int
    end: int
    row: Row


@cache
def _next_group() -> re.Pattern[str]:
    after_series = rf"(?<=[^\W_]),? (?:{any_of('number_words')}\.?|№):? ?(?=[0-9])"  # ABC nr 123456
    thousands = rf"[,'’](?={DIGIT}{{3}}\b)"
    boxes = r" ?[|·] ?(?=\w\b)"
    wrapped = r"[)./–-]\n{1,4}+ ?|\n{1,4}+(?:[(./–-]|\) ?)"  # a line break beside a separator
    gaps = "|".join([after_series, SEPARATOR, thousands, boxes, wrapped])
    return re.compile(rf"(?:{gaps})([^\W_]{{1,64}}+)")


def candidates_at(text: str, start: int) -> list[Candidate]:
    """Return the first group at `start`, the first two, and so on, until an ordinary word."""
    match = _FIRST_GROUP.match(text, start)
    if not match:
        return []
    candidates = []
    compact, group = "+" if match[1] else "", match[2]
    in_lower_case = group[0].islower() and group[0] not in MISREAD
    next_group = _next_group().match
    while True:
        ends_in_letter = group[-1] > "9"
        if ends_in_letter and (number := _GLUED_WORD.match(group)):
            candidates.append(
                Candidate(match.end() - len(group) + number.end(), compact + number[0])
            )
        compact += group
        if len(compact) > _LONGEST:
            return candidates
        candidates.append(Candidate(match.end(), compact))
        match = next_group(text, match.end())
        if not match:
            return candidates
        group = match[1]
        if group.isalpha() and not _may_be_group(group, in_lower_case):
            return candidates


def _may_be_group(letters: str, in_lower_case: bool) -> bool:
    return bool(_MISREAD_GROUP.fullmatch(letters)) or (
        len(letters) <= 6 and (letters == letters.upper() or in_lower_case)
    )


def fit_of(row: Row, compact: str, written: str) -> Fit:
    """Say how well a value fits, given with and without its separators."""
    if row.shape and row.shape_regex.fullmatch(compact):
        if _passes_check(row, compact) if row.check else row.written_regex.fullmatch(written):
            return Fit.VALID
        if not row.needs_check:
            return Fit.SHAPE
    return Fit.LOOSE if row.loose and row.loose_regex.fullmatch(compact) else Fit.NONE


def _passes_check(row: Row, compact: str) -> bool:
    if not _MAY_BE_MISREAD.search(compact):
        return row.is_valid(compact.upper())
    repaired = compact.translate(_REPAIR)
    if not row.shape_regex.fullmatch(repaired):
        # Some of the letters are real, as in "POL 3OO OOO": repair those where a digit fits.
        repaired = compact
        for index, character in enumerate(compact):
            trial = repaired[:index] + MISREAD.get(character, character) + repaired[index + 1 :]
            if character in MISREAD and row.shape_regex.fullmatch(trial):
                repaired = trial
    if row.is_valid(repaired.upper()):
        return True
    # Where the shape takes letters and digits alike, as an IBAN's does, "O" may be a real letter.
    return "A-Z0-9" in row.shape and row.is_valid(compact.upper())


def best_value(
    text: str,
    start: int,
    candidates: Sequence[Candidate],
    rows: tuple[Row, ...],
    is_labelled: bool = False,
) -> Value | None:
    """Return the candidate and the row that fit each other best, and of those the longest."""
    if whole := _undamaged(text, start, candidates, rows):
        return whole
    best: Value | None = None
    may_fit = any_shape(rows).fullmatch
    for end, compact in candidates:
        if not may_fit(compact):
            continue
        written = text[start:end]
        for row in rows:
            fit = fit_of(row, compact, written)
            if not fit or (best and not _outranks(text, Value(fit, start, end, row), best)):
                continue
            if _MOST_BREAKS[fit] < len(_BREAK.findall(written)) < len(compact) - 1:
                continue  # a column of figures, and not one value with a digit on each line
            # A unit makes an amount of a number, unless its label and its validator say otherwise.
            is_sure = is_labelled and fit == Fit.VALID and not (best and best.fit == fit)
            if is_sure or not context.has_unit(text, end, is_small=len(compact) < 5):
                best = Value(fit, start, end, row)
    return best


def _undamaged(
    text: str, start: int, candidates: Sequence[Candidate], rows: tuple[Row, ...]
) -> Value | None:
    """Take the usual case quickly: all the groups together are one valid value, as written."""
    end, compact = candidates[-1] if candidates else (start, "")
    written = text[start:end]
    if "\n" in written or _LONG_GROUP_ENDS.search(written) or context.has_unit(text, end):
        return None
    usual = (row for row in rows if row.shape_regex.fullmatch(compact))
    valid = (
        row
        for row in usual
        if row.written_regex.fullmatch(written) and fit_of(row, compact, written) == Fit.VALID
    )
    return next((Value(Fit.VALID, start, end, row) for row in valid), None)


def _outranks(text: str, value: Value, earlier: Value) -> bool:
    """Say whether a value should replace one that starts with it and is no longer."""
    if value.fit > earlier.fit:
        return True
    if value.end == earlier.end:
        return value.fit == earlier.fit and _is_usual(text, value) > _is_usual(text, earlier)
    if ONE_BY_ONE.fullmatch(text, value.start, value.end):
        return True  # Its gaps say nothing of where it ends, and a part may be valid by chance.
    if value.fit < earlier.fit or _is_usual(text, earlier) > _is_usual(text, value):
        return False  # "601 234 567 8" is a valid number somewhere, but is not written so.
    return not (
        _LONG_GROUP_ENDS.match(text, earlier.end)
        or context.opens_new_item(text, earlier.end, or_count=earlier.fit == Fit.VALID)
    )


def _is_usual(text: str, value: Value) -> bool:
    return value.row.written_regex.fullmatch(text, value.start, value.end) is not None


def repair(written: str) -> str:
    """Return a value that holds no real letters with its misread digits put right."""
    return written.translate(_REPAIR)


def with_bracket(text: str, start: int, end: int) -> int:
    """Return the start with the bracket that opens an area code, but not one of an aside."""
    written = text[start:end]
    return start - (text[start - 1 : start] == "(" and written.count(")") > written.count("("))


class PassageCache:
    """Spares judging the same passage of a text twice, as in a log or a thread of quoted mail."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._values: dict[tuple[int, int, str], Value | None] = {}

    def value_in(
        self,
        start: int,
        end: int,
        find: Callable[_Arguments, Value | None],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> Value | None:
        """Return what `find` returns, unless this passage has been seen with the same context."""
        first = max(0, start - _CONTEXT)
        key = (start - first, end - first, self._text[first : end + _CONTEXT])
        if key in self._values:
            known = self._values[key]
            return known and Value(known.fit, known.start + first, known.end + first, known.row)
        value = find(*arguments, **keywords)
        if len(self._values) >= _PASSAGES_CACHED:
            self._values.clear()
        if not value:
            self._values[key] = None
        # A value that nears the end of the key may depend on text beyond it.
        elif value.end < end + _CONTEXT - _LOOKAHEAD:
            self._values[key] = Value(value.fit, value.start - first, value.end - first, value.row)
        return value
