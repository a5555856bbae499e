"""Decides what is hidden. Recognisers only report; this is the one place that drops or trims.

Evidence is ranked by its reason, and weaker evidence never erases stronger. So "ul." leaves a
street's name readable though the model takes it for a person, but not in a column of surnames.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from flisak_anon.masking.findings import Bounds, Evidence, Finding, Reason, Veto, outside, united
from flisak_anon.masking.kinds import CUSTOM, STRICT_ONLY_KINDS
from flisak_anon.masking.result import NearMiss

RANK: dict[Reason, int] = {"list": 4, "label": 3, "checksum": 2, "cue": 2, "model": 1}
_FIRST_TO_LAST_LETTER = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)  # "Jan" in ", Jan "
# A title such as "Pan" is no near miss: nobody needs to check that it was left readable.
_NOT_WORTH_CHECKING = "title"


class Resolution(NamedTuple):
    """What to hide, in order and without overlaps, and what `MaskResult` says of the rest."""

    hidden: list[Finding]
    near_misses: list[NearMiss]
    left_readable: dict[str, int]


def resolve(text: str, evidence: Evidence, kinds: Collection[str]) -> Resolution:
    """Weigh the evidence about a text. What the user listed is hidden whatever its kind."""
    findings, doubts = evidence.findings, list(evidence.doubts)
    for rule, holes in _by_rule(evidence.vetoes).items():
        findings, dropped = _apply_veto(text, findings, rule, holes)
        doubts += [(found, rule.why) for found in dropped if rule.why != _NOT_WORTH_CHECKING]

    def is_chosen(found: Finding) -> bool:
        return found.kind in kinds or found.reason == "list"

    hidden = _merged(filter(is_chosen, findings))
    unchosen = [one for one in findings if one.kind in STRICT_ONLY_KINDS and not is_chosen(one)]
    if not doubts and not unchosen:
        return Resolution(hidden, [], {})

    holes = [found[:2] for found in hidden]
    near_misses = {
        part[:2]: NearMiss(*part, left_because=why)
        for found, why in doubts
        if is_chosen(found)
        for part in _trimmed(text, found, holes)
    }
    left = Counter(found.kind for found in _merged(unchosen) if any(_trimmed(text, found, holes)))
    return Resolution(hidden, [near_misses[at] for at in sorted(near_misses)], dict(left))


class _Rule(NamedTuple):
    """What the vetoes of one rule have in common."""

    kinds: tuple[str, ...]
    reason: Reason
    why: str


def _by_rule(vetoes: Iterable[Veto]) -> dict[_Rule, list[Bounds]]:
    spans = defaultdict(list)
    for veto in vetoes:
        spans[veto[2:]].append(veto[:2])
    return {_Rule(*rule): united(own) for rule, own in spans.items()}


def _apply_veto(
    text: str, findings: list[Finding], rule: _Rule, holes: list[Bounds]
) -> tuple[list[Finding], list[Finding]]:
    """Return what is left of the findings, and those that were cut or dropped."""
    kept, dropped = [], []
    for found in findings:
        if found.kind not in rule.kinds or RANK[found.reason] > RANK[rule.reason]:
            kept.append(found)
            continue
        parts = list(_trimmed(text, found, holes))
        kept += parts
        if parts != [found]:
            dropped.append(found)
    return kept, dropped


def _trimmed(text: str, found: Finding, holes: list[Bounds]) -> Iterator[Finding]:
    """Yield a finding's parts outside the holes, less the punctuation that a cut lays bare."""
    for part in outside([found], holes):
        if part is found:
            yield found
        elif core := _FIRST_TO_LAST_LETTER.search(text, part.start, part.end):
            yield part._replace(start=core.start(), end=core.end())


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """Unite findings that overlap, so that no part of either shows."""
    merged: list[Finding] = []
    leader = None  # the finding that gives the last span its kind, score and reason
    for found in sorted(findings):
        if leader is None or found.start >= merged[-1].end:
            merged.append(leader := found)
        else:
            strongest = max(leader, found, key=lambda one: RANK[one.reason])
            is_same_span = leader[:2] == found[:2]
            leader = max(leader, found, key=_precedence)
            if is_same_span:
                leader = strongest._replace(kind=leader.kind)
            merged[-1] = Finding(merged[-1].start, max(merged[-1].end, found.end), *leader[2:])
    return merged


def _precedence(found: Finding) -> tuple[int, bool, int]:
    # The longest finding gives the span its kind. An always-hide term has no kind of its own.
    return found.end - found.start, found.kind != CUSTOM, RANK[found.reason]
