"""The JSON form of a mapping, in a file or in a request.

No refusal here names a key or a value, since in a wrong file either may be a person.
"""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from flisak_anon.atomic import write_atomically
from flisak_anon.errors import BadInputError
from flisak_anon.languages.grammar import ALL_CASES, SEX_LETTERS, Case, letter_of
from flisak_anon.masking.names.identity import Mention
from flisak_anon.masking.placeholders.ledger import Ledger
from flisak_anon.masking.placeholders.originals import Originals
from flisak_anon.masking.placeholders.people import Person
from flisak_anon.masking.placeholders.syntax import LABEL, placeholder_kind
from flisak_anon.stored import Strict, read_text

LARGEST_FILE_BYTES = 2**30
MOST_KINDS = 1000
_REMEDY = "Give a mapping as `mask --mapping`, `Mapping.save` or `Mapping.to_json` wrote it."
_UNTAGGED = re.compile(f"<{LABEL}>")

_SexLetter = Literal["", "m", "f"]
# The placeholder, the name, the sex of its title, whether it may be declined, and the cases that
# its context allows, where none means any.
_StoredMention = tuple[str, str, _SexLetter, bool, list[Case]]
_Turns = Annotated[list[list[str]], Field(min_length=1)]


class StoredValue(Strict):
    """What a reply gets for a placeholder, and the spellings that get that placeholder again."""

    base_form: str
    spellings: list[str]


class MappingFile(Strict):
    """The present format. docs/formats.md explains each key."""

    format_version: Literal[2]
    exact: bool
    values: dict[str, StoredValue]
    names: list[_StoredMention]
    bare_names: list[_StoredMention]
    joined: dict[str, str]
    wrapped: dict[str, Annotated[int, Field(ge=2)]]
    literals: list[str]
    texts: dict[str, dict[str, _Turns]]


class MappingFileV1(Strict):
    """The format of flisak-anon 0.1.0."""

    format_version: Literal[1]
    values: dict[str, StoredValue]
    names: list[tuple[str, str, _SexLetter, bool]]
    literals: list[str]
    texts: dict[str, list[list[str]]]

    def upgraded(self) -> MappingFile:
        """Return the same mapping in the present format."""
        return MappingFile(
            format_version=2,
            exact=True,
            values=self.values,
            names=[(*mention, []) for mention in self.names],
            bare_names=[],
            joined={},
            wrapped=self._wrapped(),
            literals=self.literals,
            texts={digest: {"": turns} for digest, turns in self.texts.items() if turns},
        )

    def _wrapped(self) -> dict[str, int]:
        """Find the wrapped values, which show as two originals that together spell one value."""
        owners = {
            _letters(spelling): placeholder
            for placeholder, value in self.values.items()
            for spelling in (value.base_form, *value.spellings)
        } | {_letters(name): placeholder for placeholder, name, *_ in self.names}
        pairs = (pair for turns in self.texts.values() for one in turns for pair in pairwise(one))
        return {owners[whole]: 2 for pair in pairs if (whole := _letters("".join(pair))) in owners}


def _letters(value: str) -> str:
    return "".join(filter(str.isalnum, value.casefold()))


def dump(ledger: Ledger) -> dict[str, Any]:
    """Return the content of a `MappingFile`, which shares nothing with the ledger."""
    spellings: dict[str, list[str]] = {placeholder: [] for placeholder in ledger.values}
    for (_, spelling), placeholder in ledger.spellings.items():
        spellings[placeholder].append(spelling)
    people = ledger.people.numbered.values()
    return {
        "format_version": 2,
        "exact": ledger.exact,
        "values": {
            placeholder: {"base_form": ledger.base_form(placeholder), "spellings": own}
            for placeholder, own in spellings.items()
        },
        "names": [_row(person, one) for person in people for one in person.mentions],
        "bare_names": [_row(person, one) for person in people for one in person.bare_names],
        "joined": dict(ledger.joined),
        "wrapped": dict(ledger.wrapped),
        "literals": sorted(ledger.literals),
        "texts": {
            digest: {source: list(map(list, turns)) for source, turns in sources.items()}
            for digest, sources in ledger.originals.texts.items()
        },
    }


