"""One person's name in any grammatical case.

A form is taken from a mention that stood in that case, and otherwise a language pack declines it.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from flisak_anon.languages.grammar import Case, Cases, Paradigm, Sex
from flisak_anon.languages.morphology import guesses, morphologies_of
from flisak_anon.masking.names.identity import (
    Identity,
    Mention,
    ParsedName,
    Word,
    every_identity,
    parse,
)
from flisak_anon.masking.placeholders.people import Person, parts_of
from flisak_anon.masking.placeholders.syntax import Part, Tags

_MOST_MENTIONS = 32  # More spellings than these add nothing to what is known of a name.
_MOST_IDENTITIES = 8


class Inflection:
    """The forms of a person's name, from all that their mentions show."""

    def __init__(self, person: Person) -> None:
        self._person = person
        self._mentions = sorted(islice(person.mentions, _MOST_MENTIONS), key=_preference)
        self._bare_names = sorted(islice(person.bare_names, _MOST_MENTIONS), key=_preference)
        self._template = parse(self._mentions[0])
        """The mention whose capitals, order and punctuation the other forms copy."""
        self._packs = morphologies_of(self._template.words[-1].text) if self._template.words else []
        self._paradigms: dict[Identity, list[Paradigm]] = {}

    @property
    def base_form(self) -> str:
        """The nominative, or the name as it was written where the nominative cannot be told."""
        if self._template.is_nominative:
            return _spell(self._template, [word.text for word in self._template.words])
        if len(self._identities) > 1 and not any(pack.ranks_readings for pack in self._packs):
            return self._template.text
        return _spell(self._template, self._identities[0].lemmas)

    @property
    def sex(self) -> Sex | None:
        """The person's sex, if the name or a title shows it."""
        sexes = {identity.sex for identity in self._identities}
        return sexes.pop() if len(sexes) == 1 else None

    def tags(self, mention: Mention) -> Tags:
        """Return the tags that bring back a mention. Of cases spelt alike, the first is named."""
        positions, cases = self._locate(mention, self._identities[0])
        case = next((case for case in Case if case in cases), None)
        return Tags(self.sex, case, self._part(mention, positions))

    def form(self, case: Case, part: Part | None = None, sex: Sex | None = None) -> str | None:
        """Return a form, or None unless it is the same for everybody whom the name may mean."""
        identities = [one for one in self._identities if one.sex is sex] or self._identities
        part = part if self._positions(part) else None
        if written := self._written(identities[0], case, part):
            return written
        if case is Case.nom:
            return self._declined(identities[0], case, part) if part else self.base_form
        forms = {
            self._written(one, case, part) or self._declined(one, case, part) for one in identities
        }
        return forms.pop() if len(forms) == 1 else None

    @cached_property
    def _identities(self) -> list[Identity]:
        """Return who the person may be, the likeliest first."""
        possible = list(self._template.identities)
        for mention in (*self._mentions, *self._bare_names):
            possible = [one for one in possible if self._match(mention, one)[1]] or possible
        # The dictionary allows a woman called Kowalski, but the ending makes it a man's name.
        sexes = {one.sex for word in self._template.words[-1:] for one in guesses(word.text)}
        possible = ([one for one in possible if one.sex in sexes] or possible)[:_MOST_IDENTITIES]
        if len({identity.lemmas for identity in possible}) == 1:
            return possible
        # Of the nominatives that endings suggest, keep those that decline back into the mentions.
        return [
            identity
            for identity in possible
            if all(self._confirmed(one, identity) for one in self._mentions if one.declined)
        ] or possible

    def _match(self, mention: Mention, identity: Identity) -> tuple[list[int], Cases]:
        """Return which of an identity's words a mention holds, and the cases its endings allow."""
        if mention not in self._person.bare_names:
            cases = parse(mention).identities.get(identity, frozenset())
            return list(range(len(self._template.words))), cases
        readings = every_identity(mention)
        for bare, positions in parts_of(identity, self._template.words):
            if bare in readings:
                return positions, readings[bare]
        return [], frozenset()

    def _confirmed(self, mention: Mention, identity: Identity) -> Cases:
        """Return the cases in which declining an identity gives exactly this mention."""
        positions, cases = self._match(mention, identity)
        name, paradigms = parse(mention), self._decline(identity)
        written = [name.text[word.start : word.end].lower() for word in name.words]
        return frozenset(
            case for case in cases if [paradigms[at].get(case) for at in positions] == written
        )

    def _locate(self, mention: Mention, identity: Identity) -> tuple[list[int], Cases]:
        """Do `_match`, and where an ending fits several cases, keep those that decline alike."""
        positions, cases = self._match(mention, identity)
        return positions, (len(cases) > 1 and self._confirmed(mention, identity)) or cases

    def _part(self, mention: Mention, positions: list[int]) -> Part | None:
        """Say whether a mention is the first name or the surname alone. None is the whole name."""
        if mention not in self._person.bare_names or not positions:
            return None
        return "first" if self._template.words[positions[0]].is_first_name else "last"

    def _positions(self, part: Part | None) -> list[int]:
        """Return which of the template's words make up the first name, the surname or the whole."""
        words = self._template.words
        return [
            position
            for position, word in enumerate(words)
            if part is None
            or (part == "last" and not word.is_first_name)
            or (part == "first" and word.is_first_name and word.unit == words[0].unit)
        ]

    def _written(self, identity: Identity, case: Case, part: Part | None) -> str | None:
        """Return a mention that stood in this case, such as "Janowi Lisowi" for the dative."""
        for mention in self._bare_names if part else self._mentions:
            positions, cases = self._locate(mention, identity)
            if case in cases and self._part(mention, positions) == part:
                return mention.name
        return None

    def _declined(self, identity: Identity, case: Case, part: Part | None) -> str | None:
        """Return the form that the pack gives, or None if it is unsure of any word."""
        paradigms, positions = self._decline(identity), self._positions(part)
        if not positions or any(case not in paradigms[position] for position in positions):
            return None
        words = [self._template.words[position] for position in positions]
        return _spell(self._template, [paradigms[at][case] for at in positions], words)

    def _decline(self, identity: Identity) -> list[Paradigm]:
        if identity not in self._paradigms:
            words, lemmas = self._template.words, identity.lemmas
            paradigms: list[Paradigm] = [{Case.nom: lemma} for lemma in lemmas]
            if self._packs and identity.sex:
                first = [word.is_first_name for word in words]
                paradigms = self._packs[0].decline(lemmas, first, identity.sex)
            self._paradigms[identity] = [
                dict.fromkeys(Case, word.text) if word.is_fixed else paradigm
                for word, paradigm in zip(words, paradigms, strict=False)
            ]
        return self._paradigms[identity]


