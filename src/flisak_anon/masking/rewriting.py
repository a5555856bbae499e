"""A text with some stretches replaced, which remembers where everything came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

_Stretches = tuple[list[int], list[int]]


class Rewritten:
    """`text` is the original after the edits: (start, end, replacement), in order and apart.

    A span that is partly over an edit takes in the whole of it, in both directions. Deleted
    characters at either edge of a span stay outside it.
    """

    def __init__(self, original: str, edits: Iterable[tuple[int, int, str]]) -> None:
        self._before: _Stretches = ([], [])
        self._after: _Stretches = ([], [])
        pieces = []
        copied = length = 0
        for start, end, replacement in edits:
            pieces += [original[copied:start], replacement]
            length += start - copied
            self._before[0].append(start)
            self._before[1].append(end)
            self._after[0].append(length)
            length += len(replacement)
            self._after[1].append(length)
            copied = end
        self.text = "".join([*pieces, original[copied:]])

    @property
    def replacements(self) -> list[tuple[int, int]]:
        """Where each replacement stands in `text`."""
        return list(zip(*self._after, strict=True))

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Shift a span of `text` to the original."""
        return _shift(start, end, self._after, self._before)

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        """Shift a span of the original to `text`."""
        return _shift(start, end, self._before, self._after)


def _shift(start: int, end: int, source: _Stretches, target: _Stretches) -> tuple[int, int]:
    (starts, ends), (new_starts, new_ends) = source, target
    passed = bisect_right(ends, start)
    if passed < len(starts) and starts[passed] <= start:
        start = new_starts[passed]
    elif passed:
        start += new_ends[passed - 1] - ends[passed - 1]
    if entered := bisect_left(starts, end):
        end = new_ends[entered - 1] + max(0, end - ends[entered - 1])
    return start, end
