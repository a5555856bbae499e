"""Values that stand beside a cue word.

The closer the cue, the less the value has to prove: straight after its label a loose shape will
do, a few words on it needs the row's exact shape, and after a mere hint it must be valid.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from flisak_anon.masking.identifiers import context
from flisak_anon.masking.identifiers.cues import WORD, Cue, Meaning, is_listed
from flisak_anon.masking.identifiers.rows import MISREAD, Row, any_of
from flisak_anon.masking.identifiers.values import (
    Fit,
    PassageCache,
    Value,
    best_value,
    candidates_at,
)
from flisak_anon.masking.kinds import DATE_TIME

_REACH = 56
# The "2" of "CVV2" and the "1" of "phone1:" belong to the label.
_NEXT_DIGIT = re.compile(r"(?:[0-9](?=[ \"']?[:=]|(?<=[CV]2) ))?+[^0-9\0]{0,56}+(?=[0-9])")
# A full stop ends a sentence after a long word ("jutro. Numer"), but not after "tel" or "nr".
_SENTENCE_END = re.compile(r"[!?]|(?<=[^\W\d_]{5})\.\s+[^\W\d_a-z][a-zß-žа-я]|\n\n\n")
# Where a value may begin before its first digit: a series ("ABC 123"), a plus, a misread digit.
_MAY_BEGIN = re.compile(r"\+|(?<![^\W_])[^\W\d_]")
_LONGEST_SERIES = 14  # "R C C M N L 8"
_ANNOUNCES = re.compile(r"[:=][\s\"'(+]*\Z")  # the ': "' of phone: "601 234 567"
# A number, and what ties it to a label after it: "69110537210 (", "69110537210 is my ".
_BEFORE_LABEL = re.compile(
    r"(?<![\w+])(?<![0-9][ .-])((?:[A-Z]{2,3} ?|\+)?[0-9][0-9 ./-]{2,30}[0-9])"
    r" ?([(–-] ?)?((?:[^\W\d_]{1,8} ){0,3})\Z"
)
_GOES_ON = re.compile(r"\W{0,3}[0-9]")  # the ", 2" after "601 234 567"
_DIGITS = re.compile("[0-9]{2}")
_MOST_RIVALS = 4

_Demands = dict[Row, Fit]  # the least that a value must fit each row


def find_cued(text: str, cues: Sequence[Cue], kinds: tuple[str, ...]) -> Iterator[Value]:
    """Yield, in order, the values of these kinds that have a cue beside them."""
    wanted = [cue for cue in cues if not cue.meaning.kinds.isdisjoint(kinds)]
    if not wanted:
        return
    passages = PassageCache(text)
    taken = 0
    # All the cues before one number compete for it, as in "NIP and phone: ...".
    for digit, group in groupby(wanted, key=lambda cue: _next_digit(text, cue)):
        rivals = [cue for cue in group if cue.start >= taken]
        if digit and rivals:
            nearest = rivals[-_MOST_RIVALS:]
            value = passages.value_in(
                nearest[0].start, digit, _after, text, nearest, digit, cues, kinds
            )
            if value:
                rows = (row for cue in nearest[::-1] for row in _rows_of(cue.meaning, kinds))
                items = [value, *further_items(text, value.end, rows, Fit.SHAPE)]
                yield from items
                taken = items[-1].end
                continue
        for cue in rivals:
            if _DIGITS.search(text, max(taken, cue.start - 32), cue.start):
                value = passages.value_in(cue.start, cue.end, _before, text, cue, kinds)
                if value and value.start >= taken:
                    yield value
                    taken = cue.end


@cache
def _rows_of(meaning: Meaning, kinds: tuple[str, ...]) -> tuple[Row, ...]:
    return tuple(row for row in meaning.rows if row.kind in kinds)


def _next_digit(text: str, cue: Cue) -> int:
    reach = _NEXT_DIGIT.match(text, cue.end)
    return reach.end() if reach else 0


def _after(
    text: str, rivals: Sequence[Cue], digit: int, cues: Sequence[Cue], kinds: tuple[str, ...]
) -> Value | None:
    """Return the best value that holds the digit at `digit`."""
    best = _by_pattern(text, rivals, digit, kinds)
    for start in _starts(text, rivals, digit):
        if best and best.fit == Fit.VALID and not _GOES_ON.match(text, best.end):
            break
        candidates = [
            candidate for candidate in candidates_at(text, start) if candidate.end > digit
        ]
        if not candidates or len(candidates[-1].compact) < 3:
            continue
        if start < rivals[-1].end:
            demands = _demands(text, rivals[:-1], start, cues, kinds)
            demands = {row: max(fit, Fit.SHAPE) for row, fit in demands.items()}
        else:
            demands = _demands(text, rivals, start, cues, kinds)
        if start == digit and context.DATE.match(text, start):
            demands = {row: fit for row, fit in demands.items() if row.kind == DATE_TIME}
        if text[start].islower() and text[start] not in MISREAD:
            # Lower-case letters before a number are a word, unless they follow the label at once.
            demands = {row: fit for row, fit in demands.items() if fit == Fit.LOOSE}
        for least in set(demands.values()):
            rows = tuple(row for row, fit in demands.items() if fit == least)
            value = best_value(text, start, candidates, rows, is_labelled=least == Fit.LOOSE)
            if value and value.fit >= least and _is_better(text, value, best):
                best = value
    return best


def _starts(text: str, rivals: Sequence[Cue], digit: int) -> list[int]:
    """Return the places where a value that holds this digit may begin."""
    # A series may spell a cue, as that of the plate "KW 12345" does.
    last = rivals[-1]
    may_be_series = len(rivals) > 1 and text[last.start : last.end].isupper()
    label_end = rivals[-2].end if may_be_series and last.end - last.start <= 3 else last.end
    first = max(label_end, digit - _LONGEST_SERIES)
    starts = [begin.start() for begin in _MAY_BEGIN.finditer(text, first, digit)]
    if first == label_end and text[first] in MISREAD:
        starts.insert(0, first)
    return [start for start in [*starts, digit] if _may_start(text, start, digit)]


def _may_start(text: str, start: int, digit: int) -> bool:
    word = WORD.match(text, start, digit)
    if not word or (text[word.end()].isdigit() and not is_listed(word[0], "number_words")):
        return True
    letters = word[0]
    if letters.isupper() or not letters.strip("Ol"):
        # "NR" is a word, but "NO 12345" and "TO 12345" may be series.
        return not is_listed(letters, "number_words") or text[start - 3 : start].islower()
    is_word = context.is_filler(letters) or is_listed(letters, "conjunctions")
    return len(letters) <= 3 and not letters.istitle() and not is_word


def _is_better(text: str, value: Value, best: Value | None) -> bool:
    if not best:
        return True
    if value.start > best.start and value.end <= best.end and not text[best.start].islower():
        # The digits of "FE 123456789" fit a row well, but the series is no less secret.
        return False
    return (value.fit, value.end) > (best.fit, best.end)


def _demands(
    text: str, rivals: Sequence[Cue], start: int, cues: Sequence[Cue], kinds: tuple[str, ...]
) -> _Demands:
    """Return what each cue's rows ask of a value at `start`, the nearest cue's first."""
    is_other = context.is_described_by("other_numbers", text, start, cues)
    is_other = is_other and not _is_tied(text, rivals[-1].end, start, strictly=True)
    if is_other and _is_numbered(text, start):
        return {}
    demands: _Demands = {}
    for cue in reversed(rivals):
        if _SENTENCE_END.search(text, cue.end - 5, start + 2) and not _is_tied(
            text, cue.end, start
        ):
            break
        is_tied = _is_tied(text, cue.end, start)
        least = Fit.VALID if is_other else Fit.LOOSE if is_tied else Fit.SHAPE
        for row in _rows_of(cue.meaning, kinds):
            demands.setdefault(row, least)
        # A hint of one letter is a label or nothing: "T: 555 0107".
        is_initial = cue.end - cue.start == 1
        if is_initial and not is_tied:
            continue
        for row in () if is_other else cue.meaning.hinted:
            if row.kind in kinds:
                demands.setdefault(
                    row, Fit.LOOSE if is_initial and text[cue.end] == ":" else Fit.VALID
                )
    return demands


def _is_tied(text: str, cue_end: int, start: int, *, strictly: bool = False) -> bool:
    """Say whether a cue is the label of the value: only fillers, or a colon, lead up to it."""
    between = text[cue_end:start]
    words = WORD.findall(between)
    if all(map(context.is_filler, words)):
        return not re.search("[!?]", between)
    if strictly or len(words) > 4 or _SENTENCE_END.search(between) or "," in between:
        return False
    return bool(_ANNOUNCES.search(between)) or is_listed(words[-1], "copulas")


def _is_numbered(text: str, start: int) -> bool:
    """Say whether the value follows "no." or "#" and is in one piece, as order numbers are."""
    words = WORD.findall(text, max(0, start - 12), start)
    announced = text[start - 1] == "#" or (words and is_listed(words[-1], "number_words"))
    return bool(announced) and text[start : start + 7].isdigit()


def _by_pattern(
    text: str, rivals: Sequence[Cue], digit: int, kinds: tuple[str, ...]
) -> Value | None:
    for cue in reversed(rivals):
        for row in _rows_of(cue.meaning, kinds):
            if not row.pattern or row.anchor:
                continue
            match = row.pattern_regex.search(text, cue.end, digit + _REACH)
            if (
                not match
                or match.start() > digit
                or context.has_unit(text, match.end(), is_small=row.adjacent)
            ):
                continue
            is_far = _SENTENCE_END.search(text, cue.end - 5, match.start()) or row.adjacent
            if not is_far or _is_tied(text, cue.end, match.start()):
                return Value(Fit.LOOSE, *match.span(), row)
    return None


@cache
def _list_separator() -> re.Pattern[str]:
    return re.compile(rf"(?: ?[,;/] ?| {any_of('conjunctions')} )\(?(?=[+0-9A-Z])")


def further_items(text: str, end: int, rows: Iterable[Row], least: Fit) -> Iterator[Value]:
    """Yield the values that continue a list whose first item reaches `end`."""
    while separator := _list_separator().match(text, end):
        start = separator.end()
        rows = tuple(dict.fromkeys(rows))
        value = best_value(text, start, candidates_at(text, start), rows)
        if not value or value.fit < least or context.DATE.match(text, start):
            return
        if any(is_listed(word, "other_numbers") for word in WORD.findall(text, start, value.end)):
            return
        yield value
        end = value.end


def _before(text: str, cue: Cue, kinds: tuple[str, ...]) -> Value | None:
    """Return the value that its label follows, as in "69110537210 (PESEL)"."""
    match = _BEFORE_LABEL.search(text, max(0, cue.start - _REACH), cue.start)
    if not match:
        return None
    words = match[3].split()
    rows = _rows_of(cue.meaning, kinds)
    is_date = any(row.kind == DATE_TIME for row in rows)  # "1991 г. р."
    is_led = match[2] or (words and is_listed(words[0], "copulas")) or (is_date and not words)
    if not is_led or not all(map(context.is_filler, words)):
        return None
    if not is_date and context.DATE.match(text, match.start()):
        return None
    candidates = [one for one in candidates_at(text, match.start()) if one.end == match.end(1)]
    value = best_value(text, match.start(), candidates, rows)
    return value if value and (is_date or value.fit >= Fit.SHAPE) else None
