"""The lists that names are drawn from when no file is given: Faker's, and our own."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module

from flisak_anon.languages.pl.morphology.dictionary import table
from flisak_anon.languages.pl.morphology.grammar import Role, Sex

# A nation is a Faker locale, or a section of data/foreign.toml where Faker has no Latin script.
# The weights lean to those whom Polish offices write to most.
FOREIGN_NATIONS = {
    "ukrainian": 8, "de_DE": 4, "es_ES": 2, "it_IT": 2, "fr_FR": 2, "cs_CZ": 2, "en_IN": 2,
    "vietnamese": 2, "arabic": 2, "east_asian": 2, "russian": 2, "tr_TR": 1, "pt_BR": 1,
    "nl_NL": 1, "sv_SE": 1, "hu_HU": 1, "ro_RO": 1, "african": 1, "caucasian_baltic": 1,
}  # fmt: skip
ENGLISH_NATIONS = {"en_US": 4, "en_GB": 1}

# "Anna" or "Jean-Luc".
_WORD = r"[^\W\d_]{2,}(?:-[^\W\d_]{2,})?"
_FIRST_NAME = re.compile(_WORD)
# "Smith", "O'Neill" or "van der Berg".
_SURNAME = re.compile(rf"(?:(?:van|de|der|den|da|von) )*(?:O')?{_WORD}")
# Faker lists Poland's 200 commonest surnames apart from 3,690 others, with no counts.
_COMMON_SURNAME_WEIGHT = 15


@cache
def national_names(nation: str, role: Role, sex: Sex) -> dict[str, float]:
    """Return a nation's names with their weights."""
    if nation.islower():
        lists = table("foreign", nation)
        if role != "surname":
            return dict.fromkeys(lists[sex], 1)
        return {_for_sex(name, sex, nation): 1 for name in lists["surnames"]}
    provider = import_module(f"faker.providers.person.{nation}").Provider
    if role != "surname":
        return _weighted(getattr(provider, f"first_names_{sex}"), _FIRST_NAME)
    return _weighted(getattr(provider, f"last_names_{sex}", provider.last_names), _SURNAME)


@cache
def polish_names(role: Role, sex: Sex) -> dict[str, float]:
    """Return Polish names for when there are no PESEL lists."""
    if role != "surname":
        return national_names("pl_PL", role, sex) | dict.fromkeys(table("diminutives", sex), 1)
    provider = import_module("faker.providers.person.pl_PL").Provider
    weights = dict.fromkeys(provider.unisex_last_names, 1)
    weights |= dict.fromkeys(provider.male_last_names, _COMMON_SURNAME_WEIGHT)
    return {_for_sex(name, sex, "polish"): weight for name, weight in weights.items()}


def common_word_surnames(sex: Sex) -> dict[str, float]:
    """Return the surnames that are also everyday words."""
    groups = table("common_words", "surnames").values()
    return {_for_sex(name, sex, "polish"): 1 for group in groups for name in group}


def _weighted(names: Iterable[str], shape: re.Pattern[str]) -> dict[str, float]:
    weights = names if isinstance(names, Mapping) else dict.fromkeys(names, 1)
    return {name: weight for name, weight in weights.items() if shape.fullmatch(name)}


def _for_sex(surname: str, sex: Sex, nation: str) -> str:
    """Return a surname's form for this sex: Kowalski gives Kowalska, and Ivanov Ivanova."""
    if sex is Sex.male:
        return surname
    if nation == "polish":
        return re.sub("(?<=[kg])i$|y$", "a", surname)
    if nation in ("ukrainian", "russian"):
        return re.sub("(?<=k)(yi|y)$|(?<=[oe]v)$|(?<=[kt]in)$", "a", surname)
    return surname
