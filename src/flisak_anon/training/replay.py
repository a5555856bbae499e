"""Real text for training: a held-out part to validate on, and the rest replayed and varied."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from flisak_anon.bundle.recipe.training import Replay
from flisak_anon.corpora.iob import join_sentences, parse_sentences
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.corpora.reading import LARGEST_CORPUS_BYTES
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.labels import kind_of
from flisak_anon.stored import read_text
from flisak_anon.training.generator.names import NamePool
from flisak_anon.training.generator.swaps import swap_names

Document = list[LabelledText]

# KPWr's mean document, which stands in where a file has lost its document marks.
_SENTENCES_IN_A_RUN = 15
_MOST_SENTENCES_IN_A_PASSAGE = 5
_LOWER_CASE_SHARE = 0.7


def read_documents(path: Path, language: str | None) -> list[Document]:
    """Return a file's documents, or contiguous runs of its sentences if it marks none."""
    sentences = list(parse_sentences(read_text(path, LARGEST_CORPUS_BYTES).split("\n"), path))
    is_marked = any(sentence.document is not None for sentence in sentences)
    documents: list[Document] = []
    for index, sentence in enumerate(sentences):
        opens = sentence.document is not None if is_marked else index % _SENTENCES_IN_A_RUN == 0
        if opens or not documents:
            documents.append([])
        documents[-1].append(sentence.labelled(language))
    return documents


def hold_out(
    documents: Sequence[Document], share: float, rng: Random
) -> tuple[list[Document], list[LabelledText]]:
    """Return the documents to train on, and the others as running text."""
    count = round(len(documents) * share)
    if not 0 < count < len(documents):
        raise BadInputError(
            f"A share of {share} cannot be held out of {len(documents)} documents.",
            "Give more real text, or change `training.replay.held_out`.",
        )
    held = set(rng.sample(range(len(documents)), count))
    kept = [document for index, document in enumerate(documents) if index not in held]
    return kept, [join_sentences(documents[index]) for index in sorted(held)]


def replayed(documents: Sequence[Document], replay: Replay, rng: Random) -> Iterator[LabelledText]:
    """Yield the documents `repeats` times, whole or thinned as the settings say."""
    for _ in range(replay.repeats):
        for document in documents:
            if replay.share_without_persons == 1:
                passages = [join_sentences(document)]
            else:
                kept = [
                    sentence
                    for sentence in document
                    if count_names(sentence) or rng.random() < replay.share_without_persons
                ]
                passages = list(_passages(kept, rng))
            yield from (_recased(passage, replay.recased_share, rng) for passage in passages)


def swapped(
    documents: Sequence[Document], replay: Replay, pool: NamePool, rng: Random
) -> Iterator[LabelledText]:
    """Yield each sentence that names someone `swapped_copies` times, naming someone else."""
    for _ in range(replay.swapped_copies):
        for document in documents:
            renamed = [new for sentence in document if (new := swap_names(sentence, pool, rng))]
            for passage in _passages(renamed, rng):
                yield _recased(passage, replay.recased_share, rng)


def count_names(text: LabelledText) -> int:
    """Count a text's gold persons."""
    return sum(kind_of(span.label) == PERSON for span in text.spans)


def _passages(sentences: Document, rng: Random) -> Iterator[LabelledText]:
    # Of varied length, since the model will meet one-line messages as well as letters.
    start = 0
    while start < len(sentences):
        end = start + rng.randint(1, _MOST_SENTENCES_IN_A_PASSAGE)
        yield join_sentences(sentences[start:end])
        start = end


def _recased(text: LabelledText, share: float, rng: Random) -> LabelledText:
    if rng.random() >= share:
        return text
    recased = text.text.lower() if rng.random() < _LOWER_CASE_SHARE else text.text.upper()
    # A letter such as ß changes length with its case, which would move the spans.
    return replace(text, text=recased) if len(recased) == len(text.text) else text
