"""A name in seven cases: the dictionary first, then the rules, and never a guess."""

from functools import lru_cache

from flisak_anon.languages.pl.morphology.dictionary import listed_forms
from flisak_anon.languages.pl.morphology.grammar import (
    Case,
    Origin,
    Paradigm,
    Profile,
    Role,
    Sex,
)
from flisak_anon.languages.pl.morphology.rules import decline_by_rule, is_in_reference


@lru_cache(maxsize=1 << 16)
def decline(
    name: str, sex: Sex, role: Role, origin: Origin = "polish", profile: Profile = "extended"
) -> Paradigm:
    """Return the known forms of a name. The result is shared between callers: do not change it.

    The vocative of a surname is the one of "Panie Nowak", which is the nominative.
    """
    if " " in name:
        particles, _, last = name.rpartition(" ")
        forms = decline(last, sex, role, origin, profile)
        return {case: f"{particles} {form}" for case, form in forms.items()}
    if "-" in name:
        parts = [decline(part, sex, role, origin, profile) for part in name.split("-")]
        known = [case for case in Case if all(case in part for part in parts)]
        return {case: "-".join(part[case] for part in parts) for case in known}

    if profile == "0.1.0" and role != "diminutive" and not is_in_reference(name, sex, role):
        return {Case.nom: name}
    forms = decline_by_rule(name, sex, role, origin)
    if profile != "0.1.0":
        for case, listed in listed_forms(name, sex, role).items():
            if forms.get(case) not in listed:
                # Of several: a declined form before the bare name, and Kozła before Kozioła.
                forms[case] = min(listed, key=lambda form: (form == name, len(form), form))
    forms[Case.nom] = name
    if role == "surname":
        forms[Case.voc] = name
    return forms


def is_covered(name: str, sex: Sex, role: Role, profile: Profile = "extended") -> bool:
    """Say whether all seven forms of a name from a Polish list are known."""
    return len(decline(name, sex, role, "polish", profile)) == len(Case)
