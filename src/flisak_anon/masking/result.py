"""What masking returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flisak_anon.masking.findings import Finding, Reason
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.restoring import Restored


@dataclass(frozen=True, slots=True)
class Span:
    """Characters `start` to `end` of the input became `placeholder`."""

    start: int
    end: int
    kind: str
    placeholder: str
    score: float
    # Left out of comparisons, so that a Span built from the first five fields still equals ours.
    reason: Reason = field(default="model", compare=False)


@dataclass(frozen=True, slots=True)
class NearMiss:
    """Characters `start` to `end` of the input stayed readable, though they may be of `kind`.

    `left_because` is "threshold" if the score was just too low, and otherwise names the rule
    that spared them, such as "patron".
    """

    start: int
    end: int
    kind: str
    score: float
    reason: Reason
    left_because: str


@dataclass(frozen=True, slots=True)
class MaskResult:
    """A masked text. It stays out of the repr too, since a name may have been missed."""

    text: str = field(repr=False)
    spans: list[Span]
    mapping: Mapping = field(compare=False)
    _original: str = field(repr=False)
    near_misses: Sequence[NearMiss] = field(default=(), repr=False, compare=False)
    """What a person who checks the result should look at first, in the order of the text."""
    left_readable: dict[str, int] = field(default_factory=dict, repr=False, compare=False)
    """How many home addresses and birth dates were found, but not among the kinds to hide."""
    findings: Sequence[Finding] = field(default=(), repr=False, compare=False)
    """What was hidden. A value that is wrapped over two lines is one finding, but two spans."""

    def restore(self, reply: str | None = None, *, inflect: bool = False) -> Restored:
        """Put the values back: exactly for the masked text itself, as base forms in any other.

        With `inflect`, a name takes the case that its tag, a preposition or a title asks for.
        The result is a str whose `unknown` lists the placeholders that stand for nothing.
        """
        if reply is None or reply == self.text:
            return Restored(self._original)
        return self.mapping.restore_reply(reply, inflect=inflect)
