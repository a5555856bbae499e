"""How text is spoiled: casing, missing Polish letters, transcription and scanning."""

import re
from random import Random

from flisak_anon.training.generator.pieces import Piece, Pieces, rewritten
from flisak_anon.training.generator.values import without_accents

_PUNCTUATION = re.compile(r"[,.?!:;](?= |$)|[\"„”()]")
_MISREAD = {
    "l": "1I", "I": "l1", "i": "l1í", "o": "0", "O": "0", "e": "c", "S": "5", "B": "8", "ł": "tl",
    "ą": "a", "ę": "e", "ó": "o6", "ś": "s", "ż": "z", "ń": "n", "m": ("rn",), "w": ("vv",),
}  # fmt: skip
_MISREAD_SHARE = 0.07


def recased(pieces: Pieces, rng: Random, *, lower_share: float) -> Pieces:
    """Write everything in lower case, or everything in capitals."""
    return rewritten(pieces, str.lower if rng.random() < lower_share else str.upper)


def unaccented(pieces: Pieces) -> Pieces:
    """Type the text without Polish letters."""
    return rewritten(pieces, without_accents)


def transcribed(pieces: Pieces) -> Pieces:
    """Drop punctuation and capitals, as speech recognition does."""
    unpunctuated = [
        piece if piece.label else Piece(_PUNCTUATION.sub("", piece.text)) for piece in pieces
    ]
    return rewritten(unpunctuated, str.lower)


def scanned(pieces: Pieces, rng: Random) -> Pieces:
    """Confuse letters of similar shape, as OCR does."""

    def misread(text: str) -> str:
        return "".join(
            rng.choice(_MISREAD[sign])
            if sign in _MISREAD and rng.random() < _MISREAD_SHARE
            else sign
            for sign in text
        )

    return rewritten(pieces, misread)
