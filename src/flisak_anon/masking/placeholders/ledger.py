"""The book-keeping behind a mapping: giving out placeholders, and noting what each replaced."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from flisak_anon.masking.names.mentions import NameIndex
from flisak_anon.masking.placeholders.people import People
from flisak_anon.masking.placeholders.syntax import ANY_PLACEHOLDER, comparable, placeholder


class Ledger:
    """No step here takes longer as it grows, so one ledger can serve a whole mailbox."""

    def __init__(self, *, exact: bool = True) -> None:
        self._exact = exact
        self.base_forms: dict[str, str] = {}
        self.spellings: dict[tuple[str, str, str], str] = {}  # by kind, comparable value and sex
        self.literals: set[str] = set()
        self.originals: dict[str, list[Sequence[str]]] = {}  # by the masked text's hash
        self._counts: Counter[str] = Counter()
        self._people = People()
        self.names: list[tuple[str, str, str]] = []  # placeholder, name and sex, as they came
        self._names_placed = 0

    def reserve(self, text: str) -> None:
        """Keep the placeholders that a text already holds from being given out."""
        self.literals.update(ANY_PLACEHOLDER.findall(text))

    def assign(self, kind: str, value: str, *, sex: str = "", inflected: bool = False) -> str:
        """Return a value's placeholder; `inflected` looks for the same person in other cases."""
        key = (kind, comparable(kind, value), sex)
        if key not in self.spellings:
            if inflected:
                name, base = self._known_people().place(value, sex, lambda: self._next(kind))
                self.names.append((name, value, sex))
                self._names_placed += 1
            else:
                name, base = self._next(kind), value
            self.spellings[key], self.base_forms[name] = name, base
        return self.spellings[key]

    def remember(self, masked: str, values: Sequence[str]) -> None:
        """Record what each placeholder of a masked text replaced."""
        if self._exact and values:
            self.originals.setdefault(digest_of(masked), []).append(values)

    def name_index(self) -> NameIndex:
        """Return the words of everybody's name."""
        return self._known_people().words

    def _known_people(self) -> People:
        # A loaded mapping meets its people again only now: restoring needs no dictionary.
        for name, written, sex in self.names[self._names_placed :]:
            self._people.place(written, sex, name.__str__)
        self._names_placed = len(self.names)
        return self._people

    def _next(self, kind: str) -> str:
        # Counting up, not on from the highest, so that a huge number in the text changes nothing.
        while True:
            self._counts[kind] += 1
            name = placeholder(kind, self._counts[kind])
            if name not in self.literals and name not in self.base_forms:
                return name


def digest_of(text: str) -> str:
    """Return the hash by which a masked text is recognised."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
