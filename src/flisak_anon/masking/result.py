"""What masking returns."""

from dataclasses import dataclass, field

from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.restoring import Restored, put_back


@dataclass(frozen=True, slots=True)
class Span:
    """Characters `start` to `end` of the input became `placeholder`."""

    start: int
    end: int
    kind: str
    placeholder: str
    score: float


@dataclass(frozen=True, slots=True)
class MaskResult:
    """A masked text. It stays out of the repr too, since a name may have been missed."""

    text: str = field(repr=False)
    spans: list[Span]
    mapping: Mapping = field(compare=False)
    _original: str = field(repr=False)

    def restore(self, reply: str | None = None) -> Restored:
        """Put the values back: exactly for the masked text itself, as base forms in any other.

        The result is a str whose `unknown` lists the placeholders that stand for nothing.
        """
        if reply is None or reply == self.text:
            return Restored(self._original)
        return put_back(reply, self.mapping.base_forms(reply))
