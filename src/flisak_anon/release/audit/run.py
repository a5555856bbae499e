"""An audit: fetch what is claimed about, then put it through the checks of `verify`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base import base_files, pinned_base
from flisak_anon.bundle.downloads import HubError, ModelReference, fetch_model, files_to_load
from flisak_anon.bundle.loaded_files import checkpoint_files
from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.recipe import Recipe, with_changes
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.progress import say
from flisak_anon.release.audit import provenance
from flisak_anon.release.audit.figures import check_figures
from flisak_anon.release.audit.metadata import check_metadata
from flisak_anon.release.audit.rebuilding import check_bytes
from flisak_anon.release.audit.request import Request
from flisak_anon.release.audit.served import Served, open_revision
from flisak_anon.release.hubs import LOCAL_OWNER
from flisak_anon.release.repository import version_of_tag
from flisak_anon.resources import shipped
from flisak_anon.verify.context import Context
from flisak_anon.verify.report import Check, Report
from flisak_anon.verify.run import run_checks


def audit(request: Request) -> Report:
    """Check a revision on a hub, or a folder that was downloaded from one."""
    reference = ModelReference.parse(request.model)
    if reference.folder is None:
        with open_revision(reference, local=request.local) as served:
            checks = list(_audit_served(request, served))
            return Report(served.checks() + checks)
    if request.metadata_only or request.receipt:
        raise BadInputError(
            f"{reference} is a folder, which has no tree and no tag.", "Give owner/name@revision."
        )
    folder = reference.folder
    manifest = read_manifest(folder) if (folder / layout.MANIFEST).exists() else None
    recipe = _claiming_recipe(request, manifest, None)
    base = _claimed_base(request, manifest, recipe, is_rehearsal=True)
    return Report(list(_check_files(request, folder, manifest, recipe, base, ())))


def _audit_served(request: Request, served: Served) -> Iterator[Check]:
    try:
        manifest = served.manifest()
    except BadInputError as error:
        detail = " ".join(str(error).split()).replace(f"{served.folder}/", "")
        yield Check("files", "manifest", "failed", detail)
        return
    tree = served.revision.files
    recipe = _claiming_recipe(request, manifest, version_of_tag(served.asked))
    is_rehearsal = served.repository.hub.is_local or served.repository.name.startswith(LOCAL_OWNER)
    base = _claimed_base(request, manifest, recipe, is_rehearsal=is_rehearsal)
    yield from provenance.check_version(served, manifest) if manifest else ()
    yield from provenance.check_receipts(served, manifest, request.receipt)

    excused = provenance.files_from_before(served, manifest) if manifest else set()
    if excused:
        detail = f"In the repository since before this release: {some_of(sorted(excused), 10)}."
        yield Check("files", "not of this release", "skipped", detail)
    if request.metadata_only:
        yield from check_metadata(served, manifest, recipe, base, excused)
        return
    say(f"Fetching {served}")
    served.fetch(_claimed_files(tree, manifest, recipe, is_drop_in=base is not None))
    unfetched = tree.keys() - served.fetched - excused
    if unfetched and not manifest:
        detail = f"No claim or loader needs them: {some_of(sorted(unfetched), 20)}."
        yield Check("files", "not downloaded", "skipped", detail)
    yield from _check_files(request, served.folder, manifest, recipe, base, unfetched)


def _claimed_files(
    tree: Iterable[str], manifest: Manifest | None, recipe: Recipe | None, *, is_drop_in: bool
) -> list[str]:
    names = list(tree)
    if manifest:
        return [*manifest.files, layout.SIGNATURE]
    if recipe:
        return [
            *checkpoint_files(names),
            *files_to_load(names),
            *recipe.inherited,
            *recipe.current_pins,
        ]
    return [*files_to_load(names), *(checkpoint_files(names) if is_drop_in else ())]


def _claiming_recipe(request: Request, manifest: Manifest | None, tag: str | None) -> Recipe | None:
    """Return the auditor's recipe, for the version at hand, or else the manifest's."""
    if request.recipe is None:
        return manifest.recipe if manifest else None
    return with_changes(request.recipe, version=manifest.recipe.version if manifest else tag)


def _claimed_base(
    request: Request, manifest: Manifest | None, recipe: Recipe | None, *, is_rehearsal: bool
) -> ModelReference | None:
    if request.base is not None:
        return ModelReference.parse(request.base)
    source = manifest.base.source if manifest else "hub"
    # Off the local hub, a folder that stood in for the base claims to have been the pinned one.
    if recipe is None or recipe.model_kind.base == "credited" or source == "unused":
        return None
    return None if source == "folder" and is_rehearsal else pinned_base(recipe.required_base)


def _fetch_base(request: Request, base: ModelReference, recipe: Recipe | None) -> Path | None:
    inherited = recipe.inherited if recipe else ()
    try:
        return fetch_model(base, files=lambda names: base_files(names, inherited))
    except HubError as error:
        # An outage stops the audit. A base that was withdrawn only skips the checks that need it.
        if request.base is None and error.status in (401, 403, 404):
            return None
        raise


def _check_files(
    request: Request,
    folder: Path,
    manifest: Manifest | None,
    recipe: Recipe | None,
    claimed_base: ModelReference | None,
    unfetched: Iterable[str],
) -> Iterator[Check]:
    evaluation = _evaluation_file(folder, manifest, recipe) if request.reproduce else None
    base = _fetch_base(request, claimed_base, recipe) if claimed_base else None
    context = Context(
        folder,
        manifest=manifest,
        recipe=recipe,
        base=base,
        public_key=request.public_key,
        unfetched=unfetched,
    )
    report = run_checks(context)
    yield from report.checks
    if evaluation is None or recipe is None:
        return
    if any(check.subject not in ("card", "signature") for check in report.failed):
        yield Check("reproduce", "all", "skipped", "A model that fails these checks is not run.")
        return
    yield from check_figures(folder, Evaluation.read(evaluation), recipe, base, request.data)
    if manifest:
        yield check_bytes(folder, manifest, base)
    else:
        yield Check("reproduce", "bundle", "skipped", "There is no manifest to compare it with.")


def _evaluation_file(folder: Path, manifest: Manifest | None, recipe: Recipe | None) -> Path:
    if manifest is None and recipe is not None:
        folder = shipped("artifacts") / recipe.name / recipe.version
    if recipe is None or not (folder / layout.EVALUATION).is_file():
        raise BadInputError(
            "There is no recorded evaluation to reproduce.",
            f"--reproduce needs a release with its {layout.EVALUATION}, or a --recipe that has one "
            "committed for this version.",
        )
    return folder / layout.EVALUATION
