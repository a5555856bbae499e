"""Deciding what publishing will change. Every refusal is made here, before the first upload."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, describe_files
from flisak_anon.bundle.loaded_files import affects_loading, holds_weights
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.repository import Repository, Revision
from flisak_anon.release.history import ReleaseHistory, read_history
from flisak_anon.release.publishing.rules import (
    VersionTakenError,
    require_usable_version,
    require_visibility,
)
from flisak_anon.release.records import Receipt, receipt_path


@dataclass(frozen=True, slots=True)
class PublishPlan:
    """A bundle, a repository as it was read, and what is left to do."""

    bundle: Path
    manifest: Manifest
    # The manifest's files, the manifest itself, and its signature if there is one.
    files: dict[str, FileEntry]
    history: ReleaseHistory
    private: bool
    # Whether the commit is to be proposed in a pull request, rather than made.
    proposing: bool
    uploads: tuple[str, ...] = ()
    deletions: tuple[str, ...] = ()
    # What an earlier run has done: its open pull request, its commit on `main`, and its tag.
    pull_request: int | None = None
    commit: str | None = None
    is_tagged: bool = False

    @property
    def repository(self) -> Repository:
        """Where the bundle goes."""
        return self.history.repository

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

        def is_listed(name: str) -> bool:
            listed, entry = revision.files.get(name) if revision else None, self.files[name]
            if listed is None or listed.size != entry.size:
                return False
            if listed.sha256 is not None:
                return listed.sha256 == entry.sha256
            return listed.matches(self.bundle / name)

        return tuple(name for name in self.files if not is_listed(name))


def plan_publishing(
    bundle: Path,
    manifest: Manifest,
    repository: Repository,
    *,
    private: bool = False,
    proposing: bool = False,
) -> PublishPlan:
    """Compare a verified bundle with the repository, which is only read."""
    recipe = manifest.recipe
    history = read_history(repository, recipe)
    require_usable_version(history, recipe)
    unlisted = [name for name in (layout.MANIFEST, layout.SIGNATURE) if (bundle / name).is_file()]
    files = manifest.files | describe_files(bundle, unlisted)
    plan = PublishPlan(bundle, manifest, files, history, private or recipe.private, proposing)

    if recipe.version in history.tagged:
        tagged = repository.revision(plan.tag)
        if changed := plan.differences(tagged):
            _refuse_other_bytes(plan, changed)
        plan = replace(plan, commit=tagged.commit, is_tagged=True)
    elif history.version == recipe.version and (commit := _resumable_commit(plan)):
        plan = replace(plan, commit=commit)
    else:
        require_visibility(history.info, private=plan.private)
        plan = replace(plan, uploads=plan.differences(history.head), deletions=_deletions(plan))
        _refuse_shadowing_files(plan)
        if proposing and history.head:
            plan = replace(plan, pull_request=find_pull_request(plan))
    _require_agreement_with_receipt(plan)
    return plan


def find_release_commit(plan: PublishPlan, head: Revision) -> str | None:
    """Return the commit that made this release, even if somebody has committed on top of it."""
    for commit, title in plan.repository.history(head.commit).items():
        # Merging a pull request adds its number to the title.
        is_ours = title.partition(" (#")[0] == plan.title
        if is_ours and not plan.differences(plan.repository.revision(commit)):
            return commit
    return None if plan.differences(head) else head.commit


def find_pull_request(plan: PublishPlan) -> int | None:
    """Return the number of an open pull request that proposes exactly this bundle."""
    repository = plan.repository
    for number, title in repository.open_pull_requests().items():
        if title == plan.title and not plan.differences(repository.revision(f"refs/pr/{number}")):
            return number
    return None


def _resumable_commit(plan: PublishPlan) -> str | None:
    """Return the commit to tag, for a version on `main` with no tag. Its bytes may not change."""
    head = plan.history.head
    assert head is not None
    changed = plan.differences(head)
    if plan.history.manifest is None:
        # Published by hand: the card and the licence may be rewritten, but not the weights.
        if replaced := [name for name in changed if name in head.files and holds_weights(name)]:
            _refuse_other_bytes(plan, replaced)
        return None
    if layout.MANIFEST in changed:
        _refuse_other_bytes(plan, changed)
    return find_release_commit(plan, head)


def _deletions(plan: PublishPlan) -> tuple[str, ...]:
    head, last = plan.history.head, plan.history.manifest
    if head is None or last is None:
        return ()
    # A signature belongs to the manifest beside it, and would not fit the next one.
    released = {*last.files, layout.SIGNATURE} & head.files.keys()
    return tuple(sorted(released - plan.files.keys()))


def _refuse_shadowing_files(plan: PublishPlan) -> None:
    present = plan.history.head.files if plan.history.head else {}
    kept = present.keys() - {*plan.files, *plan.deletions}
    if shadowing := sorted(filter(affects_loading, kept)):
        raise CheckFailedError(
            f"{plan.repository} holds {', '.join(shadowing)}, which no release put there. "
            "Loaders would read that along with this release's files, or instead of them.",
            "Remove it from the repository yourself, or choose another with `release --repo`.",
        )


def _refuse_other_bytes(plan: PublishPlan, changed: Sequence[str]) -> NoReturn:
    version = plan.manifest.recipe.version
    _refuse_version(
        plan,
        f"{plan.repository} already has version {version}, with other bytes in: "
        f"{', '.join(changed)}. `main` serves {plan.history.served}.",
    )


def _refuse_version(plan: PublishPlan, cause: str) -> NoReturn:
    on_main = plan.history.manifest
    same_weights = not any(map(holds_weights, plan.differences(plan.history.head))) or (
        on_main is not None and on_main.holds(plan.manifest.identity)
    )
    raise VersionTakenError(cause, plan.history, plan.manifest.recipe, same_weights=same_weights)


def _require_agreement_with_receipt(plan: PublishPlan) -> None:
    """Refuse what contradicts the receipt, which outlasts a tag that was moved or deleted."""
    hub, recipe = plan.repository.hub, plan.manifest.recipe
    path = receipt_path(recipe, hub)
    if hub.is_local or not path.is_file():
        return
    receipt = Receipt.read(path)
    if receipt.manifest_sha256 != plan.files[layout.MANIFEST].sha256:
        _refuse_version(plan, f"{path} shows that {recipe.version} was published with other bytes.")
    if plan.is_tagged and plan.commit != receipt.commit:
        raise CheckFailedError(
            f"{plan.tag} has moved: it names {plan.commit}, and {path} says {receipt.commit}.",
            "Find out who moved it, and put it back.",
        )
