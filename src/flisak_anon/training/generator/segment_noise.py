"""Noise for text that is still in segments. noise.py has the same for a finished text."""

import re
from random import Random

from flisak_anon.training.generator.segments import Segment, Segments, rewritten
from flisak_anon.training.generator.values import without_accents

# Quotes, brackets, and the punctuation that ends a word, but not the dot in "example.com".
_PUNCTUATION = re.compile(r"[,.?!:;](?= |$)|[\"„”()]")
# What OCR may read each letter as.
_MISREAD = {
    "l": "1I", "I": "l1", "i": "l1í", "o": "0", "O": "0", "e": "c", "S": "5", "B": "8", "ł": "tl",
    "ą": "a", "ę": "e", "ó": "o6", "ś": "s", "ż": "z", "ń": "n", "m": ("rn",), "w": ("vv",),
}  # fmt: skip
_MISREAD_SHARE = 0.07


def recased(segments: Segments, rng: Random, *, lower_share: float) -> Segments:
    """Write everything in lower case, or everything in capitals."""
    return rewritten(segments, str.lower if rng.random() < lower_share else str.upper)


def unaccented(segments: Segments) -> Segments:
    """Type the text without Polish letters."""
    return rewritten(segments, without_accents)


def transcribed(segments: Segments) -> Segments:
    """Drop punctuation and capitals, as speech recognition does."""
    unpunctuated = [
        segment if segment.label else Segment(_PUNCTUATION.sub("", segment.text))
        for segment in segments
    ]
    return rewritten(unpunctuated, str.lower)


def scanned(segments: Segments, rng: Random) -> Segments:
    """Confuse letters of similar shape, as OCR does."""

    def misread(text: str) -> str:
        return "".join(
            rng.choice(_MISREAD[character])
            if character in _MISREAD and rng.random() < _MISREAD_SHARE
            else character
            for character in text
        )

    return rewritten(segments, misread)
