"""Find and mask personal data in Polish mail, and release the models that do it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.fields import Field
    from flisak_anon.masking.placeholders.mapping import Mapping
    from flisak_anon.masking.result import MaskResult, NearMiss, Span

__version__ = "0.2.0"
__all__ = ["Anonymiser", "Field", "Mapping", "MaskResult", "NearMiss", "Span", "__version__"]

# Imported on first use, so that `flisak-anon --help` does not wait for numpy.
_MODULES = {
    "Anonymiser": "anonymiser",
    "Field": "fields",
    "Mapping": "placeholders.mapping",
    "MaskResult": "result",
    "NearMiss": "result",
    "Span": "result",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.masking.{_MODULES[name]}"), name)
