"""What the Polish rules share: their terms, and what a name's spelling says about it."""

import re
from typing import Literal

from flisak_anon.languages.grammar import Case as Case
from flisak_anon.languages.grammar import Paradigm as Paradigm
from flisak_anon.languages.grammar import Role as Role
from flisak_anon.languages.grammar import Sex as Sex

Origin = Literal["polish", "english", "foreign"]
Kind = Literal["polish", "english", "foreign", "double_barrelled", "rare", "common_word"]
Profile = Literal["extended", "0.1.0"]
Split = Literal["train", "validation", "test"]
# What an adjective agrees with: a masculine thing, a feminine or neuter noun, or several things.
Agreement = Literal["m", "f", "n", "pl"]

VOWELS = "aąeęioóuyáàâäãåéèêëěíìîïıôöõőøúùûüűůýă"
_SYLLABLE = re.compile(f"[{VOWELS}]+")
# Letters and pairs that Polish spelling lacks: the v of Ivanov, the sh of Shaw, the ee of Lee.
_NOT_POLISH = re.compile(r"[^a-pr-uwyząćęłńóśźż-]|^y|ii|[kstpzgl]h|[aeiou]h|ck$|oo|ee|ou")


def paradigm(name: str, stem: str, endings: str) -> Paradigm:
    """Join a stem to six endings, genitive to vocative; `-` is an unknown form, `=` the name."""
    forms = {Case.nom: name}
    for case, ending in zip(list(Case)[1:], endings.split(), strict=True):
        if ending != "-":
            forms[case] = name if ending == "=" else stem + ending
    return forms


def unchanging(name: str) -> Paradigm:
    """Return the forms of a name that is the same in every case."""
    return dict.fromkeys(Case, name)


def syllables(name: str) -> int:
    """Count the runs of vowels."""
    return len(_SYLLABLE.findall(name.lower()))


def is_spelt_in_polish(name: str) -> bool:
    """Say whether a name is free of foreign letters and of the marks of transliteration."""
    return not _NOT_POLISH.search(name.lower())
