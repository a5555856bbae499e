"""Where the markup of an HTML source is. Whatever lies between is text."""

import re
from array import array
from collections.abc import Callable, Sequence
from html.parser import HTMLParser
from typing import Literal, NamedTuple

Attributes = list[tuple[str, str | None]]


class Markup(NamedTuple):
    """A tag or a comment. A declaration or a processing instruction counts as a comment."""

    start: int
    end: int
    role: Literal["start", "end", "comment"]
    name: str = ""
    attributes: Sequence[tuple[str, str | None]] = ()


class _Tokeniser(HTMLParser):
    def __init__(self, source: str, count: Callable[[int], None]) -> None:
        super().__init__()
        self.found: list[Markup] = []
        self._source = source
        self._count = count
        self._line_starts = array("q", [0])
        self._line_starts.extend(match.end() for match in re.finditer("\n", source))

    def _position(self) -> int:
        self._count(1)
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        start = self._position()
        self._count(len(attrs))
        end = start + len(self.get_starttag_text() or "")
        self.found.append(Markup(start, end, "start", tag, attrs))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        start = self._position()
        self.found.append(Markup(start, self._source.index(">", start) + 1, "end", tag))

    def handle_comment(self, data: str) -> None:
        start = self._position()
        end = self._source.index(">", start + 2 + len(data)) + 1
        if self._source.startswith("<!--", start) and data:
            end = self._source.index(">", start + 4 + len(data)) + 1
        self.found.append(Markup(start, end, "comment"))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Browsers read <![…]> as a comment. Older Pythons raise on most of its forms.
        return self.parse_bogus_comment(i, report)


def find_markup(source: str, count: Callable[[int], None]) -> list[Markup]:
    """Return the markup in order. From a construct that is never closed, the rest is text.

    `count` is told of each tag and attribute, so that it can refuse too many.
    """
    tokeniser = _Tokeniser(source, count)
    # The parser fails on a character reference with a very long number, so those are spoilt first.
    # close() is never called, since older Pythons take quadratic time over unfinished markup.
    tokeniser.feed(re.sub(r"(?<=&#)\d(?=\d{32})", "_", source))
    return tokeniser.found
