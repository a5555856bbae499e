"""One part of a document, and the recogniser for a part that is one value as a whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from flisak_anon.errors import BadInputError
from flisak_anon.languages.packs import phrases
from flisak_anon.masking import kinds
from flisak_anon.masking.field_labels import is_no_value
from flisak_anon.masking.findings import Finding, outside, united
from flisak_anon.masking.names.words import is_title
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER

_WORD = re.compile(r"[^\W_]+")
_MORE_DIGITS = re.compile("[0-9]{4}|[0-9] [0-9]")  # enough to be part of an identifier


@dataclass(frozen=True, slots=True)
class Field:
    """A cell, a header or a paragraph.

    `label` is context that is not output, such as a column's name. `kind` says that the whole
    text is of that kind. With `read` off the model is not asked; all else still applies.
    """

    text: str = field(repr=False)
    label: str = field(default="", repr=False)
    kind: str | None = None
    read: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise BadInputError(
                f"Only text can be masked, not {type(self.text).__name__}.", "Pass a str."
            )
        if self.kind is not None and self.kind not in kinds.ALL_KINDS:
            raise BadInputError(
                f"A field has the unknown kind {self.kind!r}.",
                f"Choose from {', '.join(kinds.ALL_KINDS)}.",
            )


def whole_value(text: str, kind: str, identifiers: Sequence[Finding] = ()) -> list[Finding]:
    """Return what to hide of a text known to be of this kind, besides the identifiers in it."""
    if is_no_value(text):
        return []
    whole = Finding(0, len(text), kind, 1.0, "label")
    literals = [match.span() for match in PLACEHOLDER.finditer(text)]
    if kind == kinds.EMAIL and len(text.split()) == 1 and not literals:
        return [whole]  # In "bounce-jan=example.com@list.example" the person comes first.
    rest = list(outside([whole], united([*literals, *(found[:2] for found in identifiers)])))
    if kind == kinds.PERSON:
        return [name for part in rest for name in _people(text, part)]
    # In "601 234 567 (po południu)", the remark is not part of the number.
    needed = _MORE_DIGITS if (identifiers or literals) and kind in kinds.PATTERN_KINDS else _WORD
    return [part for part in rest if needed.search(text, part.start, part.end)]


def _people(text: str, part: Finding) -> Iterator[Finding]:
    """Cut a list of people into its names, and leave out the titles before each."""
    separators = _between_people().finditer(text, part.start, part.end)
    for person in outside([part], [match.span(match.lastindex or 0) for match in separators]):
        if words := list(_WORD.finditer(text, person.start, person.end)):
            first = next((word for word in words if not is_title(word[0])), words[-1])
            yield person._replace(start=first.start(), end=words[-1].end())


@cache
def _between_people() -> re.Pattern[str]:
    conjunctions = "|".join(sorted(phrases("conjunctions")))
    # The comma of "Jan Lis, Ewa Lis" parts two people, and that of "Lis, Jan" does not.
    return re.compile(rf"[;/|&()\n\t]| (?:{conjunctions}) |(?<=\w) \w++(,)(?= \w++ \w)")
