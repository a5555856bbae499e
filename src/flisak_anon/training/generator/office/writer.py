"""Fills the templates of the profile `office`, in any language that has a pack."""

import re
from collections.abc import Callable, Mapping
from importlib import import_module
from random import Random

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.training.generator.forms import STYLES_BY_USE, write_name
from flisak_anon.training.generator.names import Case, Named, NamePool
from flisak_anon.training.generator.office.language import Language
from flisak_anon.training.generator.office.people import PeoplePool
from flisak_anon.training.generator.office.values import OFFICE_VALUES, login, name_in_a_file_name
from flisak_anon.training.generator.pools import Pool, load_office_pools
from flisak_anon.training.generator.segments import PERSON, Segment, Segments, plain
from flisak_anon.training.generator.syntax import Slot, parse
from flisak_anon.training.generator.values import email_address
from flisak_anon.training.generator.writer import (
    CASES,
    ENDINGS,
    PRIVATE_LABELS,
    UnwritableError,
    Writer,
    case_of,
)

# The styles that each use has beyond those of the older profiles. A pack may scale any weight.
_MORE_STYLES: dict[str, dict[str, float]] = {
    "any": {"first_middle": 0.3, "full_middle": 1, "surname_first": 1.5, "surname_initial": 0.5},
    "full": {"full_middle": 3, "surname_first": 4, "two_initials_surname": 1, "full_upper": 2},
    "given": {"first": 30, "first_upper": 1, "first_middle": 0.5},
    # The first name and the patronymic, as in a polite Russian or Ukrainian greeting.
    "polite": {"first_middle": 1, "first": 2},
    "last": {"surname_upper": 4, "surname_lower": 1},
    "formal": {"full_middle": 5, "surname_first": 5, "surname_first_middle": 2},
    "listed": {
        "surname_first": 24, "surname_comma": 8, "upper_surname_first": 5, "surname_initial": 4,
        "surname_first_middle": 3, "surname_first_middle_upper": 1, "full_middle": 2,
        "joined_initial_surname": 2, "surname_two_initials": 1, "two_initials_surname": 1,
        "full_lower": 2, "surname_first_lower": 1, "first_initial": 1,
    },
    "sign": {"initials": 1.5, "surname": 3, "joined_initial_surname": 1, "first_upper": 1},
}  # fmt: skip
# These take their middle initial from the Latin alphabet, whatever the script of the name.
_REPLACED_STYLES = {
    "middle_initial": "own_middle_initial",
    "surname_comma_initial": "surname_comma",
}
_MADE_FROM_A_NAME = {"login": login, "file": name_in_a_file_name}
# The group of `ENDINGS` that holds each case's ending.
_ENDING_OF = {Case.nom: r"\1", Case.gen: r"\2", Case.loc: r"\3"}
_LETTERS_AT_THE_END = re.compile(r"[^\W\d_]+$")
_RECASINGS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "caps": lambda text: " ".join(map(_capitalised, text.split(" "))),
    "snake": lambda text: text.replace(" ", "_"),
}
_ENTRIES_TRIED = 12


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class OfficeWriter(Writer):
    """A writer that takes what it knows of a language from its pack, and can leave people out."""

    def __init__(
        self,
        settings: GeneratedMail,
        language: Language,
        names: NamePool,
        people: PeoplePool,
        rng: Random,
    ) -> None:
        self._pack = language
        super().__init__(settings, language.code, names, rng)
        self._people = people
        self._people_kinds = people.kinds_in(language)
        self._styles = {use: _styles_of(use, language) for use in STYLES_BY_USE | _MORE_STYLES}
        self._inflector = import_module(language.inflector) if language.inflector else None
        self._inside_an_entity = False
        self.names_people = True

    def start_text(self, *, names_people: bool) -> None:
        """Forget everyone. Without `names_people`, templates that name anybody are passed over."""
        self._roles = {}
        self.names_people = names_people

    def has(self, pool: str) -> bool:
        """Say whether this language has a pool."""
        return pool in self._pools

    def line_from(self, pools: Mapping[str, float]) -> Segments:
        """Write an entry of one of the pools, by weight, passing over those the language lacks."""
        return self.line(self.pick({name: w for name, w in pools.items() if self.has(name)}))

    def fill(self, source: str) -> Segments:
        """Write one template, then apply the joins, which turn "de Anne" into "d'Anne"."""
        segments: Segments = []
        for segment in super().fill(source):
            if segments and not segments[-1].label:
                segments[-1], segment = self._joined(segments[-1], segment)
            segments.append(segment)
        return [segment for segment in segments if segment.text]

    def _joined(self, left: Segment, right: Segment) -> tuple[Segment, Segment]:
        before, after = left.text, right.text
        for join in self._pack.joins:
            if join.before.match(after) and join.ending.search(before):
                before, after = join.ending.sub(join.becomes, before), after[join.drops :]
                break
        # Masking hides whole words, so a prefix that is written joined belongs to the entity.
        if right.label and self._pack.attached_prefixes:
            prefix = _LETTERS_AT_THE_END.search(before)
            if prefix:
                before, after = before[: prefix.start()], prefix[0] + after
        return Segment(before), Segment(after, right.label, right.form)

    def _load_pools(self) -> dict[str, Pool]:
        return load_office_pools(self._pack.folder)

    def _draw_person(self) -> tuple[Named, str]:
        kind = self.pick(self._people_kinds)
        return self._people.person(self.rng, kind, self._pack), kind

    def _write_slot(self, slot: Slot, out: Segments) -> None:
        if slot.name in OFFICE_VALUES:
            out.append(Segment(OFFICE_VALUES[slot.name](self.rng)))
            return
        if len(slot.name) == 1:
            self._write_person(slot, out)
            return
        start = len(out)
        self._write_entry(slot, out)
        for option in slot.options:
            if option == "cap":
                out[start] = out[start]._replace(text=_capitalised(out[start].text))
            elif recase := _RECASINGS.get(option):
                out[start:] = [
                    segment._replace(text=recase(segment.text)) for segment in out[start:]
                ]

    def _write_entry(self, slot: Slot, out: Segments) -> None:
        pool = self._pools[slot.name]
        entry = self._list_entry(slot) if pool.is_list else self.draw(slot.name)
        if pool.label is None:
            self._write(parse(entry), out)
            return
        was_inside, self._inside_an_entity = self._inside_an_entity, True
        try:
            text = plain(self.fill(entry)) if "{" in entry or "\\" in entry else entry
        finally:
            self._inside_an_entity = was_inside
        self._add(Segment(text, pool.label, "nickname" if pool.label == PERSON else None), out)

    def _list_entry(self, slot: Slot) -> str:
        """Draw entries until one is known in the case and number that the slot asks for."""
        case, plural = case_of(slot), "plural" in slot.options
        for _ in range(_ENTRIES_TRIED):
            entry = self.draw(slot.name)
            if ENDINGS.search(entry):
                if case in _ENDING_OF:
                    return ENDINGS.sub(_ENDING_OF[case], entry)
            elif "any_form" in slot.options and self._inflector:
                return str(self.rng.choice(self._inflector.all_forms(entry)))
            elif case is Case.nom and not plural:
                return entry
            elif self._inflector and (form := self._inflector.inflect(entry, case, plural=plural)):
                return str(form)
        raise UnwritableError

    def _write_person(self, slot: Slot, out: Segments) -> None:
        use = next((option for option in slot.options if option not in CASES), "any")
        if not (self.names_people or self._inside_an_entity or use == "mail"):
            raise UnwritableError
        person, kind = self._person_in(slot.name)
        if use not in self._styles:
            self._write_derived(person, use, out)
            return
        case = case_of(slot)
        name = write_name(self.rng, person, self._styles[use], case)
        if name is None:
            raise UnwritableError
        title_share = {"surname": 1, "full": 0.25}.get(name.style, 0) * self._pack.title_share
        if use == "title" or (use == "any" and self.chance(title_share)):
            self._write_title(person, case, out)
        style = kind if name.style == "full" and kind not in ("polish", "english") else name.style
        self._add(Segment(name.text, PERSON, f"{style}_{case}"), out)

    def _write_title(self, person: Named, case: Case, out: Segments) -> None:
        if titles := self._pack.titles.get(person.sex):
            # A title is one form, or its seven cases with commas between them.
            forms = self.rng.choice(titles).split(",")
            title = forms[list(Case).index(case)] if len(forms) > 1 else forms[0]
            opens = not out or out[-1].text.endswith((". ", "? ", "! ", "\n"))
            is_polite = case is Case.voc or self.chance(0.25)
            out.append(Segment(f"{_capitalised(title) if opens or is_polite else title} "))

    def _write_derived(self, person: Named, use: str, out: Segments) -> None:
        first, surname = person.first() or "", person.surname() or ""
        if use == "file" or (use == "login" and surname[0].isascii()):
            self._add(Segment(_MADE_FROM_A_NAME[use](self.rng, first, surname), PERSON, use), out)
        elif use == "login":
            latin = self._names.person(self.rng, kind="foreign")
            name = login(self.rng, latin.first_name, latin.family_name)
            self._add(Segment(name, PERSON, use), out)
        elif use == "mail" and not surname[0].isascii():
            latin = self._names.person(self.rng, kind="foreign")
            out.append(Segment(email_address(self.rng, latin.first_name, latin.family_name)))
        else:
            super()._write_derived(person, use, out)

    def _add(self, entity: Segment, out: Segments) -> None:
        is_person = entity.label in (PERSON, "nam_adj_person")
        if is_person and not (self.names_people or self._inside_an_entity):
            raise UnwritableError
        if entity.label in PRIVATE_LABELS and not self.settings.addresses_and_dates:
            raise UnwritableError
        out.append(entity)


def _styles_of(use: str, language: Language) -> dict[str, float]:
    released = STYLES_BY_USE.get(use, {})
    older = {_REPLACED_STYLES.get(style, style): w for style, w in released.items()}
    weights = older | _MORE_STYLES.get(use, {})
    scaled = {style: w * language.styles.get(style, 1) for style, w in weights.items()}
    return {style: weight for style, weight in scaled.items() if weight}
