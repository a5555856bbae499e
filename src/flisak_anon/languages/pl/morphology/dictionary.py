"""Names as SGJP, the grammatical dictionary of Polish in morfeusz2, knows them."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from flisak_anon.languages.pl.morphology.grammar import Case, Role, Sex

_CLASS = {"first": "imię", "diminutive": "imię", "surname": "nazwisko"}
_SEXES = {"m1": Sex.male, "f": Sex.female}


@cache
def _morfeusz() -> Any:
    try:
        import morfeusz2
    except ImportError:  # It has no wheel for Linux on ARM.
        return None
    return morfeusz2.Morfeusz()


def has_dictionary() -> bool:
    """Say whether morfeusz2 is installed. Without it, fewer names are declined."""
    return _morfeusz() is not None


def listed_forms(name: str, sex: Sex, role: Role) -> dict[Case, list[str]]:
    """Return every singular form that the dictionary allows for a name of one word."""
    forms: dict[Case, list[str]] = {}
    for form, _, tag, classes, _ in _morfeusz().generate(name) if has_dictionary() else ():
        if _CLASS[role] in classes:
            for tagged_sex, case in _singulars(tag):
                if tagged_sex is sex:
                    forms.setdefault(case, []).append(form.replace("’", "'"))
    return forms


def listed_readings(word: str, role: Role) -> frozenset[tuple[Sex, Case]]:
    """Return each sex and case in which the dictionary has this word as a form of a name."""
    analyses = _morfeusz().analyse(word) if has_dictionary() else ()
    return frozenset(
        reading
        for _, _, (form, _, tag, classes, _) in analyses
        if form == word and _CLASS[role] in classes
        for reading in _singulars(tag)
    )


def _singulars(tag: str) -> Iterator[tuple[Sex, Case]]:
    part_of_speech, *features = (field.split(".") for field in tag.split(":"))
    if part_of_speech == ["subst"] and "sg" in features[0]:
        for gender in features[2]:
            if gender in _SEXES:
                yield from ((_SEXES[gender], Case(case)) for case in features[1])
