"""Putting values back into a reply, which is any text but the masked one itself."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flisak_anon.errors import BadInputError
from flisak_anon.languages.government import REACH, Agreement, ends_clause, governed, is_conjunction
from flisak_anon.languages.grammar import ALL_CASES, Case
from flisak_anon.languages.morphology import is_english
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.placeholders.inflection import Inflection
from flisak_anon.masking.placeholders.ledger import Ledger
from flisak_anon.masking.placeholders.people import Person
from flisak_anon.masking.placeholders.respelling import Occurrence, find_placeholders
from flisak_anon.masking.placeholders.syntax import Tags, placeholder_kind
from flisak_anon.masking.rewriting import Rewritten

MOST_RESTORED_CHARACTERS = 50_000_000
# What stands between the lines of a wrapped value: "\r\n> > ", or the space that unwrapping left.
_INSIDE_A_WRAPPED_VALUE = re.compile(r"[^\S\n]*+(?:\n(?:[^\S\n]|>)*+)?")


class Replacement(NamedTuple):
    """The placeholder from `start` to `end` stands for `value`; None if it is unknown."""

    start: int
    end: int
    value: str | None

    def __repr__(self) -> str:
        return f"Replacement({self.start}, {self.end}, …)"


class Restored(str):
    """A restored text. `unknown` holds the placeholders that were left as they stood."""

    unknown: tuple[str, ...] = ()


def put_back(text: str, replacements: Sequence[Replacement]) -> Restored:
    """Apply replacements in one pass, so that no value is taken for a placeholder."""
    known = [(start, end, value) for start, end, value in replacements if value is not None]
    if sum(len(value) for _, _, value in known) > MOST_RESTORED_CHARACTERS:
        raise BadInputError(
            f"The restored values would pass the limit of {MOST_RESTORED_CHARACTERS:,} characters.",
            "Check that the mapping belongs to this text, or restore the text in parts.",
        )
    restored = Restored(Rewritten(text, known).text)
    unknown = (text[start:end] for start, end, value in replacements if value is None)
    restored.unknown = tuple(dict.fromkeys(unknown))
    return restored


def reply_replacements(text: str, ledger: Ledger, *, inflect: bool) -> list[Replacement]:
    """Return a value for each placeholder of a reply, or None for one that must be listed."""
    found = list(_unwrapped(text, ledger))
    names = _Names(ledger)
    contexts = _contexts(text, found) if inflect else [Agreement()] * len(found)
    replacements = []
    for (start, end, plain, tags, is_sure), context in zip(found, contexts, strict=True):
        written, value = text[start:end], ledger.base_form(plain)
        was_in_the_input = written in ledger.literals or plain in ledger.literals
        if value is None:
            if not is_sure:
                continue
            value = written if was_in_the_input else None
        elif not is_sure or (written != plain and written in ledger.literals):
            value = None
        elif inflect and placeholder_kind(plain) == PERSON:
            value = names.form(plain, tags, context) or value
        replacements.append(Replacement(start, end, value))
    return replacements


def _unwrapped(text: str, ledger: Ledger) -> Iterator[Occurrence]:
    """Yield the placeholders, with those for the lines of one wrapped value as one."""
    held, lines = None, 0
    for found in find_placeholders(text, ledger.kinds):
        if (
            held
            and held.placeholder == found.placeholder
            and lines < ledger.wrapped.get(found.placeholder, 1)
            and held.is_sure
            and _INSIDE_A_WRAPPED_VALUE.fullmatch(text, held.end, found.start)
        ):
            held, lines = held._replace(end=found.end), lines + 1
            continue
        if held:
            yield held
        held, lines = found, 1
    if held:
        yield held


def _contexts(text: str, found: Sequence[Occurrence]) -> list[Agreement]:
    """Return what the sentence requires of each placeholder."""
    contexts = []
    list_start = 0
    for index, (start, end, *_) in enumerate(found):
        nearby = f"{text[max(0, start - REACH) : start]} {text[end : end + REACH]}"
        # The English "do" is no preposition.
        contexts.append(Agreement() if is_english(nearby) else governed(text, start, end))
        gap = text[found[index - 1].end : start].strip(" *_") if index else ""
        if is_conjunction(gap) and ends_clause(text, end):
            # In "z A, B i C." the preposition governs all three; in "z A i B obiecał" it may not.
            shared = Agreement(cases=contexts[list_start].cases)
            contexts[list_start + 1 :] = [shared] * (index - list_start)
        if gap != ",":
            list_start = index
    return contexts


class _Names:
    """Declines the people of one reply, and works out each form once."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._inflections: dict[str, Inflection] = {}
        self._forms: dict[tuple[str, Tags, Agreement], str | None] = {}

    def form(self, plain: str, tags: Tags, context: Agreement) -> str | None:
        """Return the form that the tags, or else the context, ask for. None means the base form."""
        if not (tags.case or tags.part) and context.cases == ALL_CASES:
            return None
        key = (plain, tags, context)
        if key not in self._forms:
            self._forms[key] = _form(self._inflection(plain), tags, context)
        return self._forms[key]

    def _inflection(self, plain: str) -> Inflection:
        if plain not in self._inflections:
            # Reference mode keeps only the name as it was first written.
            stand_in = Person(plain, {Mention(self._ledger.values[plain]): None})
            self._inflections[plain] = Inflection(self._ledger.people.numbered.get(plain, stand_in))
        return self._inflections[plain]


def _form(name: Inflection, tags: Tags, context: Agreement) -> str | None:
    if context.sex and name.sex and context.sex is not name.sex:
        context = Agreement()  # That title is somebody else's: "odpowie Panu <PERSON_1>".
    sex = tags.sex or context.sex
    cases = [tags.case] if tags.case else context.cases
    # After "pana" a name is genitive or accusative, which is plain enough if both are spelt alike.
    forms = {name.form(case, tags.part, sex) for case in cases}
    if len(forms) == 1 and None not in forms:
        return forms.pop()
    return name.form(Case.nom, tags.part, sex) if tags.part else None
