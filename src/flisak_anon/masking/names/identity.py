"""Who a written name may be, in whatever case it stands."""

import re
from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from flisak_anon.languages.grammar import ALL_CASES, Case, Reading, Sex, letter_of
from flisak_anon.languages.morphology import LONGEST_WORD, guesses, look_up, morphologies_of
from flisak_anon.masking.names.vocabulary import PARTICLES

# A name, and the Polish ending that a foreign one takes after an apostrophe: Mike'a.
_WORD = re.compile(r"([^\W_]+)(?:['’](?i:a|owi|em|u|ego|emu|m|s)\b)?")
_MOST_WORDS = 8
_MOST_CHOICES = 32
_CASES = list(Case)

Identity = tuple[str, ...]  # the sex, then each word's nominative


class Mention(NamedTuple):
    """A name as written, the sex that its title suggests, and whether it may be declined."""

    name: str
    sex: str = ""
    declined: bool = True


class Candidates(NamedTuple):
    """Each identity with the name in the nominative, likeliest first."""

    base_forms: dict[Identity, str]
    is_nominative: bool


def identify(mention: Mention) -> Candidates:
    """Return the readings under which all of a name's words agree in sex and case."""
    name, sex, declined = mention
    matches = list(islice(_WORD.finditer(name), _MOST_WORDS + 1))
    words = [match[1].lower() for match in matches]
    if not 0 < len(words) <= _MOST_WORDS or max(map(len, words)) > LONGEST_WORD:
        return Candidates({("", name.casefold()): name}, True)
    if not declined and not any(
        name.endswith(m.never_nominative) for m in morphologies_of(words[-1])
    ):
        return Candidates({(one, *words): name for one in sex or "mf"}, True)
    known = [_known_readings(word, leads=index == 0) for index, word in enumerate(words)]
    for index, match in enumerate(matches):
        if match[0] != match[1] or len(match[1]) == 1 or words[index] in PARTICLES:
            known[index] = tuple(Reading(words[index], one, ALL_CASES) for one in Sex)
    readings = [own or guesses(word) for word, own in zip(words, known, strict=True)]
    agreeing = _agreeing(readings)
    if not agreeing:
        readings = [
            (*own, *look_up(word).readings, *guesses(word))
            for word, own in zip(words, known, strict=True)
        ]
        agreeing = _agreeing(readings)
    agreeing = [one for one in agreeing if one[0] == sex] or agreeing or [("", *words)]
    as_written = [identity for identity in agreeing if list(identity[1:]) == words]
    # "Aleksandra" is herself before she is a form of Aleksander: in doubt, two people stay two.
    if as_written and (all(known) or (len(words) == 1 and words[0].endswith("a"))):
        agreeing = as_written
    surname_first = (
        len(words) == 2 and not look_up(words[0]).first_name and look_up(words[1]).first_name
    )
    base_forms = {
        (one[0], one[2], one[1]) if surname_first else one: _spell(name, matches, one[1:])
        for one in dict.fromkeys([*as_written, *agreeing])
    }
    return Candidates(base_forms, bool(as_written) and agreeing == as_written)


def _known_readings(word: str, *, leads: bool) -> tuple[Reading, ...]:
    entry = look_up(word)
    # Nearly any form of a first name is somebody's surname too.
    if leads and entry.first_name:
        return tuple(reading for reading in entry.readings if reading.first_name)
    return entry.readings


def _agreeing(readings: Sequence[Sequence[Reading]]) -> list[Identity]:
    identities: dict[Identity, None] = {}
    for one_sex in "mf":
        of_sex = [[one for one in own if one_sex == letter_of(one.sex)] for own in readings]
        if not all(of_sex):
            continue
        if all(len(own) == 1 for own in of_sex):  # the usual case, and much the quicker
            if set(_CASES).intersection(*(own[0].cases for own in of_sex)):
                identities[(one_sex, *(own[0].lemma for own in of_sex))] = None
            continue
        for case in _CASES:
            choices = [[one.lemma for one in own if case in one.cases] for own in of_sex]
            for lemmas in islice(product(*choices), _MOST_CHOICES):
                identities[(one_sex, *lemmas)] = None
    return list(identities)


def _spell(name: str, matches: Sequence[re.Match[str]], lemmas: Sequence[str]) -> str:
    pieces, copied = [], 0
    for match, lemma in zip(matches, lemmas, strict=True):
        written = match[1]
        if written.lower() != lemma:
            cased = "".join(map(_in_case_of, written.ljust(len(lemma), written[-1]), lemma))
            written = cased[0].upper() + cased[1:]
        pieces += [name[copied : match.start()], written]
        copied = match.end()
    return "".join([*pieces, name[copied:]])


def _in_case_of(model: str, letter: str) -> str:
    return letter.upper() if model.isupper() else letter
