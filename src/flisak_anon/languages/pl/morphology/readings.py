"""The sexes and cases that a written name can stand for."""

import re
from functools import cache

from flisak_anon.languages.pl.morphology.declension import decline
from flisak_anon.languages.pl.morphology.dictionary import listed_readings, table
from flisak_anon.languages.pl.morphology.grammar import VOWELS, Case, Role, Sex

Readings = frozenset[tuple[Sex, Case]]
_ALL_CASES = " ".join(Case)


def _readings(*, male: str = "", female: str = "") -> Readings:
    by_sex = {Sex.male: male, Sex.female: female}
    return frozenset((sex, Case(case)) for sex, cases in by_sex.items() for case in cases.split())


ANY_READING = _readings(male=_ALL_CASES, female=_ALL_CASES)
# Endings that tell a surname's readings, whatever the dictionary holds. The first match applies.
# Leading dots ask for a stem of at least so many letters: "Kowalska" matches, and "Laska" does not.
_UNAMBIGUOUS_ENDINGS = {
    "(sk|ck|dzk)i$": _readings(male="nom voc"),
    "(sk|ck|dzk)im$": _readings(male="inst loc"),
    "(sk|ck|dzk)iej$": _readings(female="gen dat loc"),
    "(sk|ck|dzk)iego$": _readings(male="gen acc"),
    "...(sk|ck|dzk)a$": _readings(female="nom voc"),
    "...(sk|ck|dzk)ą$": _readings(female="acc inst"),
}
# All that an ending leaves possible, for a surname that the dictionary lacks.
_AMBIGUOUS_ENDINGS = {
    "..owi$": _readings(male="dat"),
    "...ego$": _readings(male="gen acc"),
    "...emu$": _readings(male="dat"),
    "...em$": _readings(male="nom inst voc", female=_ALL_CASES),
    "..ym$": _readings(male="nom inst loc voc", female=_ALL_CASES),
    "ę$": _readings(male="acc", female="acc"),
    "ą$": _readings(male="inst", female="acc inst"),
    "a$": _readings(male="nom gen acc voc", female="nom voc"),
    f"[^{VOWELS}]$": _readings(male="nom voc", female=_ALL_CASES),
}


def first_name_readings(word: str) -> Readings:
    """Return the readings of a word as a first name: none, if it is not known as one."""
    return listed_readings(word, "first") or _tabled_first_names().get(word, frozenset())


def surname_readings(word: str) -> Readings:
    """Return the readings of a word as a surname: all, if nothing is known of it."""
    if certain := _by_ending(word, _UNAMBIGUOUS_ENDINGS):
        return certain
    listed = {reading for reading in listed_readings(word, "surname") if reading[1] != Case.voc}
    listed |= {(sex, Case.voc) for sex, case in listed if case is Case.nom}
    return frozenset(listed) or _by_ending(word, _AMBIGUOUS_ENDINGS) or ANY_READING


def _by_ending(word: str, endings: dict[str, Readings]) -> Readings | None:
    return next((found for ending, found in endings.items() if re.search(ending, word)), None)


@cache
def _tabled_first_names() -> dict[str, Readings]:
    index: dict[str, Readings] = {}
    for sex in Sex:
        for first, pet_names in table("diminutives", sex).items():
            for name in (first, *pet_names):
                role: Role = "first" if name == first else "diminutive"
                for case, form in decline(name, sex, role).items():
                    index[form] = index.get(form, frozenset()) | {(sex, case)}
    return index
