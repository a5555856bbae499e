"""JSON, edited token by token, so that all else keeps its spelling."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft, ReadRecord, Render, rewritten
from flisak_anon.documents.formats.compact_text import WORDS
from flisak_anon.documents.formats.name_words import may_hold_name
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.labels import announces_kind, is_bare_label, kind_under
from flisak_anon.errors import BadInputError

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(
    rf"(?P<key>{_STRING})(?=\s*:)|(?P<string>{_STRING})|(?P<number>-?\d[\d.eE+-]*)"
    r"|(?P<open>[{\[])|(?P<close>[}\]])"
)
# Data frames write a column of whole numbers with a gap in it as 601234567.0.
_IDENTIFIER = re.compile(r"(\d{7,34})(?:\.0+)?")
_VARIABLE = re.compile(r"[$@_]*[a-ząćęłńóśźż][\w.-]*")
# In {"name": "telefon", "value": 601234567}, one member is the label of the other.
_NAMING_KEYS = frozenset({"name", "key", "label", "field", "type", "nazwa", "pole", "typ"})
_VALUE_KEYS = frozenset({"value", "values", "text", "number", "wartosc", "wartość", "numer", "nr"})
_PERSON_KEY = re.compile(r"(?i)from|to|b?cc|sender|recipients?|email_?address|author|person|osoba")
_NOT_BRACKETS = bytes(set(range(256)) - set(b'[]{}"'))


class InvalidJsonError(BadInputError):
    """The text is not JSON."""


@dataclass
class _Container:
    label: str
    key: str = ""
    named: str = ""
    edited_keys: set[str] = field(default_factory=set)

    def label_of(self, value: str = "") -> str:
        if not self.key or self.key.lower() in _VALUE_KEYS:
            return self.named or self.label or self.key
        if self.key.lower() in ("name", "displayname") and _PERSON_KEY.fullmatch(self.label):
            return "full name"
        # {"telefony": {"domowy": …}}: a number of the right shape is what the outer key says.
        if not announces_kind(self.key) and value[-1:].isdigit() and kind_under(self.label, value):
            return self.label
        return self.key


def read_json(draft: Draft, source: str, label: str = "", *, first_line: int = 1) -> Render:
    """Read one JSON value: its strings, its keys, and numbers long enough to identify someone."""
    _check(source, first_line)
    parts: list[tuple[int, int, Render]] = []
    stack = [_Container(label)]
    for token in _TOKEN.finditer(source):
        container, render = stack[-1], None
        match token.lastgroup:
            case "open":
                stack.append(_Container(container.label_of()))
            case "close":
                stack.pop()
            case "key":
                container.key = _decoded(token[0])
                render = _read_key(draft, token[0], container)
            case "string":
                text = _decoded(token[0])
                if container.key.lower() in _NAMING_KEYS and announces_kind(text):
                    container.named = text
                value = read_value(draft, text, container.label_of(text))
                render = partial(_spelt, token[0], text, value)
            case _ if number := _IDENTIFIER.fullmatch(token[0]):
                value = read_value(draft, number[1], container.label_of(number[1]))
                render = partial(_spelt, token[0], number[1], value)
        if render:
            parts.append((token.start(), token.end(), render))
    return rewritten(source, parts)


def json_lines(lines: Iterable[str], columns: Sequence[str]) -> Iterator[ReadRecord]:
    """Yield a reader of each line of JSON Lines, which has no `columns` to choose from."""
    return (partial(_read_line, number, line) for number, line in enumerate(lines, 1))


def _read_line(number: int, line: str, draft: Draft) -> Render:
    draft.place = f"Line {number}"
    record = line.rstrip()
    value = read_json(draft, record, first_line=number) if record else str
    return lambda: value() + line[len(record) :]


def _read_key(draft: Draft, token: str, container: _Container) -> Render | None:
    key, taken = container.key, container.edited_keys
    if is_bare_label(key):
        return None
    # A key that is spelt like a variable is nearly always the schema's, which must survive.
    edited = draft.text(key, WORDS, read=may_hold_name if _VARIABLE.fullmatch(key) else True)

    def unique() -> str:
        # Two forms of one name get one placeholder, and a parser would keep only the last.
        text = candidate = edited()
        if text != key:
            if text in taken:
                candidate = f"{text} ({len(taken) + 1})"
            taken.add(candidate)
        return candidate

    return partial(_spelt, token, key, unique)


def _decoded(token: str) -> str:
    return str(json.loads(token, strict=False)) if "\\" in token else token[1:-1]


def _spelt(token: str, text: str, render: Render) -> str:
    if (edited := render()) == text:
        return token
    # A lone surrogate came from an escape, and can only be written as one.
    escaped = (token.isascii() and not text.isascii()) or re.search("[\ud800-\udfff]", edited)
    return json.dumps(edited, ensure_ascii=bool(escaped))


def _check(source: str, first_line: int) -> None:
    if source.count("[") + source.count("{") > limits.JSON_NESTING and _too_deep(source):
        raise limits.past_limit("The JSON", limits.JSON_NESTING, "levels of nesting")
    try:
        json.loads(source, strict=False, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        several = error.msg == "Extra data" and error.lineno > 1
        raise InvalidJsonError(
            f"Line {line}, column {error.colno} is not valid JSON: {error.msg}.",
            "For one value a line, pass --format jsonl."
            if several
            else "Correct it, or mask it as plain text with --format text.",
        ) from None


def _too_deep(source: str) -> bool:
    unescaped = source.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, _NOT_BRACKETS).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    steps = memoryview(brackets.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"))).cast("b")
    return any(map(limits.JSON_NESTING.__lt__, accumulate(steps)))
