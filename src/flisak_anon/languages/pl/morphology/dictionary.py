"""Words as they are listed: in SGJP, the dictionary of morfeusz2, and in the tables in `data/`.

The process holds one instance of morfeusz2. It has no wheel for Linux on ARM, and there every
word is treated as one that the dictionary lacks.
"""

import re
import sys
import threading
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from flisak_anon.languages.grammar import Case, Entry, Reading, Role, Sex

_CLASS = {"first": "imię", "diminutive": "imię", "surname": "nazwisko"}
_SEXES = {"m1": Sex.male, "f": Sex.female}
# SGJP's qualifiers for old, rare and regional words: "daw.", "przest.,rzad.".
_OUT_OF_USE = re.compile(r"\b(?:daw|przest|arch|rzad|gwar|reg)\.")
# An instance keeps the state of the analysis under way, so two threads must not share it at once.
_LOCK = threading.Lock()


class Analysis(NamedTuple):
    """One of morfeusz2's readings: ("Nowak:Sm1", "subst:sg:gen.acc:m1", ("nazwisko",), ())."""

    lemma: str
    tag: str
    classes: tuple[str, ...]
    qualifiers: tuple[str, ...]


@cache
def _morfeusz() -> Any:
    try:
        import morfeusz2
    except ImportError:
        return None
    return morfeusz2.Morfeusz()


def has_dictionary() -> bool:
    """Say whether morfeusz2 is installed. Without it, fewer names are declined."""
    with _LOCK:
        return _morfeusz() is not None


def _ask(method: str, word: str) -> list[Any]:
    # morfeusz2 raises an error for several words, and for a lone surrogate.
    if not word.isprintable() or len(word.split()) != 1:
        return []
    with _LOCK:
        return [] if _morfeusz() is None else list(getattr(_morfeusz(), method)(word))


@lru_cache(maxsize=2**13)
def analyse(word: str) -> tuple[Analysis, ...]:
    """Return the readings of a whole word. Only a capitalised spelling is read as a name."""
    return tuple(
        Analysis(lemma, sys.intern(tag), tuple(classes), tuple(qualifiers))
        for _, _, (form, lemma, tag, classes, qualifiers) in _ask("analyse", word)
        if form == word and tag != "ign"
    )


def generate(lemma: str) -> list[tuple[str, Analysis]]:
    """Return every form of a lemma, each with its reading."""
    return [
        (form, Analysis(its_lemma, tag, tuple(classes), tuple(qualifiers)))
        for form, its_lemma, tag, classes, qualifiers in _ask("generate", lemma)
    ]


def entry_of(word: str) -> Entry:
    """Sum up the readings of a word, in whatever letter case it is given."""
    readings, plural_of = [], []
    everyday = place = False
    for lemma, tag, classes, qualifiers in analyse(word.capitalize()):
        lemma = lemma.partition(":")[0]
        part_of_speech, *features = tag.split(":")
        if part_of_speech == "subst" and ("imię" in classes or "nazwisko" in classes):
            if "sg" in features[0]:
                sex = Sex.female if features[2] == "f" else Sex.male
                readings.append(Reading(lemma.lower(), sex, _cases(features[1]), "imię" in classes))
            else:
                plural_of.append(lemma.lower())
        place |= "nazwa_geograficzna" in classes and "nom" in tag and "pl" not in features
        everyday = everyday or (lemma.islower() and not _OUT_OF_USE.search(",".join(qualifiers)))
    # Of Marek and Mark, or Kozioł and Kozieł, this order puts the usual one first.
    readings.sort(key=lambda reading: (len(reading.lemma), reading.lemma), reverse=True)
    first_name = any(reading.first_name for reading in readings)
    return Entry(tuple(readings), tuple(plural_of), everyday, place, first_name)


def listed_forms(name: str, sex: Sex, role: Role) -> dict[Case, list[str]]:
    """Return every singular form that the dictionary allows for a name of one word."""
    forms: dict[Case, list[str]] = {}
    for form, _, tag, classes, _ in _ask("generate", name):
        if _CLASS[role] in classes:
            for tagged_sex, case in _singulars(tag):
                if tagged_sex is sex:
                    forms.setdefault(case, []).append(form.replace("’", "'"))
    return forms


def listed_readings(word: str, role: Role) -> frozenset[tuple[Sex, Case]]:
    """Return each sex and case in which the dictionary has this word as a form of a name."""
    return frozenset(
        reading
        for analysis in analyse(word)
        if _CLASS[role] in analysis.classes
        for reading in _singulars(analysis.tag)
    )


@cache
def _cases(field: str) -> frozenset[Case]:
    return frozenset(map(Case, field.split(".")))


def _singulars(tag: str) -> Iterator[tuple[Sex, Case]]:
    part_of_speech, *features = (field.split(".") for field in tag.split(":"))
    if part_of_speech == ["subst"] and "sg" in features[0]:
        for gender in features[2]:
            if gender in _SEXES:
                yield from ((_SEXES[gender], Case(case)) for case in features[1])


@cache
def sections(file: str) -> dict[str, dict[str, str]]:
    """Return a file in `data/`."""
    return tomllib.loads((files(__package__) / "data" / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def table(file: str, section: str) -> dict[str, tuple[str, ...]]:
    """Return a section of a file in `data/`, each value split into its words."""
    return {key: tuple(words.split()) for key, words in sections(file)[section].items()}
