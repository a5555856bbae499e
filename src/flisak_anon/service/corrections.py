"""Masking with a reviewer's corrections.

The text is first masked as it would be without them, against a copy of the mapping. The findings
are then corrected, and numbered in the real mapping. So a word that is shown again never enters
the mapping, and one that is hidden by hand is numbered and restored like any other.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from flisak_anon.documents.large_documents import mask_in_batches
from flisak_anon.errors import BadInputError
from flisak_anon.languages.morphology import look_up
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.fields import Field
from flisak_anon.masking.findings import Bounds, Finding, outside
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.syntax import placeholder_kind, without_tags
from flisak_anon.masking.replacing import replace_document
from flisak_anon.masking.result import MaskResult
from flisak_anon.masking.terms import Terms
from flisak_anon.masking.view import normalise
from flisak_anon.service.schema import Correction

_Texts = list[tuple[str, list[Finding]]]


class Corrector:
    """Masks one text or document, a chunk at a time, and numbers it in `mapping`."""

    def __init__(
        self, anonymiser: Anonymiser, mapping: Mapping, corrections: Sequence[Correction]
    ) -> None:
        self.mapping = mapping
        self._anonymiser = anonymiser
        self._corrections = corrections
        self._uncorrected = Mapping.from_dict(mapping.to_dict()) if corrections else mapping
        self._by_passage: dict[int | None, list[int]] = defaultdict(list)
        self._by_term: dict[str, dict[str, int]] = defaultdict(dict)
        self._joins: list[tuple[str, str]] = []
        for order, one in enumerate(corrections):
            if one.same_as:
                self._joins.append((_folded(one.text), _folded(one.same_as)))
            elif one.at:
                self._by_passage[one.at.passage].append(order)
            else:
                self._by_term[one.text][one.action] = order
        self._terms = Terms(self._by_term)
        self._placeholders: dict[str, str] = {}

    def mask(self, fields: Sequence[Field], passages: Sequence[int | None]) -> list[MaskResult]:
        """Mask the next fields. `passages` has the index by which corrections know each."""
        found = mask_in_batches(self._anonymiser, fields, self._uncorrected)
        if not self._corrections:
            return found
        texts = [
            (field.text, self._corrected(field.text, list(result.findings), passage))
            for field, result, passage in zip(fields, found, passages, strict=True)
        ]
        if self._joins:
            self._join(texts)
        masked = replace_document(texts, self.mapping, grammar=self._anonymiser.options.grammar)
        return list(map(_with_near_misses, masked, found))

    def finish(self) -> None:
        """Refuse the document if a correction is of a passage that it does not have."""
        if self._by_passage:
            raise _does_not_fit(min(orders[0] for orders in self._by_passage.values()))

    def _corrected(self, text: str, findings: list[Finding], passage: int | None) -> list[Finding]:
        for order, (start, end) in sorted([*self._placed(text, passage), *self._matched(text)]):
            correction = self._corrections[order]
            if correction.action == "hide":
                new = Finding(start, end, correction.kind, 1.0, "list")
                _hide(text, findings, new, may_change_kind=correction.at is not None)
            else:
                _show(text, findings, (start, end), may_cut=correction.at is not None)
        return findings

    def _placed(self, text: str, passage: int | None) -> Iterator[tuple[int, Bounds]]:
        """Yield the corrections of single occurrences in a passage, each with its characters."""
        for order in self._by_passage.pop(passage, ()):
            correction = self._corrections[order]
            assert correction.at is not None
            start = correction.at.start
            if text[start : start + len(correction.text)] != correction.text:
                raise _does_not_fit(order)
            yield order, (start, start + len(correction.text))

    def _matched(self, text: str) -> Iterator[tuple[int, Bounds]]:
        """Yield each occurrence in a text of a correction that applies everywhere."""
        if not self._by_term:
            return
        view = normalise(text)
        for (start, end), term in self._terms.matches(view.text):
            written = view.text[start:end]
            # Hiding the surname Wilk reaches "Wilkowi" and "WILK", but not the animal, "wilk".
            is_everyday = term[0].isupper() and written.islower() and look_up(written).everyday
            # Showing reaches no other form, since "Wilka" may be somebody else.
            applies = {"hide": not is_everyday, "show": _folded(written) == _folded(term)}
            for action, order in self._by_term[term].items():
                if applies[action]:
                    yield order, view.to_original(start, end)

    def _join(self, texts: _Texts) -> None:
        """Number the texts ahead, without remembering them, and join the placeholders asked for."""
        ledger = self.mapping.ledger
        was_exact, ledger.exact = ledger.exact, False
        for (text, _), result in zip(texts, replace_document(texts, self.mapping), strict=True):
            for span in result.spans:
                words = _folded(text[span.start : span.end])
                self._placeholders.setdefault(words, without_tags(span.placeholder))
        ledger.exact = was_exact
        age = {placeholder: age for age, placeholder in enumerate(ledger.values)}
        for pair in self._joins:
            # Either may have been shown again by a later correction, or be in a later chunk.
            both = [self._placeholders[words] for words in pair if words in self._placeholders]
            if len(both) == 2 and placeholder_kind(both[0]) == placeholder_kind(both[1]):
                self.mapping.join(*sorted(both, key=age.__getitem__))


def _hide(text: str, findings: list[Finding], new: Finding, *, may_change_kind: bool) -> None:
    """Add to findings that are in order and apart, and keep them so."""
    first, last = _overlapping(findings, new[:2])
    if first < last:
        old = findings[first]
        is_covered = old.start <= new.start and new.end <= old.end
        if is_covered and not (may_change_kind and old[:2] == new[:2]):
            return
        new = new._replace(
            start=min(new.start, old.start), end=max(new.end, findings[last - 1].end)
        )
    # A missed surname beside a hidden first name belongs to the same person.
    if first and _are_one_name(text, findings[first - 1], new):
        first -= 1
        new = new._replace(start=findings[first].start)
    if last < len(findings) and _are_one_name(text, new, findings[last]):
        new = new._replace(end=findings[last].end)
        last += 1
    findings[first:last] = [new]


def _show(text: str, findings: list[Finding], bounds: Bounds, *, may_cut: bool) -> None:
    """Take characters out of the findings. Unless `may_cut`, only a whole finding goes.

    So showing the word "Róża" everywhere does not give away the first name of Róża Nowak.
    """
    first, last = _overlapping(findings, bounds)
    if may_cut or [found[:2] for found in findings[first:last]] == [bounds]:
        parts = (_stripped(text, part) for part in outside(findings[first:last], [bounds]))
        findings[first:last] = [part for part in parts if part.start < part.end]


def _overlapping(findings: Sequence[Finding], bounds: Bounds) -> tuple[int, int]:
    start, end = bounds
    first = bisect_right(findings, start, key=attrgetter("end"))
    return first, bisect_left(findings, end, lo=first, key=attrgetter("start"))


def _are_one_name(text: str, left: Finding, right: Finding) -> bool:
    is_close = right.start - left.end <= 1 and text[left.end : right.start] in ("", " ", "-")
    return is_close and left.kind == right.kind == PERSON


def _stripped(text: str, part: Finding) -> Finding:
    """Leave out the spaces and commas that a cut has laid bare."""
    words, spacing = text[part.start : part.end], " \t\r\n\xa0,"
    start = part.end - len(words.lstrip(spacing))
    return part._replace(start=start, end=part.start + len(words.rstrip(spacing)))


def _with_near_misses(corrected: MaskResult, found: MaskResult) -> MaskResult:
    """Keep the near misses that are still wholly or partly readable."""
    hidden = [one[:2] for one in corrected.findings]
    near_misses = [
        miss
        for miss in found.near_misses
        if any(outside([Finding(miss.start, miss.end, miss.kind)], hidden))
    ]
    return replace(corrected, near_misses=near_misses, left_readable=found.left_readable)


def _folded(words: str) -> str:
    return " ".join(normalise(words).text.casefold().split())


def _does_not_fit(order: int) -> BadInputError:
    return BadInputError(
        f"corrections.{order}: its text does not stand at its position.",
        "Count in code points, in the passages that this very file gave.",
    )
