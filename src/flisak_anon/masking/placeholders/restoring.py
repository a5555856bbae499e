"""A text with its values put back."""

from collections.abc import Sequence
from typing import NamedTuple

from flisak_anon.masking.rewriting import Rewritten


class Replacement(NamedTuple):
    """The placeholder from `start` to `end` stands for `value`; None if it is unknown."""

    start: int
    end: int
    value: str | None

    def __repr__(self) -> str:
        return f"Replacement({self.start}, {self.end}, …)"


class Restored(str):
    """A restored text. `unknown` holds the placeholders that were left as they stood."""

    unknown: tuple[str, ...] = ()


def put_back(text: str, replacements: Sequence[Replacement]) -> Restored:
    """Apply replacements in one pass, so that no value is taken for a placeholder."""
    known = [(start, end, value) for start, end, value in replacements if value is not None]
    restored = Restored(Rewritten(text, known).text)
    unknown = (text[start:end] for start, end, value in replacements if value is None)
    restored.unknown = tuple(dict.fromkeys(unknown))
    return restored
