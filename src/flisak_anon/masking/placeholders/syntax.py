"""What a placeholder looks like. Every module that reads or writes one takes it from here.

A placeholder is a label in angle brackets, `<PERSON_1>`. Tags may follow the label, to give a
person's sex, the grammatical case and the part of the name: `<PERSON_1:f:voc:first>`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple, Self

from flisak_anon.languages.grammar import SEX_LETTERS, Case, Sex, letter_of
from flisak_anon.languages.packs import read_tables
from flisak_anon.masking import kinds
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.rewriting import Rewritten

Part = Literal["first", "last"]
_PARTS: dict[str, Part] = {"first": "first", "last": "last"}

# These hold no capturing group, so that they can stand inside other patterns.
KIND = r"[A-Z][A-Z0-9_]{0,40}"  # PERSON, or a user's own: EMPLOYEE_ID, ISO_9001
LABEL = rf"{KIND}_[0-9]++"  # PERSON_1
TAG = "|".join([*SEX_LETTERS, *Case, *_PARTS])
PLACEHOLDER = re.compile(rf"<{LABEL}(?::(?:{TAG})){{0,3}}>")  # <PERSON_1>, <PERSON_1:f:gen>
_TAGGED = re.compile(rf"<({LABEL})(?::(?:{TAG})){{1,3}}>")


class Tags(NamedTuple):
    """The grammar that a placeholder states. `part` is None for the whole name."""

    sex: Sex | None = None
    case: Case | None = None
    part: Part | None = None

    @classmethod
    def read(cls, words: Iterable[str]) -> Self:
        """Read tags in any order, also when they are spelt out: "genitive", "female"."""
        sex = case = part = None
        for word in map(str.lower, words):
            sex = next((one for one in Sex if one.startswith(word)), sex)
            case = next((one for one in Case if word.startswith(one[:3])), case)
            part = _PARTS.get(word, part)
        return cls(sex, case, part)


def placeholder(kind: str, number: int) -> str:
    """Return, say, <PERSON_1>."""
    return f"<{kind}_{number}>"


def with_tags(plain: str, tags: Tags) -> str:
    """Turn <PERSON_1> into <PERSON_1:f:gen>. A tag that is not known is left out."""
    return ":".join(filter(None, [plain[:-1], letter_of(tags.sex), tags.case, tags.part])) + ">"


def without_tags(text: str) -> str:
    """Return a text with the tags of all its placeholders removed."""
    return _TAGGED.sub(r"<\1>", text)


def label_of(written: str) -> str:
    """Return PERSON_1 for <PERSON_1:f:gen>."""
    return written[1:-1].partition(":")[0]


def placeholder_kind(written: str) -> str:
    """Return PERSON for <PERSON_1:f:gen>."""
    return label_of(written).rpartition("_")[0]


def is_kind_name(name: str) -> bool:
    """Say whether a name can stand in a placeholder: capitals, digits and underscores."""
    return re.fullmatch(KIND, name) is not None


def comparable(kind: str, value: str) -> str:
    """Return what two spellings of one value have in common. Stored mappings hold the result."""
    if kind == kinds.SECRET:  # Passwords that differ in one capital are two passwords.
        return value
    value = value.casefold()
    if kind == kinds.EMAIL:
        return "".join(value.split()).replace("%40", "@")
    if kind == kinds.PHONE and (digits := re.sub("[^0-9]+", "", value.removeprefix("%2b"))):
        prefix = _home_prefix(kind).match(digits)
        return digits[prefix.end() :] if prefix else digits.removeprefix("00")
    if kind in kinds.PATTERN_KINDS and kind not in (kinds.IP, kinds.LOGIN):
        return _home_prefix(kind).sub("", re.sub(r"[\W_]+", "", value), count=1)
    return " ".join(value.split())


@cache
def _home_prefix(kind: str) -> re.Pattern[str]:
    """Match the country's code that people leave out at home, as the packs give it."""
    tables = (table.get("home_prefixes", {}) for table in read_tables("identifiers").values())
    prefixes = "|".join(table[kind] for table in tables if kind in table)
    never = "(?!)"
    return re.compile(rf"\A(?:{prefixes or never})")


def with_placeholders(text: str, findings: Sequence[Finding]) -> Rewritten:
    """Replace findings for a model to read; equal values share a number."""
    taken = set(PLACEHOLDER.findall(text))
    counts: Counter[str] = Counter()
    known: dict[tuple[str, str], str] = {}
    edits = []
    for finding in findings:
        start, end, kind = finding.start, finding.end, finding.kind
        key = (kind, comparable(kind, text[start:end]))
        while key not in known:
            counts[kind] += 1
            if placeholder(kind, counts[kind]) not in taken:
                known[key] = placeholder(kind, counts[kind])
        edits.append((start, end, known[key]))
    return Rewritten(text, edits)
