"""A language's morphology as far as a table of case endings describes it."""

import re
from collections.abc import Sequence
from typing import Any

from flisak_anon.languages.grammar import SEX_LETTERS, Case, Entry, Paradigm, Reading, Sex

_SHORTEST_STEM = 2


class Morphology:
    """Reads names by the `[endings]` table of a pack's `morphology.toml`.

    A pack that knows more, as Polish does with its dictionary, has a `morphology` module that
    exports a subclass as `MORPHOLOGY_CLASS`. Words are given in lower case.
    """

    ranks_readings = False
    """Whether the first of several readings is likely enough to be written into a reply."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.alphabet = re.compile(f"[{table['alphabet']}]")
        self.never_nominative = tuple(table.get("never_nominative", "").split())
        self._first_names = {
            name: SEX_LETTERS[letter]
            for letter, names in table.get("first_names", {}).items()
            for name in names.split()
        }
        self._rows: dict[str, dict[tuple[str, Sex], set[Case]]] = {}
        for letter, sex in SEX_LETTERS.items():
            for row in table.get(letter, ()):
                self._add_paradigm(row.replace("-", "").split("|"), sex)

    def _add_paradigm(self, columns: list[str], sex: Sex) -> None:
        nominative = columns[0].strip()
        for case, column in zip(Case, columns, strict=False):
            for ending in column.split() or [""]:
                self._rows.setdefault(ending, {}).setdefault((nominative, sex), set()).add(case)

    def has_dictionary(self) -> bool:
        """Say whether `look_up` has a dictionary to ask."""
        return False

    def forget_words(self) -> None:
        """Empty any cache of recently seen words."""

    def look_up(self, word: str) -> Entry:
        """Return the dictionary's entry. A table of endings has none."""
        return Entry()

    def listed_readings(self, word: str) -> tuple[Reading, ...]:
        """Return the readings that a dictionary or a list of names gives."""
        listed = [one for one in self.guess(word) if self._first_names.get(one.lemma) is one.sex]
        # Александра is herself before she is a form of Александр.
        listed = [one for one in listed if one.lemma == word] or listed
        return tuple(one._replace(first_name=True) for one in listed)

    def guess(self, word: str) -> tuple[Reading, ...]:
        """Return the readings that a word's ending allows."""
        may_be_nominative = not word.endswith(self.never_nominative)
        return tuple(
            Reading(word[:cut] + nominative, sex, frozenset(cases))
            for cut in range(_SHORTEST_STEM, len(word) + 1)
            for (nominative, sex), cases in self._rows.get(word[cut:], {}).items()
            if may_be_nominative or word[:cut] + nominative != word
        )

    def family_form(self, lemma: str) -> str:
        """Return the form that a husband's and a wife's surnames share."""
        return lemma

    def decline(self, lemmas: Sequence[str], first: Sequence[bool], sex: Sex) -> list[Paradigm]:
        """Return the sure forms of each word of a name; `first` says which are first names.

        Endings alone do not settle any form but the nominative.
        """
        return [{Case.nom: lemma} for lemma in lemmas]
