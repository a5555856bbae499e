"""The default mode: patterns and a model on the normalised view, then the rules about names."""

from collections.abc import Iterator, Sequence

from flisak_anon.masking.fields import Field, as_whole, context_for, implied_kind
from flisak_anon.masking.findings import Finding, merge_overlaps
from flisak_anon.masking.kinds import ADDRESS, DATE_TIME, MODEL_KINDS, PERSON
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.models.classifier import Classifier
from flisak_anon.masking.names import edges, grouping
from flisak_anon.masking.names.mentions import NameIndex, add_mentions
from flisak_anon.masking.names.scoring import ScoredText, score_tokens
from flisak_anon.masking.names.words import Words
from flisak_anon.masking.options import Options, Tuning
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER


class _Part:
    """One field on its way: as written, as a view, and with placeholders for the model."""

    def __init__(self, field: Field, kinds: tuple[str, ...]) -> None:
        self.shown = ModelInput(field.text, context_for(field.label))
        self.view, self.context = self.shown.view, self.shown.context
        text, identifiers, placeholders = (
            self.view.text,
            self.shown.identifiers,
            self.shown.literals,
        )
        kind = field.kind or implied_kind(self.context, text)
        is_whole = kind in kinds
        self.findings = [found for found in identifiers if found.kind in kinds]
        if kind and is_whole:
            taken = merge_overlaps([*self.findings, *(Finding(*at, kind) for at in placeholders)])
            self.findings += [one._replace(reason="label") for one in as_whole(text, kind, taken)]
        self.model_text = self.shown.text
        self.has_names = not (is_whole and kind == PERSON and self.findings)
        self.is_read = (
            field.read
            and self.has_names
            and _has_words(self.shown.text[len(self.context) :], kinds)
        )

    def add(self, words: Words) -> None:
        for start, end, kind, score, _ in grouping.as_findings(words):
            span = self.shown.to_view(start, end)
            self.findings.append(Finding(*span, kind, score, "model"))

    def result(self) -> list[Finding]:
        return [
            Finding(*self.view.to_original(start, end), *rest)
            for start, end, *rest in merge_overlaps(self.findings)
        ]


def _has_words(text: str, kinds: tuple[str, ...]) -> bool:
    only_names = not {ADDRESS, DATE_TIME}.intersection(kinds)
    return any(map(str.isalpha if only_names else str.isalnum, PLACEHOLDER.sub("", text)))


class Detector:
    """Finds what to hide in requests, each the fields of one document."""

    def __init__(self, classifier: Classifier | None, options: Options, tuning: Tuning) -> None:
        self._classifier = classifier
        self._options = options
        self._tuning = tuning
        self._model_kinds = tuple(kind for kind in MODEL_KINDS if kind in options.kinds)

    def find(
        self, requests: Sequence[Sequence[Field]], known: NameIndex | None
    ) -> Iterator[list[list[Finding]]]:
        """Yield each request's findings by field. `known` has names from earlier messages."""
        parts = [[_Part(field, self._options.kinds) for field in fields] for fields in requests]
        if self._classifier and self._model_kinds:
            texts = [[part.model_text for part in own if part.is_read] for own in parts]
            scores = score_tokens(self._classifier, texts, self._tuning, self._options.batch_size)
            for own, scored in zip(parts, scores, strict=True):
                self._add_names(own, iter(scored), known)
        return ([part.result() for part in own] for own in parts)

    def _add_names(
        self, parts: list[_Part], scores: Iterator[ScoredText], known: NameIndex | None
    ) -> None:
        tagged = [
            (part, self._tag(part, next(scores) if part.is_read else None))
            for part in parts
            if part.has_names
        ]
        if PERSON in self._model_kinds and "mentions" not in self._tuning.skip:
            names = {words[index] for _, words in tagged for index in words.people()}
            names.update(
                part.view.text[found.start : found.end]
                for part in parts
                for found in part.findings
                if found.kind == PERSON
            )
            found_here = NameIndex()
            for name in names:
                found_here.add(name)
            indexes = [found_here, known] if known else [found_here]
            for _, words in tagged:
                add_mentions(words, indexes, self._tuning.mention_threshold)
        for part, words in tagged:
            part.add(words)

    def _tag(self, part: _Part, scored: ScoredText | None) -> Words:
        tuning = self._tuning
        words = Words(part.model_text, len(part.context), scored, tuning.pooling)
        if not scored:
            return words
        words.tag(self._model_kinds, tuning.threshold)
        if PERSON not in self._model_kinds:
            return words
        if "titles" not in tuning.skip:
            edges.drop_titles(words)
        if "dictionary" not in tuning.skip:
            edges.add_from_dictionary(words)
        if "neighbours" not in tuning.skip:
            edges.add_neighbours(words, tuning.neighbour_threshold)
        if "patrons" not in tuning.skip:
            grouping.drop_patrons(words)
        return words
