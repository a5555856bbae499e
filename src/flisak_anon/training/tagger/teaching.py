"""Labelling real text with a teacher, for the word tagger to learn from.

The teacher is a hundred times slower than the tagger, so it cannot read everything. It reads the
passages in which the first round's tagger sees a name or is in doubt, and a few of the others.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from flisak_anon.atomic import write_atomically
from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora.labelled import UNSURE, Document, LabelledSpan, LabelledText
from flisak_anon.corpora.reading import read_documents
from flisak_anon.masking.kinds import MODEL_KINDS, PERSON
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.models.classifier import Classifier, Floats
from flisak_anon.masking.names.scoring import OPENING, ScoredText, score_tokens
from flisak_anon.masking.options import Tuning
from flisak_anon.progress import progress

_PASSAGE_CHARACTERS = 700
_PASSAGES_IN_A_FILE = 400
_BATCH_SIZE = 16
_SHARE_AT_RANDOM = 0.15
# Between these probabilities a word is marked unsure, and teaches nothing.
_SURELY_NOT, _SURELY = 0.2, 0.5
_PERSON = MODEL_KINDS.index(PERSON)
_WINDOWS = Tuning(window=254, overlap=32, skip=("repeats",))


def choose_passages(
    documents: Sequence[Document], tagger: Classifier, characters: int
) -> list[str]:
    """Return passages of about this total size, as a model is shown them."""
    written = dict.fromkeys(text for document in documents for text in _passages(document))
    passages = [ModelInput(text).text for text in written]
    Random(0).shuffle(passages)
    at_random = list(_up_to(passages, characters * _SHARE_AT_RANDOM))
    others = passages[len(at_random) :]
    # Each spelling counts once, or the budget would go on one minister's signature.
    met: set[str] = set()
    worth = {text: _worth(text, _read(tagger, [text])[0], met) for text in others}
    others.sort(key=worth.__getitem__, reverse=True)
    return [*at_random, *_up_to(others, characters * (1 - _SHARE_AT_RANDOM))]


def label_passages(
    passages: Sequence[str],
    language: str | None,
    teacher: Classifier,
    tagger: Classifier,
    tagger_share: float,
    folder: Path,
) -> list[Document]:
    """Label each passage by the two models' mean. Finished files in `folder` are not made again."""
    documents = []
    by_length = sorted(passages, key=len)
    with progress(f"Labelling {folder.name}", sum(map(len, passages))) as advance:
        for start in range(0, len(passages), _PASSAGES_IN_A_FILE):
            texts, file = by_length[start : start + _PASSAGES_IN_A_FILE], folder / f"{start}.jsonl"
            if not file.is_file():
                rows = []
                for text, taught, words in zip(
                    texts, _read(teacher, texts), _read(tagger, texts), strict=True
                ):
                    scores = (1 - tagger_share) * _by_word(
                        taught, words
                    ) + tagger_share * words.scores
                    rows.append(
                        LabelledText(text, _spans(text, words, scores), language).json_line()
                    )
                write_atomically(file, "".join(rows))
            documents += read_documents(file, ReaderSettings())
            advance(sum(map(len, texts)))
    return documents


def _passages(document: Document) -> Iterator[str]:
    """Cut a document at line ends, or else at full stops, into passages of a few sentences."""
    rest = "\n\n".join(paragraph.text for paragraph in document.sentences)
    start = 0
    while len(rest) - start > _PASSAGE_CHARACTERS:
        reach = (start + _PASSAGE_CHARACTERS // 3, start + _PASSAGE_CHARACTERS)
        ends = (rest.rfind(mark, *reach) for mark in ("\n\n", ".\n", ". ", "\n", " "))
        end = next((end + 1 for end in ends if end > 0), reach[1])
        yield rest[start:end].strip()
        start = end
    if last := rest[start:].strip():
        yield last


def _up_to(passages: Sequence[str], characters: float) -> Iterator[str]:
    for passage in passages:
        if characters <= 0:
            return
        characters -= len(passage)
        yield passage


def _worth(text: str, words: ScoredText, met: set[str]) -> float:
    """Return what a passage might teach for each of its characters: most, where it is in doubt."""
    total = 0.0
    for index in np.flatnonzero(words.scores[:, _PERSON] > 0.01).tolist():
        word = text[words.tokens.starts[index] : words.tokens.ends[index]]
        probability = float(words.scores[index, _PERSON])
        if word not in met:
            met.add(word)
            total += probability + 4 * max(probability * (1 - probability), 0) ** 0.5
    return total / (len(text) + 1)


def _read(model: Classifier, texts: Sequence[str]) -> list[ScoredText]:
    return score_tokens(model, [texts], _WINDOWS, _BATCH_SIZE)[0]


def _by_word(pieces: ScoredText, words: ScoredText) -> Floats:
    """Give each word the mean scores of its pieces, and the first piece's opening score."""
    scores = np.zeros_like(words.scores)
    firsts = np.searchsorted(pieces.tokens.ends, words.tokens.starts, side="right")
    lasts = np.searchsorted(pieces.tokens.starts, words.tokens.ends, side="left")
    for index, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        if first < last:
            scores[index] = pieces.scores[first:last].mean(axis=0)
            is_own_piece = pieces.tokens.starts[first] >= words.tokens.starts[index] - 1
            scores[index, OPENING] = pieces.scores[first, OPENING] * is_own_piece
    return scores


def _spans(text: str, words: ScoredText, scores: Floats) -> tuple[LabelledSpan, ...]:
    spans: list[LabelledSpan] = []
    previous = None
    for start, end, row in zip(
        words.tokens.starts.tolist(), words.tokens.ends.tolist(), scores, strict=True
    ):
        # The teacher's tokenizer reads a line break as a space, so it has no word on it.
        if text[start].isspace():
            continue
        best = int(row[:OPENING].argmax())
        label = MODEL_KINDS[best] if row[best] >= _SURELY else None
        if label is None and (row[_PERSON] > _SURELY_NOT or row[:OPENING].sum() > _SURELY):
            label = UNSURE
        if label and label == previous and row[OPENING] < 0.5:
            start = spans.pop().start
        if label:
            spans.append(LabelledSpan(start, end, label))
        previous = label
    return tuple(spans)
