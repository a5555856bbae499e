"""A text as words, each with the model's scores and with what the name rules make of it."""

import re
from collections.abc import Container
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from flisak_anon.languages.morphology import is_everyday_name, look_up
from flisak_anon.languages.packs import phrases, phrases_by_word
from flisak_anon.masking.findings import Reason
from flisak_anon.masking.kinds import MODEL_KINDS, PERSON
from flisak_anon.masking.models.classifier import Floats
from flisak_anon.masking.names.scoring import OPENING, ScoredText
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER

APOSTROPHES = ("'", "’")
AFTER_INITIAL = (".", ". ", ".-")  # J.Nowak, J. Nowak, J.-M. Dupont
DASHES = (" – ", " - ", " — ", "–", "- ", " -")
# The lists of the packs' words.toml whose words stand beside a name and are no part of it.
TITLES = ("titles", "abbreviated_titles")
AROUND_A_NAME = (*TITLES, "positions", "greetings", "closings")

_WORD = re.compile(r"([^\W\d_]++|\d++)")  # a run of letters, or one of digits
# A word that scores over this share of the threshold, and stays readable, is a near miss.
_NEAR_MISS_SHARE = 0.5
_EDGE = "\n\n"  # the gap at either end of a text


class Tag(NamedTuple):
    """The kind of entity that a word is taken to be part of, with the score and the reason."""

    kind: str
    score: float
    reason: Reason


def is_title(word: str) -> bool:
    """Say whether a word by itself is a form of address, a degree, a position or a greeting."""
    return word.lower() in phrases(*AROUND_A_NAME)


def is_initial(word: str) -> bool:
    """Say whether a word would be an initial if a full stop followed it: "J" or "Cz"."""
    return len(word) == 1 or word.lower() in phrases("long_initials")


def is_mostly_a_first_name(word: str) -> bool:
    """Tell Marek, which is only by chance also Polish for "of brands", from Róża and Will."""
    entry, word = look_up(word), word.lower()
    if not entry.first_name or is_everyday_name(word) or word in phrases("rarely_names"):
        return False
    return not entry.everyday or any(one.first_name and one.lemma == word for one in entry.readings)


def is_only_everyday(word: str) -> bool:
    """Say whether the dictionary knows a word, and never as a name."""
    entry = look_up(word)
    return entry.everyday and not entry.readings and len(word) > 3 and not is_everyday_name(word)


