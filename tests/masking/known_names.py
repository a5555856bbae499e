"""A classifier for tests: it needs no torch, and finds exactly the names that it was told.

anonymiser = knowing("Jan Kowalski", "Aniu")
anonymiser = knowing("Jan", entities={"Orlen": "ORG"}, kinds=["PERSON", "ORGANIZATION"])
"""

import re

import numpy as np

from flisak_anon.masking.models.classifier import Tokens

_TOKEN = re.compile(r"[^\W\d_]{1,24}|\d{1,24}|\S")


class KnownNames:
    """Tags each known phrase that lies whole inside a window, whatever space parts its words.

    `entities` maps more phrases to a category, or to (category, probability).
    """

    def __init__(self, *names, entities=None, longest_window=126, defaults=None):
        phrases = dict.fromkeys(names, "PER") | dict(entities or {})
        phrases = {
            phrase: (tag, 0.99) if isinstance(tag, str) else tag for phrase, tag in phrases.items()
        }
        categories = sorted({"PER"} | {category for category, _ in phrases.values()})
        self.labels = ["O", *(f"{edge}-{category}" for category in categories for edge in "BI")]
        self.longest_window = longest_window
        self.defaults = defaults or {}
        self.tokens_read = 0
        self._ids = {}
        self._phrases = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            ids = [self._ids.setdefault(piece, len(self._ids)) for piece in _TOKEN.findall(phrase)]
            category, probability = phrases[phrase]
            entry = (ids, self.labels.index(f"B-{category}"), probability)
            self._phrases.setdefault(ids[0], []).append(entry)

    def tokenise(self, text):
        rows = [
            (self._ids.setdefault(match.group(), len(self._ids)), *match.span())
            for match in _TOKEN.finditer(text)
        ]
        return Tokens(*np.array(rows, dtype=np.int64).reshape(-1, 3).T.copy())

    def logits(self, windows):
        return [self._read(window.tolist()) for window in windows]

    def _read(self, ids):
        assert len(ids) <= self.longest_window
        self.tokens_read += len(ids)
        probabilities = np.full((len(ids), len(self.labels)), 1e-9, dtype=np.float32)
        probabilities[:, 0] = 1
        taken = 0
        for index, first in enumerate(ids):
            for phrase, opening, probability in self._phrases.get(first, ()):
                if index >= taken and ids[index : index + len(phrase)] == phrase:
                    taken = index + len(phrase)
                    probabilities[index:taken, 0] = 1 - probability
                    probabilities[index, opening] = probability
                    probabilities[index + 1 : taken, opening + 1] = probability
        return np.log(probabilities)


def knowing(*names, entities=None, **options):
    """Return an Anonymiser that knows these names; `options` are those of `Options`."""
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.options import Options

    return Anonymiser(KnownNames(*names, entities=entities), Options(**options))
