"""Each token's probability of each kind, from the window where it has the most context."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from flisak_anon.masking.kinds import MODEL_KINDS, kind_of, split_label
from flisak_anon.masking.models.classifier import Classifier, Floats, Integers, Tokens
from flisak_anon.masking.models.reading import even_windows, fingerprint, read_windows, tokenise
from flisak_anon.masking.options import Tuning

# The column after those of the kinds. It holds the probability that a token starts a new entity
# (has a B- label), given that it is part of one.
OPENING = len(MODEL_KINDS)
# A line that ends in a colon ("… wrote:") is followed by its quotation without an empty line.
_PARAGRAPH_END = re.compile(r"\n\t*+\n|:\n")
_SHORTEST_REPEAT = 16  # tokens; anything shorter takes its meaning from its surroundings


class ScoredText:
    """Where a text's tokens stand. `scores` has a row for each, a column a kind, and OPENING."""

    def __init__(self, tokens: Tokens) -> None:
        # The ids are not kept, since a word tagger's take far more memory than all the rest.
        self.starts, self.ends = tokens.starts, tokens.ends
        self.scores: Floats = np.zeros((len(tokens.ids), OPENING + 1), dtype=np.float32)


_Place = tuple[ScoredText, slice]


def score_tokens(
    classifier: Classifier, requests: Sequence[Sequence[str]], tuning: Tuning, batch_size: int
) -> list[list[ScoredText]]:
    """Score the texts of each request. A paragraph that a request repeats is read once."""
    size = min(tuning.window, classifier.longest_window)
    results: list[list[ScoredText]] = []
    windows: list[Integers] = []
    uses: list[tuple[ScoredText, Integers, slice]] = []
    copies: list[tuple[_Place, _Place]] = []
    for texts in requests:
        seen: dict[bytes, _Place] = {}
        results.append([])
        for text in texts:
            tokens = tokenise(classifier, text)
            results[-1].append(scored := ScoredText(tokens))
            fresh = np.ones(len(scored.scores), dtype=bool)
            for paragraph in () if "repeats" in tuning.skip else _paragraphs(text, tokens):
                place = (scored, paragraph)
                first = seen.setdefault(fingerprint(tokens.ids[paragraph]), place)
                if first is not place:
                    fresh[paragraph] = False
                    copies.append((first, place))
            positions = np.flatnonzero(fresh)
            unread = tokens.ids if fresh.all() else tokens.ids[positions]
            for window, kept in even_windows(len(positions), size, tuning.overlap):
                windows.append(unread[window])
                uses.append((scored, positions[window][kept], kept))

    columns = _columns(tuple(classifier.labels))
    readings = read_windows(classifier, windows, batch_size, lambda rows: _by_kind(rows, columns))
    for (scored, positions, kept), reading in zip(uses, readings, strict=True):
        scored.scores[positions] = reading[kept]
    for (source, there), (target, here) in copies:
        target.scores[here] = source.scores[there]
    return results


def _paragraphs(text: str, tokens: Tokens) -> Iterator[slice]:
    if len(tokens.ids) < _SHORTEST_REPEAT:
        return
    # By where tokens end, since one may start with the line break before it.
    ends = [match.start() + 1 for match in _PARAGRAPH_END.finditer(text)]
    cuts = np.searchsorted(tokens.ends, [*ends, len(text.rstrip())], side="right").tolist()
    for first, last in pairwise([0, *cuts]):
        if last - first >= _SHORTEST_REPEAT:
            yield slice(first, last)


@lru_cache(maxsize=8)
def _columns(labels: tuple[str, ...]) -> Floats:
    columns = np.zeros((len(labels), OPENING + 1), dtype=np.float32)
    for row, label in enumerate(labels):
        if kind := kind_of(label):
            columns[row, MODEL_KINDS.index(kind)] = 1
            columns[row, OPENING] = split_label(label)[0]
    return columns


def _by_kind(probabilities: Floats, columns: Floats) -> Floats:
    # Not `@`: it would wake numpy's own threads, which then spin beside the model's.
    scores: Floats = np.einsum("tl,lk->tk", probabilities, columns)
    scores[:, OPENING] /= np.maximum(scores[:, :OPENING].sum(axis=1), 1e-9)
    return scores
