"""Labelling real text with a teacher, for the word tagger to learn from.

The teacher is a hundred times slower than the tagger, so it cannot read everything. It reads the
passages in which the first round's tagger sees a name or is in doubt, and a few of the others.

Its scores are stored by a hash of each passage, with none of the text. They are small enough to
keep in a repository, so a tagger can be trained again without hours spent on its teacher.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from random import Random
from zipfile import BadZipFile

import numpy as np

from flisak_anon.atomic import atomic_file
from flisak_anon.corpora.labelled import UNSURE, CorpusDocument, LabelledSpan, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import MODEL_KINDS, PERSON
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.models.classifier import Classifier, Floats, Tokens
from flisak_anon.masking.names.scoring import OPENING, ScoredText, score_tokens
from flisak_anon.masking.options import Tuning
from flisak_anon.progress import progress

_PASSAGE_CHARACTERS = 700
_PASSAGES_AT_ONCE = 400
_SCORE_STEPS = 20  # Scores are stored in twentieths.
_BATCH_SIZE = 16
_SHARE_AT_RANDOM = 0.15
# Between these probabilities a word is marked unsure, and teaches nothing.
_SURELY_NOT, _SURELY = 0.2, 0.5
_PERSON = MODEL_KINDS.index(PERSON)
_WINDOWS = Tuning(window=254, overlap=32, skip=("repeats",))


def cut_passages(documents: Sequence[CorpusDocument]) -> list[str]:
    """Return the documents' distinct passages as a model is shown them, in a fixed random order."""
    written = dict.fromkeys(text for document in documents for text in _passages(document))
    passages = list(dict.fromkeys(ModelInput(text).text for text in written))
    Random(0).shuffle(passages)
    return passages


def choose_passages(passages: Sequence[str], tagger: Classifier, characters: int) -> list[str]:
    """Return the passages that the teacher should read, about `characters` long in all."""
    at_random = list(_up_to(passages, characters * _SHARE_AT_RANDOM))
    others = list(passages[len(at_random) :])
    # Each spelling counts once, or the budget would go on one minister's signature.
    met: set[str] = set()
    worth = {text: _worth(text, _read(tagger, [text])[0], met) for text in others}
    others.sort(key=worth.__getitem__, reverse=True)
    return [*at_random, *_up_to(others, characters * (1 - _SHARE_AT_RANDOM))]


def score_passages(
    passages: Sequence[str], teacher: Classifier, tagger: Classifier, file: Path
) -> None:
    """Write the teacher's scores for each of the tagger's words to `file`."""
    by_length, rows = sorted(passages, key=len), []
    with progress(f"Labelling {file.stem}", sum(map(len, passages))) as advance:
        for start in range(0, len(passages), _PASSAGES_AT_ONCE):
            texts = by_length[start : start + _PASSAGES_AT_ONCE]
            for text, pieces in zip(texts, _read(teacher, texts), strict=True):
                rows.append(_by_word(pieces, tagger.tokenise(text)))
            advance(sum(map(len, texts)))
    scores = np.concatenate(rows)
    # Where no kind is likely, the opening score is noise, which would not compress.
    scores[:, OPENING] *= scores[:, :OPENING].sum(axis=1) > _SURELY_NOT / 2
    with atomic_file(file) as stream:
        np.savez_compressed(
            stream,
            passages=np.array([_key(text) for text in by_length], np.uint64),
            words=np.array([len(each) for each in rows], np.uint16),
            scores=np.round(scores.T * _SCORE_STEPS).astype(np.uint8, order="C"),
        )


def label_passages(
    passages: Sequence[str], file: Path, tagger: Classifier, tagger_share: float
) -> list[LabelledText]:
    """Label those passages that `file` has scores for, giving the tagger this share of the say."""
    try:
        with np.load(file, allow_pickle=False) as stored:
            rows = np.split(stored["scores"].T / _SCORE_STEPS, stored["words"].cumsum()[:-1])
            by_key = dict(zip(stored["passages"].tolist(), rows, strict=True))
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        raise BadInputError(
            f"Cannot read the teacher's scores in {file}.",
            "Give a folder of scores that has this source, or the teacher's checkpoint.",
        ) from error
    texts = []
    for text in passages:
        if (scores := by_key.get(_key(text))) is not None:
            words = tagger.tokenise(text)
            if tagger_share:
                scores += tagger_share * (_read(tagger, [text])[0].scores - scores)
            texts.append(LabelledText(text, _spans(text, words, scores)))
    return texts


def _key(passage: str) -> int:
    return int.from_bytes(sha256(passage.encode()).digest()[:8])


def _passages(document: CorpusDocument) -> Iterator[str]:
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
        word = text[words.starts[index] : words.ends[index]]
        probability = float(words.scores[index, _PERSON])
        if word not in met:
            met.add(word)
            total += probability + 4 * max(probability * (1 - probability), 0) ** 0.5
    return total / (len(text) + 1)


def _read(model: Classifier, texts: Sequence[str]) -> list[ScoredText]:
    return score_tokens(model, [texts], _WINDOWS, _BATCH_SIZE)[0]


def _by_word(pieces: ScoredText, words: Tokens) -> Floats:
    """Give each word the mean scores of its pieces, and the first piece's opening score."""
    scores = np.zeros((len(words.starts), OPENING + 1), np.float32)
    firsts = np.searchsorted(pieces.ends, words.starts, side="right")
    lasts = np.searchsorted(pieces.starts, words.ends, side="left")
    for index, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        if first < last:
            scores[index] = pieces.scores[first:last].mean(axis=0)
            is_own_piece = pieces.starts[first] >= words.starts[index] - 1
            scores[index, OPENING] = pieces.scores[first, OPENING] * is_own_piece
    return scores


def _spans(text: str, words: Tokens, scores: Floats) -> tuple[LabelledSpan, ...]:
    spans: list[LabelledSpan] = []
    previous = None
    for start, end, row in zip(words.starts.tolist(), words.ends.tolist(), scores, strict=True):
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
