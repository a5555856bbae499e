"""Real sentences in which people, firms, places and products get invented names.

Over many epochs a model learns a corpus's names by heart, and stops reading the words around them.
A blend makes a name unknown again: "Microsoft" and "Sarajewa" give "Micrjewa". It keeps the old
word's ending, and so its grammatical case, in any language.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from flisak_anon.corpora.labelled import UNSURE, LabelledText
from flisak_anon.masking.kinds import PERSON, STRICT_ONLY_KINDS, kind_of
from flisak_anon.training.generator.segments import Segment, labelled_text, segments_of

_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
# A surname with no first name beside it is what models miss most.
_SHARE_CUT_TO_SURNAME = 0.35


class Blender:
    """Blends the names in a corpus with one another."""

    def __init__(self, texts: Sequence[LabelledText]) -> None:
        in_names: set[str] = set()
        elsewhere: set[str] = set()
        for text in texts:
            for segment in segments_of(text):
                (in_names if _is_name(segment) else elsewhere).update(
                    _LONG_WORD.findall(segment.text)
                )
        # The everyday words of a name, such as "Uniwersytet", stay: they say what it names.
        self._names = {word for word in in_names if word.lower() not in elsewhere}
        self._in_order = sorted(self._names)

    def blend(self, text: LabelledText, rng: Random) -> LabelledText:
        """Return the text with its entities renamed. Words that open alike stay alike."""
        openings: dict[str, str] = {}

        def blended(match: re.Match[str]) -> str:
            word = match[0]
            if word not in self._names or word.islower():
                return word
            opening = openings.setdefault(word[:3], rng.choice(self._in_order)[: rng.randint(3, 4)])
            new = opening + word[len(opening) :]
            return new.upper() if word.isupper() else new.capitalize()

        def renamed(name: Segment) -> Segment:
            written, last = name.text, name.text.rpartition(" ")[2]
            has_surname = kind_of(name.label or "") == PERSON and last in self._names
            if has_surname and rng.random() < _SHARE_CUT_TO_SURNAME:
                written = last
            return name._replace(text=_LONG_WORD.sub(blended, written))

        segments = [renamed(each) if _is_name(each) else each for each in segments_of(text)]
        rebuilt = labelled_text(segments, text.language, text.format)
        return replace(text, text=rebuilt.text, spans=rebuilt.spans)


def _is_name(segment: Segment) -> bool:
    """Say whether a segment is an entity, and neither an address nor a date."""
    label = segment.label or UNSURE
    return label != UNSURE and kind_of(label) not in STRICT_ONLY_KINDS
