"""Rules for men's names that do not end in -a."""

import re

from flisak_anon.languages.pl.morphology.a_stems import decline_a_stem
from flisak_anon.languages.pl.morphology.grammar import (
    VOWELS,
    Case,
    Origin,
    Paradigm,
    Role,
    is_spelt_in_polish,
    paradigm,
    syllables,
    unchanging,
)

_SOFT = {"ś": "si", "ć": "ci", "ń": "ni", "ź": "zi"}
# The end of a hard stem, and what it becomes in the locative. The first match applies.
_LOCATIVES = {
    "st": "ście", "zd": "ździe", "sł": "śle", "zł": "źle", "sn": "śnie", "th": "thie",
    "ph": "phie", "t": "cie", "d": "dzie", "r": "rze", "ł": "le", "x": "ksie",
    **{letter: letter + "ie" for letter in "bfmnpsvwz"},
}  # fmt: skip
# Endings that lose their e, and what is left of them. The first match applies.
_MOBILE_E = {
    "niek": "ńk", "siek": "śk", "ciek": "ćk", "ziek": "źk", "ek": "k",
    "niec": "ńc", "siec": "śc", "ziec": "źc", "wiec": "wc", "piec": "pc", "biec": "bc",
    "miec": "mc", "rzec": "rc", "lec": "lc",
}  # fmt: skip
# The spelling does not show whether the vowel stays: Wróbel gives Wróbla, Kisiel gives Kisiela.
_UNCERTAIN_VOWEL = re.compile(f"(e[lłńćc]|ioł|ó[^{VOWELS}]+)$")
_SILENT_E = re.compile(f"^[^{VOWELS}]+(?:[aeiouy]|oo)[cklmnrtv]e$")


def decline_masculine(name: str, role: Role, origin: Origin) -> Paradigm:
    """Decline a man's name. Where the spelling leaves a form open, it is left out."""
    foreign = origin != "polish" or not is_spelt_in_polish(name)
    if name.endswith(("i", "y")):
        return _in_i_or_y(name, role, foreign)
    if name.endswith("o"):
        return _in_o(name, role, foreign)
    if name.endswith("u"):
        return unchanging(name)
    if name.endswith("e") and role == "surname" and not foreign and name[-2] not in VOWELS:
        return paradigm(name, name, "go mu go m m =")
    if origin == "english" and _SILENT_E.match(name.lower()):
        return paradigm(name, name, "'a 'owi 'a - - =")
    stem = None if name[-1] in VOWELS else _stem(name, role, foreign)
    return decline_stem(name, stem, foreign=foreign) if stem else {Case.nom: name}


def decline_stem(name: str, stem: str, *, foreign: bool = False) -> Paradigm:
    """Decline a noun whose oblique stem is known: Paweł from Pawł."""
    if stem[-1] in _SOFT and not foreign:
        stem = stem[:-1] + _SOFT[stem[-1]]
    if stem.endswith(("k", "g")):
        return paradigm(name, stem, "a owi a iem u u")
    if foreign and stem.endswith(("c", "q", "tt", "dt", "tz", "ts", "lz", "nz", "cs")):
        # The last two cases change the sound, and with it the spelling, in more than one way.
        return paradigm(name, stem, "a owi a - - -")
    if re.search("([scrd]z|[^tp]h|[żcljiyšžčřć])$", stem):
        return paradigm(name, stem, "a owi a em u u")
    forms = paradigm(name, stem, "a owi a em - -")
    for ending, locative in _LOCATIVES.items():
        if stem.endswith(ending) and not stem.endswith("tt"):
            forms[Case.loc] = forms[Case.voc] = stem.removesuffix(ending) + locative
            break
    return forms


def _stem(name: str, role: Role, foreign: bool) -> str | None:
    if foreign:
        is_open = re.search("([aeo]w|gh|[aeo]ux|oix|ois|ues|e[kc]|ó.)$", name)
        return None if is_open else name
    if syllables(name) > 1:
        for ending, left in _MOBILE_E.items():
            if name.endswith(ending):
                return _without_e(name.removesuffix(ending), left)
    if role != "first" and _UNCERTAIN_VOWEL.search(name):
        return name if syllables(name) == 1 and "ó" not in name else None
    return name


def _without_e(start: str, left: str) -> str | None:
    # A name keeps its e where losing it would pile up consonants, and speakers differ on when.
    if start[-1] == "i" or re.search(f"[^{VOWELS}][rłln]$", start.lower()):
        return None
    return start + left


def _in_i_or_y(name: str, role: Role, foreign: bool) -> Paradigm:
    if name.endswith(("kyi", "nyi", "kyy", "kiy", "kii")) and role == "surname":
        return {Case.nom: name}
    if name[-2].lower() in VOWELS:
        # The last letter is the consonant j: Andrii, Andrei, Sergey.
        return decline_stem(name, name) if syllables(name) > 1 else {Case.nom: name}
    if name.endswith("li"):
        return paradigm(name, name[:-1], "ego emu ego im im =")
    if name.endswith("i"):
        return paradigm(name, name, "ego emu ego m m =")
    if foreign or role != "surname":
        return paradigm(name, name, "'ego 'emu 'ego m m =")
    return paradigm(name, name[:-1], "ego emu ego ym ym =")


def _in_o(name: str, role: Role, foreign: bool) -> Paradigm:
    if role == "surname":
        if name.endswith("ko") or not (foreign or name[-2] in VOWELS):
            return decline_a_stem(name, role, foreign=False)
        return unchanging(name) if foreign else {Case.nom: name}
    if syllables(name) < 2 or (name[-2] in VOWELS and name[-2] != "i"):
        return unchanging(name)
    forms = decline_stem(name, name[:-1], foreign=foreign or name.endswith("co"))
    return forms if role == "diminutive" else forms | {Case.voc: name}
