"""The people that one split of the generated mail may name."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate
from random import Random
from typing import Literal

from flisak_anon.errors import BadInputError
from flisak_anon.languages.pl.morphology.declension import is_covered
from flisak_anon.languages.pl.morphology.dictionary import table
from flisak_anon.languages.pl.morphology.grammar import Kind, Origin, Profile, Role, Sex, Split
from flisak_anon.training.generator.names import sources
from flisak_anon.training.generator.names.held_out import belongs_to
from flisak_anon.training.generator.names.person import Person
from flisak_anon.training.generator.names.pesel import NameFiles, read_counts

_ROLES: tuple[Role, ...] = ("first", "surname")
_ORIGINS: dict[Kind, Origin] = {"english": "english", "foreign": "foreign"}
# A usable list gives an acceptable name within a few dozen draws.
_MOST_DRAWS = 5000


class _WeightedNames:
    """Names to draw by weight. A name is checked only when drawn, since most never are."""

    def __init__(self, title: str, weights: Mapping[str, float]) -> None:
        self._title = title
        # Sorted, so that neither a file's order nor a set's in Faker decides what a seed gives.
        self._names = sorted(weights)
        self._totals = list(accumulate(weights[name] for name in self._names))

    def draw(self, rng: Random, accepts: Callable[[str], bool], *, uniform: bool = False) -> str:
        for _ in range(_MOST_DRAWS):
            name = rng.choices(self._names, cum_weights=None if uniform else self._totals)[0]
            if accepts(name):
                return name
        raise BadInputError(
            f"{self._title} has too few names that this split may use and that can be declined.",
            "Give the whole list: validation and test use only a tenth of its surnames.",
        )


class NamePool:
    """Draws people. First names are shared by all splits; a surname is held out or not."""

    def __init__(
        self,
        split: Split,
        files: NameFiles | None = None,
        profile: Profile | Literal["office"] = "extended",
    ) -> None:
        self.split: Split = split
        self.profile: Profile = "extended" if profile == "office" else profile
        self._polish = {
            (role, sex): _polish_names(files, role, sex) for role in _ROLES for sex in Sex
        }
        self._common_words = {
            sex: _WeightedNames("The list of common words", sources.common_word_surnames(sex))
            for sex in Sex
        }
        self._national: dict[tuple[str, Role, Sex], _WeightedNames] = {}

    def person(self, rng: Random, *, sex: Sex | None = None, kind: Kind = "polish") -> Person:
        """Draw a person. Unless English or foreign, both names are known in all seven cases."""
        if self.profile == "0.1.0" and kind not in ("polish", "english"):
            raise ValueError(f"the profile 0.1.0 has no names of the kind {kind}")
        sex = sex or rng.choice(list(Sex))
        origin = _ORIGINS.get(kind, "polish")
        if origin == "polish":
            # Half of rare surnames stand beside an everyday first name, as they do in life.
            uniform = kind == "rare" and rng.random() < 0.5
            declines = partial(is_covered, sex=sex, role="first", profile=self.profile)
            first = self._polish["first", sex].draw(rng, declines, uniform=uniform)
            surname = self._polish_surname(rng, sex, kind)
        else:
            first, surname = self._national_name(rng, sex, origin)
        section = f"english_{sex}" if origin == "english" else sex
        pet_names = () if origin == "foreign" else table("diminutives", section).get(first, ())
        pet_name = rng.choice(pet_names) if pet_names else None
        return Person(sex, origin, first, surname, pet_name, self.profile)

    def _polish_surname(self, rng: Random, sex: Sex, kind: Kind) -> str:
        def accepts(name: str) -> bool:
            return belongs_to(name, self.split) and is_covered(name, sex, "surname", self.profile)

        surnames = (
            self._common_words[sex] if kind == "common_word" else self._polish["surname", sex]
        )
        if kind != "double_barrelled":
            return surnames.draw(rng, accepts, uniform=kind == "rare")
        one = surnames.draw(rng, lambda name: "-" not in name and accepts(name))
        other = surnames.draw(rng, lambda name: "-" not in name and name != one and accepts(name))
        return f"{one}-{other}"

    def _national_name(self, rng: Random, sex: Sex, origin: Origin) -> tuple[str, str]:
        nations = sources.ENGLISH_NATIONS if origin == "english" else sources.FOREIGN_NATIONS
        if self.profile == "0.1.0":
            nations = {"en_US": 1}
        nation = rng.choices(list(nations), list(nations.values()))[0]
        for role in _ROLES:
            if (nation, role, sex) not in self._national:
                names = sources.national_names(nation, role, sex)
                if role == "surname":
                    names = {name: names[name] for name in names if belongs_to(name, self.split)}
                if not names:  # A short list may have no held-out surname, so try another.
                    return self._national_name(rng, sex, origin)
                self._national[nation, role, sex] = _WeightedNames(nation, names)
        first, surname = (self._national[nation, role, sex].draw(rng, bool) for role in _ROLES)
        return first, surname


def _polish_names(files: NameFiles | None, role: Role, sex: Sex) -> _WeightedNames:
    if files is None:
        return _WeightedNames("Faker's Polish list", sources.polish_names(role, sex))
    path = files.path(role, sex)
    return _WeightedNames(str(path), read_counts(path, role, sex))
