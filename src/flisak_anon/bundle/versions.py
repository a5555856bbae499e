"""The versions that a result depends on, read without importing any of the libraries."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata

from flisak_anon import __version__

TOOL = "flisak-anon"
_LIBRARIES = (
    "huggingface-hub", "numpy", "onnxruntime", "safetensors", "tokenizers", "torch", "transformers",
)  # fmt: skip


def library_versions(libraries: Iterable[str] = _LIBRARIES) -> dict[str, str]:
    """Return the version of this tool and of each library that is installed."""
    versions = {TOOL: __version__}
    for library in libraries:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions
