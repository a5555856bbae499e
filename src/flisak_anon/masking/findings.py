"""What recognisers report: spans to hide, and spans to leave, each with its reason."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Literal, NamedTuple

Bounds = tuple[int, int]
Reason = Literal["checksum", "cue", "label", "model", "list"]
"""The evidence for a finding.

checksum: the value's own check digit or unmistakable shape.
cue: words nearby, such as "PESEL" or "Mr", or the same name elsewhere in the document.
label: the name of the field, column or header that holds the value.
model: the model's probability.
list: the user's own terms and patterns.
"""


class Finding(NamedTuple):
    """Characters `start` to `end` are of this kind. Patterns and lists have the score 1."""

    start: int
    end: int
    kind: str
    score: float = 1.0
    reason: Reason = "checksum"


class Veto(NamedTuple):
    """Characters `start` to `end` are none of these `kinds`. `why` names the rule that says so."""

    start: int
    end: int
    kinds: tuple[str, ...]
    reason: Reason
    why: str


@dataclass
class Evidence:
    """All that the recognisers say about one text. Only the resolver weighs it."""

    findings: list[Finding] = field(default_factory=list)
    vetoes: list[Veto] = field(default_factory=list)
    doubts: list[tuple[Finding, str]] = field(default_factory=list)
    """What fell short of being a finding, each with the word for why."""

    def add(self, other: "Evidence", shift: Callable[[int, int], Bounds]) -> None:
        """Take in the evidence about a rewritten text or a cell, whose spans `shift` maps."""
        self.findings += [Finding._make(shift(*one[:2]) + one[2:]) for one in other.findings]
        self.vetoes += [Veto._make(shift(*one[:2]) + one[2:]) for one in other.vetoes]
        self.doubts += [
            (Finding._make(shift(*one[:2]) + one[2:]), why) for one, why in other.doubts
        ]


def united(spans: Iterable[Bounds]) -> list[Bounds]:
    """Sort spans, and join those that overlap."""
    joined: list[Bounds] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def outside(findings: Iterable[Finding], holes: Sequence[Bounds]) -> Iterator[Finding]:
    """Yield the parts of findings that lie in no hole. The holes are in order and apart."""
    for finding in findings:
        start = finding.start
        index = bisect_right(holes, start, key=itemgetter(1))
        while index < len(holes) and holes[index][0] < finding.end:
            hole_start, hole_end = holes[index]
            if hole_start > start:
                yield finding._replace(start=start, end=hole_start)
            start = hole_end
            index += 1
        if start < finding.end:
            yield finding if start == finding.start else finding._replace(start=start)
