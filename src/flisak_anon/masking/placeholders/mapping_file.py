"""The mapping on disk."""

import json
from pathlib import Path
from typing import Any, Literal

from flisak_anon.atomic import write_atomically
from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER
from flisak_anon.stored import Strict, read_text

LARGEST_FILE_BYTES = 2**30
_REMEDY = "Give a file written by `mask --mapping` or `Mapping.save`."


class StoredValue(Strict):
    """What a reply gets for a placeholder, and the spellings that get that placeholder again."""

    base_form: str
    spellings: list[str]


class MappingFile(Strict):
    """`texts` maps a masked text's sha256 to what its placeholders replaced, each time it arose."""

    format_version: Literal[1]
    values: dict[str, StoredValue]
    names: list[tuple[str, str, Literal["", "m", "f"], bool]]
    literals: list[str]
    texts: dict[str, list[list[str]]]


def write(path: Path, content: dict[str, Any]) -> None:
    """Write a private file. Unlike pydantic's, this JSON can hold a lone surrogate."""
    text = json.dumps({"format_version": 1, **content}, ensure_ascii=False, indent=1) + "\n"
    try:
        write_atomically(path, text.encode(errors="backslashreplace"), private=True)
    except OSError as error:
        raise BadInputError(f"Cannot write {path}: {error.strerror}.", "Check the path.") from None


def read(path: Path) -> MappingFile:
    """Read a mapping. A refusal names no key, since in a wrong file a key may be a person."""
    text = read_text(path, LARGEST_FILE_BYTES)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        raise BadInputError(f"{path} is not a mapping: it is not JSON.", _REMEDY) from None
    if isinstance(content, dict) and content.get("format_version", 1) != 1:
        raise BadInputError(f"{path} has an unknown format_version.", "Upgrade flisak-anon.")
    try:
        stored = MappingFile.model_validate(content)
    except ValueError:
        stored = None
    if (
        stored is None
        or not all(map(PLACEHOLDER.fullmatch, stored.values))
        or not all(name[0] in stored.values for name in stored.names)
    ):
        raise BadInputError(f"{path} is not a mapping: a key is missing or wrong.", _REMEDY)
    return stored
