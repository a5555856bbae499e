"""Which mentions are one person, in whatever case the name stands and however much of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from flisak_anon.languages.grammar import Sex
from flisak_anon.languages.morphology import unaccented
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.identity import Identity, Mention, Word, every_identity, parse
from flisak_anon.masking.placeholders.syntax import comparable

# A bare name is compared with no more people than this, which keeps the time linear.
_MOST_NAMESAKES = 6


@dataclass(eq=False, repr=False)
class Person:
    """Somebody's mentions, in the order they were met. The dictionaries serve as ordered sets."""

    placeholder: str = ""
    mentions: dict[Mention, None] = field(default_factory=dict)
    parts: dict[Mention, None] = field(default_factory=dict)
    """The bare surnames and first names that were taken to be this person."""
    identities: set[Identity] = field(default_factory=set)
    """What all the mentions leave possible."""

    @property
    def words(self) -> tuple[Word, ...]:
        """The words of the first mention."""
        return parse(next(iter(self.mentions))).words


def parts_of(identity: Identity, words: Sequence[Word]) -> Iterator[tuple[Identity, list[int]]]:
    """Yield each bare name that could stand for an identity, with the positions of its words.

    Those are the first names, the surname and each of its barrels, also without their accents.
    """
    for _, unit in groupby(range(len(words)), lambda position: words[position].unit):
        whole = list(unit)
        declinable = [[position] for position in whole if not words[position].is_fixed]
        for positions in [whole, *declinable] if len(whole) > 1 else declinable:
            lemmas = tuple(identity.lemmas[position] for position in positions)
            yield Identity(identity.sex, lemmas), positions
            yield Identity(identity.sex, tuple(map(unaccented, lemmas))), positions


class _PartIndex:
    """Finds the people with a full name whom a bare name fits."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.waiting = list(people)
        self._people: dict[Identity, dict[Person, None]] = {}

    def fitting(self, bare: Mention) -> list[Person]:
        while self.waiting:
            person = self.waiting.pop()
            for part in _bare_names(person):
                self._people.setdefault(part, {})[person] = None
        # "Aleksandra" is a form of Aleksander only where nobody is called Aleksandra.
        return self._with(parse(bare).identities) or self._with(every_identity(bare))

    def _with(self, parts: Iterable[Identity]) -> list[Person]:
        found = {
            person: None
            for part in parts
            for person in islice(self._people.get(part, ()), _MOST_NAMESAKES)
            # Later mentions may have ruled out the identity that put the person here.
            if part in _bare_names(person)
        }
        return list(found)


def _bare_names(person: Person) -> set[Identity]:
    words = person.words
    return {part for identity in person.identities for part, _ in parts_of(identity, words)}


class People:
    """Everybody in a mapping. Each mention narrows who a person is, so no chain links two."""

    def __init__(self) -> None:
        self.numbered: dict[str, Person] = {}
        self.names: list[str] = []
        """Each new spelling, in the order it was met."""
        self._by_spelling: dict[tuple[str, Sex | None], Person] = {}
        self._by_identity: dict[Identity, Person] = {}
        self._by_part = _PartIndex()
        self._unparsed: list[Person] = []

    def add_stored(self, person: Person) -> None:
        """Add a person from a stored mapping. Parsing waits, since restoring seldom needs it."""
        self.numbered[person.placeholder] = person
        self._unparsed.append(person)
        for mention in person.mentions:
            self._by_spelling.setdefault(_spelling(mention), person)
            self.names.append(mention.name)

    def group(
        self, mentions: Iterable[Mention], joined: Callable[[Person], Person]
    ) -> dict[Mention, Person]:
        """Return the person of each mention in one document. New people have no placeholder yet.

        `joined` gives the person whom a reviewer has declared somebody to be.
        """
        distinct = list(dict.fromkeys(mentions))
        if distinct:
            self._parse_stored()
        people = {one: self._place(one) for one in distinct if not parse(one).is_bare}
        bare = [one for one in distinct if one not in people]
        present = _PartIndex(dict.fromkeys(people.values()))
        # Every bare name is judged before any gets a number of its own, so order does not matter.
        for mention in bare:
            if person := self._bearer(mention, present, joined):
                person.parts[mention] = None
                people[mention] = person
        return people | {one: self._place(one) for one in bare if one not in people}

    def _bearer(
        self, bare: Mention, present: _PartIndex, joined: Callable[[Person], Person]
    ) -> Person | None:
        """Return the only person whom a bare name fits: in the document, or else in the mapping."""
        fitting = present.fitting(bare)
        if not fitting:
            fitting = self._by_part.fitting(bare)
            fitting = [person for person in fitting if bare in person.parts] or fitting
        fitting = _without_initialled_doubles(fitting)
        if len({joined(person) for person in fitting}) != 1:
            return None
        has_own_number = _spelling(bare) in self._by_spelling or len(self._owners(bare)) == 1
        return None if has_own_number and bare not in fitting[0].parts else fitting[0]

    def _owners(self, mention: Mention) -> set[Person]:
        found = (self._by_identity.get(identity) for identity in parse(mention).identities)
        return {person for person in found if person}

    def _place(self, mention: Mention) -> Person:
        person = self._by_spelling.get(_spelling(mention))
        if person is None:
            owners = self._owners(mention)
            person = owners.pop() if len(owners) == 1 else Person()
            self._by_spelling[_spelling(mention)] = person
            self.names.append(mention.name)
        if mention not in person.mentions:
            person.mentions[mention] = None
            self._learn(person, [mention])
        return person

    def _learn(self, person: Person, mentions: Iterable[Mention]) -> None:
        before = person.identities
        for mention in mentions:
            possible = set(parse(mention).identities)
            person.identities = person.identities & possible or person.identities or possible
        for ruled_out in before - person.identities:
            if self._by_identity.get(ruled_out) is person:
                del self._by_identity[ruled_out]
        # A form that fits two people is a third person, who must not draw their later mentions.
        if not before and self._by_identity.keys().isdisjoint(person.identities):
            self._by_identity.update(dict.fromkeys(person.identities, person))
            if len({word.unit for word in person.words}) > 1:
                self._by_part.waiting.append(person)

    def _parse_stored(self) -> None:
        for person in self._unparsed:
            self._learn(person, person.mentions)
        self._unparsed = []


def _spelling(mention: Mention) -> tuple[str, Sex | None]:
    return comparable(PERSON, mention.name), mention.sex


def _without_initialled_doubles(people: list[Person]) -> list[Person]:
    """Beside Jan Kowalski, "J. Kowalski" is no second person whom "Kowalski" might mean."""

    def abbreviates(short: Person, full: Person) -> bool:
        pairs = [(short.words[end], full.words[end]) for end in (0, -1)]
        return any(len(a.text) == 1 < len(b.text) for a, b in pairs) and all(
            a.text[0] == b.text[0] for a, b in pairs
        )

    return [one for one in people if not any(abbreviates(one, other) for other in people)]