class Words:
    """The words of `text` from `start` on. Every method takes a word by its index."""

    def __init__(self, text: str, start: int, scored: ScoredText | None, pooling: str) -> None:
        self.text = text
        # Placeholders are blanked, so that PERSON in <PERSON_1> is not a word.
        blanked = PLACEHOLDER.sub(lambda match: "<" * len(match[0]), text[start:])
        pieces = _WORD.split(blanked)  # a gap, a word, a gap, and so on
        bounds = list(accumulate(map(len, pieces), initial=start))
        self.written = pieces[1::2]
        self.gaps = [_EDGE, *pieces[2:-1:2], _EDGE]
        self.starts, self.ends = bounds[1:-1:2], bounds[2::2]
        self.tags: dict[int, Tag] = {}
        self.vetoed: dict[int, tuple[Tag, Reason, str]] = {}
        """Tagged words that a rule objects to, with its reason and name. No name grows from one."""
        self.titles: set[int] = set()
        """Words that look like initials but are a title, such as "Sz. P."."""
        self.column_starts: Container[int] = ()
        """The offsets of the words that followed a wide gap, which `text` shows as one space."""
        self.doubts: dict[int, str] = {}
        """Untagged words that may yet be names, each with the word for why it was left."""
        self.scores: Floats = np.zeros((len(self.written), OPENING + 1), dtype=np.float32)
        if self.written and scored and len(scored.scores):
            self._pool(scored, pooling)

    def __len__(self) -> int:
        return len(self.written)

    def __getitem__(self, index: int) -> str:
        """Return a word, or "" beyond either end."""
        return self.written[index] if 0 <= index < len(self.written) else ""

    def gap(self, index: int) -> str:
        """Return what stands before a word. The text's edges are like empty lines."""
        return self.gaps[index] if 0 <= index < len(self.gaps) else _EDGE

    def phrase_at(self, index: int, *lists: str) -> range | None:
        """Return the words of a phrase from these lists of the packs that takes in this word."""
        word = self.written[index] if 0 <= index < len(self.written) else ""
        for phrase, position in phrases_by_word(*lists).get(word.lower(), ()):
            found = range(index - position, index - position + len(phrase))
            if len(phrase) == 1 or [self[at].lower() for at in found] == phrase:
                return found
        return None

    def follows_title(self, index: int) -> bool:
        """Say whether a word stands right after a title. "Dziękuję panu." ends a sentence."""
        gap = self.gap(index)
        lists = TITLES if gap == " " else ("abbreviated_titles",)
        is_after_one = index - 1 in self.titles or self.phrase_at(index - 1, *lists) is not None
        return gap in (" ", ". ") and is_after_one

    def is_free(self, index: int) -> bool:
        """Say whether there is such a word, and nothing has been said of it yet."""
        return (
            0 <= index < len(self.written) and index not in self.tags and index not in self.vetoed
        )

    def is_person(self, index: int) -> bool:
        """Say whether a word is tagged as part of a person's name."""
        return index in self.tags and self.tags[index].kind == PERSON

    def people(self) -> list[int]:
        """Return the words tagged as parts of names, in order."""
        return sorted(index for index, tag in self.tags.items() if tag.kind == PERSON)

    def person_score(self, index: int) -> float:
        """Return the model's probability that a word is a person's name."""
        return self.scores.item(index, 0)

    def is_something_else(self, index: int) -> bool:
        """Say whether the model takes a word for a firm, a place, an address or a date."""
        return bool(sum(self.scores[index, 1:OPENING].tolist()) > 0.5)

    def opens(self, index: int) -> bool:
        """Say whether the model starts a new entity at a word."""
        return self.scores.item(index, OPENING) > 0.5

    def tag(self, kinds: tuple[str, ...], threshold: float) -> None:
        """Give each free word the likeliest of these kinds, if that is over the threshold.

        A word that comes near the threshold as a name is noted among the doubts.
        """
        if not kinds or not len(self):
            return
        scores = self.scores[:, [MODEL_KINDS.index(kind) for kind in kinds]]
        highest = scores.max(axis=1)
        near = (highest > threshold * _NEAR_MISS_SHARE).nonzero()[0]
        best = zip(scores[near].argmax(axis=1).tolist(), highest[near].tolist(), strict=True)
        for index, (column, score) in zip(near.tolist(), best, strict=True):
            if index in self.tags or index in self.vetoed:
                continue
            if score > threshold:
                self.tags[index] = Tag(kinds[column], min(score, 1.0), "model")
            elif kinds[column] == PERSON:
                self.doubts[index] = "threshold"

    def add_person(self, index: int, *, continues: bool = False) -> None:
        """Tag a word that a rule found; `continues` joins it to the name before."""
        if not self.is_person(index):
            self.tags[index] = Tag(PERSON, self.person_score(index), "cue")
        if continues:
            self.scores[index, OPENING] = 0

    def veto(self, index: int, why: str, reason: Reason = "cue") -> None:
        """Object to a tagged word. The resolver may still hide it on stronger evidence."""
        self.vetoed[index] = (self.tags.pop(index), reason, why)

    def _pool(self, scored: ScoredText, pooling: str) -> None:
        """Turn the scores of a model's tokens, which may be pieces of words, into the words'."""
        # A last row of zeros serves the words after the last token.
        scores = np.concatenate([scored.scores, self.scores[:1]])
        first = scored.ends.searchsorted(self.starts, side="right")
        last = scored.starts.searchsorted(self.ends, side="left")
        bounds = np.array([first, last]).T.ravel()
        if pooling == "max":
            self.scores = np.maximum.reduceat(scores, bounds)[::2]
        elif pooling == "mean":
            self.scores = np.add.reduceat(scores, bounds)[::2]
            self.scores /= np.maximum(last - first, 1)[:, None]
        else:
            self.scores = scores[first]
        self.scores[:, OPENING] = scores[first, OPENING]
