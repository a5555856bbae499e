"""Running every check of a model's kind, and reporting all of their outcomes together."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import require_base_folder
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.progress import progress
from flisak_anon.verify import signing
from flisak_anon.verify.checks import (
    card,
    files,
    inherited,
    loading,
    onnx_model,
    tagger,
    tensors,
    tokenizer,
    windows,
)
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, NoBaseError, PassedWithWarning
from flisak_anon.verify.probes import SetLoader
from flisak_anon.verify.report import Check, Report

_Function = Callable[[Context], str | None]
_CHECKS: dict[str, Mapping[str, _Function]] = {
    "files": files.CHECKS,
    "inherited": inherited.CHECKS,
    "tensors": tensors.CHECKS,
    "tokenizer": tokenizer.CHECKS,
    "windows": windows.CHECKS,
    "loading": loading.CHECKS,
    "onnx": onnx_model.CHECKS,
    "tagger": tagger.CHECKS,
    "card": card.CHECKS,
    "signature": {"key": signing.check_signature},
}
# Run first, so that the libraries are imported while other threads hash the files.
_FIRST = ("tokenizer", "windows")


def verify(
    bundle: Path,
    *,
    base: Path | None = None,
    quick: bool = False,
    public_key: Path | None = None,
    load_set: SetLoader | None = None,
) -> Report:
    """Check a bundle against its manifest. Without `base`, the pinned one is fetched."""
    if (bundle / layout.MANIFEST).is_file() and not layout.stays_inside(bundle, layout.MANIFEST):
        raise BadInputError(f"{layout.MANIFEST} is a link out of {bundle}.", "Copy the file in.")
    context = Context(
        bundle,
        manifest=read_manifest(bundle),
        base=base,
        quick=quick,
        public_key=public_key,
        load_set=load_set,
    )
    return run_checks(context)


def require_unchanged_files(bundle: Path) -> None:
    """Raise unless a bundle's files are exactly those of its manifest."""
    with closing(Context(bundle, manifest=read_manifest(bundle))) as context:
        files.start_hashing(context)
        checks = [_run("files", name, context) for name in ("paths", "manifest")]
    Report([check for check in checks if check is not None]).raise_if_failed()


def run_checks(context: Context) -> Report:
    """Run the checks of the context's kind. One that fails does not stop the others."""
    if context.base.given is not None:
        require_base_folder(context.base.given)
    if context.public_key is not None:
        signing.require_key(context.public_key)
    subjects = {**context.kind.checks, "signature": ("key",)}
    pending = [(subject, name) for subject, names in subjects.items() for name in names]
    outcomes = {}
    with closing(context), progress("Verifying", len(pending)) as advance:
        files.start_hashing(context)
        if "tensors" in subjects:
            tensors.start_reading(context)
            inherited.start_hashing(context)
        for subject, name in sorted(pending, key=lambda check: check[0] not in _FIRST):
            outcomes[subject, name] = _run(subject, name, context)
            advance(1)
    return Report([check for key in pending if (check := outcomes[key]) is not None])


def _run(subject: str, name: str, context: Context) -> Check | None:
    try:
        evidence = _CHECKS[subject][name](context)
    except CannotCheckError as reason:
        return Check(subject, name, "skipped", str(reason), isinstance(reason, NoBaseError))
    except (CheckFailedError, BadInputError) as error:
        # A file that cannot be read is the model's fault here, not the user's.
        detail = " ".join(str(error).split()).replace(f"{context.folder}/", "")
        return Check(subject, name, "failed", detail)
    if evidence is None:
        return None
    warns = isinstance(evidence, PassedWithWarning)
    return Check(subject, name, "passed", str(evidence), warns=warns)
