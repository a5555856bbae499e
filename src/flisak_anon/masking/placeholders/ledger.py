"""The book-keeping behind a mapping: giving out placeholders, and noting what each stands for."""

from collections import Counter
from collections.abc import Iterable

from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.names.mentions import NameIndex
from flisak_anon.masking.placeholders.inflection import Inflection
from flisak_anon.masking.placeholders.originals import Originals
from flisak_anon.masking.placeholders.people import People, Person
from flisak_anon.masking.placeholders.respelling import find_placeholders
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, comparable, placeholder


class Ledger:
    """The placeholders given out so far. No step slows down as they grow in number."""

    def __init__(self, *, exact: bool = True) -> None:
        self.exact = exact
        self.values: dict[str, str] = {}
        """Each placeholder's value. For a person, ask `base_form`, which keeps it up to date."""
        self.kinds: set[str] = set()
        self.spellings: dict[tuple[str, str], str] = {}
        """The placeholder of each kind and comparable value."""
        self.literals: set[str] = set()
        """What looked like a placeholder in the input."""
        self.wrapped: dict[str, int] = {}
        """For a value that was wrapped, the most lines that it ran over."""
        self.joined: dict[str, str] = {}
        """For a placeholder that is no longer given out, the one that is given in its place."""
        self.people = People()
        self.originals = Originals()
        self._counts: Counter[str] = Counter()
        self._mentioned_again: set[str] = set()
        self._index = NameIndex()
        self._names_indexed = 0

    def reserve(self, text: str) -> bool:
        """Note the placeholders that a text already holds, and say whether it has any.

        An intact one is never given out. A respelt one, such as a column called PHONE_1, is
        never restored.
        """
        found = list(find_placeholders(text, self.kinds))
        for start, end, plain, _, is_sure in found:
            if is_sure:
                written = text[start:end]
                self.literals.add(plain if PLACEHOLDER.fullmatch(written) else written)
        return bool(found)

    def assign(self, kind: str, value: str) -> str:
        """Return a value's placeholder. Equal values share one."""
        key = (kind, comparable(kind, value))
        if key not in self.spellings:
            self.spellings[key] = self._give_out(kind, value)
        return self.joined.get(self.spellings[key], self.spellings[key])

    def group(self, mentions: Iterable[Mention]) -> dict[Mention, Person]:
        """Return the person of each mention in one document."""
        return self.people.group(mentions, self._joined_person)

    def assign_person(self, person: Person) -> str:
        """Return a person's placeholder. The first call gives it out."""
        if not person.placeholder:
            first = next(iter(person.mentions))
            # Reference mode numbers a name by its spelling alone, and may have met this one.
            known = self.spellings.get((PERSON, comparable(PERSON, first.name)))
            is_free = known and known not in self.people.numbered
            person.placeholder = known if known and is_free else self._give_out(PERSON, first.name)
            self.people.numbered[person.placeholder] = person
        self._mentioned_again.add(person.placeholder)
        return self.joined.get(person.placeholder, person.placeholder)

    def join(self, keep: str, other: str) -> None:
        """Give out `keep` wherever `other`, or anything joined to it, would be given out."""
        keep, other = self.joined.get(keep, keep), self.joined.get(other, other)
        if keep != other:
            moved = [one for one, target in self.joined.items() if target == other]
            self.joined.update(dict.fromkeys([*moved, other], keep))

    def base_form(self, plain: str) -> str | None:
        """Return what a placeholder stands for. A name is worked out only when it is asked for."""
        if plain in self._mentioned_again:
            self.values[plain] = Inflection(self.people.numbered[plain]).base_form
            self._mentioned_again.discard(plain)
        return self.values.get(plain)

    def name_index(self) -> NameIndex:
        """Return the words of everybody's name."""
        for name in self.people.names[self._names_indexed :]:
            self._index.add(name)
        self._names_indexed = len(self.people.names)
        return self._index

    def _joined_person(self, person: Person) -> Person:
        return self.people.numbered.get(self.joined.get(person.placeholder, ""), person)

    def _give_out(self, kind: str, value: str) -> str:
        # Counting up, not on from the highest, so that a huge number in the text changes nothing.
        while True:
            self._counts[kind] += 1
            new = placeholder(kind, self._counts[kind])
            if new not in self.literals and new not in self.values:
                self.values[new] = value
                self.kinds.add(kind)
                return new
