"""Masking mail, Office documents, PDF, HTML, XML, JSON and CSV, each in its own format."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flisak_anon.documents.batch.api import mask_paths, restore_paths
    from flisak_anon.documents.batch.cluster import Cluster
    from flisak_anon.documents.in_memory import Document, mask_bytes, restore_bytes
    from flisak_anon.documents.settings import Format, Settings
    from flisak_anon.documents.summary import Summary

__all__ = [
    "Cluster",
    "Document",
    "Format",
    "Settings",
    "Summary",
    "mask_bytes",
    "mask_paths",
    "restore_bytes",
    "restore_paths",
]

# Imported on first use, so that masking one mail does not wait for the batch's machinery.
_MODULES = {
    "Cluster": "batch.cluster",
    "Document": "in_memory",
    "Format": "settings",
    "Settings": "settings",
    "Summary": "summary",
    "mask_bytes": "in_memory",
    "mask_paths": "batch.api",
    "restore_bytes": "in_memory",
    "restore_paths": "batch.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
