"""Carrying out a plan. The tag is made last, so a failure never leaves it on a bad commit."""

from collections.abc import Iterable

from flisak_anon.bundle.layout import MANIFEST
from flisak_anon.errors import CheckFailedError
from flisak_anon.hub import writing
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.repository import BRANCH
from flisak_anon.hub.writing import CommitDraft, Upload
from flisak_anon.progress import progress, say
from flisak_anon.release.publishing.plan import (
    PublishPlan,
    find_pull_request,
    find_release_commit,
)
from flisak_anon.release.publishing.rules import require_visibility
from flisak_anon.release.records import Receipt, receipt_path


def commit_and_tag(plan: PublishPlan) -> Receipt:
    """Commit, read back, tag, and write the receipt; whatever is done already is left alone."""
    commit = plan.commit or _commit(plan)
    if not plan.is_tagged:
        _read_back(plan, commit)
        writing.create_tag(plan.repository, plan.tag, commit)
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


def open_pull_request(plan: PublishPlan) -> int:
    """Propose the commit unless that is done, read it back, and return the request's number."""
    number = plan.pull_request
    if number is None:
        draft = _draft(plan)
        try:
            number = writing.propose(plan.repository, draft)
        except HubError:
            # It may have been opened, and only the reply lost.
            if (number := find_pull_request(plan)) is None:
                raise
    _read_back(plan, plan.repository.resolve(f"refs/pr/{number}"))
    return number


def _commit(plan: PublishPlan) -> str:
    draft = _draft(plan)
    try:
        return writing.commit(plan.repository, draft)
    except HubError:
        # The commit may have been made, and only its reply lost.
        head = plan.repository.head()
        if head and head.commit != draft.parent and (commit := find_release_commit(plan, head)):
            return commit
        raise


def _draft(plan: PublishPlan) -> CommitDraft:
    parent = _parent_commit(plan)
    say(f"Uploading {len(plan.uploads)} files")
    description = f"sha256 of {MANIFEST}: {plan.files[MANIFEST].sha256}"
    return CommitDraft(
        plan.title, description, parent, _uploads(plan, plan.uploads), plan.deletions
    )


def _uploads(plan: PublishPlan, names: Iterable[str]) -> dict[str, Upload]:
    return {name: Upload(plan.bundle / name, plan.files[name].sha256) for name in names}


def _parent_commit(plan: PublishPlan) -> str:
    """Return the newest commit, unless `main` has moved. The hub checks only after the uploads."""
    repository, head = plan.repository, plan.history.head
    if head is not None:
        info = repository.info(BRANCH)
        is_unmoved = info.commit == head.commit
    else:
        info = writing.create_repository(repository, private=plan.private)
        is_unmoved = repository.revision(info.commit).files.keys() <= {".gitattributes"}
        if info.private and not plan.private:
            say(f"WARNING: {repository} was made private, as its organisation requires.")
    require_visibility(info, private=plan.private)
    if not is_unmoved:
        raise HubError(
            f"Somebody else has committed to {repository.name} meanwhile, so nothing was uploaded.",
            "Look at their commit, then run the command again.",
        )
    return info.commit


def _read_back(plan: PublishPlan, commit: str) -> None:
    """Compare the tree, then the bytes, since a hub can serve a damaged file under a good hash."""
    repository = plan.repository
    revision = repository.revision(commit)

    def wrongly_served(names: Iterable[str]) -> list[str]:
        expected = {name: plan.files[name] for name in names}
        with progress("Reading back", sum(entry.size for entry in expected.values())) as advance:
            return [
                name
                for name, entry in expected.items()
                if repository.served_sha256(revision, name, advance) != entry.sha256
            ]

    say(f"Reading {commit} back")
    wrong = [*plan.differences(revision), *(n for n in plan.deletions if n in revision.files)]
    if not wrong and (wrong := wrongly_served(plan.files)):
        writing.upload_large_files(repository, _uploads(plan, wrong), propose=plan.proposing)
        wrong = wrongly_served(wrong)
    if wrong:
        raise CheckFailedError(
            f"{repository.name}@{commit} differs from the bundle in: {', '.join(wrong)}. "
            "It was not tagged.",
            "Run the command again. If it stays so, the hub has stored a damaged file or drops "
            "it: look at the repository's .gitignore, or ask the hub's support.",
        )
