"""The entry point of masking: it collects the evidence, resolves it, and writes placeholders."""

import copy
import dataclasses
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from flisak_anon.errors import BadInputError
from flisak_anon.masking import reference
from flisak_anon.masking.detection import Detector
from flisak_anon.masking.fields import Field
from flisak_anon.masking.findings import Evidence
from flisak_anon.masking.kinds import MODEL_KINDS, STRICT_ONLY_KINDS, kind_of
from flisak_anon.masking.models.classifier import Classifier
from flisak_anon.masking.models.loading import is_word_tagger, load_classifier, locate
from flisak_anon.masking.options import Mode, Options, Tuning, check_count
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.replacing import replace_document
from flisak_anon.masking.resolver import Resolution, resolve
from flisak_anon.masking.result import MaskResult
from flisak_anon.masking.terms import UserLists
from flisak_anon.masking.user_patterns import Patterns
from flisak_anon.masking.workers import (
    Job,
    Result,
    map_in_workers,
    usable_cores,
    workers_worth_starting,
)

LONGEST_TEXT = 5_000_000  # characters
_CHARACTERS_AT_ONCE = 200_000  # enough to fill batches, and little enough to keep memory flat
_CHARACTERS_IN_A_JOB = 20_000  # little, so that no core idles for long while another finishes


class Anonymiser:
    """Replaces personal data in text with placeholders. It keeps nothing between calls."""

    def __init__(
        self,
        classifier: Classifier | None,
        options: Options | None = None,
        *,
        model_folder: Path | None = None,
    ) -> None:
        """Use a classifier that is loaded already. Patterns and lists alone need none."""
        self.classifier = classifier
        self.options = options = options or Options()
        self.model_folder = model_folder
        _check_findable(classifier, options.kinds)
        chosen = {} if options.threshold is None else {"threshold": options.threshold}
        if options.mode == "reference":
            self.tuning = Tuning.of({"threshold": reference.THRESHOLD}, chosen)
        else:
            self.tuning = Tuning.of(
                classifier.defaults if classifier else {}, options.tuning, chosen
            )
        self._detector = Detector(classifier, options, self.tuning)
        self._lists = UserLists(options)
        self._most_processes = 1  # Only `load` knows that a worker could load the same model.

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        mode: Mode = "default",
        kinds: Iterable[str] | None = None,
        threshold: float | None = None,
        always_hide: Iterable[str] = (),
        never_hide: Iterable[str] = (),
        device: str = "cpu",
        threads: int | None = None,
        batch_size: int | None = None,
        tuning: dict[str, Any] | None = None,
        patterns: Patterns = (),
        grammar: bool = False,
    ) -> Self:
        """Load the embedded model, a folder or `owner/name[@revision]`; see docs/masking.md."""
        if batch_size is None and device != "cpu":
            batch_size = 64
        options = Options(
            mode, kinds, threshold, always_hide, never_hide, batch_size, tuning, patterns, grammar
        )
        if threads is not None:
            check_count("number of threads", threads, least=1)
        needs_model = model is not None or not set(options.kinds).isdisjoint(MODEL_KINDS)
        folder = locate(model).absolute() if needs_model else None
        classifier = load_classifier(folder, device=device, threads=threads) if folder else None
        anonymiser = cls(classifier, options, model_folder=folder)
        # A worker would lack whatever a subclass changes.
        if cls is Anonymiser and device == "cpu" and (folder is None or is_word_tagger(folder)):
            anonymiser._most_processes = threads or usable_cores()
        return anonymiser

    def mask(
        self, text: str, *, mapping: Mapping | None = None, grammar: bool | None = None
    ) -> MaskResult:
        """Mask one text. With the `mapping` of earlier messages, numbering carries on."""
        return self.mask_together([Field(text)], mapping=mapping, grammar=grammar)[0]

    def mask_many(self, texts: Iterable[str]) -> list[MaskResult]:
        """Mask unrelated texts, each with its own numbering. Many are shared between the cores."""
        if isinstance(texts, str):
            raise BadInputError("mask_many was given one text.", "Pass a list, or call mask.")
        return [results[0] for results in self.mask_documents([Field(text)] for text in texts)]

    def mask_together(
        self,
        fields: Sequence[Field],
        *,
        mapping: Mapping | None = None,
        grammar: bool | None = None,
    ) -> list[MaskResult]:
        """Mask the parts of one document: one numbering, and a name found once hidden in all."""
        return self._mask([fields], mapping, grammar)[0]

    def mask_documents(self, documents: Iterable[Sequence[Field]]) -> list[list[MaskResult]]:
        """Do `mask_together` for unrelated documents. Many are shared between the cores."""
        documents = list(documents)
        workers = workers_for(self, sum(map(_size, documents)))
        groups = _groups(documents, _CHARACTERS_IN_A_JOB if workers else _CHARACTERS_AT_ONCE)
        if workers:
            masked = share_work(self, Anonymiser._mask, list(groups), workers)
            return [results for group in masked for results in group]
        return [results for group in groups for results in self._mask(group)]

    def _mask(
        self,
        documents: Sequence[Sequence[Field]],
        carried: Mapping | None = None,
        grammar: bool | None = None,
    ) -> list[list[MaskResult]]:
        for fields in documents:
            _check_lengths(fields)
        is_reference = self.options.mode == "reference"
        grammar = self.options.grammar if grammar is None else grammar
        # All that can fail comes first, so that a failure cannot leave a mapping half changed.
        resolved = self._resolve([list(dict.fromkeys(fields)) for fields in documents], carried)
        results = []
        for fields, by_field in zip(documents, resolved, strict=True):
            resolutions = [by_field[field] for field in fields]
            texts = [(field.text, by_field[field].hidden) for field in fields]
            mapping = carried or Mapping()
            masked = replace_document(texts, mapping, reference=is_reference, grammar=grammar)
            results.append(list(map(_with_what_was_left, masked, resolutions)))
        return results

    def _resolve(
        self, documents: list[list[Field]], carried: Mapping | None
    ) -> list[dict[Field, Resolution]]:
        if self.options.mode == "reference":
            evidence = self._find_as_reference(documents)
        else:
            known = carried.ledger.name_index() if carried else None
            evidence = self._detector.find(documents, known)
        resolved = []
        for fields, found in zip(documents, evidence, strict=True):
            pairs = list(zip(fields, found, strict=True))
            self._lists.add_to((field.text, own) for field, own in pairs)
            resolved.append({one: resolve(one.text, own, self.options.kinds) for one, own in pairs})
        return resolved

    def _find_as_reference(self, documents: list[list[Field]]) -> list[list[Evidence]]:
        fields = [field for own in documents for field in own]
        threshold = self.tuning.threshold
        found = iter(reference.find_as_reference(self.classifier, fields, self.options, threshold))
        return [[Evidence(next(found)) for _ in own] for own in documents]