def _row(person: Person, mention: Mention) -> list[Any]:
    cases = (
        [] if mention.cases == ALL_CASES else [one.value for one in Case if one in mention.cases]
    )
    return [person.placeholder, mention.name, letter_of(mention.sex), mention.declined, cases]


def _mention(row: _StoredMention) -> Mention:
    _, name, sex, declined, cases = row
    return Mention(name, SEX_LETTERS.get(sex), declined, frozenset(cases) or ALL_CASES)


def parse(content: object, source: str = "This") -> Ledger:
    """Validate decoded JSON of any version. No name is parsed, and no dictionary is loaded."""
    stored = _validated(content, source)
    ledger = Ledger(exact=stored.exact)
    for placeholder, value in stored.values.items():
        kind = placeholder_kind(placeholder)
        ledger.values[placeholder] = value.base_form
        ledger.kinds.add(kind)
        ledger.spellings.update({(kind, spelling): placeholder for spelling in value.spellings})
    if len(ledger.kinds) > MOST_KINDS:
        raise BadInputError(f"{source} is not a mapping: it has over {MOST_KINDS} kinds.", _REMEDY)
    people = {row[0]: Person(row[0]) for row in stored.names}
    for row in stored.names:
        people[row[0]].mentions[_mention(row)] = None
    for row in stored.bare_names:
        people[row[0]].bare_names[_mention(row)] = None
    for person in people.values():
        ledger.people.add_stored(person)
    ledger.joined, ledger.wrapped = stored.joined, stored.wrapped
    ledger.literals = set(stored.literals)
    ledger.originals = Originals(stored.texts)
    return ledger


def _validated(content: object, source: str) -> MappingFile:
    version = content.get("format_version", 2) if isinstance(content, dict) else 2
    if version not in (1, 2):
        raise BadInputError(f"{source} has an unknown format_version.", "Upgrade flisak-anon.")
    try:
        if version == 1:
            stored = MappingFileV1.model_validate(content).upgraded()
        else:
            stored = MappingFile.model_validate(content)
    except ValidationError as error:
        place = error.errors(include_input=False)[0]["loc"]
        wrong = str(place[0]) if place and place[0] in MappingFile.model_fields else "a key"
    else:
        if not (wrong := _inconsistent_key(stored)):
            return stored
    raise BadInputError(f"{source} is not a mapping: {wrong} is missing or wrong.", _REMEDY)


def _inconsistent_key(stored: MappingFile) -> str:
    """Return the first key that speaks of a placeholder which the mapping lacks, or ""."""
    known, people = stored.values.keys(), {row[0] for row in stored.names}
    targets = set(stored.joined.values())
    holds = {
        "values": all(map(_UNTAGGED.fullmatch, known)),
        "names": people <= known,
        "bare_names": {row[0] for row in stored.bare_names} <= people,
        "joined": stored.joined.keys() | targets <= known and targets.isdisjoint(stored.joined),
        "wrapped": stored.wrapped.keys() <= known,
    }
    return next((key for key, is_right in holds.items() if not is_right), "")


def encode(content: dict[str, Any]) -> str:
    """Return compact JSON. Escapes let it hold a lone surrogate, which UTF-8 cannot."""
    return json.dumps(content, separators=(",", ":"))


def decode(text: str | bytes, source: str = "This") -> object:
    """Read JSON of bounded size."""
    if len(text) > LARGEST_FILE_BYTES:
        raise BadInputError(f"{source} is larger than a mapping may be, 1 GiB.", _REMEDY)
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError):
        raise BadInputError(f"{source} is not a mapping: it is not JSON.", _REMEDY) from None


def write(path: Path, content: dict[str, Any]) -> None:
    """Write a private file that a person can read."""
    text = json.dumps(content, ensure_ascii=False, indent=1) + "\n"
    try:
        # A lone surrogate becomes \udcf1, which is its escape in JSON too.
        write_atomically(path, text.encode(errors="backslashreplace"), private=True)
    except OSError as error:
        raise BadInputError(f"Cannot write {path}: {error.strerror}.", "Check the path.") from None


def read(path: Path) -> Ledger:
    """Read a saved mapping."""
    return parse(decode(read_text(path, LARGEST_FILE_BYTES), str(path)), str(path))
