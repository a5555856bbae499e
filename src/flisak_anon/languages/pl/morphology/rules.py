"""Declension from spelling alone, for the names that the dictionary lacks."""

import re

from flisak_anon.languages.pl.morphology.a_stems import decline_a_stem
from flisak_anon.languages.pl.morphology.dictionary import table
from flisak_anon.languages.pl.morphology.grammar import (
    VOWELS,
    Case,
    Origin,
    Paradigm,
    Role,
    Sex,
    is_spelt_in_polish,
    paradigm,
    syllables,
    unchanging,
)
from flisak_anon.languages.pl.morphology.masculine import decline_masculine, decline_stem

# A woman's surname that is surely an adjective, in lower case: "kowalska", "nowicka", "konieczna".
_ADJECTIVE = re.compile(f"([^{VOWELS}]sk|[{VOWELS}].+(sk|ck|dzk|ow|[oe]v)|[ai]ck|dzk|czn|[ltż]n)a$")
# Kluska and Sarna are nouns, Płaska and Górna adjectives, and only a dictionary can tell.
_NOUN_OR_ADJECTIVE = re.compile(f"([sc]k|[^{VOWELS}]n|liw|owat|[{VOWELS}].+(ał|ew|dł))a$")
# A man's surname whose stem may change when it is declined: "Wróbel", "Kozioł", "Mróz".
_NOT_IN_REFERENCE = re.compile(f"(e[lłńćc]|ioł|ó[^{VOWELS}]+)$")


def decline_by_rule(name: str, sex: Sex, role: Role, origin: Origin) -> Paradigm:
    """Return the forms of one word that follow from its spelling, or from the exceptions."""
    if len(name) < 3:
        return unchanging(name)
    if sex is Sex.male and (forms := _exception(name, role)):
        return forms
    if not name.endswith(("a", "ová")):
        return unchanging(name) if sex is Sex.female else decline_masculine(name, role, origin)
    if sex is Sex.female and role == "surname":
        is_listed = name in table("exceptions", "adjectives")["female_surnames"]
        is_slavic = origin == "polish" or name.endswith(("ska", "ova", "eva", "ová"))
        if is_listed or name.endswith("ová") or (is_slavic and _ADJECTIVE.search(name.lower())):
            stem = name[:-1]
            return paradigm(
                name, stem, "iej iej ą ą iej =" if stem[-1] in "kg" else "ej ej ą ą ej ="
            )
        if is_slavic and _NOUN_OR_ADJECTIVE.search(name.lower()):
            return paradigm(name, name[:-1], "- - - ą - =")
    return decline_a_stem(name, role, foreign=origin != "polish")


def is_in_reference(name: str, sex: Sex, role: Role) -> bool:
    """Say whether the recipe of 0.1.0 could decline a name. It knew the regular classes only."""
    if not is_spelt_in_polish(name):
        return False
    if role == "surname" and sex is Sex.female:
        return True
    if name.endswith(("o", "e", "u")):
        return False
    if role == "surname":
        return not _NOT_IN_REFERENCE.search(name)
    return not (name.endswith(("sia", "cia", "zia", "nia")) and syllables(name) == 2)


def _exception(name: str, role: Role) -> Paradigm | None:
    if role != "surname" and name in table("exceptions", "adjectives")["male_first_names"]:
        return paradigm(name, name[:-1], "ego emu ego ym ym =")
    stems = table("exceptions", "surname_stems" if role == "surname" else "first_name_stems")
    if name not in stems:
        return None
    stem, *locative = stems[name]
    forms = decline_stem(name, stem)
    return forms | dict.fromkeys((Case.loc, Case.voc), locative[0]) if locative else forms
