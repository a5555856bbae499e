"""Masking and restoring one document that is given as bytes."""

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flisak_anon.documents.editors import Editor, Masker, Restorer
from flisak_anon.documents.rewriting import rewrite
from flisak_anon.documents.settings import Format, Settings
from flisak_anon.documents.summary import Summary

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.placeholders.mapping import Mapping


@dataclass(frozen=True)
class Document:
    """A masked or restored document, in the format and encoding that it came in (.eml for .msg)."""

    content: bytes = field(repr=False)
    summary: Summary
    format: Format | None = None
    """The format that it was read in."""


def mask_bytes(
    content: bytes,
    anonymiser: "Anonymiser",
    settings: Settings,
    *,
    mapping: "Mapping | None" = None,
    name: str = "",
) -> Document:
    """Mask a document. A `mapping` is carried on, and can restore it.

    Without `settings.format`, the format is told by the bytes, then by the file's `name`; content
    that has neither is text.
    """
    return rewrite_bytes(content, settings, Masker(anonymiser, mapping), name=name)


def restore_bytes(
    content: bytes, mapping: "Mapping", settings: Settings, *, name: str = ""
) -> Document:
    """Restore a document. The summary lists unknown placeholders."""
    return rewrite_bytes(content, settings, Restorer(mapping, inflect=settings.inflect), name=name)


def rewrite_bytes(
    content: bytes, settings: Settings, editor: Editor, *, name: str = ""
) -> Document:
    """Return a document as `editor` changes it."""
    target = io.BytesIO()
    entry = rewrite(io.BytesIO(content), target, settings, editor, name=name)
    return Document(target.getvalue(), editor.summary, entry.name)
