"""Spares the work of judging the same passage twice, as in a log or a thread of quoted mail."""

from collections.abc import Callable
from typing import ParamSpec

from flisak_anon.masking.identifiers.values import Value

_Arguments = ParamSpec("_Arguments")

_CONTEXT = 100  # characters on each side, which is more than any rule about context looks at
_MOST_ENTRIES = 1024


class Memo:
    """Remembers what was found in each passage of one text. It must not outlive the search."""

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
        if len(self._values) >= _MOST_ENTRIES:
            self._values.clear()
        if not value:
            self._values[key] = None
        elif value.end < end + _CONTEXT - 16:
            self._values[key] = Value(value.fit, value.start - first, value.end - first, value.row)
        return value
