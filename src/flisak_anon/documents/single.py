"""One document in memory."""

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flisak_anon.documents.editors import Editor, Masker, Restorer
from flisak_anon.documents.settings import Format, Settings
from flisak_anon.documents.streams import rewrite
from flisak_anon.documents.summary import Summary

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.placeholders.mapping import Mapping


@dataclass(frozen=True)
class Document:
    """A masked or restored document, in the format and encoding that it came in."""

    content: bytes = field(repr=False)
    summary: Summary


def mask_bytes(
    content: bytes,
    anonymiser: "Anonymiser",
    settings: Settings,
    *,
    mapping: "Mapping | None" = None,
) -> Document:
    """Mask a document of `settings.format`. A `mapping` is carried on, and can restore it."""
    return _rewritten(content, settings, Masker(anonymiser, mapping))


def restore_bytes(content: bytes, mapping: "Mapping", settings: Settings) -> Document:
    """Restore a document of `settings.format`. The summary lists unknown placeholders."""
    return _rewritten(content, settings, Restorer(mapping))


def _rewritten(content: bytes, settings: Settings, editor: Editor) -> Document:
    target = io.BytesIO()
    rewrite(io.BytesIO(content), target, Format(settings.format or Format.TEXT), settings, editor)
    return Document(target.getvalue(), editor.summary)
