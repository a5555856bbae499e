"""The grammatical terms in which names are asked for."""

from enum import StrEnum
from typing import Literal


class Case(StrEnum):
    """The seven Polish cases, in the order of a school grammar."""

    nom = "nom"
    gen = "gen"
    dat = "dat"
    acc = "acc"
    inst = "inst"
    loc = "loc"
    voc = "voc"


class Sex(StrEnum):
    """The sex that a name is declined for."""

    male = "male"
    female = "female"


Role = Literal["first", "diminutive", "surname"]
Origin = Literal["polish", "english", "foreign"]
Kind = Literal["polish", "english", "foreign", "double_barrelled", "rare", "common_word"]
Profile = Literal["extended", "0.1.0"]
Split = Literal["train", "validation", "test"]
# What an adjective agrees with: a masculine thing, a feminine or neuter noun, or several things.
Agreement = Literal["m", "f", "n", "pl"]
# A name's forms. A case whose form is not known is absent.
Paradigm = dict[Case, str]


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
