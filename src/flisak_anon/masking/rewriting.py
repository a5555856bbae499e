"""The one offset map: a text with some parts replaced, which remembers where each came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """`text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class _Bounds(NamedTuple):
    """Where each edit starts and ends in one of the two texts."""

    starts: list[int]
    ends: list[int]


class Rewritten:
    """`text` is the original after the edits, which come in order and do not overlap.

    Spans can be mapped in both directions. A span that covers part of an edit takes in the whole
    of it. Deleted characters at either edge of a span stay outside it.
    """

    def __init__(self, original: str, edits: Iterable[tuple[int, int, str]]) -> None:
        self._before = before = _Bounds([], [])
        self._after = after = _Bounds([], [])
        pieces = []
        copied = length = 0
        for start, end, replacement in edits:
            pieces += [original[copied:start], replacement]
            length += start - copied
            before.starts.append(start)
            before.ends.append(end)
            after.starts.append(length)
            length += len(replacement)
            after.ends.append(length)
            copied = end
        self.text = "".join([*pieces, original[copied:]]) if pieces else original

    @property
    def replacements(self) -> list[tuple[int, int]]:
        """Where each replacement stands in `text`."""
        return list(zip(*self._after, strict=True))

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of `text` to the original."""
        return _shift(start, end, self._after, self._before)

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of the original to `text`."""
        return _shift(start, end, self._before, self._after)


def _shift(start: int, end: int, source: _Bounds, target: _Bounds) -> tuple[int, int]:
    if not source.starts:
        return start, end
    passed = bisect_right(source.ends, start)  # how many edits end before the span
    if passed < len(source.starts) and source.starts[passed] <= start:
        start = target.starts[passed]
    elif passed:
        start += target.ends[passed - 1] - source.ends[passed - 1]
    if entered := bisect_left(source.starts, end):  # how many edits start before the span's end
        end = target.ends[entered - 1] + max(0, end - source.ends[entered - 1])
    return start, end
