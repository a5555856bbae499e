"""The ways in which a person's name is written. A form is a style in a grammatical case."""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from flisak_anon.training.generator.names import Case, Named, Sex

# The only forms that the profile 0.1.0 writes.
REFERENCE_FORMS = frozenset(
    [f"full_{case}" for case in Case]
    + [f"first_{case}" for case in ("nom", "acc", "inst", "voc")]
    + [f"diminutive_{case}" for case in ("nom", "gen", "dat", "voc")]
    + [f"surname_{case}" for case in ("nom", "gen", "voc")]
    + ["full_upper_nom", "first_lower_nom", "diminutive_lower_voc"]
    + ["initial_surname_nom", "upper_surname_nom"]
)

# F first name, M middle name or patronymic, D diminutive, S surname, U surname in capitals.
# f, n and s are the initials of F, M and S, and m is any Latin initial.
_STYLES = {
    "full": "F S",
    "first": "F",
    "diminutive": "D",
    "surname": "S",
    "initial_surname": "f. S",
    "upper_surname": "F U",
    "full_upper": "F S",
    "first_lower": "F",
    "diminutive_lower": "D",
    "full_lower": "F S",
    "surname_lower": "S",
    "surname_upper": "S",
    "diminutive_surname": "D S",
    "surname_first": "S F",
    "surname_first_upper": "S F",
    "surname_comma": "S, F",
    "surname_comma_initial": "S, F m.",
    "middle_initial": "F m. S",
    "first_initial": "F s.",
    "initials": "fs",
    "first_upper": "F",
    "full_middle": "F M S",
    "first_middle": "F M",
    "surname_first_middle": "S F M",
    "surname_first_middle_upper": "S F M",
    "surname_first_lower": "S F",
    "upper_surname_first": "U F",
    "surname_initial": "S f.",
    "joined_initial_surname": "f.S",
    "two_initials_surname": "f.n. S",
    "surname_two_initials": "S f.n.",
    "own_middle_initial": "F n. S",
}

# A template asks for a name by its use, such as "formal" in {a.formal}. Each use lists the styles
# that suit it, by weight.
STYLES_BY_USE: dict[str, dict[str, float]] = {
    "any": {
        "full": 32, "first": 27, "diminutive": 13, "surname": 16, "initial_surname": 3,
        "diminutive_surname": 4, "first_initial": 1, "first_lower": 2, "full_lower": 1,
        "surname_lower": 0.5, "diminutive_lower": 0.5,
    },
    "full": {"full": 88, "initial_surname": 5, "middle_initial": 3, "diminutive_surname": 4},
    "first": {"first": 62, "diminutive": 30, "first_lower": 4, "diminutive_lower": 4},
    "given": {"first": 1},
    "nick": {"diminutive": 3, "diminutive_lower": 1},
    "last": {"surname": 60, "surname_upper": 1},
    "title": {"surname": 6, "full": 4},
    "formal": {"full": 80, "full_upper": 8, "upper_surname": 6, "initial_surname": 6},
    "listed": {
        "full": 50, "surname_first": 12, "surname_comma": 14, "surname_comma_initial": 4,
        "full_upper": 5, "surname_first_upper": 3, "upper_surname": 3, "initial_surname": 5,
        "middle_initial": 4,
    },
    "comma": {"surname_comma": 4, "surname_comma_initial": 1},
    "sign": {
        "first": 44, "diminutive": 24, "full": 12, "first_lower": 6, "diminutive_lower": 3,
        "initials": 5, "first_initial": 4, "initial_surname": 2,
    },
}  # fmt: skip

# "Mr" and "Ms" in the seven Polish cases.
_PAN = dict(zip(Case, ("pan", "pana", "panu", "pana", "panem", "panu", "panie"), strict=True))
_PANI = dict(zip(Case, ("pani", "pani", "pani", "panią", "panią", "pani", "pani"), strict=True))
_ATTEMPTS = 4


class WrittenName(NamedTuple):
    """A name as it stands in the text."""

    text: str
    style: str


def write_name(
    rng: Random,
    person: Named,
    styles: Mapping[str, float],
    case: Case,
    allows: Callable[[str], bool] = bool,
) -> WrittenName | None:
    """Write a name in one of the styles, by weight, or return None if no such form is known."""
    by_chance = rng.choices(list(styles), list(styles.values()), k=_ATTEMPTS)
    for style in (*by_chance, *styles):
        if allows(style) and (text := _in_style(rng, person, style, case)):
            return WrittenName(text, style)
    return None


def _in_style(rng: Random, person: Named, style: str, case: Case) -> str | None:
    parts = []
    for symbol in _STYLES[style]:
        part: str | None = symbol
        if symbol in "Ff":
            part = person.first(case)
        elif symbol in "SsU":
            part = person.surname(case)
        elif symbol in "Mn":
            part = person.middle(case)
        elif symbol == "D":
            part = person.diminutive(case)
        elif symbol == "m":
            part = rng.choice("ABCDEFGHJKLMPRSTW")
        if part is None:
            return None
        parts.append(part[0] if symbol in "fns" else part.upper() if symbol == "U" else part)
    text = "".join(parts)
    if style.endswith("_upper"):
        return text.upper()
    return text.lower() if style.endswith("_lower") else text


def title_of(rng: Random, person: Named, case: Case, language: str) -> str:
    """Return a courtesy or professional title that agrees with the person. It is never labelled."""
    male = person.sex is Sex.male
    if language == "en":
        courtesy = ("Mr.", "Mr.", "Mr", "Mr.") if male else ("Ms.", "Ms", "Mrs.", "Miss")
        return rng.choice((*courtesy, "Dr.", rng.choice(("Dr", "Prof.", "Professor"))))
    if case is not Case.voc and rng.random() < 0.2:
        doctor = "dr." if male and case is not Case.nom else "dr"
        return rng.choice((doctor, "mec.", "prof.", "inż.", "dyr.", "red."))
    return (_PAN if male else _PANI)[case]
