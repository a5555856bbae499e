"""Find and mask personal data in Polish mail, and release the models that do it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.fields import Field
    from flisak_anon.masking.placeholders.mapping import Mapping
    from flisak_anon.masking.result import MaskResult, NearMiss, Span
    from flisak_anon.release.audit import audit_model
    from flisak_anon.release.verifying import verify_bundle
    from flisak_anon.verify.report import Check, Report

__version__ = "0.2.0"
__all__ = [
    "Anonymiser",
    "Check",
    "Field",
    "Mapping",
    "MaskResult",
    "NearMiss",
    "Report",
    "Span",
    "__version__",
    "audit_model",
    "verify_bundle",
]

# Imported on first use, so that `flisak-anon --help` does not wait for numpy.
_MODULES = {
    "Anonymiser": "masking.anonymiser",
    "Field": "masking.fields",
    "Mapping": "masking.placeholders.mapping",
    "MaskResult": "masking.result",
    "NearMiss": "masking.result",
    "Span": "masking.result",
    "Check": "verify.report",
    "Report": "verify.report",
    "audit_model": "release.audit",
    "verify_bundle": "release.verifying",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
