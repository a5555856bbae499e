"""The last step: findings become numbered placeholders."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from flisak_anon.errors import BadInputError
from flisak_anon.languages.government import governed
from flisak_anon.languages.morphology import is_english
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import EMAIL, PERSON
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.placeholders.inflection import Inflection
from flisak_anon.masking.placeholders.ledger import Ledger
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, with_tags, without_tags
from flisak_anon.masking.result import MaskResult, Span
from flisak_anon.masking.rewriting import Rewritten
from flisak_anon.masking.view import normalise

_SURROUNDINGS = 80  # The characters on each side of a name that show its language.
_EXCERPTS_CACHED = 1024
_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
# A line's share of a value, without quote marks: "Jan" and "Nowak" in "Jan\n> Nowak".
_ON_ONE_LINE = re.compile(rf"[^\s>](?:[^{_BREAKS}]*\S)?")


def replace_document(
    fields: Sequence[tuple[str, Sequence[Finding]]],
    mapping: Mapping,
    *,
    reference: bool = False,
    grammar: bool = False,
) -> list[MaskResult]:
    """Mask the texts of one document under one numbering, adding to the mapping.

    With `grammar`, a person's placeholder states the sex and the case of the name it replaces.
    """
    if reference and grammar:
        raise BadInputError(
            "Reference mode numbers names by their spelling, and knows no grammar.",
            "Leave out the grammar option, or use the default mode.",
        )
    ledger = mapping.ledger
    look_alikes = {text for text in dict(fields) if ledger.reserve(text)}
    if reference:
        spans = [_as_reference(text, findings, ledger) for text, findings in fields]
    else:
        spans = _numbered(fields, ledger, grammar=grammar)
    return [
        _result(text, findings, own, mapping, has_look_alike=text in look_alikes)
        for (text, findings), own in zip(fields, spans, strict=True)
    ]


def _as_reference(text: str, findings: Sequence[Finding], ledger: Ledger) -> list[Span]:
    spans = []
    for found in findings:
        placeholder = ledger.assign(found.kind, " ".join(text[found.start : found.end].split()))
        spans.append(_span(found, found.start, found.end, placeholder))
    return spans


def _numbered(
    fields: Sequence[tuple[str, Sequence[Finding]]], ledger: Ledger, *, grammar: bool
) -> list[list[Span]]:
    # Tables, logs and quoted mail repeat themselves, so each distinct excerpt is read once.
    mention_in = lru_cache(_EXCERPTS_CACHED)(_mention)
    # All the people are met first, since a surname may come before the full name that explains it.
    mentions = {
        (index, found.start): mention_in(*_excerpt(text, found))
        for index, (text, findings) in enumerate(fields)
        for found in findings
        if found.kind == PERSON and _ON_ONE_LINE.search(text, found.start, found.end)
    }
    people = ledger.group(mentions.values())
    inflection = cache(Inflection)
    spans: list[list[Span]] = [[] for _ in fields]
    for index, (text, findings) in enumerate(fields):
        for found in findings:
            # A wrapped value is cut at its line breaks, which stay, as do the quote marks.
            lines = [line.span() for line in _ON_ONE_LINE.finditer(text, found.start, found.end)]
            if not lines:
                continue
            if found.kind == PERSON:
                mention = mentions[index, found.start]
                plain = written = ledger.assign_person(people[mention])
                if grammar:
                    written = with_tags(plain, inflection(people[mention]).tags(mention))
            else:
                plain = written = ledger.assign(
                    found.kind, _value(text[found.start : found.end], found.kind)
                )
            if len(lines) > ledger.wrapped.get(plain, 1):
                ledger.wrapped[plain] = len(lines)
            spans[index] += [_span(found, start, end, written) for start, end in lines]
    return spans


def _span(found: Finding, start: int, end: int, placeholder: str) -> Span:
    return Span(start, end, found.kind, placeholder, found.score, found.reason)


def _value(written: str, kind: str) -> str:
    value = normalise(written).text
    return ("" if kind == EMAIL and "\n" in value else " ").join(value.split())


def _excerpt(text: str, found: Finding) -> tuple[str, int, int]:
    """Return a finding with its surroundings, and where it starts and ends among them."""
    first = max(0, found.start - _SURROUNDINGS)
    return text[first : found.end + _SURROUNDINGS], found.start - first, found.end - first


def _mention(excerpt: str, start: int, end: int) -> Mention:
    name = _value(excerpt[start:end], PERSON)
    sex, cases = governed(excerpt, start, end)
    if is_english(f"{excerpt[:start]} {excerpt[end:]}"):
        return Mention(name, sex, declined=False)
    return Mention(name, sex, cases=cases)


def _result(
    text: str,
    findings: Sequence[Finding],
    spans: list[Span],
    mapping: Mapping,
    *,
    has_look_alike: bool,
) -> MaskResult:
    """Write the masked text, and remember what each placeholder in it stands for."""
    masked = Rewritten(text, [(span.start, span.end, span.placeholder) for span in spans])
    # A text that only looks masked is remembered too, so that restoring leaves it alone.
    if mapping.ledger.exact and (spans or has_look_alike):
        replaced = {at: span for (at, _), span in zip(masked.replacements, spans, strict=True)}
        originals = [
            text[span.start : span.end] if (span := replaced.get(match.start())) else match[0]
            for match in PLACEHOLDER.finditer(masked.text)
        ]
        # A file name or an address has no room for tags, and comes back to us without them.
        for written in dict.fromkeys([masked.text, without_tags(masked.text)]):
            mapping.ledger.originals.remember(written, originals)
    return MaskResult(masked.text, spans, mapping, text, findings=findings or ())
