"""Deciding what publishing will change. Every refusal is made here, before the first upload."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, describe_files
from flisak_anon.bundle.loaded_files import affects_loading, holds_weights
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.errors import CheckFailedError
from flisak_anon.release.publishing.succession import (
    Standing,
    read_standing,
    remedy_for_taken_version,
    require_succession,
)
from flisak_anon.release.receipt import Receipt, receipt_path
from flisak_anon.release.repository import Repository, Revision


@dataclass(frozen=True, slots=True)
class Plan:
    """A bundle, a repository as it was read, and what is left to do."""

    bundle: Path
    manifest: Manifest
    # The manifest's files, the manifest itself, and its signature if there is one.
    files: dict[str, FileEntry]
    repository: Repository
    head: Revision | None
    uploads: tuple[str, ...] = ()
    deletions: tuple[str, ...] = ()
    # The commit that holds this release already, from an earlier run.
    commit: str | None = None
    is_tagged: bool = False

    @property
    def tag(self) -> str:
        """The release's tag."""
        return f"v{self.manifest.recipe.version}"

    @property
    def title(self) -> str:
        """The title of the release commit, by which an interrupted run finds it again."""
        return f"Release {self.manifest.recipe.name} {self.manifest.recipe.version}"

    def differences(self, revision: Revision | None) -> tuple[str, ...]:
        """Return the bundle's files that a tree lacks, or lists with other bytes."""
        return tuple(
            name
            for name, entry in self.files.items()
            if revision is None or not revision.lists(name, entry, self.bundle / name)
        )


def plan_publishing(bundle: Path, manifest: Manifest, repository: Repository) -> Plan:
    """Compare a verified bundle with the repository, which is only read."""
    recipe = manifest.recipe
    standing = read_standing(repository, recipe)
    require_succession(repository, standing, recipe)
    beside = [name for name in (layout.MANIFEST, layout.SIGNATURE) if (bundle / name).is_file()]
    files = manifest.files | describe_files(bundle, beside)
    plan = Plan(bundle, manifest, files, repository, standing.head)

    if recipe.version in standing.tagged_versions:
        tagged = repository.revision(repository.resolve(plan.tag))
        if changed := plan.differences(tagged):
            _refuse_other_bytes(plan, changed)
        plan = replace(plan, commit=tagged.commit, is_tagged=True)
    elif standing.version == recipe.version and (commit := _resumable_commit(plan, standing)):
        plan = replace(plan, commit=commit)
    else:
        deletions = _deletions(plan, standing)
        plan = replace(plan, uploads=plan.differences(standing.head), deletions=deletions)
        _refuse_shadowing_files(plan)
    _hold_to_receipt(plan)
    return plan


def find_release_commit(plan: Plan, head: Revision) -> str | None:
    """Return the commit that made this release, even if somebody has committed on top of it."""
    for commit, title in plan.repository.history(head.commit).items():
        if title == plan.title and not plan.differences(plan.repository.revision(commit)):
            return commit
    return None if plan.differences(head) else head.commit


def _resumable_commit(plan: Plan, standing: Standing) -> str | None:
    """Handle a version that is on `main` with no tag: its bytes are public, and so are fixed."""
    assert standing.head is not None
    changed = plan.differences(standing.head)
    if standing.manifest is None:
        # Published by hand: the card and the licence may be rewritten, but not the weights.
        replaced = [n for n in changed if n in standing.head.files and holds_weights(n)]
        if replaced:
            _refuse_other_bytes(plan, tuple(replaced))
        return None
    if layout.MANIFEST in changed:
        _refuse_other_bytes(plan, changed)
    return find_release_commit(plan, standing.head)


def _deletions(plan: Plan, standing: Standing) -> tuple[str, ...]:
    if standing.head is None or standing.manifest is None:
        return ()
    # A signature belongs to the manifest beside it, and would not fit the next one.
    last_release = {*standing.manifest.files, layout.SIGNATURE}
    return tuple(sorted(last_release & standing.head.files.keys() - plan.files.keys()))


def _refuse_shadowing_files(plan: Plan) -> None:
    kept = (plan.head.files.keys() if plan.head else set()) - {*plan.files, *plan.deletions}
    if shadowing := sorted(filter(affects_loading, kept)):
        raise CheckFailedError(
            f"{plan.repository} holds {', '.join(shadowing)}, which no release put there. "
            "Loaders would read that along with this release's files, or instead of them.",
            "Remove it from the repository yourself, or choose another with `release --repo`.",
        )


def _refuse_other_bytes(plan: Plan, changed: tuple[str, ...]) -> NoReturn:
    raise CheckFailedError(
        f"{plan.repository} already has version {plan.manifest.recipe.version}, "
        f"with other bytes in: {', '.join(changed)}.",
        remedy_for_taken_version(plan.repository),
    )


def _hold_to_receipt(plan: Plan) -> None:
    """A real receipt is the witness of a version, even after its tag was moved or deleted."""
    hub, recipe = plan.repository.hub, plan.manifest.recipe
    path = receipt_path(recipe, hub)
    if hub.is_local or not path.is_file():
        return
    receipt = Receipt.read(path)
    if receipt.manifest_sha256 != plan.files[layout.MANIFEST].sha256:
        raise CheckFailedError(
            f"{path} shows that version {recipe.version} was published with other bytes.",
            remedy_for_taken_version(plan.repository),
        )
    if plan.is_tagged and plan.commit != receipt.commit:
        raise CheckFailedError(
            f"{plan.tag} has moved: it names {plan.commit}, and {path} says {receipt.commit}.",
            "Find out who moved it, and put it back.",
        )
