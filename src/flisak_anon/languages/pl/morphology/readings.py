"""The sexes and cases that a written name can stand for."""

import re
from functools import cache

from flisak_anon.languages.pl.morphology.declension import decline
from flisak_anon.languages.pl.morphology.dictionary import listed_readings, table
from flisak_anon.languages.pl.morphology.grammar import VOWELS, Case, Role, Sex

Readings = frozenset[tuple[Sex, Case]]
_ALL_CASES = " ".join(Case)


def _readings(male: str = "", female: str = "") -> Readings:
    by_sex = {Sex.male: male, Sex.female: female}
    return frozenset((sex, Case(case)) for sex, cases in by_sex.items() for case in cases.split())


ANY_READING = _readings(_ALL_CASES, _ALL_CASES)
# Endings that tell a surname's readings, whatever the dictionary holds. The first match applies.
_PLAIN_ENDINGS = {
    "(sk|ck|dzk)i$": _readings("nom voc"),
    "(sk|ck|dzk)im$": _readings("inst loc"),
    "(sk|ck|dzk)iej$": _readings(female="gen dat loc"),
    "(sk|ck|dzk)iego$": _readings("gen acc"),
    "...(sk|ck|dzk)a$": _readings(female="nom voc"),
    "...(sk|ck|dzk)ą$": _readings(female="acc inst"),
}
# All that an ending leaves possible, for a surname that the dictionary lacks.
_OPEN_ENDINGS = {
    "..owi$": _readings("dat"),
    "...ego$": _readings("gen acc"),
    "...emu$": _readings("dat"),
    "...em$": _readings("nom inst voc", _ALL_CASES),
    "..ym$": _readings("nom inst loc voc", _ALL_CASES),
    "ę$": _readings("acc", "acc"),
    "ą$": _readings("inst", "acc inst"),
    "a$": _readings("nom gen acc voc", "nom voc"),
    f"[^{VOWELS}]$": _readings("nom voc", _ALL_CASES),
}


def first_name_readings(word: str) -> Readings:
    """Return the readings of a word as a first name: none, if it is not known as one."""
    return listed_readings(word, "first") or _tabled_first_names().get(word, frozenset())


def surname_readings(word: str) -> Readings:
    """Return the readings of a word as a surname: all, if nothing is known of it."""
    if plain := _by_ending(word, _PLAIN_ENDINGS):
        return plain
    listed = {reading for reading in listed_readings(word, "surname") if reading[1] != Case.voc}
    listed |= {(sex, Case.voc) for sex, case in listed if case is Case.nom}
    return frozenset(listed) or _by_ending(word, _OPEN_ENDINGS) or ANY_READING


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