def _preference(mention: Mention) -> tuple[bool, bool, bool]:
    """Sort "Jan Nowak" before "Jana Nowaka", "jan nowak", "Jan NOWAK" and "Nowak Jan"."""
    name = parse(mention)
    is_in_capitals = any(word.isupper() for word in name.text.split() if len(word) > 2)
    is_reversed = bool(name.words) and name.words[0].start > name.words[-1].start
    return not name.is_nominative, is_in_capitals or not name.text[:1].isupper(), is_reversed


def _spell(template: ParsedName, forms: Sequence[str], words: Sequence[Word] | None = None) -> str:
    """Write lower-case forms in the place of the template's words, or of some of them."""
    text = template.text
    if not template.words:
        return text
    pairs = list(zip(words or template.words, forms, strict=True))
    if "," in text and len({word.is_first_name for word, _ in pairs}) == 2:
        # "Nowicka, Joanna" belongs in a list. In a sentence she is Joanna Nowicka.
        cut = sum(word.is_first_name for word, _ in pairs)
        return f"{_rewrite(text, pairs[:cut])} {_rewrite(text, pairs[cut:])}"
    if len(pairs) < len(template.words):
        return _rewrite(text, pairs)
    return text[: min(template.words).start] + _rewrite(text, pairs, to_the_end=True)


def _rewrite(text: str, pairs: list[tuple[Word, str]], *, to_the_end: bool = False) -> str:
    pairs = sorted(pairs)
    pieces, copied = [], pairs[0][0].start
    for word, form in pairs:
        pieces += [text[copied : word.start], _with_capitals_of(text[word.start : word.end], form)]
        copied = word.end
    if to_the_end:
        pieces.append(text[copied:])
    elif len(pairs[-1][0].text) == 1 and text.startswith(".", copied):  # an initial's full stop
        pieces.append(".")
    return "".join(pieces)


def _with_capitals_of(written: str, form: str) -> str:
    if written.lower() == form:
        return written
    templates = written.ljust(len(form), written[-1])
    cased = "".join(
        letter.upper() if template.isupper() else letter
        for template, letter in zip(templates, form, strict=False)
    )
    return cased[0].upper() + cased[1:]
