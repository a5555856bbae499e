"""Rules for names in -a, of either sex: Anna, Kasia, Olha, Kuba, Zaręba."""

import re

from flisak_anon.languages.pl.morphology.grammar import (
    VOWELS,
    Case,
    Paradigm,
    Role,
    is_spelt_in_polish,
    paradigm,
    syllables,
)

# The end of the stem, and what it becomes in the dative and locative. The first match applies.
_DATIVES = {
    "st": "ście", "zd": "ździe", "sł": "śle", "zł": "źle", "sn": "śnie", "zn": "źnie",
    "sm": "śmie", "ch": "sze", "lh": "ldze", "k": "ce", "g": "dze", "t": "cie", "d": "dzie",
    "r": "rze", "ł": "le", "x": "ksie", **{letter: letter + "ie" for letter in "bfmnpsvwz"},
}  # fmt: skip


def decline_a_stem(name: str, role: Role, *, foreign: bool) -> Paradigm:
    """Decline a name by the pattern of nouns in -a, which Polish surnames in -o follow too."""
    stem = name[:-1]
    foreign = foreign or not is_spelt_in_polish(name)
    genitive, dative = _genitive_and_dative(stem, role, foreign)
    forms = paradigm(name, stem, "- - ę ą - u" if _is_fond(stem, role) else "- - ę ą - o")
    if genitive:
        forms[Case.gen] = genitive
    if dative:
        forms[Case.dat] = forms[Case.loc] = dative
    return forms


def _is_fond(stem: str, role: Role) -> bool:
    """Soft pet names take -u in the vocative: Kasiu, Olu, but Julio, Kamilo."""
    if role == "diminutive":
        return stem.endswith(("i", "l", "j"))
    return role == "first" and bool(re.search("[sn]i$", stem)) and syllables(stem) == 2


def _genitive_and_dative(stem: str, role: Role, foreign: bool) -> tuple[str | None, str | None]:
    if stem[-1] in VOWELS + "jl":
        form = _soft_form(stem, role, foreign)
        return form, form
    if stem.endswith(("sz", "cz", "rz", "ż", "dz", "sh")):
        return stem + "y", stem + "y"
    if stem.endswith("c"):
        # The c of Jessica and Luca is a k.
        if foreign or role == "first":
            return re.sub("c+$", "ki", stem), stem + "e"
        return stem + "y", stem + "y"
    genitive = stem + ("i" if stem[-1] in "kg" else "y")
    for ending, dative in _DATIVES.items():
        if stem.endswith(ending) and not (foreign and ending == "ch"):
            return genitive, stem.removesuffix(ending) + dative
    return genitive, None


def _soft_form(stem: str, role: Role, foreign: bool) -> str | None:
    if re.search(f"[{VOWELS}]j$", stem):
        return stem[:-1] + "i"
    if stem.endswith(("j", "l", "e")):
        return stem + "i"
    if not stem.endswith("i"):
        return None
    if stem.endswith("ii") or _is_fond(stem, role):
        return stem
    if role == "surname" and not foreign:
        # Kania gives Kani and Kuria gives Kurii; after a labial either may be right.
        return stem if stem[-2] in "cnsz" else None if stem[-2] in "bfmpw" else stem + "i"
    return stem if stem[-2] in VOWELS else stem + "i"
