"""Masking mail, Office documents, PDF, HTML, XML, JSON and CSV, each in its own format."""

from typing import TYPE_CHECKING

from flisak_anon.lazy import lazy_exports

if TYPE_CHECKING:
    from flisak_anon.documents.batch.api import mask_paths, restore_paths
    from flisak_anon.documents.batch.cluster import Cluster
    from flisak_anon.documents.in_memory import Document, mask_bytes, restore_bytes
    from flisak_anon.documents.settings import Format, Settings
    from flisak_anon.documents.summary import Failure, Summary

__all__ = [
    "Cluster",
    "Document",
    "Failure",
    "Format",
    "Settings",
    "Summary",
    "mask_bytes",
    "mask_paths",
    "restore_bytes",
    "restore_paths",
]

# Imported on first use, so that masking one mail does not import the code for batches.
_MODULES = {
    "Cluster": "batch.cluster",
    "Document": "in_memory",
    "Failure": "summary",
    "Format": "settings",
    "Settings": "settings",
    "Summary": "summary",
    "mask_bytes": "in_memory",
    "mask_paths": "batch.api",
    "restore_bytes": "in_memory",
    "restore_paths": "batch.api",
}
__getattr__ = lazy_exports(__name__, _MODULES)
