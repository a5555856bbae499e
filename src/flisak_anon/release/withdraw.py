"""Taking a version back: one commit records why, and puts the last good release on `main`.

No tag moves and nothing leaves the history, so whoever pinned the version still gets it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flisak_anon.bundle import layout
from flisak_anon.bundle.loaded_files import affects_loading
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.recipe import Recipe, with_changes
from flisak_anon.bundle.withdrawals import LONGEST_REASON, Withdrawal, Withdrawals
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub import writing
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import open_hub, require_allowed_hub
from flisak_anon.hub.repository import Repository, Revision
from flisak_anon.hub.writing import CommitDraft, Upload
from flisak_anon.progress import printable, progress, say
from flisak_anon.release.history import Release, ReleaseHistory, have_same_weights, read_history
from flisak_anon.release.publish import loading_line
from flisak_anon.release.publishing.preview import confirm
from flisak_anon.release.publishing.rules import check_access, require_own_repository
from flisak_anon.release.records import Receipt, receipt_path
from flisak_anon.stored import LARGEST_FILE_BYTES


@dataclass(frozen=True, slots=True)
class WithdrawalPlan:
    """What the commit changes. `restored` is None if `main` already serves another version."""

    history: ReleaseHistory
    head: Revision
    withdrawn: Release
    withdrawal: Withdrawal
    restored: Release | None = None
    replacements: tuple[str, ...] = ()
    deletions: tuple[str, ...] = ()

    @property
    def record(self) -> bytes:
        """The new `withdrawn.json`."""
        listed = tuple(dict.fromkeys((*self.history.withdrawn, self.withdrawal)))
        return f"{Withdrawals(withdrawn=listed).model_dump_json(indent=2)}\n".encode()

    @property
    def is_done(self) -> bool:
        """Tell whether an earlier run has made the commit."""
        return self.withdrawal in self.history.withdrawn and self.restored is None


def withdraw(
    recipe: Recipe, reason: str, *, local: bool = False, dry_run: bool = False, yes: bool = False
) -> str:
    """Withdraw the recipe's version. Return the line that loads what `main` then serves."""
    reason = printable(" ".join(reason.split()))
    if not 0 < len(reason) <= LONGEST_REASON:
        raise BadInputError(
            f"The reason must have 1 to {LONGEST_REASON:,} characters.",
            "Say what is wrong with the version: auditors and later cards will show it.",
        )
    require_allowed_hub(recipe.repository, local=local)
    with open_hub(local=local) as hub:
        repository = Repository(hub, recipe.repository)
        check_access(repository, dry_run=dry_run)
        plan = _plan(read_history(repository, recipe), recipe, reason)
        preview = "\n".join(map(printable, _describe(plan)))
        if dry_run:
            return f"{preview}\nDry run: nothing was withdrawn."
        say(preview)
        if not (yes or plan.is_done):
            confirm("Withdraw?", "Nothing was withdrawn")
        head = plan.head if plan.is_done else _commit(plan, recipe)
        _read_back(repository, head)
        return loading_line(recipe, head.commit)


def _plan(history: ReleaseHistory, recipe: Recipe, reason: str) -> WithdrawalPlan:
    require_own_repository(history, recipe)
    head, version = history.head, recipe.version
    earlier, withdrawn = history.withdrawal_of(version), history.find(version, recipe)
    if earlier and not withdrawn:  # It never had a tag, and has left `main`.
        withdrawn = Release(
            version, history.repository, history.repository.revision(earlier.commit)
        )
    if head is None or withdrawn is None:
        raise BadInputError(
            f"{history.repository} has no version {version}.",
            f"It has {', '.join(history.versions)}." if history.versions else "Check the name.",
        )
    withdrawal = earlier or Withdrawal(
        version=version, commit=withdrawn.revision.commit, reason=reason
    )
    plan = WithdrawalPlan(history, head, withdrawn, withdrawal)
    is_unnamed_copy = history.version is None and have_same_weights(head, withdrawn.revision)
    if history.version == version or (is_unnamed_copy and not earlier):
        return _with_restoring(plan, *_last_good_release(history, recipe))
    return plan


def _last_good_release(history: ReleaseHistory, recipe: Recipe) -> tuple[Release, Manifest | None]:
    good = next(history.releases_before(recipe.version, recipe), None)
    if good is None:
        raise CheckFailedError(
            f"{history.repository} has no good release before {recipe.version} to put back.",
            "Release a corrected version, and withdraw this one then. To stop serving it at once, "
            "make the repository private in its settings.",
        )
    hub, manifest = history.repository.hub, good.manifest()
    path = receipt_path(with_changes(recipe, version=good.version), hub)
    received = Receipt.read(path).commit if path.is_file() and not hub.is_local else None
    is_another = manifest is not None and manifest.recipe.version != good.version
    if is_another or received not in (None, good.revision.commit):
        raise CheckFailedError(
            f"v{good.version} has been moved, so the last good release cannot be trusted.",
            f"Put the tag back on the commit that {path} gives, and run this again.",
        )
    return good, manifest


def _with_restoring(
    plan: WithdrawalPlan, good: Release, manifest: Manifest | None
) -> WithdrawalPlan:
    present, tree = plan.head.files, good.revision.files
    wanted = (
        tree.keys() & _files_of(manifest) if manifest else tree.keys() - layout.OUTSIDE_MANIFEST
    )
    # The owner's own files stay, unless a loader would read one along with the restored release.
    leaving = _files_of(plan.history.manifest) if plan.history.manifest else set()
    leaving |= {name for name in present if affects_loading(name)}
    return replace(
        plan,
        restored=good,
        replacements=tuple(sorted(name for name in wanted if present.get(name) != tree[name])),
        deletions=tuple(sorted(leaving & present.keys() - wanted)),
    )


def _files_of(manifest: Manifest) -> set[str]:
    return {*manifest.files, layout.MANIFEST, layout.SIGNATURE}


def _describe(plan: WithdrawalPlan) -> Iterator[str]:
    history, withdrawal = plan.history, plan.withdrawal
    opening = "Already withdrawn:" if plan.is_done else "Withdrawing"
    yield f'{opening} {withdrawal.version} from {history.repository}: "{withdrawal.reason}"'
    yield from (f"  restore  {name}" for name in plan.replacements)
    yield from (f"  remove   {name}" for name in plan.deletions)
    if not plan.is_done:
        yield f"  record   {layout.WITHDRAWN}, which whoever sees the repository can read"
    served = plan.restored.version if plan.restored else history.served
    yield f"`main` {'will serve' if plan.restored else 'still serves'} {served}. No tag moves."
    remaining = plan.restored.revision if plan.restored else plan.head
    if have_same_weights(remaining, plan.withdrawn.revision):
        yield f"WARNING: {served} has the same weights. If they are at fault, withdraw it too."


def _commit(plan: WithdrawalPlan, recipe: Recipe) -> Revision:
    repository = plan.history.repository
    source = plan.restored.revision if plan.restored else plan.head
    # The hub has the large files already. The client would copy the small ones without a check.
    copies = {name: source.commit for name in plan.replacements if source.files[name].sha256}
    uploads = {
        name: Upload(repository.read(source, name, LARGEST_FILE_BYTES))
        for name in plan.replacements
        if name not in copies
    }
    uploads[layout.WITHDRAWN] = Upload(plan.record)
    title = f"Withdraw {recipe.name} {recipe.version}"
    draft = CommitDraft(
        title, plan.withdrawal.reason, plan.head.commit, uploads, plan.deletions, copies
    )
    try:
        made = repository.revision(writing.commit(repository, draft))
    except HubError:
        # The commit may have been made, and only its reply lost.
        if (head := repository.head()) is None or _differences(plan, source, head):
            raise
        return head
    if wrong := _differences(plan, source, made):
        raise CheckFailedError(
            f"The commit {made.commit} is not what was sent, in: {some_of(wrong, 10)}.",
            "Look at the repository, then run the command again.",
        )
    return made


def _differences(plan: WithdrawalPlan, source: Revision, made: Revision) -> list[str]:
    record = made.files.get(layout.WITHDRAWN)
    return [
        *(name for name in plan.replacements if made.files.get(name) != source.files[name]),
        *(name for name in plan.deletions if name in made.files),
        *([] if record and record.matches_bytes(plan.record) else [layout.WITHDRAWN]),
    ]


def _read_back(repository: Repository, head: Revision) -> None:
    """Download the weights that `main` now serves: a hub can list a file that it has damaged."""
    large = {n: file for n, file in head.files.items() if file.sha256 and affects_loading(n)}
    with progress("Reading back", sum(file.size for file in large.values())) as advance:
        damaged = [
            name
            for name, file in large.items()
            if repository.served_sha256(head, name, advance) != file.sha256
        ]
    if damaged:
        raise CheckFailedError(
            f"The version is withdrawn, but `main` serves a damaged {some_of(damaged)}.",
            "Release those weights as a new version from your own copy, with --checkpoint.",
        )
