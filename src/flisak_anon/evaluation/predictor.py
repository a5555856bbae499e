"""Running the masking pipeline over a set, and timing it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.corpora.labelled import Corpus, rows_sha256
from flisak_anon.evaluation.metrics import non_space_offsets
from flisak_anon.evaluation.predictions import PredictedSpan, SetPredictions, TextPredictions
from flisak_anon.evaluation.report import EXAMPLE_MAIL, Pipeline
from flisak_anon.evaluation.results import Timing
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.kinds import MODEL_KINDS, PATTERN_KINDS, kind_of
from flisak_anon.masking.models.classifier import Classifier, Floats, Integers
from flisak_anon.masking.models.reading import fingerprint
from flisak_anon.masking.options import Options
from flisak_anon.masking.reference import find_entities, replace_identifiers

# Enough texts at a time to fill batches of similar length, few enough to keep their logits.
_BATCHES_AT_A_TIME = 8


class CachingClassifier:
    """Caches every window's logits, so that a second pass over a text need not run the model.

    The cache is read only once `reads_cache` is set, so that a timed pass never benefits from it.
    """

    def __init__(self, classifier: Classifier) -> None:
        self.labels = classifier.labels
        self.longest_window = classifier.longest_window
        self.defaults = classifier.defaults
        self.tokenise = classifier.tokenise
        self.reads_cache = False
        self._classifier = classifier
        self._cache: dict[bytes, Floats] = {}

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Read one batch."""
        keys = list(map(fingerprint, windows))
        unread = [
            at for at, key in enumerate(keys) if not (self.reads_cache and key in self._cache)
        ]
        if unread:
            logits = self._classifier.logits([windows[at] for at in unread])
            self._cache.update(zip((keys[at] for at in unread), logits, strict=True))
        return [self._cache[key] for key in keys]

    def clear(self) -> None:
        """Empty the cache, and stop reading from it."""
        self._cache.clear()
        self.reads_cache = False


class Predictor:
    """Finds, for each text, what is hidden, all entities, and the identifiers taken for one."""

    def __init__(self, classifier: Classifier, settings: EvaluationSettings) -> None:
        self._classifier = CachingClassifier(classifier)
        labelled = set(map(kind_of, classifier.labels))
        self.kinds = tuple(kind for kind in MODEL_KINDS if kind in labelled)
        self._settings = settings
        self._anonymiser = self._anonymiser_for(None)
        tuning = asdict(self._anonymiser.tuning)
        self.pipeline = Pipeline(
            mode=settings.mode,
            threshold=tuning.pop("threshold"),
            batch_size=settings.batch_size,
            tuning=tuning if settings.mode == "default" else {},
        )

    def masked_example(self) -> str:
        """Return what the card's snippet prints, which the reference mode reproduces."""
        return Anonymiser(self._classifier, Options(mode="reference")).mask(EXAMPLE_MAIL).text

    def predict(self, corpus: Corpus, advance: Callable[[float], None]) -> SetPredictions:
        """Predict a set, calling `advance` with the characters done. Only masking is timed."""
        # Whatever is loaded on first use must not count as the time of the first texts.
        self._anonymiser.mask(EXAMPLE_MAIL)
        rows: list[TextPredictions] = []
        wall = cpu = 0.0
        step = self.pipeline.batch_size * _BATCHES_AT_A_TIME
        for first in range(0, len(corpus.texts), step):
            texts = [text.text for text in corpus.texts[first : first + step]]
            self._classifier.clear()
            wall_before, cpu_before = time.perf_counter(), time.process_time()
            hidden = _spans(self._anonymiser, texts)
            wall += time.perf_counter() - wall_before
            cpu += time.process_time() - cpu_before
            self._classifier.reads_cache = True
            rows += [
                TextPredictions(
                    hidden=spans,
                    entities=entities,
                    identifier_characters=total,
                    touched_characters=touched,
                )
                for spans, entities, (touched, total) in zip(
                    hidden, self._entities(texts), self._touched(texts), strict=True
                )
            ]
            advance(sum(map(len, texts)))
        scale = 1e6 / max(sum(len(text.text) for text in corpus.texts), 1)
        return SetPredictions(
            rows_sha256=rows_sha256(corpus.texts),
            timing=Timing(wall_ms=round(wall * scale, 2), cpu_ms=round(cpu * scale, 2)),
            texts=tuple(rows),
        )

    def _anonymiser_for(self, kinds: Sequence[str] | None) -> Anonymiser:
        settings = self._settings
        options = Options(
            mode=settings.mode,
            kinds=kinds,
            threshold=settings.threshold,
            batch_size=settings.batch_size,
        )
        return Anonymiser(self._classifier, options)

    def _entities(self, texts: Sequence[str]) -> list[tuple[PredictedSpan, ...]]:
        """Find entities of every kind.

        This is a separate pass. With all kinds on, a name taken for a firm would be hidden, though
        by default it leaks.
        """
        if self.pipeline.mode == "default":
            found = _spans(self._anonymiser_for((*self.kinds, *PATTERN_KINDS)), texts)
            return [tuple(span for span in spans if span.kind in self.kinds) for spans in found]
        staged = [replace_identifiers(text) for text in texts]
        return [
            tuple(
                PredictedSpan(*stage.to_original(start, end), kind) for start, end, kind in tagged
            )
            for stage, tagged in zip(staged, self._tagged([s.text for s in staged]), strict=True)
        ]

    def _touched(self, texts: Sequence[str]) -> list[tuple[int, int]]:
        """Count the identifiers' characters that the model alone tags, and all of them.

        The pipeline shows the model placeholders, so this takes a pass over the text as written.
        """
        places = [non_space_offsets(text, find_identifiers(text)) for text in texts]
        tagged = self._tagged(
            [text if own else "" for text, own in zip(texts, places, strict=True)]
        )
        return [
            (len(own & non_space_offsets(text, spans)), len(own))
            for text, own, spans in zip(texts, places, tagged, strict=True)
        ]

    def _tagged(self, texts: Sequence[str]) -> list[list[PredictedSpan]]:
        return [
            [
                PredictedSpan(entity.start, entity.end, kind)
                for entity in entities
                if (kind := kind_of(entity.kind)) and entity.score > self.pipeline.threshold
            ]
            for entities in find_entities(self._classifier, texts, self.pipeline.batch_size)
        ]


def _spans(anonymiser: Anonymiser, texts: Sequence[str]) -> list[tuple[PredictedSpan, ...]]:
    return [
        tuple(PredictedSpan(span.start, span.end, span.kind) for span in result.spans)
        for result in anonymiser.mask_many(texts)
    ]
