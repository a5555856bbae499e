"""JSON, edited token by token, so that all else stays exactly as it was written."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft, ReadRecord, Render
from flisak_anon.documents.escapes import apply_edits
from flisak_anon.documents.formats.joined_words import JOINED_WORDS, may_hold_name
from flisak_anon.documents.formats.json_labels import contexts_of
from flisak_anon.documents.tables import read_cell
from flisak_anon.errors import BadInputError
from flisak_anon.masking.field_labels import is_bare_label
from flisak_anon.masking.rewriting import Edit

# A string with its quotes, or a number.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*')
# Data frames write a column of whole numbers with a gap in it as 601234567.0.
_IDENTIFIER = re.compile(r"(\d{7,34})(?:\.0+)?")
# created_at, $ref, @odata.context
_VARIABLE = re.compile(r"[$@_]*[a-ząćęłńóśźż][\w.-]*")
_NOT_BRACKETS = bytes(set(range(256)) - set(b'[]{}"'))


class InvalidJsonError(BadInputError):
    """The text is not JSON."""


def read_json(draft: Draft, source: str, label: str = "", *, first_line: int = 1) -> Render:
    """Read one JSON value: its strings, its keys, and numbers long enough to identify someone."""
    contexts = contexts_of(_parsed(source, first_line), label)
    # Where each token that was read starts, its render, and the object that it is a key of.
    parts: list[tuple[int, Render, int | None]] = []
    schema_keys: dict[str, Render] = {}
    for token, context in zip(_TOKEN.finditer(source), contexts, strict=True):
        text = _decoded(token[0])
        if isinstance(context, int):
            if not is_bare_label(text):
                parts.append((token.start(), _read_key(draft, text, schema_keys), context))
        elif text.strip():
            parts.append((token.start(), read_cell(draft, text, context), None))
    return lambda: apply_edits(source, _edits(source, parts))


def json_lines(lines: Iterable[str], columns: Sequence[str]) -> Iterator[ReadRecord]:
    """Yield a reader of each line of JSON Lines, which has no `columns` to choose from."""
    return (partial(_read_line, number, line) for number, line in enumerate(lines, 1))


def _read_line(number: int, line: str, draft: Draft) -> Render:
    draft.place = f"Line {number}"
    record = line.rstrip()
    value = read_json(draft, record, first_line=number) if record else str
    return lambda: value() + line[len(record) :]


def _read_key(draft: Draft, key: str, schema_keys: dict[str, Render]) -> Render:
    """Read a key. The keys of a schema come again in every record, and are read only once."""
    if key in schema_keys:
        return schema_keys[key]
    # A key that looks like a variable's name nearly always belongs to the schema, and must stay.
    is_variable = _VARIABLE.fullmatch(key)
    render = draft.text(key, JOINED_WORDS, read=may_hold_name if is_variable else True)
    if (is_variable or key.isalpha()) and (draft.restoring or not may_hold_name(key)):
        schema_keys[key] = render
    return render


def _edits(source: str, parts: list[tuple[int, Render, int | None]]) -> Iterator[Edit]:
    edited_keys: dict[int, set[str]] = {}
    for start, render, container in parts:
        token = _TOKEN.match(source, start)
        assert token is not None
        text = _decoded(token[0])
        if (edited := render()) == text:
            continue
        if container is not None:
            # Two forms of one name get one placeholder, and a parser would keep only the last.
            taken = edited_keys.setdefault(container, set())
            edited += f" ({len(taken) + 1})" if edited in taken else ""
            taken.add(edited)
        # A lone surrogate came from an escape, and can only be written as one.
        escaped = (token[0].isascii() and not text.isascii()) or re.search(
            "[\ud800-\udfff]", edited
        )
        yield Edit(start, token.end(), json.dumps(edited, ensure_ascii=bool(escaped)))


def _decoded(token: str) -> str:
    """Return a string's text, or the digits of a number that may be an identifier."""
    if token[0] != '"':
        return number[1] if (number := _IDENTIFIER.fullmatch(token)) else ""
    return str(json.loads(token, strict=False)) if "\\" in token else token[1:-1]


def _parsed(source: str, first_line: int) -> Any:
    if source.count("[") + source.count("{") > limits.NESTING and _too_deep(source):
        raise limits.past_limit("The JSON", limits.NESTING, "levels of nesting")
    try:
        return json.loads(
            source, strict=False, parse_int=str, parse_float=str, object_pairs_hook=tuple
        )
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
    """Count the open brackets outside strings, without the recursion that parsing would need."""
    # Drop the escapes, then all but brackets and quotes, then the strings. Each bracket that is
    # left becomes +1 or -1, and their running total is the depth.
    unescaped = source.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, _NOT_BRACKETS).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    steps = memoryview(brackets.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"))).cast("b")
    return any(map(limits.NESTING.__lt__, accumulate(steps)))
