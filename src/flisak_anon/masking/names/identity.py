"""Who a written name may be, in whatever case and order it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, islice, product
from typing import NamedTuple

from flisak_anon.languages import morphology
from flisak_anon.languages.grammar import ALL_CASES, Case, Cases, Reading, Sex, cases_of
from flisak_anon.masking.names.words import is_initial

# A word, and what follows an apostrophe in it: the ending of "Mike'a", or the rest of "O'Dowd".
_WORD = re.compile(r"([^\W_]+)(?:['’]([^\W_]+))?")
# What joins the barrels of one surname: "Turek-Zabłocka", "Turek – Zabłocka".
_BETWEEN_BARRELS = re.compile(r" ?[-‐‑–—] ?")
_MOST_WORDS = 8
_MOST_COMBINATIONS = 64
_NOMINATIVE = frozenset([Case.nom])
_UNDECLINED = frozenset([Case.nom, Case.voc])


class Mention(NamedTuple):
    """A name as written, with what its context says: the sex, and the cases it may stand in."""

    name: str
    sex: Sex | None = None
    declined: bool = True
    """False in English text."""
    cases: Cases = ALL_CASES


class Identity(NamedTuple):
    """A sex, and the lemma of each word with the first names ahead of the surname."""

    sex: Sex | None
    lemmas: tuple[str, ...]


class Word(NamedTuple):
    """A word of a name. `text` is in lower case and lacks any ending after an apostrophe."""

    start: int
    end: int
    text: str
    unit: int
    """Barrels and particles share a unit: "van der Heide" is one, "Jan Nowak" two."""
    is_first_name: bool = False
    is_fixed: bool = False
    """Initials, particles and numbers have one form."""
    ending_cases: Cases | None = None
    """The cases that an ending after an apostrophe shows."""


@dataclass(frozen=True, repr=False)
class ParsedName:
    """A mention's words, first names first, and the cases it stands in for each identity."""

    text: str
    words: tuple[Word, ...]
    identities: dict[Identity, Cases]
    """The likeliest comes first."""
    is_nominative: bool

    @property
    def is_bare(self) -> bool:
        """Whether this is a surname or a first name alone."""
        units = {word.unit for word in self.words}
        return len(units) == 1 and not all(word.is_fixed for word in self.words)


@lru_cache(maxsize=4096)
def parse(mention: Mention) -> ParsedName:
    """Find the readings under which all of a name's words agree in sex and case."""
    words = _words(mention.name)
    if not words:
        whole = Identity(None, (mention.name.casefold(),))
        return ParsedName(mention.name, (), {whole: _NOMINATIVE}, is_nominative=True)
    spelt = tuple(word.text for word in words)
    if not mention.declined and not _is_plainly_declined(spelt[-1]):
        sexes = [mention.sex] if mention.sex else _sexes_of_first_name(words[0])
        identities = {Identity(sex, spelt): _NOMINATIVE for sex in sexes}
        return ParsedName(mention.name, words, identities, is_nominative=True)

    identities, is_listed = _agreeing_identities(words, mention)
    as_written = {one: cases for one, cases in identities.items() if one.lemmas == spelt}
    # "Aleksandra" is herself before she is a form of Aleksander: in doubt, two people stay two.
    is_a_woman = len(words) == 1 and any(
        one.sex is Sex.female and cases <= _UNDECLINED for one, cases in as_written.items()
    )
    if as_written and (is_listed or is_a_woman):
        identities = as_written
    is_nominative = len(identities) == len(as_written)
    return ParsedName(mention.name, words, as_written | identities, is_nominative)


def every_identity(mention: Mention) -> dict[Identity, Cases]:
    """Return the unlikely identities too, for matching with a person who is known to be there."""
    name = parse(mention)
    if not mention.declined or not name.words:
        return name.identities
    found = _agreeing([_all_readings(word) for word in name.words])
    return _in_context(found, mention) | name.identities


def _words(name: str) -> tuple[Word, ...]:
    matches = list(islice(_WORD.finditer(name), _MOST_WORDS + 1))
    too_long = any(len(match[0]) > morphology.LONGEST_WORD for match in matches)
    if too_long or not 0 < len(matches) <= _MOST_WORDS:
        return ()
    units = [list(unit) for _, unit in groupby(_split(name, matches), lambda word: word.unit)]
    first_names, surname = _first_names_and_surname(name, units)
    return (
        *(word._replace(is_first_name=True) for unit in first_names for word in unit),
        *(word for unit in surname for word in unit),
    )


