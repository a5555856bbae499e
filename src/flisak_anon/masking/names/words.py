"""A text as words, each with the model's scores and, once decided, a kind."""

import re

import numpy as np

from flisak_anon.masking.kinds import MODEL_KINDS, PERSON
from flisak_anon.masking.models.classifier import Floats
from flisak_anon.masking.names.scoring import OPENING, ScoredText
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER

# Placeholders are matched so that they can be passed over.
_WORD = re.compile(rf"([^\W\d_]++|\d++)|{PLACEHOLDER.pattern}")
_LONGEST_GAP = 8


class Words:
    """The words of `text` from `start` on. `tags` maps a word's index to its kind and score."""

    def __init__(self, text: str, start: int, scored: ScoredText | None, pooling: str) -> None:
        self.text = text
        matches = [match for match in _WORD.finditer(text, start) if match.lastindex]
        self.written = [match.group() for match in matches]
        self.starts = [match.start() for match in matches]
        self.tags: dict[int, tuple[str, float]] = {}
        self.scores: Floats = np.zeros((len(matches), OPENING + 1), dtype=np.float32)
        if matches and scored and len(scored.scores):
            self._pool(scored, pooling)

    def __len__(self) -> int:
        return len(self.written)

    def __getitem__(self, index: int) -> str:
        """Return a word, or "" beyond either end."""
        return self.written[index] if 0 <= index < len(self.written) else ""

    def end(self, index: int) -> int:
        """Return where a word ends."""
        return self.starts[index] + len(self.written[index])

    def gap(self, index: int) -> str:
        """Return the end of what stands before a word. The text's edges are like empty lines."""
        if not 0 < index < len(self.written):
            return "\n\n"
        start = self.starts[index]
        return self.text[max(self.end(index - 1), start - _LONGEST_GAP) : start]

    def is_person(self, index: int) -> bool:
        """Say whether a word is tagged as part of a person's name."""
        return index in self.tags and self.tags[index][0] == PERSON

    def people(self) -> list[int]:
        """Return the words tagged as parts of names, in order."""
        return sorted(index for index, (kind, _) in self.tags.items() if kind == PERSON)

    def person_score(self, index: int) -> float:
        """Return the model's probability that a word is a person's name."""
        return float(self.scores[index, 0])

    def is_something_else(self, index: int) -> bool:
        """Say whether the model takes a word for a firm, a place or an address."""
        return sum(self.scores[index, 1:OPENING].tolist()) > 0.5

    def opens(self, index: int) -> bool:
        """Say whether the model starts a new entity at a word."""
        return bool(self.scores[index, OPENING] > 0.5)

    def add_person(self, index: int, *, continues: bool = False) -> None:
        """Tag a word that a rule found; `continues` joins it to the name before."""
        self.tags[index] = (PERSON, self.person_score(index))
        if continues:
            self.scores[index, OPENING] = 0

    def tag(self, kinds: tuple[str, ...], threshold: float) -> None:
        """Give each word the likeliest of these kinds, if that is over the threshold."""
        scores = self.scores[:, [MODEL_KINDS.index(kind) for kind in kinds]]
        for index in np.flatnonzero(scores.max(axis=1) > threshold).tolist():
            row = scores[index].tolist()
            self.tags[index] = (kinds[row.index(max(row))], min(max(row), 1.0))

    def _pool(self, scored: ScoredText, pooling: str) -> None:
        tokens = scored.tokens
        starts = np.array(self.starts)
        ends = starts + np.fromiter(map(len, self.written), np.int64, len(starts))
        # A last row of zeros serves the words after the last token.
        scores = np.vstack([scored.scores, np.zeros_like(scored.scores[:1])])
        first = np.searchsorted(tokens.ends, starts, side="right")
        last = np.searchsorted(tokens.starts, ends, side="left")
        bounds = np.stack([first, last], axis=1).ravel()
        if pooling == "max":
            self.scores = np.maximum.reduceat(scores, bounds)[::2]
        elif pooling == "mean":
            self.scores = np.add.reduceat(scores, bounds)[::2]
            self.scores /= np.maximum(last - first, 1)[:, None]
        else:
            self.scores = scores[first]
        self.scores[:, OPENING] = scores[first, OPENING]
