"""Auditing a published model: download it, and put it through the checks of `verify`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import fetch_base, pinned_base
from flisak_anon.bundle.loaded_files import checkpoint_files, files_to_load
from flisak_anon.bundle.manifest import Manifest, read_manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.recipe import Recipe, load_recipe, with_changes
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import LOCAL_OWNER
from flisak_anon.progress import say
from flisak_anon.release.auditing import provenance
from flisak_anon.release.auditing.figures import check_figures
from flisak_anon.release.auditing.lifecycle import check_lifecycle
from flisak_anon.release.auditing.metadata import check_metadata
from flisak_anon.release.auditing.rebuilding import check_bytes
from flisak_anon.release.auditing.served import ServedRevision, open_revision
from flisak_anon.release.history import version_of_tag
from flisak_anon.release.verifying import load_set_offline
from flisak_anon.resources import shipped
from flisak_anon.verify.context import Context
from flisak_anon.verify.report import Check, Report
from flisak_anon.verify.runner import run_checks


@dataclass(frozen=True, slots=True)
class AuditOptions:
    """The arguments of `audit_model`, once they are read."""

    base: str | None
    recipe: Recipe | None
    receipt: Path | None
    public_key: Path | None
    metadata_only: bool
    reproduce: bool
    data: tuple[Path, ...]


def audit_model(
    model: str | Path,
    *,
    base: str | Path | None = None,
    recipe: str | Path | None = None,
    receipt: str | Path | None = None,
    public_key: str | Path | None = None,
    reproduce: bool = False,
    data: Sequence[str | Path] = (),
    metadata_only: bool = False,
    local: bool = False,
) -> Report:
    """Check `owner/name@revision`, or a folder downloaded from it, as `flisak-anon audit` does.

    Each argument is that command's option of the same name, and `local` is `--hub local`. A failed
    check is in the report, and raises nothing. A wrong argument raises `BadInputError`, and a hub
    that cannot be reached or refuses raises `RemoteError`.
    """
    if metadata_only and (reproduce or public_key):
        raise BadInputError(
            "--reproduce and --public-key need the weights.", "Leave --metadata-only out."
        )
    if data and not reproduce:
        raise BadInputError("--data is read only to reproduce an evaluation.", "Add --reproduce.")
    options = AuditOptions(
        base=str(base) if base else None,
        recipe=load_recipe(recipe) if recipe else None,
        receipt=Path(receipt) if receipt else None,
        public_key=Path(public_key) if public_key else None,
        metadata_only=metadata_only,
        reproduce=reproduce,
        data=tuple(map(Path, data)),
    )
    reference = ModelReference.parse(model)
    if reference.folder is not None:
        return Report(list(_audit_folder(options, reference.folder)))
    with open_revision(reference, local=local) as served:
        checks = list(_audit_served(options, served))
        return Report(served.checks() + checks)


def _audit_folder(options: AuditOptions, folder: Path) -> Iterator[Check]:
    if options.metadata_only or options.receipt:
        raise BadInputError(
            f"{folder} is a folder, which has no tree and no tag.", "Give owner/name@revision."
        )
    manifest = read_manifest(folder) if (folder / layout.MANIFEST).exists() else None
    recipe = _claiming_recipe(options, manifest, None)
    base = _claimed_base(options, manifest, recipe, is_rehearsal=True)
    return _check_files(options, folder, manifest, recipe, base, ())


def _audit_served(options: AuditOptions, served: ServedRevision) -> Iterator[Check]:
    try:
        manifest = served.manifest()
    except BadInputError as error:
        detail = " ".join(str(error).split()).replace(f"{served.folder}/", "")
        yield Check("files", "manifest", "failed", detail)
        return
    tree = served.revision.files
    recipe = _claiming_recipe(options, manifest, version_of_tag(served.asked))
    is_rehearsal = served.repository.hub.is_local or served.repository.name.startswith(LOCAL_OWNER)
    base = _claimed_base(options, manifest, recipe, is_rehearsal=is_rehearsal)
    yield from provenance.check_version(served, manifest) if manifest else ()
    yield from check_lifecycle(served, manifest)
    yield from provenance.check_receipts(served, manifest, options.receipt)

    # The owner's older files may stay in the repository, though no manifest lists them.
    excused = provenance.files_from_before(served, manifest) if manifest else set()
    if excused:
        detail = f"In the repository since before this release: {some_of(sorted(excused), 10)}."
        yield Check("files", "not of this release", "skipped", detail)
    if options.metadata_only:
        yield from check_metadata(served, manifest, recipe, base, excused)
        return
    say(f"Fetching {served}")
    served.fetch(_claimed_files(tree, manifest, recipe, is_drop_in=base is not None))
    unfetched = tree.keys() - served.fetched - excused
    if unfetched and not manifest:
        detail = f"No claim or loader needs them: {some_of(sorted(unfetched), 20)}."
        yield Check("files", "not downloaded", "skipped", detail)
    yield from _check_files(options, served.folder, manifest, recipe, base, unfetched)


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


def _claiming_recipe(
    options: AuditOptions, manifest: Manifest | None, tag: str | None
) -> Recipe | None:
    """Return the auditor's recipe, set to the audited version, or else the manifest's."""
    if options.recipe is None:
        return manifest.recipe if manifest else None
    return with_changes(options.recipe, version=manifest.recipe.version if manifest else tag)


def _claimed_base(
    options: AuditOptions, manifest: Manifest | None, recipe: Recipe | None, *, is_rehearsal: bool
) -> ModelReference | None:
    if options.base is not None:
        return ModelReference.parse(options.base)
    source = manifest.base.source if manifest else "hub"
    if recipe is None or recipe.model_kind.base == "credited" or source == "unused":
        return None
    # A rehearsal may use any folder as its base. A real release must have used the pinned one.
    return None if source == "folder" and is_rehearsal else pinned_base(recipe.required_base)


def _fetch_base(options: AuditOptions, base: ModelReference, recipe: Recipe | None) -> Path | None:
    inherited = recipe.inherited if recipe else ()
    try:
        return fetch_base(base, inherited)
    except HubError as error:
        # An outage stops the audit. A base that was deleted only skips the checks that need it.
        if options.base is None and error.status in (401, 403, 404):
            return None
        raise


def _check_files(
    options: AuditOptions,
    folder: Path,
    manifest: Manifest | None,
    recipe: Recipe | None,
    claimed_base: ModelReference | None,
    unfetched: Iterable[str],
) -> Iterator[Check]:
    evaluation = _evaluation_file(folder, manifest, recipe) if options.reproduce else None
    base = _fetch_base(options, claimed_base, recipe) if claimed_base else None
    context = Context(
        folder,
        manifest=manifest,
        recipe=recipe,
        base=base,
        public_key=options.public_key,
        unfetched=unfetched,
        load_set=load_set_offline,
    )
    report = run_checks(context)
    yield from report.checks
    if evaluation is None or recipe is None:
        return
    if any(check.subject not in ("card", "signature") for check in report.failed):
        yield Check("reproduce", "all", "skipped", "A model that fails these checks is not run.")
        return
    yield from check_figures(folder, Evaluation.read(evaluation), recipe, base, options.data)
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
