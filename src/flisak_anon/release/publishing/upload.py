"""Carrying out a plan, in the order that leaves the tag absent or right whatever fails."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from huggingface_hub import CommitOperationAdd, CommitOperationDelete

from flisak_anon.bundle.layout import CARD, MANIFEST
from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.calls import HubError, hub_call
from flisak_anon.progress import progress, say
from flisak_anon.release.hubs import uploading_to
from flisak_anon.release.publishing.plan import Plan, find_release_commit
from flisak_anon.release.receipt import Receipt, receipt_path
from flisak_anon.release.repository import Repository

# Sent in place of the repository's own .gitignore, whose matches would be dropped in silence.
_IGNORE_NOTHING = "# A release's files are chosen by its manifest.\n"


def carry_out(plan: Plan) -> Receipt:
    """Commit, read back, tag, and write the receipt; whatever is done already is left alone."""
    commit = plan.commit or _commit(plan)
    if not plan.is_tagged:
        _read_back(plan, commit)
        _tag(plan, commit)
    recipe, hub = plan.manifest.recipe, plan.repository.hub
    receipt = Receipt(
        recipe=recipe.name,
        version=recipe.version,
        hub=hub.name,
        repository=plan.repository.name,
        tag=plan.tag,
        commit=commit,
        manifest_sha256=plan.files[MANIFEST].sha256,
    )
    path = receipt_path(recipe, hub)
    receipt.write(path)
    say(f"Receipt: {path}")
    return receipt


def _commit(plan: Plan) -> str:
    repository = plan.repository
    parent = _unmoved_head(plan)
    say(f"Uploading {len(plan.uploads)} files")
    additions = _upload_large_files(plan, plan.uploads)
    deletions = [CommitOperationDelete(name, is_folder=False) for name in plan.deletions]
    try:
        with _writing(repository, "commit to"):
            made = repository.api.create_commit(
                repository.name,
                [*additions, *deletions],
                commit_message=plan.title,
                commit_description=f"sha256 of {MANIFEST}: {plan.files[MANIFEST].sha256}",
                revision="main",
                parent_commit=parent,
            )
    except HubError:
        # The commit may have been made and only its reply lost.
        head = repository.head()
        if head and head.commit != parent and (commit := find_release_commit(plan, head)):
            return commit
        raise
    return made.oid


@contextmanager
def _writing(repository: Repository, action: str) -> Iterator[None]:
    with uploading_to(repository.hub), hub_call(f"{action} {repository.name}"):
        try:
            yield
        except ValueError as error:
            # The client has no types for these two refusals, whose text is the hub's reason.
            if str(error).startswith("Invalid metadata"):
                raise CheckFailedError(str(error), f"Correct the template of {CARD}.") from None
            if str(error).startswith("LFS batch API returned errors"):
                raise HubError(str(error), "Check the repository's storage quota.") from None
            raise


def _unmoved_head(plan: Plan) -> str:
    """Return the parent commit. The hub itself would check it only after the long uploads."""
    repository = plan.repository
    if plan.head is not None:
        if repository.resolve("main") == plan.head.commit:
            return plan.head.commit
    else:
        with hub_call(f"create {repository.name}"):
            repository.api.create_repo(repository.name, exist_ok=True)
        head = repository.revision(repository.resolve("main"))
        if head.files.keys() <= {".gitattributes"}:
            return head.commit
    raise HubError(
        f"Somebody else has committed to {repository.name} meanwhile, so nothing was uploaded.",
        "Look at their commit, then run the command again.",
    )


def _upload_large_files(plan: Plan, names: Iterable[str]) -> list[CommitOperationAdd]:
    repository = plan.repository
    additions = [CommitOperationAdd(name, (plan.bundle / name).absolute()) for name in names]
    for addition in additions:
        if addition.upload_info.sha256.hex() != plan.files[addition.path_in_repo].sha256:
            raise CheckFailedError(
                f"{addition.path_in_repo} has changed since the bundle was verified.",
                "Run the command again.",
            )
    with _writing(repository, "upload to"):
        repository.api.preupload_lfs_files(
            repository.name, additions, free_memory=False, gitignore_content=_IGNORE_NOTHING
        )
    return additions


def _read_back(plan: Plan, commit: str) -> None:
    """Compare the tree, then the bytes: a hub can list a truncated file under the whole's hash."""
    revision = plan.repository.revision(commit)

    def wrongly_served(names: Iterable[str]) -> list[str]:
        expected = {name: plan.files[name] for name in names}
        with progress("Reading back", sum(entry.size for entry in expected.values())) as advance:
            return [
                name
                for name, entry in expected.items()
                if plan.repository.served_entry(revision, name, advance) != entry
            ]

    say(f"Reading {commit} back")
    wrong = [*plan.differences(revision), *(n for n in plan.deletions if n in revision.files)]
    if not wrong and (wrong := wrongly_served(plan.files)):
        _upload_large_files(plan, wrong)
        wrong = wrongly_served(wrong)
    if wrong:
        raise CheckFailedError(
            f"{plan.repository.at(commit)} differs from the bundle in: {', '.join(wrong)}. "
            "It was not tagged.",
            "Run the command again. If it stays so, the hub has stored a damaged file or drops "
            "it: look at the repository's .gitignore, or ask the hub's support.",
        )


def _tag(plan: Plan, commit: str) -> None:
    repository = plan.repository
    try:
        with hub_call(f"tag {repository.at(commit)}"):
            repository.api.create_tag(repository.name, tag=plan.tag, revision=commit)
    except HubError:
        # Its reply was lost, or the tag exists: either way, only where it points matters.
        if repository.find(plan.tag) is None:
            raise
    if (tagged := repository.resolve(plan.tag)) != commit:
        raise CheckFailedError(
            f"{plan.tag} names {tagged}, not the release's commit {commit}.",
            "Somebody else has made that tag. Look at it before you delete it and run this again.",
        )
