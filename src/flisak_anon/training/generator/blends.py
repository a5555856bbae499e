"""Real sentences in which firms, places and products get invented names.

Swaps and generated mail give people new names in every epoch, while a corpus's other entities soon
become familiar. A model would then take every unknown capitalised word for a person. A blend makes
such an entity unknown again: "Sarajewa" and "Microsoft" give "Micrjewa". It keeps the old word's
ending, and so its grammatical case.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from flisak_anon.corpora.labelled import UNSURE, LabelledText
from flisak_anon.masking.kinds import LOCATION, ORGANIZATION, kind_of
from flisak_anon.training.generator.segments import labelled_text, segments_of

_LONG_WORD = re.compile(r"[^\W\d_]{5,}")


class Blender:
    """Blends the names in a corpus with one another."""

    def __init__(self, texts: Sequence[LabelledText]) -> None:
        words = {word for text in texts for word in _LONG_WORD.findall(text.text)}
        in_entities = {
            word
            for text in texts
            for span in text.spans
            if _is_other_name(span.label)
            for word in _LONG_WORD.findall(text.text, span.start, span.end)
        }
        # The everyday words of a name, such as "Uniwersytet", stay: they say what it names.
        self._names = {word for word in in_entities if word.lower() not in words}
        self._in_order = sorted(self._names)

    def blend(self, text: LabelledText, rng: Random) -> LabelledText:
        """Return the text with its other entities renamed. Words that open alike stay alike."""
        openings: dict[str, str] = {}

        def blended(match: re.Match[str]) -> str:
            word = match[0]
            if word not in self._names:
                return word
            opening = openings.setdefault(word[:3], rng.choice(self._in_order)[: rng.randint(3, 4)])
            new = opening + word[len(opening) :]
            return new.upper() if word.isupper() else new.capitalize()

        segments = [
            each._replace(text=_LONG_WORD.sub(blended, each.text))
            if each.label and _is_other_name(each.label)
            else each
            for each in segments_of(text)
        ]
        renamed = labelled_text(segments, text.language, text.format)
        return replace(text, text=renamed.text, spans=renamed.spans)


def _is_other_name(label: str) -> bool:
    """Say whether a label is of a firm, a place, or a thing of no kind, such as a product."""
    return label != UNSURE and kind_of(label) in (ORGANIZATION, LOCATION, None)
