"""People with names from any language pack, declined by the grammar of the text's language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from random import Random
from typing import cast, get_args

from flisak_anon.training.generator.names import Case, Kind, Named, NamePool, Person, Sex
from flisak_anon.training.generator.names.held_out import belongs_to
from flisak_anon.training.generator.office.language import Language, Names

# A kind of people such as "ru-latin" is that pack's names in Latin letters.
_ROMANISED = "-latin"
_MIDDLE_NAME_SHARE = 0.5
_OBLIQUE_CASES = list(Case)[1:]
# "Anna", "Jean-Luc", "De Luca" or "Лук'ян", but not "H.-Dieter".
_NAME = re.compile(r"[^\W\d_]+(?:[ '’ʼ-][^\W\d_]+)*")


@dataclass(frozen=True, slots=True)
class PackPerson:
    """Somebody whose names take their endings from a pack's table, or have none."""

    sex: Sex
    first_name: str
    family_name: str
    pet_name: str | None = None
    middle_name: str | None = None
    declension: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def first(self, case: Case = Case.nom) -> str | None:
        """Return the first name."""
        return self._form(self.first_name, "first", case)

    def middle(self, case: Case = Case.nom) -> str | None:
        """Return the second given name or the patronymic."""
        return self._form(self.middle_name, "first", case) if self.middle_name else None

    def surname(self, case: Case = Case.nom) -> str | None:
        """Return the surname."""
        return self._form(self.family_name, "surname", case)

    def diminutive(self, case: Case = Case.nom) -> str | None:
        """Return the short form of the first name."""
        return self._form(self.pet_name, "first", case) if self.pet_name else None

    def _form(self, name: str, role: str, case: Case) -> str:
        endings = self.declension.get(f"{self.sex}_{role}", {})
        ending = _longest_ending(name, endings)
        if case is Case.nom or ending is None or endings[ending] == "=":
            return name
        # In the table, "=" is the name unchanged, and "+" stands for the ending that it had.
        new = endings[ending].split()[_OBLIQUE_CASES.index(case)]
        return name if new == "=" else name.removesuffix(ending) + new.replace("+", ending)


class PeoplePool:
    """Draws people of the kinds that `NamePool` has, and of each pack that lists names."""

    def __init__(self, names: NamePool, languages: Mapping[str, Language]) -> None:
        self._names = names
        self._languages = languages
        self._last_first_names: dict[tuple[Kind, Sex], str] = {}
        self._lists: dict[tuple[str, str], list[str]] = {}

    def kinds_in(self, language: Language) -> dict[str, float]:
        """Return the kinds of people in a language's texts, leaving out those that no pack has."""
        nations = (code for code, pack in self._languages.items() if pack.names != Names())
        known = {*get_args(Kind), *nations}
        return {k: w for k, w in language.people.items() if k.removesuffix(_ROMANISED) in known}

    def person(self, rng: Random, kind: str, language: Language) -> Named:
        """Draw a person of a kind, to be named in a text of this language."""
        if kind in get_args(Kind):
            pooled = self._pooled_person(rng, cast("Kind", kind))
            if language.polish_declension:
                return pooled
            names = pooled.first_name, pooled.family_name, pooled.pet_name, pooled.middle_name
            return PackPerson(pooled.sex, *names, language.declension)

        nation = self._languages[kind.removesuffix(_ROMANISED)]
        person = self._pack_person(rng, nation)
        if kind.endswith(_ROMANISED):
            person = _romanised(person, rng.choice(nation.names.romanisations))
        if language.polish_declension and _is_latin(person.family_name):
            first, surname = person.first_name, person.family_name
            return Person(person.sex, "foreign", first, surname, middle_name=person.middle_name)
        return replace(person, declension=language.declension)

    def _pooled_person(self, rng: Random, kind: Kind) -> Person:
        person = self._names.person(rng, kind=kind)
        if kind in ("polish", "english") and rng.random() < _MIDDLE_NAME_SHARE:
            # An earlier person's first name is reused, which is cheaper than drawing another.
            middle_name = self._last_first_names.get((kind, person.sex))
            self._last_first_names[kind, person.sex] = person.first_name
            return replace(person, middle_name=middle_name)
        return person

    def _pack_person(self, rng: Random, nation: Language) -> PackPerson:
        names, sex = nation.names, rng.choice(list(Sex))
        # The names that have short forms are the common ones, so they get more than their share.
        common = self._list(nation, f"common_{sex}")
        first = rng.choice(common if common and rng.random() < 0.5 else self._list(nation, sex))
        shape = rng.choices(list(names.surname_shapes), list(names.surname_shapes.values()))[0]
        parts = rng.choices(self._list(nation, "surnames"), k=shape.count("{}"))
        if sex is Sex.female:
            parts = [_feminine(part, names) for part in parts]
        middle_list = {"given": sex, "father": Sex.male, "patronymic": f"patronymics_{sex}"}
        middle = rng.choice(self._list(nation, middle_list[names.middle]))
        middle = rng.choice(names.middle_shapes.get(sex, ("{}",))).format(middle)
        pet_name = rng.choice(_split(names.short[first])) if first in names.short else None
        return PackPerson(sex, first, shape.format(*parts), pet_name, middle)

    def _list(self, nation: Language, which: str) -> list[str]:
        if (nation.code, which) not in self._lists:
            names = nation.names
            if which.startswith("common_"):
                everyone = self._list(nation, which.removeprefix("common_"))
                listed = [name for name in everyone if name in names.short]
            else:
                listed = _listed_names(names, which)
            if which == "surnames":
                # The Latin spelling decides, so that Иванов and Ivanov are held out together.
                letters = names.romanisations[0] if names.romanisations else {}
                split = self._names.split
                listed = [name for name in listed if belongs_to(_in_latin(name, letters), split)]
            self._lists[nation.code, which] = listed
        return self._lists[nation.code, which]


def _split(names: str) -> list[str]:
    return [name.replace("_", " ") for name in names.split()]


def _listed_names(names: Names, which: str) -> list[str]:
    found = set(_split(getattr(names, which, "")))
    for locale in names.faker:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        if which == "surnames":
            found.update(getattr(provider, "last_names_male", provider.last_names))
        elif which.startswith("patronymics_"):
            found.update(getattr(provider, which.replace("patronymics", "middle_names")))
        else:
            found.update(getattr(provider, f"first_names_{which}"))
    return sorted(name for name in found if len(name) > 1 and _NAME.fullmatch(name))


def _longest_ending(name: str, endings: Mapping[str, str]) -> str | None:
    return next((name[at:] for at in range(len(name) + 1) if name[at:] in endings), None)


def _feminine(surname: str, names: Names) -> str:
    ending = _longest_ending(surname, names.feminine)
    return surname.removesuffix(ending) + names.feminine[ending] if ending else surname


def _is_latin(name: str) -> bool:
    return any(letter.isascii() and letter.isalpha() for letter in name)


def _in_latin(name: str, letters: Mapping[str, str]) -> str:
    """Spell a name by the table, in which a pair of letters comes before a single one."""
    spelt, rest = "", name.lower()
    while rest:
        run = rest[:2] if rest[:2] in letters else rest[0]
        spelt, rest = spelt + letters.get(run, run), rest[len(run) :]
    return spelt.title()


def _romanised(person: PackPerson, letters: Mapping[str, str]) -> PackPerson:
    first, surname = _in_latin(person.first_name, letters), _in_latin(person.family_name, letters)
    pet_name, middle = (
        name and _in_latin(name, letters) for name in (person.pet_name, person.middle_name)
    )
    return PackPerson(person.sex, first, surname, pet_name, middle)
