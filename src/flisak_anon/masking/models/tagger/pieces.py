"""Splits a word into the likeliest pieces of a unigram vocabulary, as SentencePiece does.

The `tokenizers` library could do this, but takes longer to load so large a vocabulary than
masking one mail is allowed to take in all.
"""

from collections.abc import Sequence
from functools import lru_cache

WORD_START = "▁"
UNKNOWN = 1  # Id 0 is padding, and the vocabulary's pieces count from 2.
FIRST_ID = 2
_UNKNOWN_SCORE = -25.0
# Words end alike far more often than they begin alike, so the splits of endings are cached.
_CACHED_ENDING = 5
_ENDINGS_CACHED = 2**14

# The sum of the pieces' log probabilities, and their ids.
Split = tuple[float, tuple[int, ...]]


class Vocabulary:
    """Pieces with their log probabilities. A piece that opens a word starts with `WORD_START`."""

    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        self._ids = dict(zip(pieces, range(FIRST_ID, FIRST_ID + len(pieces)), strict=True))
        self._scores = [0.0, _UNKNOWN_SCORE, *scores]
        self._ending_splits = lru_cache(_ENDINGS_CACHED)(self._split_endings)

    def split(self, word: str) -> Split:
        """Return the likeliest split of a word."""
        return self.split_spellings(word[1:], [word[0]])[0]

    def split_spellings(self, rest: str, initials: Sequence[str]) -> list[Split]:
        """Split spellings that differ only in their first letter, sharing the work on the rest."""
        endings = self._split_endings(rest)
        return [self._best(WORD_START + initial + rest, endings) for initial in initials]

    def _split_endings(self, text: str) -> tuple[Split, ...]:
        """Return the best split of each ending of a text: the whole text first, and "" last."""
        if not text:
            return ((0.0, ()),)
        split = self._ending_splits if len(text) <= _CACHED_ENDING + 1 else self._split_endings
        shorter = split(text[1:])
        return self._best(text, shorter), *shorter

    def _best(self, text: str, endings: Sequence[Split]) -> Split:
        """Return the best split of a text into a first piece and one of these endings."""
        find, scores = self._ids.get, self._scores
        piece, (top, rest) = UNKNOWN, endings[0]
        top += _UNKNOWN_SCORE
        for end, (score, ids) in enumerate(endings, start=len(text) - len(endings) + 1):
            if (found := find(text[:end])) and (total := scores[found] + score) > top:
                top, piece, rest = total, found, ids
        return top, (piece, *rest)
