"""Fills templates: draws people, list entries and values, and keeps each entity one segment."""

import re
from collections.abc import Mapping
from random import Random
from typing import TypeVar

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.forms import (
    REFERENCE_FORMS,
    STYLES_BY_USE,
    title_of,
    write_name,
)
from flisak_anon.training.generator.names import (
    Case,
    Kind,
    Named,
    NamePool,
    Person,
    Sex,
    is_held_out,
)
from flisak_anon.training.generator.pools import Pool, load_pools
from flisak_anon.training.generator.segments import PERSON, Segment, Segments, plain
from flisak_anon.training.generator.syntax import Choice, Entity, Slot, Template, parse
from flisak_anon.training.generator.values import VALUES, email_address

# The only labels that the profile 0.1.0 writes.
REFERENCE_LABELS = frozenset(
    (PERSON, "nam_org_company", "nam_fac_road", "nam_org_institution", "nam_pro_brand")
)
# Only templates that `addresses_and_dates` lets in have these, under any profile.
PRIVATE_LABELS = ("address", "birth_date")
_SENDER, _RECIPIENT = "s", "r"
CASES = {case.value: case for case in Case}
# A Polish list entry gives its endings as "Warszaw(a,y,ie)": nominative, genitive, locative.
ENDINGS = re.compile(r"\((\w*),(\w*),(\w*)\)")
_ENDING_OF = {"gen": r"\2", "loc": r"\3"}
# The consonant clusters before which "w" becomes "we" (Wrocławiu), and "z" becomes "ze" (Stefanem).
_NEEDS_VOWEL = {
    "w": re.compile(r"[WFwf][bcdfgjklłmnprsśtwz]|[Ll]w"),
    "z": re.compile(r"(?:[Ss]z|[SsZzŚśŹźŻż])[bcćdfgklłmnprtw]"),
}
_ATTEMPTS = 400
_Key = TypeVar("_Key")


class UnwritableError(Exception):
    """The template needs a form that is unknown for this person, or outside this profile."""


def case_of(slot: Slot) -> Case:
    """Return the grammatical case that a slot such as {a.gen} asks for."""
    return next((CASES[option] for option in slot.options if option in CASES), Case.nom)


