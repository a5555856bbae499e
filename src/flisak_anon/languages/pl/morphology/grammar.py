"""The terms in which the Polish rules and the generator ask for a name's forms."""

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
