"""From the bytes of a request to its model.

FastAPI could do this, but it would spool large uploads to disk, parse on the event loop, and quote
the input in its validation errors.
"""

import io
import json
import logging
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from flisak_anon.errors import BadInputError
from flisak_anon.service.responses import RefusalError
from flisak_anon.service.schema import DocumentRequest, Json

_Model = TypeVar("_Model", bound=BaseModel)
_MOST_PARTS = 100
_SEE_SCHEMA = "/openapi.json describes the request."

# Its warnings quote the bytes that it stumbles on.
logging.getLogger("python_multipart").setLevel(logging.CRITICAL + 1)


def read_json(body: bytes, model: type[_Model]) -> _Model:
    """Read a JSON request."""
    return _validated(_decoded(body, "The request"), model)


def read_form(body: bytes, content_type: str) -> tuple[DocumentRequest, str]:
    """Read a form, and return it with the name of its file. Any field may be sent as a file."""
    values: Json = {}
    file_name = ""
    for key, name, content in _parts(body, content_type):
        if key in ("kinds", "include"):
            items = content.decode(errors="replace").split(",")
            if given := [item.strip() for item in items if item.strip()]:
                values.setdefault(key, []).extend(given)
        elif key in values:
            raise BadInputError("The form has a field twice.", "Send one file at a time.")
        elif key == "file":
            values[key], file_name = content, name
        elif key in ("grammar", "keep_attachments") and content:
            values[key] = _decoded(content.lower(), key)
        elif key in ("mapping", "corrections") and content:
            values[key] = _decoded(content, key)
        elif content:
            values[key] = content.decode(errors="replace").lower()
    return _validated(values, DocumentRequest), file_name


def _decoded(content: bytes, what: str) -> object:
    # Not pydantic's parser, which refuses the lone surrogates that JavaScript's strings may hold.
    try:
        return json.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise BadInputError(f"{what} is not JSON in UTF-8.", _SEE_SCHEMA) from None


def _validated(content: object, model: type[_Model]) -> _Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
    path, cause = problem["loc"], problem["msg"].removeprefix("Value error, ")
    if problem["type"] in ("extra_forbidden", "invalid_key"):
        # The last step of the path is the unknown key, which may be anything.
        path, cause = path[:-1], "it has a key that is not known"
    raise BadInputError(f"{'.'.join(map(str, path)) or 'The request'}: {cause}.", _SEE_SCHEMA)


def _parts(body: bytes, content_type: str) -> list[tuple[str, str, bytes]]:
    """Return the key, the file name and the content of each part of a form."""
    media_type, options = parse_options_header(content_type)
    if media_type.lower() != b"multipart/form-data":
        raise RefusalError(
            415, "The request is not multipart/form-data.", "Send a form: curl -F file=@mail.eml"
        )
    parts: list[tuple[str, str, bytes]] = []
    ends: list[None] = []

    def add(key: bytes | None, name: bytes | None, content: bytes | None) -> None:
        if len(parts) == _MOST_PARTS:
            raise BadInputError(f"The form has over {_MOST_PARTS} fields.", _SEE_SCHEMA)
        key_text, name_text = ((one or b"").decode(errors="replace") for one in (key, name))
        parts.append((key_text, name_text, content or b""))

    def add_field(field: Field) -> None:
        add(field.field_name, None, field.value)

    def add_file(file: File) -> None:
        assert isinstance(file.file_object, io.BytesIO)
        add(file.field_name, file.file_name, file.file_object.getvalue())

    try:
        FormParser(
            "multipart/form-data",
            add_field,
            add_file,
            on_end=lambda: ends.append(None),
            boundary=options.get(b"boundary"),
            config={"MAX_MEMORY_FILE_SIZE": len(body)},
        ).write(body)
    except ValueError:
        ends.clear()
    # A form that is cut short may have lost its corrections, and the file would go without them.
    if not ends:
        raise BadInputError("The form is damaged or cut short.", "Send it again.")
    return parts
