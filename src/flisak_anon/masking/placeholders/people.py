"""Which mentions are one person, in whatever case the name stands and however much of it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from flisak_anon.languages.grammar import Sex
from flisak_anon.languages.morphology import opening, unaccented
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.identity import Identity, Mention, Word, every_identity, parse
from flisak_anon.masking.placeholders.syntax import comparable

# A bare name is compared with no more people than this, which keeps the time linear.
_MOST_NAMESAKES = 6
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 8


@dataclass(eq=False, repr=False)
class Person:
    """Somebody's mentions, in the order they were met. The dictionaries serve as ordered sets."""

    placeholder: str = ""
    mentions: dict[Mention, None] = field(default_factory=dict)
    bare_names: dict[Mention, None] = field(default_factory=dict)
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
        self._people: dict[Identity, dict[Person, Identity]] = {}

    def fitting(self, bare: Mention) -> list[Person]:
        while self.waiting:
            person = self.waiting.pop()
            words = person.words
            for identity in person.identities:
                for part, _ in parts_of(identity, words):
                    self._people.setdefault(part, {})[person] = identity
        if not self._people:
            return []
        # "Aleksandra" is a form of Aleksander only where nobody is called Aleksandra.
        return self._with(parse(bare).identities) or self._with(every_identity(bare))

    def _with(self, parts: Iterable[Identity]) -> list[Person]:
        found = {
            person: None
            for part in parts
            for person, identity in islice(self._people.get(part, {}).items(), _MOST_NAMESAKES)
            if identity in person.identities or _still_fits(person, part)
        }
        return list(found)


def _still_fits(person: Person, part: Identity) -> bool:
    """Check again, when later mentions have ruled out the identity that indexed a person."""
    words = person.words
    return any(part == own for one in person.identities for own, _ in parts_of(one, words))


class People:
    """Everybody in a mapping.

    Each mention narrows down who a person may be, so an ambiguous form cannot join two people.
    Parsing is slow, so a name is parsed only once another name opens with the same letters.
    """

    def __init__(self) -> None:
        self.numbered: dict[str, Person] = {}
        self.names: list[str] = []
        """Each new spelling, in the order it was met."""
        self._by_spelling: dict[tuple[str, Sex | None], Person] = {}
        self._by_identity: dict[Identity, Person] = {}
        self._by_part = _PartIndex()
        self._unparsed: dict[str, list[Person]] = {}
        """By opening letters. Those of parsed names stay here, with an empty list."""
        self._stored: list[Person] = []

    def add_stored(self, person: Person) -> None:
        """Add a person from a stored mapping. Indexing waits, since restoring does not need it."""
        self.numbered[person.placeholder] = person
        self.names += [mention.name for mention in person.mentions]
        self._stored.append(person)

    def _add_unparsed(self, person: Person) -> Person:
        for mention in person.mentions:
            self._by_spelling.setdefault(_spelling(mention), person)
            for letters in _openings(mention):
                self._unparsed.setdefault(letters, []).append(person)
        return person

    def group(
        self, mentions: Iterable[Mention], joined: Callable[[Person], Person]
    ) -> dict[Mention, Person]:
        """Return the person of each mention in one document. New people have no placeholder yet.

        `joined` gives the person whom a reviewer has declared somebody to be.
        """
        openings = {mention: _openings(mention) for mention in dict.fromkeys(mentions)}
        if openings:
            for person in self._stored:
                self._add_unparsed(person)
            self._stored = []
        counts = Counter(letters for own in openings.values() for letters in own)
        unlike_any = {
            mention: self._add_unparsed(Person(mentions={mention: None}))
            for mention, own in openings.items()
            if all(counts[letters] == 1 and letters not in self._unparsed for letters in own)
        }
        self.names += [mention.name for mention in unlike_any]
        others = [mention for mention in openings if mention not in unlike_any]
        for mention in others:
            self._parse_waiting(openings[mention])
        return unlike_any | self._group_parsed(others, joined)

    def _parse_waiting(self, openings: Iterable[str]) -> None:
        for letters in openings:
            for person in self._unparsed.get(letters, ()):
                if not person.identities:
                    self._learn(person, person.mentions)
            self._unparsed[letters] = []

    def _group_parsed(
        self, mentions: list[Mention], joined: Callable[[Person], Person]
    ) -> dict[Mention, Person]:
        people = {one: self._place(one) for one in mentions if not parse(one).is_bare}
        bare = [one for one in mentions if one not in people]
        present = _PartIndex(dict.fromkeys(people.values()))
        # Every bare name is judged before any gets a number of its own, so order does not matter.
        for mention in bare:
            if person := self._bearer(mention, present, joined):
                person.bare_names[mention] = None
                people[mention] = person
        return people | {one: self._place(one) for one in bare if one not in people}

    def _bearer(
        self, bare: Mention, present: _PartIndex, joined: Callable[[Person], Person]
    ) -> Person | None:
        """Return the only person whom a bare name fits: in the document, or else in the mapping."""
        fitting = present.fitting(bare)
        if not fitting and self.numbered:
            fitting = self._by_part.fitting(bare)
            fitting = [person for person in fitting if bare in person.bare_names] or fitting
        if len(fitting) > 1:
            fitting = _without_shortened(fitting)
        if len({joined(person) for person in fitting}) != 1:
            return None
        has_own_number = _spelling(bare) in self._by_spelling or len(self._owners(bare)) == 1
        return None if has_own_number and bare not in fitting[0].bare_names else fitting[0]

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
        # A form that fits two people gets a number of its own. It is not indexed, or the later
        # mentions of both would go to it.
        if not before and self._by_identity.keys().isdisjoint(person.identities):
            self._by_identity.update(dict.fromkeys(person.identities, person))
            if len({word.unit for word in person.words}) > 1:
                self._by_part.waiting.append(person)


def _openings(mention: Mention) -> list[str]:
    """Return the first two letters of each word, which all forms of the word share."""
    words = _WORD.findall(mention.name.casefold())[:_MOST_WORDS] or [""]
    # The shortest names may lose their vowel, as Lew does in Lwa.
    shortened = [word[0] + word[-1] for word in words if 2 < len(word) < 5 and word[-2] == "e"]
    return list(dict.fromkeys(opening(word[:2]) for word in [*words, *shortened]))


def _spelling(mention: Mention) -> tuple[str, Sex | None]:
    return comparable(PERSON, mention.name), mention.sex


def _without_shortened(people: list[Person]) -> list[Person]:
    """Drop those who only shorten another's name, and so are no second bearer of it.

    Beside Jan Maria Bąk, such are "J. Bąk", "Jan Bąk" and "jan.bak".
    """
    people = people[: 2 * _MOST_NAMESAKES]
    ends = {
        person: [{one.lemmas[end] for one in person.identities} for end in (0, -1)]
        for person in people
    }
    # What the first and the last word may be shortened to: themselves, unaccented or an initial.
    shortened = {
        person: [{form for one in end for form in (one, unaccented(one), one[0])} for end in own]
        for person, own in ends.items()
    }

    def shortens(short: Person, full: Person) -> bool:
        return all(map(set.intersection, ends[short], shortened[full]))

    def is_shorter_spelling(short: Person, full: Person) -> bool:
        return shortens(short, full) and (
            not shortens(full, short) or len(short.words) < len(full.words)
        )

    return [one for one in people if not any(is_shorter_spelling(one, other) for other in people)]
