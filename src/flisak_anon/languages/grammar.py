"""The grammatical terms in which every language pack describes a name."""

from enum import StrEnum
from functools import cache
from typing import Literal, NamedTuple


class Case(StrEnum):
    """The seven cases of Polish, in the order of a school grammar. Other packs use some of them."""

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


Cases = frozenset[Case]
ALL_CASES: Cases = frozenset(Case)
SEX_LETTERS = {"m": Sex.male, "f": Sex.female}
Role = Literal["first", "diminutive", "surname"]
# A name's forms. A case whose form is not known is absent.
Paradigm = dict[Case, str]


class Reading(NamedTuple):
    """One way to read a word as the singular of a name. The lemma is its lower-case nominative."""

    lemma: str
    sex: Sex
    cases: Cases
    first_name: bool = False


class Entry(NamedTuple):
    """What a dictionary says about a word."""

    readings: tuple[Reading, ...] = ()
    plural_of: tuple[str, ...] = ()
    """The names of which the word is a plural: "nowak" for "Nowakowie"."""
    everyday: bool = False
    """Whether it is also an ordinary word in present use."""
    place: bool = False
    first_name: bool = False


@cache
def cases_of(names: str) -> Cases:
    """Read a list such as "gen acc"."""
    return frozenset(map(Case, names.split()))


def letter_of(sex: Sex | None) -> str:
    """Return "m" or "f", and "" where the sex is not known."""
    return sex[0] if sex else ""