def _split(name: str, matches: Sequence[re.Match[str]]) -> Iterator[Word]:
    unit, position, leads_on = 0, 0, True
    for match in matches:
        unit += not (leads_on or _BETWEEN_BARRELS.fullmatch(name, position, match.start()))
        ending_cases = _after_apostrophe().get((match[2] or "").lower())
        text = match[1 if ending_cases else 0]
        # The "Al" of Al Gore is a first name.
        may_lead = match is not matches[-1] and (text.islower() or position > 0)
        leads_on = may_lead and morphology.is_particle(text)
        is_fixed = leads_on or is_initial(text) or not text[-1].isalpha()
        yield Word(*match.span(), text.lower(), unit, False, is_fixed, ending_cases)
        position = match.end()


@cache
def _after_apostrophe() -> dict[str, Cases]:
    return {
        ending: cases_of(cases)
        for table in morphology.tables().values()
        for ending, cases in table.get("after_apostrophe", {}).items()
    }


def _first_names_and_surname(
    name: str, units: list[list[Word]]
) -> tuple[list[list[Word]], list[list[Word]]]:
    if len(units) == 1:
        return (units, []) if all(map(_is_first_name, units[0])) else ([], units)
    comma = name.find(",")
    if units[0][0].start < comma < units[-1][0].start:  # "Nowicka, Joanna"
        cut = sum(unit[0].start < comma for unit in units)
        return units[cut:], units[:cut]
    may_be_first = [_is_first_name(unit[0]) or is_initial(unit[-1].text) for unit in units]
    # "Nowicka Joanna", "Nowicka J.", "Иванов Иван Петрович"
    if not may_be_first[0] and (all(may_be_first[1:]) or _is_first_name(units[1][0])):
        return units[1:], units[:1]
    cut = 1
    while cut < len(units) - 1 and may_be_first[cut]:
        cut += 1
    return units[:cut], units[cut:]


def _is_first_name(word: Word) -> bool:
    return morphology.is_first_name(word.text)


def _is_plainly_declined(word: str) -> bool:
    return any(word.endswith(pack.never_nominative) for pack in morphology.morphologies_of(word))


def _sexes_of_first_name(word: Word) -> list[Sex]:
    readings = _listed_readings(word) if word.is_first_name else ()
    return [
        sex for sex in Sex if any(one.sex is sex and one.lemma == word.text for one in readings)
    ] or list(Sex)


def _listed_readings(word: Word) -> tuple[Reading, ...]:
    if word.is_fixed or word.ending_cases:
        return tuple(Reading(word.text, sex, word.ending_cases or ALL_CASES) for sex in Sex)
    readings = morphology.listed_readings(word.text)
    if word.is_first_name:  # Nearly any form of a first name is somebody's surname too.
        return tuple(one for one in readings if one.first_name)
    # A surname keeps its nominative after a vocative: "Panie Janie Nowak".
    return tuple(
        one._replace(cases=one.cases | _UNDECLINED) if Case.nom in one.cases else one
        for one in readings
    )


def _all_readings(word: Word) -> tuple[Reading, ...]:
    if word.is_fixed or word.ending_cases:
        return _listed_readings(word)
    return (*morphology.listed_readings(word.text), *morphology.guesses(word.text))


def _agreeing_identities(
    words: Sequence[Word], mention: Mention
) -> tuple[dict[Identity, Cases], bool]:
    """Return the identities, and whether lists alone gave them. Endings are read only if needed."""
    listed = [_listed_readings(word) for word in words]
    # Trust every word that is listed, then only the first names, then none.
    for trusts in (lambda _: True, lambda word: word.is_first_name, lambda _: False):
        readings = [
            own if own and trusts(word) else _all_readings(word)
            for word, own in zip(words, listed, strict=True)
        ]
        found = _agreeing(readings)
        # After "pani", Adam is a surname.
        contradicts_title = len(words) == 1 and all(one.sex is not mention.sex for one in found)
        if found and not (mention.sex and contradicts_title):
            return _in_context(found, mention), readings == listed
    spelt = tuple(word.text for word in words)
    return found or {Identity(sex, spelt): _NOMINATIVE for sex in Sex}, False


def _agreeing(readings: Sequence[Sequence[Reading]]) -> dict[Identity, Cases]:
    """Combine one reading of each word, in every way that shares a sex and a case."""
    partial = [(Identity(one.sex, (one.lemma,)), one.cases) for one in readings[0]]
    for own in readings[1:]:
        partial = [
            (Identity(sex, (*lemmas, reading.lemma)), shared)
            for ((sex, lemmas), cases), reading in product(partial, own)
            if reading.sex is sex and (shared := cases & reading.cases)
        ][:_MOST_COMBINATIONS]
    identities: dict[Identity, Cases] = {}
    for identity, cases in partial:
        identities[identity] = identities.get(identity, cases) | cases
    return identities


def _in_context(found: dict[Identity, Cases], mention: Mention) -> dict[Identity, Cases]:
    """Keep what the title and the preposition allow. People err, so they never rule out all."""
    found = {one: cases for one, cases in found.items() if one.sex is mention.sex} or found
    governed = {one: shared for one, cases in found.items() if (shared := cases & mention.cases)}
    return governed or found
