"""One invented person, and the ways to name them."""

from dataclasses import dataclass
from typing import Protocol

from flisak_anon.languages.pl.morphology.declension import decline
from flisak_anon.languages.pl.morphology.grammar import Agreement, Case, Origin, Profile, Role, Sex

# A Polish adjective's endings after a hard consonant, by gender or plural, in the order of `Case`.
_ADJECTIVE_ENDINGS = {
    "m": "y ego emu y ym ym y",
    "f": "a ej ej ą ą ej a",
    "n": "e ego emu e ym ym e",
    "pl": "e ych ym e ymi ych e",
}


class Named(Protocol):
    """Somebody whom a template can name. A method returns None for a form that is not known."""

    @property
    def sex(self) -> Sex:
        """The sex that verbs and titles agree with."""

    def first(self, case: Case = Case.nom) -> str | None:
        """Return the first name."""

    def middle(self, case: Case = Case.nom) -> str | None:
        """Return the second given name or the patronymic."""

    def surname(self, case: Case = Case.nom) -> str | None:
        """Return the surname."""

    def diminutive(self, case: Case = Case.nom) -> str | None:
        """Return what friends call this person."""


@dataclass(frozen=True, slots=True)
class Person:
    """A person declined by Polish grammar. A method returns None for a form that is not known."""

    sex: Sex
    origin: Origin
    first_name: str
    family_name: str
    pet_name: str | None = None
    profile: Profile = "extended"
    middle_name: str | None = None

    @property
    def initial(self) -> str:
        """The first name's initial, with its full stop."""
        return self.first_name[0] + "."

    def first(self, case: Case = Case.nom) -> str | None:
        """Return the first name."""
        return self._form(self.first_name, "first", case)

    def middle(self, case: Case = Case.nom) -> str | None:
        """Return the second given name, if this person has one."""
        return self._form(self.middle_name, "first", case) if self.middle_name else None

    def surname(self, case: Case = Case.nom) -> str | None:
        """Return the surname. Its vocative is the form that follows "Panie" or "Pani"."""
        return self._form(self.family_name, "surname", case)

    def full(self, case: Case = Case.nom) -> str | None:
        """Return the first name and the surname."""
        first, surname = self.first(case), self.surname(case)
        return f"{first} {surname}" if first and surname else None

    def diminutive(self, case: Case = Case.nom) -> str | None:
        """Return what friends call this person, if the first name has such a form."""
        return self._form(self.pet_name, "diminutive", case) if self.pet_name else None

    def adjective(
        self, case: Case = Case.nom, agreement: Agreement = "m", *, possessive: bool = False
    ) -> str | None:
        """Return "gierkowski" from a man's surname, or the possessive "Markowy" or "Zosiny"."""
        stem = self._possessive_stem() if possessive else self._relational_stem()
        if stem is None:
            return None
        ending = _ADJECTIVE_ENDINGS[agreement].split()[list(Case).index(case)]
        if stem.endswith("k") and ending[0] in "ye":
            ending = "i" + ending.removeprefix("y")
        return stem + ending

    def _form(self, name: str, role: Role, case: Case) -> str | None:
        return decline(name, self.sex, role, self.origin, self.profile).get(case)

    def _relational_stem(self) -> str | None:
        dative = self.surname(Case.dat)
        if self.sex is Sex.female or not dative or not dative.isalpha():
            return None
        if dative.endswith("owi"):
            return dative[:-1].lower() + "sk"
        if self.family_name.endswith(("a", "ko")) and self.origin == "polish":
            return self.family_name[:-1].lower() + "owsk"
        return None

    def _possessive_stem(self) -> str | None:
        if self.sex is Sex.male:
            dative = self.first(Case.dat)
            return dative[:-1] if dative and dative.isalpha() and dative.endswith("owi") else None
        is_soft = self.pet_name and self.origin == "polish" and self.pet_name.endswith("ia")
        return self.pet_name[:-1] + "n" if self.pet_name and is_soft else None
