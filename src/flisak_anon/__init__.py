"""Find and mask personal data in Polish mail, and release the models that do it.

The names in `__all__` here and in `flisak_anon.documents` are the public API; see docs/api.md.
"""

import os
from typing import TYPE_CHECKING

from flisak_anon.errors import BadInputError, CheckFailedError, FlisakError, RemoteError
from flisak_anon.lazy import lazy_exports

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.fields import Field
    from flisak_anon.masking.placeholders.mapping import Mapping
    from flisak_anon.masking.placeholders.restoring import Restored
    from flisak_anon.masking.result import MaskResult, NearMiss, Span
    from flisak_anon.release.audit import audit_model
    from flisak_anon.release.verifying import verify_bundle
    from flisak_anon.verify.report import Check, Report

# Unless this is set before it is imported, onnxruntime stores an id for the device and reports its
# use to Microsoft. Its own `disable_telemetry_events` comes too late to prevent that.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.2.0"
__all__ = [
    "Anonymiser",
    "BadInputError",
    "Check",
    "CheckFailedError",
    "Field",
    "FlisakError",
    "Mapping",
    "MaskResult",
    "NearMiss",
    "RemoteError",
    "Report",
    "Restored",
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
    "Restored": "masking.placeholders.restoring",
    "MaskResult": "masking.result",
    "NearMiss": "masking.result",
    "Span": "masking.result",
    "Check": "verify.report",
    "Report": "verify.report",
    "audit_model": "release.audit",
    "verify_bundle": "release.verifying",
}
__getattr__ = lazy_exports(__name__, _MODULES)
