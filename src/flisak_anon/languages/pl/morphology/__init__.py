"""The forms of Polish names, shared by masking, restoring and the generator.

`declension` goes from a name to its forms; `dictionary`, `endings` and `readings` go back.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from flisak_anon.languages.endings import Morphology
from flisak_anon.languages.grammar import Case, Entry, Paradigm, Reading, Role, Sex
from flisak_anon.languages.morphology import is_everyday_name, look_up
from flisak_anon.languages.pl.morphology import dictionary, endings
from flisak_anon.languages.pl.morphology.declension import decline
from flisak_anon.languages.pl.morphology.dictionary import sections, table
from flisak_anon.languages.pl.morphology.grammar import Origin, is_spelt_in_polish
from flisak_anon.languages.pl.morphology.rules import decline_by_rule


class PolishMorphology(Morphology):
    """Asks the dictionary where it is installed and knows the word, and otherwise the rules."""

    ranks_readings = True

    def has_dictionary(self) -> bool:
        """Say whether morfeusz2 is installed."""
        return dictionary.has_dictionary()

    def forget_words(self) -> None:
        """Empty the caches of analysed and declined words."""
        dictionary.analyse.cache_clear()
        decline.cache_clear()

    def look_up(self, word: str) -> Entry:
        """Return the dictionary's entry, or without one what the pack's short list can tell."""
        if self.has_dictionary():
            return dictionary.entry_of(word)
        return Entry(everyday=any(is_everyday_name(one.lemma, "pl") for one in self.guess(word)))

    def listed_readings(self, word: str) -> tuple[Reading, ...]:
        """Return the dictionary's readings, and the tables' for a first name that it lacks."""
        entry = look_up(word)
        tabled = () if entry.first_name else _tabled_forms().get(word, ())
        # Leonardzie is likelier to be Leonard, whom the tables list, than Leonardo.
        return tuple(sorted((*tabled, *entry.readings), key=_rarity))

    def guess(self, word: str) -> tuple[Reading, ...]:
        """Return the readings that a word's ending allows, the likeliest first."""
        return endings.guess(word, may_be_nominative=not word.endswith(self.never_nominative))

    def family_form(self, lemma: str) -> str:
        """Return "kowalski" for "kowalska"."""
        return lemma[:-1] + "i" if lemma.endswith(("ska", "cka", "dzka")) else lemma

    def decline(self, lemmas: Sequence[str], first: Sequence[bool], sex: Sex) -> list[Paradigm]:
        """Return the sure forms of each word, in lower case."""
        tabled = [
            _tabled_first_names().get((lemma, sex)) if is_first else None
            for lemma, is_first in zip(lemmas, first, strict=True)
        ]
        # The first name shows how to read the rest: the e of John Hope is silent.
        origin: Origin = next((known[1] for known in tabled if known), "polish")
        if origin == "polish" and not all(map(is_spelt_in_polish, lemmas)):
            origin = "polish" if any(tabled) else "foreign"
        paradigms = []
        for lemma, is_first, known in zip(lemmas, first, tabled, strict=True):
            role: Role = known[0] if known else "first" if is_first else "surname"
            forms = decline(lemma.capitalize(), sex, role, origin)
            paradigms.append({case: form.lower() for case, form in forms.items()})
        return paradigms


MORPHOLOGY_CLASS = PolishMorphology


def _rarity(reading: Reading) -> tuple[bool, bool]:
    is_tabled = reading.first_name and (reading.lemma, reading.sex) in _tabled_first_names()
    return not is_tabled, reading.sex is Sex.female


@cache
def _tabled_first_names() -> dict[tuple[str, Sex], tuple[Role, Origin]]:
    """Return the role and origin of each first name in `data/`. A Polish use comes first."""
    names: dict[tuple[str, Sex], Any] = {}
    for sex in Sex:
        for section, origin in ((sex, "polish"), (f"english_{sex}", "english")):
            pet_names = table("diminutives", section)
            for name in pet_names:
                names.setdefault((name.lower(), sex), ("first", origin))
            for name in (one for several in pet_names.values() for one in several):
                names.setdefault((name.lower(), sex), ("diminutive", origin))
        for origin in sections("first_names"):
            for name in table("first_names", origin)[sex]:
                names.setdefault((name.lower(), sex), ("first", origin))
        for nation in sections("foreign"):
            for name in table("foreign", nation).get(sex, ()):
                names.setdefault((name.lower(), sex), ("first", "foreign"))
    return names


@cache
def _tabled_forms() -> dict[str, list[Reading]]:
    readings: dict[str, list[Reading]] = {}
    for (name, sex), (role, origin) in _tabled_first_names().items():
        cases: dict[str, set[Case]] = {}
        for case, form in decline_by_rule(name.capitalize(), sex, role, origin).items():
            cases.setdefault(form.lower(), set()).add(case)
        for form, its_cases in cases.items():
            readings.setdefault(form, []).append(Reading(name, sex, frozenset(its_cases), True))
    return readings
