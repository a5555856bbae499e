"""Noise for any labelled text, generated or real. Each function keeps the spans on their words."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from random import Random

from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.training.generator.layout import wrapped
from flisak_anon.training.generator.segment_noise import scanned
from flisak_anon.training.generator.segments import Segments, labelled_text, rewritten, segments_of
from flisak_anon.training.generator.values import without_accents

# Latin letters only: й and أ are letters of their own, which nobody types without their marks.
_WITHOUT_DIACRITICS = {
    code: without_accents(chr(code))
    for code in (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
    if unicodedata.name(chr(code), "").startswith("LATIN")
}
# A word of five letters or more: a typo in a shorter one often makes another word.
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
_TYPOS_PER_WORD = 0.12


def lower_case(text: LabelledText) -> LabelledText:
    """Write everything in lower case."""
    return _with_segments(text, rewritten(segments_of(text), str.lower))


def upper_case(text: LabelledText) -> LabelledText:
    """Write everything in capitals."""
    return _with_segments(text, rewritten(segments_of(text), str.upper))


def recase_entities(text: LabelledText, recase: Callable[[str], str]) -> LabelledText:
    """Change the letter case of the labelled spans alone, as with `str.lower`."""
    segments = [p._replace(text=recase(p.text)) if p.label else p for p in segments_of(text)]
    return _with_segments(text, segments)


def strip_diacritics(text: LabelledText) -> LabelledText:
    """Type Latin letters without their marks: "Żółć" becomes "Zolc"."""
    return replace(text, text=text.text.translate(_WITHOUT_DIACRITICS))


def add_scanning_errors(text: LabelledText, rng: Random) -> LabelledText:
    """Confuse letters of similar shape, as OCR does: "Kowalski" may become "Kowa1ski"."""
    return _with_segments(text, scanned(segments_of(text), rng))


def add_typos(text: LabelledText, rng: Random) -> LabelledText:
    """Drop, double or swap a letter in some of the longer words."""

    def mistype(match: re.Match[str]) -> str:
        word = match[0]
        if rng.random() >= _TYPOS_PER_WORD:
            return word
        at = rng.randrange(1, len(word) - 1)
        this, following = word[at], word[at + 1]
        typed = rng.choice((following, this + this + following, following + this))
        return word[:at] + typed + word[at + 2 :]

    return _with_segments(
        text, rewritten(segments_of(text), lambda run: _LONG_WORD.sub(mistype, run))
    )


def hard_wrap(text: LabelledText, width: int) -> LabelledText:
    """Turn spaces into line breaks, inside names too, so that lines fit `width`."""
    return _with_segments(text, wrapped(segments_of(text), width))


# Each kind of noise with the share of generated texts that get it, in the order of applying them.
_KINDS: dict[Callable[[LabelledText, Random], LabelledText], float] = {
    add_typos: 0.04,
    add_scanning_errors: 0.04,
    lambda text, _: strip_diacritics(text): 0.14,
    lambda text, rng: hard_wrap(text, rng.randint(30, 78)): 0.06,
    lambda text, _: lower_case(text): 0.09,
    lambda text, _: upper_case(text): 0.04,
    lambda text, rng: recase_entities(text, rng.choice((str.lower, str.lower, str.upper))): 0.03,
}


def add_noise(text: LabelledText, rng: Random) -> LabelledText:
    """Apply one kind of noise, drawn by weight from the kinds that change this text."""
    kinds = dict(_KINDS)
    while kinds:
        kind = rng.choices(list(kinds), list(kinds.values()))[0]
        noisy = kind(text, rng)
        if noisy.text != text.text:
            return noisy
        del kinds[kind]
    return text


def add_noise_by_chance(text: LabelledText, rng: Random) -> LabelledText:
    """Apply each kind of noise with its own chance, so that most texts stay clean."""
    for kind, share in _KINDS.items():
        if rng.random() < share:
            text = kind(text, rng)
    return text


def _with_segments(text: LabelledText, segments: Segments) -> LabelledText:
    rebuilt = labelled_text(segments, text.language, text.format)
    return replace(text, text=rebuilt.text, spans=rebuilt.spans)
