"""What the three routes do, from the body of a request to its response. Nothing is kept."""

import base64
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from starlette.responses import Response

from flisak_anon.documents.in_memory import rewrite_bytes
from flisak_anon.documents.limits import PastLimitError
from flisak_anon.documents.registry import FORMATS, Format
from flisak_anon.documents.settings import Settings
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.masking.fields import Field
from flisak_anon.masking.options import Options
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.placeholders.restoring import put_back
from flisak_anon.service.bodies import read_form, read_json
from flisak_anon.service.capacity import Limits
from flisak_anon.service.corrections import Corrector
from flisak_anon.service.passages import ReviewedMasker, what_was_found
from flisak_anon.service.responses import json_response
from flisak_anon.service.schema import Json, MaskingChoices, MaskRequest, RestoreRequest

# A short reply that repeats the placeholder of a long value could otherwise fill the memory.
_MOST_GROWTH = 4


class Operations:
    """Answers requests with one loaded model. Several threads may call it at once."""

    def __init__(self, anonymiser: Anonymiser, limits: Limits) -> None:
        self._anonymiser = anonymiser
        self._longest_text = limits.text_characters
        self._most_passages = limits.passages
        self._variant = lru_cache(maxsize=32)(self._new_variant)

    def mask(self, body: bytes) -> Response:
        """Answer `POST /v1/mask`."""
        request = read_json(body, MaskRequest)
        _check_length("The text", len(request.text), self._longest_text)
        corrector = self._corrector(request)
        (result,) = corrector.mask([Field(request.text)], [0])
        corrector.finish()
        mapping = corrector.mapping.to_dict()
        return json_response({"text": result.text, **what_was_found(result), "mapping": mapping})

    def restore(self, body: bytes) -> Response:
        """Answer `POST /v1/restore`."""
        request = read_json(body, RestoreRequest)
        _check_length("The text", len(request.text), self._longest_text)
        mapping = Mapping.from_dict(request.mapping)
        replacements = mapping.replacements(request.text, inflect=request.inflect)
        added = sum(len(value or "") for _, _, value in replacements)
        _check_length("The restored text", added, _MOST_GROWTH * self._longest_text)
        restored = put_back(request.text, replacements)
        return json_response({"text": restored, "unknown": restored.unknown})

    def mask_document(self, content_type: str, body: bytes) -> Response:
        """Answer `POST /v1/documents`."""
        request, given_name = read_form(body, content_type)
        corrector = self._corrector(request)
        keeps = "spans" in request.include or "labels" in request.include
        masker = ReviewedMasker(self._anonymiser, corrector, self._most_passages if keeps else None)
        settings = Settings(format=request.format, keep_attachments=request.keep_attachments)
        document = rewrite_bytes(request.file, settings, masker, name=given_name)
        corrector.finish()
        assert document.format is not None
        name, media_type = _name_and_type(document.format, given_name)
        summary = document.summary
        if not request.include:
            headers = {
                # A client must be able to tell a masked JSON file from a response with `include`.
                "Content-Type": media_type.replace("application/json", "application/octet-stream"),
                "Content-Disposition": f'attachment; filename="{name}"',
                "Attachments-Removed": str(summary.attachments_removed),
            }
            return Response(document.content, headers=headers)
        response: Json = {
            "content": base64.b64encode(document.content).decode(),
            "name": name,
            "media_type": media_type,
            "format": document.format,
            "attachments_removed": summary.attachments_removed,
            "attachments_kept": summary.attachments_kept,
        }
        if "spans" in request.include:
            response["passages"] = masker.passages(document.format)
        if "mapping" in request.include:
            response["mapping"] = corrector.mapping.to_dict()
        if "labels" in request.include:
            response["labels"] = masker.labels(document.format)
        return json_response(response)

    def _corrector(self, request: MaskingChoices) -> Corrector:
        kinds = tuple(request.kinds or self._anonymiser.options.kinds)
        mapping = Mapping() if request.mapping is None else Mapping.from_dict(request.mapping)
        return Corrector(self._variant(kinds, request.grammar), mapping, request.corrections)

    def _new_variant(self, kinds: tuple[str, ...], grammar: bool) -> Anonymiser:
        """Return an anonymiser that shares the model, the lists and the patterns."""
        options: dict[str, Any] = {
            **vars(self._anonymiser.options),
            "kinds": kinds,
            "grammar": grammar,
        }
        return Anonymiser(self._anonymiser.classifier, Options(**options))


def _check_length(what: str, length: int, limit: int) -> None:
    if length > limit:
        raise PastLimitError(
            f"{what} has more than {limit:,} characters, which is the limit.",
            "Split it, and send the parts with one mapping.",
        )


def _name_and_type(format_: Format, given_name: str) -> tuple[str, str]:
    """Return the masked file's name, which keeps only a known extension, and its media type."""
    entry = FORMATS[format_]
    extension = PurePath(given_name).suffix.lower()
    if extension not in entry.extensions:
        extension = entry.extensions[0]
    media_type = "text/plain" if format_ == Format.TEXT else entry.media_types[0]
    return f"masked{entry.output_extension or extension}", entry.output_media_type or media_type
