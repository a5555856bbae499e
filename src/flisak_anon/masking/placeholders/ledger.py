"""The book-keeping behind a mapping: giving out placeholders, and noting what each replaced."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.names.mentions import NameIndex
from flisak_anon.masking.placeholders.people import People, is_well_cased
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, comparable, placeholder

_INITIAL = re.compile(r"(?<![^\W_])(?<!['’])[^\W_]")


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
        self._initials: set[str] = set()
        self._waiting: dict[str, tuple[str, Mention]] = {}
        self.names: list[tuple[str, str, str, bool]] = []  # each placeholder and mention, in turn
        self._index = NameIndex()
        self._names_placed = self._names_indexed = 0

    def reserve(self, text: str) -> None:
        """Keep the placeholders that a text already holds from being given out."""
        self.literals.update(PLACEHOLDER.findall(text))

    def assign(self, kind: str, value: str) -> str:
        """Return a value's placeholder. Equal values share one."""
        key = (kind, comparable(kind, value), "")
        if key not in self.spellings:
            self.spellings[key] = name = self._next(kind)
            self.base_forms[name] = value
        return self.spellings[key]

    def assign_person(self, mention: Mention) -> str:
        """Return a person's placeholder, which their name has in every grammatical case."""
        key = (PERSON, comparable(PERSON, mention.name), mention.sex)
        known = self.spellings.get(key)
        if known and not _is_better_written(mention.name, self.base_forms[known]):
            return known
        self._meet_loaded_people()
        initials = _initials(mention.name)
        if initials in self._initials:
            self._place_waiting(initials)
            name, base = self._people.place(mention, lambda: known or self._next(PERSON))
        else:
            # Nobody here can be the same person, so the grammar can wait until it is needed.
            name, base = self._next(PERSON), mention.name
            self._initials.add(initials)
            self._waiting[initials] = (name, mention)
        self.spellings[key], self.base_forms[name] = name, base
        self.names.append((name, *mention))
        self._names_placed += 1
        return name

    def settle_base_forms(self) -> None:
        """Put every name in `base_forms` in the nominative."""
        for initials in list(self._waiting):
            self._place_waiting(initials)

    def remember(self, masked: str, values: Sequence[str]) -> None:
        """Record what each placeholder of a masked text replaced."""
        if self._exact and values:
            self.originals.setdefault(digest_of(masked), []).append(values)

    def name_index(self) -> NameIndex:
        """Return the words of everybody's name."""
        for _, written, *_ in self.names[self._names_indexed :]:
            self._index.add(written)
        self._names_indexed = len(self.names)
        return self._index

    def _place_waiting(self, initials: str) -> None:
        if initials in self._waiting:
            name, mention = self._waiting.pop(initials)
            self.base_forms[name] = self._people.place(mention, partial(str, name))[1]

    def _meet_loaded_people(self) -> None:
        # Not on loading, since restoring needs no dictionary.
        for name, written, sex, declined in self.names[self._names_placed :]:
            self._people.place(Mention(written, sex, declined), partial(str, name))
            self._initials.add(_initials(written))
        self._names_placed = len(self.names)

    def _next(self, kind: str) -> str:
        # Counting up, not on from the highest, so that a huge number in the text changes nothing.
        while True:
            self._counts[kind] += 1
            name = placeholder(kind, self._counts[kind])
            if name not in self.literals and name not in self.base_forms:
                return name


def _initials(name: str) -> str:
    return "".join(sorted(_INITIAL.findall(name.casefold())))


def _is_better_written(name: str, base: str) -> bool:
    return (
        name != base and name.lower() == base.lower() and is_well_cased(name) > is_well_cased(base)
    )


def digest_of(text: str) -> str:
    """Return the hash by which a masked text is recognised."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