class Writer:
    """Fills one language's templates.

    A slot of one letter is a *role*, which stands for one person. The sender {s} and the recipient
    {r} stay the same throughout a message. Other roles, such as {a}, are drawn anew for each line.
    """

    def __init__(
        self, settings: GeneratedMail, language: str, names: NamePool, rng: Random
    ) -> None:
        self.settings = settings
        self.language = language
        self.rng = rng
        self._names = names
        self._reference = settings.profile == "0.1.0"
        self._pools = self._load_pools()
        self._undrawn: dict[str, list[str]] = {}
        # Each role's person, with the kind of name that was drawn for them.
        self._roles: dict[str, tuple[Named, str]] = {}
        self._kinds: dict[Kind, float] = {"polish": 1}

    def start_message(self, kinds: dict[Kind, float]) -> None:
        """Forget everyone, and draw people of these kinds, by weight, from now on."""
        self._kinds = kinds
        self._roles = {}

    def forget_other_people(self) -> None:
        """Forget everyone but the sender and the recipient."""
        self._roles = {
            role: who for role, who in self._roles.items() if role in (_SENDER, _RECIPIENT)
        }

    def swap_correspondents(self) -> None:
        """Make the recipient the sender, as in the message that this one answers."""
        self._roles = {_SENDER: self._person_in(_RECIPIENT), _RECIPIENT: self._person_in(_SENDER)}

    def chance(self, share: float) -> bool:
        """Return True this share of the time."""
        return self.rng.random() < share

    def pick(self, weights: Mapping[_Key, float]) -> _Key:
        """Return one key, by weight."""
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def draw(self, pool: str) -> str:
        """Draw an entry without replacement, so that even a short run is varied."""
        if not self._undrawn.get(pool):
            self._undrawn[pool] = list(self._pools[pool].entries(self.settings.split))
            self.rng.shuffle(self._undrawn[pool])
        return self._undrawn[pool].pop()

    def line(self, pool: str) -> Segments:
        """Write an entry of a pool about new people, passing over any that cannot be written."""
        for _ in range(_ATTEMPTS):
            self.forget_other_people()
            try:
                return self.fill(f"{{{pool}}}")
            except UnwritableError:
                continue
        raise RuntimeError(f"no template of {self.language}/{pool} can be written")

    def fill(self, source: str) -> Segments:
        """Write one template about the people drawn so far, or raise UnwritableError."""
        segments: Segments = []
        self._write(parse(source), segments)
        return segments

    def _load_pools(self) -> dict[str, Pool]:
        return load_pools(self.language)

    def _write(self, template: Template, out: Segments) -> None:
        for node in template:
            if isinstance(node, str):
                if node:
                    out.append(Segment(node))
            elif isinstance(node, Slot):
                self._write_slot(node, out)
            elif isinstance(node, Entity):
                self._write_literal(node, out)
            else:
                self._write(self._branch(node), out)

    def _branch(self, choice: Choice) -> Template:
        if choice.role is None:
            return self.rng.choice(choice.branches)
        return choice.branches[self._person_in(choice.role)[0].sex is Sex.female]

    def _write_slot(self, slot: Slot, out: Segments) -> None:
        if slot.name in VALUES:
            out.append(Segment(VALUES[slot.name](self.rng)))
        elif len(slot.name) == 1:
            self._write_person(slot, out)
        else:
            pool, entry = self._pools[slot.name], self.draw(slot.name)
            if pool.is_list and "(" in entry:
                entry = ENDINGS.sub(_ENDING_OF[slot.options[0]] if slot.options else r"\1", entry)
            if pool.label is None:
                self._write(parse(entry), out)
            else:
                form = "nickname" if pool.label == PERSON else None
                self._add(Segment(plain(self.fill(entry)), pool.label, form), out)

    def _write_literal(self, entity: Entity, out: Segments) -> None:
        content: Segments = []
        self._write(entity.content, content)
        text = plain(content)
        if entity.category not in ("first", "surname"):
            self._add(Segment(text, f"nam_{entity.category}"), out)
            return
        # A surname that a template spells out obeys the same hold-out as a drawn one.
        for_training = self.settings.split == "train"
        if entity.category == "surname" and is_held_out(text) == for_training:
            raise UnwritableError
        self._add(Segment(text, PERSON, "common_word"), out)

    def _write_person(self, slot: Slot, out: Segments) -> None:
        person, kind = self._person_in(slot.name)
        case = case_of(slot)
        use = next((option for option in slot.options if option not in CASES), "any")
        if use not in STYLES_BY_USE:
            self._write_derived(person, use, out)
            return

        def allows(style: str) -> bool:
            if self._reference and f"{style}_{case}" not in REFERENCE_FORMS:
                return False
            return style != "middle_initial" or self.language != "pl"

        name = write_name(self.rng, person, STYLES_BY_USE[use], case, allows)
        if name is None:
            raise UnwritableError
        if use == "title" or (use == "any" and self._takes_title(name.style)):
            title = title_of(self.rng, person, case, self.language)
            polite = title.startswith("pan") and (case is Case.voc or self.chance(0.3))
            opens = not out or out[-1].text.endswith((". ", "? ", "! ", "\n"))
            out.append(Segment(f"{title.capitalize() if polite or opens else title} "))
        style = kind if name.style == "full" and kind not in ("polish", "english") else name.style
        self._add(Segment(name.text, PERSON, f"{style}_{case}"), out)

    def _takes_title(self, style: str) -> bool:
        if style == "surname":
            return self.chance(0.65 if self.language == "pl" else 0.35)
        return style in ("full", "first") and self.language == "pl" and self.chance(0.15)

    def _write_derived(self, person: Named, use: str, out: Segments) -> None:
        """Write what is made from a name: an e-mail address or an adjective."""
        first, surname = person.first(Case.nom), person.surname(Case.nom)
        if use == "mail" and first and surname:
            out.append(Segment(email_address(self.rng, first, surname)))
        elif (
            use == "adjective" and isinstance(person, Person) and (adjective := person.adjective())
        ):
            self._add(Segment(adjective, "nam_adj_person", "adjective"), out)
        elif use in ("mail", "adjective"):
            raise UnwritableError
        else:
            raise ValueError(f"a template asks for a name's unknown use {use!r}")

    def _add(self, entity: Segment, out: Segments) -> None:
        allowed = entity.label in REFERENCE_LABELS or entity.label in PRIVATE_LABELS
        if self._reference and (not allowed or entity.form == "nickname"):
            raise UnwritableError
        if self.language == "pl" and out and not out[-1].label:
            before = out[-1].text
            cluster = _NEEDS_VOWEL.get(before[-3:].lstrip().lower().removesuffix(" "))
            if cluster and before.endswith(" ") and cluster.match(entity.text):
                out[-1] = Segment(f"{before[:-1]}e ")
        out.append(entity)

    def _person_in(self, role: str) -> tuple[Named, str]:
        if role not in self._roles:
            self._roles[role] = self._draw_person()
        return self._roles[role]

    def _draw_person(self) -> tuple[Named, str]:
        kind = self.pick(self._kinds)
        return self._names.person(self.rng, kind=kind), kind
