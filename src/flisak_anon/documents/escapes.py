"""Ways of spelling text, such as entities and percent signs, and edits to text that is so spelt."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from flisak_anon.masking.rewriting import Edit

__all__ = ["Edit", "Escapes", "apply_edits"]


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
