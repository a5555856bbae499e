"""Real sentences with other people's names in them.

A *reading* is a sex and a grammatical case that a written name may have. A name is replaced only by
a form that is right under every reading of the old one, so the sentence need not be parsed:
"Marii", which is three cases, may become "Julii" but never "Anny".
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.languages.pl.morphology.readings import (
    ANY_READING,
    Readings,
    first_name_readings,
    surname_readings,
)
from flisak_anon.training.generator.names import Case, Kind, NamePool, Person, Sex
from flisak_anon.training.generator.segments import PERSON

# Unusual names get far more than their real share, since a model finds everyday ones anyway.
_KINDS: dict[Kind, int] = {
    "rare": 34, "polish": 18, "foreign": 20, "common_word": 14, "english": 9, "double_barrelled": 5,
}  # fmt: skip
_DIMINUTIVE_SHARE = 0.3
_MOST_DRAWS = 40
# "Nowak" or "O'Neill".
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# The parts of a name that are not replaced: "III", "von", "Jr".
_KEPT = re.compile(r"[IVX]{2,}|von|van|der|den|de|da|di|du|del|la|le|al|el|bin|ibn|[Jj]r")
# In "Kowalski Jan" the surname leads; in "Elton John" nothing shows that it does.
_SURELY_A_SURNAME = re.compile(r"(sk|ck|dzk)(i|a|iego|iej)$|..(yk|iak|icz)$")
# A nickname with digits, or a whole family: Kossaków, Karniccy.
_NOT_ONE_PERSON = re.compile(r"[\d_@]|(ów|owie|[sc]cy|[sc]kich)\b")
# The consonant clusters before which "z" becomes "ze" (Zbigniewem), and "w" becomes "we" (Włodku).
_NEEDS_LONG_PREPOSITION = {
    "z": re.compile(r"(sz|[sśzźż](?!z))[^aąeęioóuyh]", re.IGNORECASE),
    "w": re.compile(r"[wf][^aąeęioóuy]", re.IGNORECASE),
}


@dataclass(frozen=True, slots=True)
class _Word:
    start: int
    end: int
    is_first_name: bool


def swap_names(text: LabelledText, pool: NamePool, rng: Random) -> LabelledText | None:
    """Return the text with its persons renamed and all spans moved, or None if none could be."""
    segments: list[str] = []
    spans: list[LabelledSpan] = []
    renamed: dict[tuple[str, str], str] = {}
    copied = shift = 0
    for span in text.spans:
        old = new = text.text[span.start : span.end]
        if span.label == PERSON:
            before = text.text[max(0, span.start - 12) : span.start].lower().split()[-1:]
            key = (old, _context("".join(before)))
            if key not in renamed:
                renamed[key] = _rename(*key, pool, rng)
            new = renamed[key]
        segments += [text.text[copied : span.start], new]
        spans.append(replace(span, start=span.start + shift, end=span.start + shift + len(new)))
        copied, shift = span.end, shift + len(new) - len(old)
    swapped = "".join(segments) + text.text[copied:]
    return None if swapped == text.text else replace(text, text=swapped, spans=tuple(spans))


def _context(previous_word: str) -> str:
    """Keep the word before a name only where it limits what may follow."""
    return previous_word if previous_word in ("z", "ze", "w", "we", "pani", "panią") else ""


def _rename(name: str, context: str, pool: NamePool, rng: Random) -> str:
    words, readings = _parse(name, after_pani=context.startswith("pani"))
    if not readings:
        return name
    for _ in range(_MOST_DRAWS):
        new = _fill(name, words, readings, pool, rng)
        if new is None:
            return name
        if _may_follow(context, new):
            return new
    return name


def _may_follow(context: str, name: str) -> bool:
    """Say whether a name fits its preposition: Polish has "z Markiem" but "ze Zbigniewem"."""
    needs_long = _NEEDS_LONG_PREPOSITION.get(context.removesuffix("e"))
    return needs_long is None or bool(needs_long.match(name)) == context.endswith("e")


@lru_cache(maxsize=1 << 14)
def _parse(name: str, *, after_pani: bool) -> tuple[tuple[_Word, ...], Readings]:
    """Return the words to replace, and the readings that all of them allow."""
    matches = [match for match in _WORD.finditer(name) if not _KEPT.fullmatch(match[0])]
    spelt = [match[0].capitalize() for match in matches]
    has_epithet = not name.islower() and any(match[0].islower() for match in matches)
    if not 0 < len(matches) <= 4 or has_epithet or _NOT_ONE_PERSON.search(name):
        return (), frozenset()
    roles = _which_are_first_names(spelt, after_pani)
    of_first_names, of_surnames = ANY_READING, ANY_READING
    for word, is_first_name in zip(spelt, roles, strict=True):
        if len(word) > 1 and is_first_name:
            of_first_names &= first_name_readings(word) or ANY_READING
        elif len(word) > 1:
            of_surnames &= surname_readings(word)
    readings = of_first_names & of_surnames
    if not readings and of_first_names != ANY_READING:
        # Writers often leave a foreign surname as it is; the first name still shows the case.
        readings = of_first_names
    if after_pani:
        readings = frozenset(reading for reading in readings if reading[0] is Sex.female)
    # Where the nominative fits, it also serves to address someone.
    readings -= {(sex, Case.voc) for sex, case in readings if case is Case.nom}
    words = (_Word(*match.span(), role) for match, role in zip(matches, roles, strict=True))
    # A name that allows almost every reading tells nothing about its case, so it is left alone.
    return tuple(words), frozenset() if len(readings) >= len(ANY_READING) - 2 else readings


def _which_are_first_names(words: list[str], after_pani: bool) -> list[bool]:
    """Say of each word whether it stands for a first name."""
    known = [len(word) == 1 or bool(first_name_readings(word)) for word in words]
    if len(words) == 1:
        is_womans = any(sex is Sex.female for sex, _ in first_name_readings(words[0]))
        return [is_womans if after_pani else known[0]]
    if not known[0] and _SURELY_A_SURNAME.search(words[0]):
        return [False, *known[1:]]
    if len(words) == 2 and not known[0] and len(words[1]) == 1:
        return [False, True]
    return [True, *known[1:-1], len(words[-1]) == 1]


def _fill(
    name: str, words: tuple[_Word, ...], readings: Readings, pool: NamePool, rng: Random
) -> str | None:
    """Replace each word for which a fitting name turns up, all of one kind if possible."""
    kind = _draw_kind(pool, rng)
    new, person = name, None
    for word in reversed(words):
        old = name[word.start : word.end]
        if len(old) == 1:
            form: str | None = pool.person(rng).initial[0]
        else:
            # The first name next to a surname is that person's own, when it fits.
            partner = person if word.is_first_name else None
            form, drawn = _draw_form(word, readings, len(words) == 1, partner, kind, pool, rng)
            person = None if word.is_first_name else drawn
        if form:
            form = form.upper() if old.isupper() else form.lower() if old.islower() else form
            new = new[: word.start] + form + new[word.end :]
    return None if new == name else new


def _draw_form(
    word: _Word,
    readings: Readings,
    alone: bool,
    partner: Person | None,
    kind: Kind,
    pool: NamePool,
    rng: Random,
) -> tuple[str | None, Person | None]:
    sexes = {sex for sex, _ in readings}
    if word.is_first_name and len(sexes) > 1:
        return None, None
    sex = Sex.male if Sex.male in sexes else Sex.female
    for attempt in range(_MOST_DRAWS):
        if attempt >= _MOST_DRAWS // 4:
            kind = _draw_kind(pool, rng)
        person = partner if partner and not attempt else pool.person(rng, sex=sex, kind=kind)
        if not word.is_first_name:
            # A man's surname is a woman's too, unless it is an adjective.
            if len(sexes) > 1 and person.family_name.endswith(("i", "y", "ý", "ov", "ev")):
                continue
            forms = {replace(person, sex=sex).surname(case) for sex, case in readings}
        elif alone and rng.random() < _DIMINUTIVE_SHARE:
            forms = {person.diminutive(case) for _, case in readings}
        else:
            forms = {person.first(case) for _, case in readings}
        if len(forms) == 1 and None not in forms:
            return forms.pop(), person
    return None, None


def _draw_kind(pool: NamePool, rng: Random) -> Kind:
    if pool.profile == "0.1.0":
        return "polish"
    return rng.choices(list(_KINDS), list(_KINDS.values()))[0]
