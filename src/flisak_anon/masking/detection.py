"""The default mode: runs every recogniser over the fields of a document, and collects evidence."""

import re
from collections.abc import Iterator, Sequence

from flisak_anon.masking.field_labels import context_for, is_key, is_role_name, kind_under
from flisak_anon.masking.fields import Field, whole_value
from flisak_anon.masking.findings import Evidence, Finding
from flisak_anon.masking.identifiers import fits
from flisak_anon.masking.kinds import MODEL_KINDS, PATTERN_KINDS, PERSON, STRICT_ONLY_KINDS
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.models.classifier import Classifier
from flisak_anon.masking.names import cues, grouping, vetoes
from flisak_anon.masking.names.mentions import NameIndex, add_mentions, found_names
from flisak_anon.masking.names.scoring import ScoredText, score_tokens
from flisak_anon.masking.names.words import Words
from flisak_anon.masking.options import Options, Tuning
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER
from flisak_anon.masking.text_labels import find_in_tables, find_labelled_names
from flisak_anon.masking.view import normalise

# Four spaces or more separate two columns of plain text. A match starts only at the first space:
# trying again from each later one would take quadratic time on a long run with no word after it.
_WIDE_GAP = re.compile(r"(?<! )    ++(?=\w)")


class _FieldScan:
    """One field, with the evidence that needs no model: its identifiers and its labels."""

    def __init__(self, field: Field, kinds: tuple[str, ...]) -> None:
        self.field = field
        self.shown = shown = ModelInput(field.text, context_for(field.label))
        view = shown.view.text
        kind = field.kind or kind_under(field.label, view.strip())
        findings = [_under_label(found, kind, view) for found in shown.identifiers]
        if kind:
            findings += whole_value(view, kind, [one for one in findings if one.kind in kinds])
        is_a_name = kind == PERSON and any(found.kind == PERSON for found in findings)
        if not is_a_name:
            findings += find_labelled_names(view)
        self.evidence = find_in_tables(field.text)
        self.evidence.add(Evidence(findings), shown.view.to_original)
        self.is_name_hidden = is_a_name and PERSON in kinds
        self.needs_model = field.read and not self.is_name_hidden and _has_words(shown, kinds)

    def labelled_names(self) -> Iterator[str]:
        """Yield the names that a label gave away, but not stock ones such as "Office User"."""
        for start, end, kind, *_ in self.evidence.findings:
            if kind == PERSON and not is_role_name(name := self.field.text[start:end]):
                yield normalise(name).text


def _under_label(found: Finding, kind: str | None, value: str) -> Finding:
    """Let a field's label name its identifier: under "Telefon", eleven digits are no PESEL."""
    is_whole = found.end - found.start == len(value.strip())
    if kind == found.kind or (kind and kind in PATTERN_KINDS and is_whole and fits(kind, value)):
        return found._replace(kind=kind or found.kind, reason="label")
    return found


def _has_words(shown: ModelInput, kinds: tuple[str, ...]) -> bool:
    """Say whether the model could find anything here. Digits alone may be a date or an address."""
    is_readable = str.isalpha if set(STRICT_ONLY_KINDS).isdisjoint(kinds) else str.isalnum
    return any(map(is_readable, PLACEHOLDER.sub("", shown.text[len(shown.context) :])))


class Detector:
    """Collects the evidence about documents, each a sequence of fields."""

    def __init__(self, classifier: Classifier | None, options: Options, tuning: Tuning) -> None:
        self._classifier = classifier
        self._options = options
        self._tuning = tuning
        self._model_kinds = tuple(kind for kind in MODEL_KINDS if kind in options.kinds)
        # These are looked for only so that the summary can say how many were left readable.
        self._counted_kinds = tuple(kind for kind in STRICT_ONLY_KINDS if kind not in options.kinds)

    def find(
        self, documents: Sequence[Sequence[Field]], known: NameIndex | None
    ) -> list[list[Evidence]]:
        """Return the evidence about each field. `known` has the names of earlier messages."""
        scans = [[_FieldScan(field, self._options.kinds) for field in own] for own in documents]
        if self._classifier and self._model_kinds:
            texts = [[one.shown.text for one in own if one.needs_model] for own in scans]
            scores = score_tokens(self._classifier, texts, self._tuning, self._options.batch_size)
            for own, scored in zip(scans, scores, strict=True):
                self._add_entities(own, iter(scored), known)
        return [[scan.evidence for scan in own] for own in scans]

    def _add_entities(
        self, scans: list[_FieldScan], scores: Iterator[ScoredText], known: NameIndex | None
    ) -> None:
        tuning = self._tuning
        tagged = [
            (scan, self._tag(scan, next(scores) if scan.needs_model else None))
            for scan in scans
            if not scan.is_name_hidden
        ]
        if self._runs_step("mentions"):
            names, unsure = NameIndex(), NameIndex()
            for name in {name for scan in scans for name in scan.labelled_names()}:
                names.add(name, is_certain=True)
            found = {
                one for _, words in tagged for one in found_names(words, tuning.threshold).items()
            }
            for name, is_sure in found:
                (names if is_sure else unsure).add(name)
            indexes = [index for index in (names, known) if index]
            for _, words in tagged if indexes or unsure else ():
                add_mentions(words, indexes, unsure, tuning.mention_threshold)
        for scan, words in tagged:
            if scan.needs_model:
                words.tag(self._counted_kinds, tuning.threshold)
            scan.evidence.add(grouping.as_evidence(words), scan.shown.to_original)

    def _tag(self, scan: _FieldScan, scored: ScoredText | None) -> Words:
        tuning, label = self._tuning, scan.field.label
        words = Words(scan.shown.text, len(scan.shown.context), scored, tuning.pooling)
        words.column_starts = {
            scan.shown.from_original(gap.end(), gap.end() + 1)[0]
            for gap in _WIDE_GAP.finditer(scan.field.text)
        }
        if scored is None:
            return words
        words.tag(self._model_kinds, tuning.threshold)
        if self._runs_step("titles"):
            vetoes.veto_titles(words)
        if label and (is_key(label, "name") or is_key(label, "things")):
            vetoes.veto_things(words, may_be_person=is_key(label, "name"))
        if self._runs_step("dictionary"):
            cues.add_cued_names(words)
        if self._runs_step("neighbours"):
            grouping.add_neighbours(words, tuning.neighbour_threshold)
        if self._runs_step("patrons"):
            vetoes.veto_patrons(words)
        return words

    def _runs_step(self, step: str) -> bool:
        return PERSON in self._model_kinds and step not in self._tuning.skip