def workers_for(anonymiser: Anonymiser, characters: int) -> int:
    """Return how many worker processes so much text is worth."""
    return workers_worth_starting(characters, anonymiser._most_processes)


def share_work(
    anonymiser: Anonymiser,
    function: Callable[[Anonymiser, Job], Result],
    jobs: Sequence[Job],
    workers: int,
) -> Generator[Result, None, None]:
    """Yield `function(anonymiser, job)` for each job, in order, with the help of workers."""
    load = partial(_load_in_worker, anonymiser.model_folder, anonymiser.options)
    return map_in_workers(function, jobs, in_one_process(anonymiser), load, workers)


def in_one_process(anonymiser: Anonymiser) -> Anonymiser:
    """Return a copy that shares the model, and starts no workers."""
    alone = copy.copy(anonymiser)
    alone._most_processes = 1
    return alone


def _load_in_worker(folder: Path | None, options: Options) -> Anonymiser:
    return Anonymiser(load_classifier(folder) if folder else None, options, model_folder=folder)


def _with_what_was_left(result: MaskResult, resolution: Resolution) -> MaskResult:
    _, near_misses, left_readable = resolution
    if not near_misses and not left_readable:
        return result
    return dataclasses.replace(result, near_misses=near_misses, left_readable=left_readable)


def _check_findable(classifier: Classifier | None, kinds: tuple[str, ...]) -> None:
    # Patterns find addresses and birth dates too, so those need no label.
    findable = {*STRICT_ONLY_KINDS, *map(kind_of, classifier.labels if classifier else ())}
    if missing := [kind for kind in kinds if kind in MODEL_KINDS and kind not in findable]:
        raise BadInputError(
            f"The model has no label for {', '.join(missing)}, which would stay readable.",
            "Leave that out of the kinds, or use a model that has the label.",
        )


def _check_lengths(fields: Sequence[Field]) -> None:
    for field in fields:
        if len(field.text) > LONGEST_TEXT:
            raise BadInputError(
                f"A text has {len(field.text):,} characters; the limit is {LONGEST_TEXT:,}.",
                "Split it, and mask the parts with one mapping.",
            )


def _size(fields: Sequence[Field]) -> int:
    return sum(len(field.text) + 1 for field in fields)


def _groups(
    documents: Iterable[Sequence[Field]], characters: int
) -> Iterator[list[Sequence[Field]]]:
    group: list[Sequence[Field]] = []
    size = 0
    for fields in documents:
        group.append(fields)
        size += _size(fields)
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group
