"""Sampling one epoch from a source: weighting, downsampling, name swaps and noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from flisak_anon.bundle.recipe.training import TrainingSource
from flisak_anon.corpora.iob import join_sentences
from flisak_anon.corpora.labelled import CorpusDocument, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import PERSON, kind_of
from flisak_anon.training.generator.blends import Blender
from flisak_anon.training.generator.names import NamePool
from flisak_anon.training.generator.noise import add_noise
from flisak_anon.training.generator.swaps import swap_names

_MOST_SENTENCES_IN_A_PASSAGE = 5
_LOWER_CASE_SHARE = 0.7


def hold_out(
    documents: Sequence[CorpusDocument], source: TrainingSource, rng: Random
) -> tuple[list[CorpusDocument], list[LabelledText]]:
    """Return the documents to train on, and the held-out ones as running text."""
    if not source.held_out:
        return list(documents), []
    count = round(len(documents) * source.held_out)
    if not 0 < count < len(documents):
        raise BadInputError(
            f"A share of {source.held_out} cannot be held out of {len(documents)} documents.",
            f"Give more text in {source.name}, or change its `held_out`.",
        )
    held = set(rng.sample(range(len(documents)), count))
    kept = [document for index, document in enumerate(documents) if index not in held]
    return kept, [join_sentences(documents[index].sentences) for index in sorted(held)]


def as_written(
    documents: Sequence[CorpusDocument], source: TrainingSource, rng: Random
) -> Iterator[LabelledText]:
    """Yield the documents `weight` times, keeping only a share of the sentences without names."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    blender = Blender(sentences) if source.blended_share else None
    for document in _repeat(documents, source.weight, rng):
        if source.share_without_persons == source.share_without_entities == 1:
            passages = [join_sentences(document.sentences)]
        else:
            kept = [sentence for sentence in document.sentences if _is_kept(sentence, source, rng)]
            passages = list(_passages(kept, rng))
        for passage in passages:
            if blender and rng.random() < source.blended_share:
                passage = blender.blend(passage, rng)
            yield _augment(passage, source, rng)


def with_other_names(
    documents: Sequence[CorpusDocument], source: TrainingSource, pool: NamePool, rng: Random
) -> Iterator[LabelledText]:
    """Yield each sentence that names someone `swapped_copies` times, naming someone else."""
    for document in _repeat(documents, source.swapped_copies, rng):
        renamed = [new for old in document.sentences if (new := swap_names(old, pool, rng))]
        for passage in _passages(renamed, rng):
            yield _augment(passage, source, rng)


def count_names(text: LabelledText) -> int:
    """Count a text's gold persons."""
    return sum(kind_of(span.label) == PERSON for span in text.spans)


def _is_kept(sentence: LabelledText, source: TrainingSource, rng: Random) -> bool:
    share = source.share_without_persons * (1 if sentence.spans else source.share_without_entities)
    return count_names(sentence) > 0 or rng.random() < share


def _repeat(
    documents: Sequence[CorpusDocument], times: float, rng: Random
) -> Iterator[CorpusDocument]:
    for _ in range(int(times)):
        yield from documents
    if share := times % 1:
        yield from (document for document in documents if rng.random() < share)


def _passages(sentences: Sequence[LabelledText], rng: Random) -> Iterator[LabelledText]:
    # Passages vary in length, since the model will meet one-line messages as well as letters.
    start = 0
    while start < len(sentences):
        end = start + rng.randint(1, _MOST_SENTENCES_IN_A_PASSAGE)
        yield join_sentences(sentences[start:end])
        start = end


def _augment(text: LabelledText, source: TrainingSource, rng: Random) -> LabelledText:
    if source.noisy_share and rng.random() < source.noisy_share:
        text = add_noise(text, rng)
    if rng.random() >= source.recased_share:
        return text
    recased = text.text.lower() if rng.random() < _LOWER_CASE_SHARE else text.text.upper()
    # A letter such as ß changes length with its case, which would move the spans.
    return replace(text, text=recased) if len(recased) == len(text.text) else text
