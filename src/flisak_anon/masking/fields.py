"""One part of a document, and what its label says about it."""

import re
from dataclasses import dataclass, field

from flisak_anon.errors import BadInputError
from flisak_anon.masking import kinds
from flisak_anon.masking.findings import Finding, outside
from flisak_anon.masking.names.vocabulary import is_title
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER
from flisak_anon.masking.view import normalise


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


_LONGEST_LABEL = 60
_LABEL_WORD = re.compile(r"[A-Z]+(?=[A-Z][a-z])|[^\W\d_][^\W\d_A-Z]+|[^\W\d_]+")
_NAME_LABEL = re.compile(
    r"\b(?:imi[eę]|imiona|nazwisk[oa]|surname|forename"
    r"|(?:first|last|full|given|family|middle|maiden) ?names?)\b",
    re.IGNORECASE,
)
_BARE_NAME = re.compile(r"\s*+(?:[^\W\d_]++[ .,'’–-]{0,3}+){1,8}\s*+")
_NO_VALUE = re.compile(
    r"\W*+(?:brak(?: danych)?|nie dotyczy|nieznan[aey]|[nb]/?d|n/?a"
    r"|null|none|unknown|true|false)?\W*+",
    re.IGNORECASE,
)
_BETWEEN_PEOPLE = re.compile(r"[;/|&()\n\t]| (?:i|oraz|and|via) |(?<=\w) \w++(,)(?= \w++ \w)")
_WORD = re.compile(r"[^\W_]+")


def context_for(label: str) -> str:
    """Return a label as the words that would stand before its value: "first name: "."""
    if not label:
        return ""
    words = _LABEL_WORD.findall(normalise(label[:_LONGEST_LABEL]).text)
    return " ".join(words) + ": " if words else ""


def implied_kind(context: str, text: str) -> str | None:
    """Return PERSON for a bare value labelled as a name. Patterns read their own labels."""
    return kinds.PERSON if _NAME_LABEL.search(context) and _BARE_NAME.fullmatch(text) else None


def as_whole(text: str, kind: str, identifiers: list[Finding]) -> list[Finding]:
    """Return what is left to hide of a text known to be of this kind, besides its identifiers."""
    if _NO_VALUE.fullmatch(text):
        return []
    if kind == kinds.EMAIL and len(text.split()) == 1 and not PLACEHOLDER.search(text):
        return [Finding(0, len(text), kind)]  # "bounce-jan=example.com@list.example"
    rest = list(outside([Finding(0, len(text), kind)], [found[:2] for found in identifiers]))
    if kind == kinds.PERSON:
        return [name for part in rest for name in _people(text, part)]
    if identifiers and kind in kinds.PATTERN_KINDS:  # "601 234 567 (po południu)"
        rest = [part for part in rest if re.search("[0-9]{4}|[0-9] [0-9]", text[part[0] : part[1]])]
    return [part for part in rest if _WORD.search(text, part.start, part.end)]


def _people(text: str, part: Finding) -> list[Finding]:
    cuts = [
        between.span(between.lastindex or 0)
        for between in _BETWEEN_PEOPLE.finditer(text, part.start, part.end)
    ]
    people = []
    for person in outside([part], cuts):
        words = list(_WORD.finditer(text, person.start, person.end))
        first = next((word for word in words[:-1] if not is_title(word.group())), None)
        if words:
            people.append(person._replace(start=(first or words[-1]).start(), end=words[-1].end()))
    return people
