"""Text as a reader sees it, with the way back to the source that spells it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """`text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Return `source` with edits that come in order. Where two overlap, both texts are written."""
    pieces, position = [], 0
    for start, end, text in edits:
        pieces += [source[position:start], text]
        position = max(position, end)
    pieces.append(source[position:])
    return "".join(pieces)


@dataclass(frozen=True)
class Escapes:
    """A way of spelling text: `pattern` matches an escape and `decode` reads it."""

    pattern: re.Pattern[str]
    decode: Callable[[re.Match[str]], str]
    recase: Callable[[str], str] = str
    """Gives the decoded text the capitals that the spelling left out. It keeps the length."""

    def find(self, source: str) -> Iterator[Edit]:
        """Yield each escape of `source` with what it stands for."""
        for match in self.pattern.finditer(source):
            if (text := self.decode(match)) != match[0]:
                yield Edit(match.start(), match.end(), text)


class View:
    """A source with its escapes decoded."""

    def __init__(self, source: str, escapes: Iterable[Edit]) -> None:
        self._escapes = list(escapes)
        self.text = apply_edits(source, self._escapes)
        self._starts: list[int] = []
        shift = 0
        for start, end, text in self._escapes:
            self._starts.append(start + shift)
            shift += len(text) - (end - start)

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """Return where a range of `text` is in the source. An escape is taken whole or left."""
        if (index := bisect_right(self._starts, start) - 1) >= 0:
            escape = self._escapes[index]
            past = start - self._starts[index] - len(escape.text)
            start = escape.start if past < 0 else escape.end + past
        if (index := bisect_left(self._starts, end) - 1) >= 0:
            escape = self._escapes[index]
            end = escape.end + max(0, end - self._starts[index] - len(escape.text))
        return start, end
