"""The last step: findings become numbered placeholders."""

import re
from collections.abc import Iterator, Sequence

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import EMAIL, PERSON
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.names.vocabulary import is_english, sex_of_title
from flisak_anon.masking.placeholders.ledger import Ledger
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER
from flisak_anon.masking.result import MaskResult, Span
from flisak_anon.masking.rewriting import Rewritten
from flisak_anon.masking.view import normalise

_REACH = 80
_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_ON_ONE_LINE = re.compile(rf"[^\s>](?:[^{_BREAKS}]*\S)?")


def replace(
    text: str, findings: Sequence[Finding], mapping: Mapping, *, reference: bool
) -> MaskResult:
    """Mask one text, adding to the mapping."""
    spans = []
    for finding in findings:
        start, end, kind, score, reason = finding
        if reference:
            name = mapping.ledger.assign(kind, " ".join(text[start:end].split()))
            spans.append(Span(start, end, kind, name, score, reason))
        elif lines := list(_lines(text, start, end)):
            name = _assign(text, finding, mapping.ledger)
            spans += [Span(*line, kind, name, score, reason) for line in lines]
    masked = Rewritten(text, [(span.start, span.end, span.placeholder) for span in spans])
    replaced = {at: span for (at, _), span in zip(masked.replacements, spans, strict=True)}
    originals = [
        text[span.start : span.end] if (span := replaced.get(match.start())) else match[0]
        for match in PLACEHOLDER.finditer(masked.text)
    ]
    mapping.ledger.remember(masked.text, originals)
    return MaskResult(masked.text, spans, mapping, text)


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a wrapped value at its line breaks, which stay, and so do the quote marks after them."""
    return (match.span() for match in _ON_ONE_LINE.finditer(text, start, end))


def _assign(text: str, finding: Finding, ledger: Ledger) -> str:
    start, end, kind, *_ = finding
    value = normalise(text[start:end]).text
    value = ("" if kind == EMAIL and "\n" in value else " ").join(value.split())
    if kind != PERSON:
        return ledger.assign(kind, value)
    sex = sex_of_title(text[max(0, start - 24) : start])
    surroundings = f"{text[max(0, start - _REACH) : start]} {text[end : end + _REACH]}"
    return ledger.assign_person(Mention(value, sex, declined=not is_english(surroundings)))
