"""A span of text that a recogniser proposes to hide, and what happens when two overlap."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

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


def merge_overlaps(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings and unite those that overlap, under the kind of the longest."""
    merged: list[Finding] = []
    longest = 0
    for finding in sorted(findings, key=lambda finding: (finding.start, -finding.end)):
        length = finding.end - finding.start
        if not merged or finding.start >= merged[-1].end:
            merged.append(finding)
            longest = length
            continue
        last = merged[-1]
        winner = finding if length > longest else last
        merged[-1] = winner._replace(start=last.start, end=max(last.end, finding.end))
        longest = max(longest, length)
    return merged


def outside(findings: Iterable[Finding], holes: Sequence[tuple[int, int]]) -> Iterator[Finding]:
    """Yield the parts of findings that lie in no hole. Both are in order and do not overlap."""
    index = 0
    for finding in findings:
        start = finding.start
        while index < len(holes) and holes[index][0] < finding.end:
            hole_start, hole_end = holes[index]
            if hole_start > start:
                yield finding._replace(start=start, end=hole_start)
            start = max(start, hole_end)
            if hole_end > finding.end:
                break
            index += 1
        if start < finding.end:
            yield finding if start == finding.start else finding._replace(start=start)
