"""Changing a repository on a hub: creating it, committing, proposing a commit, and tagging."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from huggingface_hub import (
    CommitInfo,
    CommitOperation,
    CommitOperationAdd,
    CommitOperationCopy,
    CommitOperationDelete,
    get_session,
)
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    hf_raise_for_status,
)

from flisak_anon.errors import CheckFailedError
from flisak_anon.hub.errors import HubError, quoted
from flisak_anon.hub.repository import BRANCH, Repository, RepositoryInfo

# Sent in place of the repository's own .gitignore, whose matches would be dropped in silence.
_IGNORE_NOTHING = "# A release's files are chosen by its manifest.\n"


@dataclass(frozen=True, slots=True)
class Upload:
    """A file's content, and the hash that it must still have when it is sent."""

    content: Path | bytes
    sha256: str | None = None


@dataclass(frozen=True, slots=True)
class CommitDraft:
    """One commit on `main`, which the hub refuses unless `parent` is still the newest."""

    title: str
    description: str
    parent: str
    uploads: Mapping[str, Upload]
    deletions: tuple[str, ...] = ()
    # Large files that the hub has already, each with the commit that it is taken from.
    copies: Mapping[str, str] = field(default_factory=dict)


def validate_card(repository: Repository, card: str) -> None:
    """Ask the hub whether it would accept a card's metadata. This changes nothing."""
    # The client's `RepoCard.validate` ignores HF_ENDPOINT, so the request is made directly.
    with repository.hub.call("check the card's metadata"):
        reply = get_session().post(
            f"{repository.hub.endpoint}/api/validate-yaml",
            json={"content": card, "repoType": "model"},
            headers=build_hf_headers(token=repository.token),
        )
        if reply.status_code == 400 and (errors := reply.json().get("errors")):
            raise _invalid_card("; ".join(str(error.get("message")) for error in errors))
        hf_raise_for_status(reply)


def create_repository(repository: Repository, *, private: bool) -> RepositoryInfo:
    """Create a repository unless it exists, and return what the hub then says of it."""
    with repository.hub.call(f"create {repository.name}"):
        # Stated either way, since an organisation may make new repositories private by default.
        repository.api.create_repo(repository.name, private=private, exist_ok=True)
    return repository.info()


def commit(repository: Repository, draft: CommitDraft) -> str:
    """Make a commit on `main`, and return its id. If this fails, it may have been made."""
    return _send(repository, draft, propose=False).oid


def propose(repository: Repository, draft: CommitDraft) -> int:
    """Open a pull request with a commit, and return its number."""
    number = _send(repository, draft, propose=True).pr_num
    assert number is not None
    return number


def upload_large_files(
    repository: Repository, uploads: Mapping[str, Upload], *, propose: bool = False
) -> list[CommitOperationAdd]:
    """Send those of the files that the hub stores outside git. No commit is made."""
    additions = []
    for name, upload in uploads.items():
        content = upload.content
        addition = CommitOperationAdd(
            name, content.absolute() if isinstance(content, Path) else content
        )
        if upload.sha256 not in (None, addition.upload_info.sha256.hex()):
            raise CheckFailedError(
                f"{name} has changed since the bundle was verified.", "Run the command again."
            )
        additions.append(addition)
    with _writing(repository, "upload to"):
        try:
            repository.api.preupload_lfs_files(
                repository.name, additions, create_pr=propose, free_memory=False,
                gitignore_content=_IGNORE_NOTHING,
            )  # fmt: skip
        except ConnectionError as error:
            if "client error" in str(error) and "xet-write-token" in str(error):
                _ask_why_xet_is_refused(repository, propose=propose)
            raise
    return additions


def create_tag(repository: Repository, tag: str, commit_id: str) -> None:
    """Tag a commit, and make sure that the tag names it. An existing tag is never moved."""
    try:
        with repository.hub.call(f"tag {repository.name}@{commit_id}"):
            repository.api.create_tag(repository.name, tag=tag, revision=commit_id)
    except HubError:
        # Its reply was lost, or the tag exists: either way, only where it points matters.
        if repository.find(tag) is None:
            raise
    if (tagged := repository.resolve(tag)) != commit_id:
        raise CheckFailedError(
            f"{tag} names {tagged}, not the release's commit {commit_id}.",
            "Somebody else has made that tag, and a tag is never moved. Release the same weights "
            "as a new version, with `release --same-weights --version`.",
        )


def _send(repository: Repository, draft: CommitDraft, *, propose: bool) -> CommitInfo:
    operations: list[CommitOperation] = [
        *upload_large_files(repository, draft.uploads, propose=propose),
        *(CommitOperationCopy(name, name, source) for name, source in draft.copies.items()),
        *(CommitOperationDelete(name, is_folder=False) for name in draft.deletions),
    ]
    with _writing(repository, "open a pull request in" if propose else "commit to"):
        return repository.api.create_commit(
            repository.name,
            operations,
            commit_message=draft.title,
            commit_description=draft.description,
            revision=BRANCH,
            parent_commit=draft.parent,
            create_pr=propose,
        )


@contextmanager
def _writing(repository: Repository, action: str) -> Iterator[None]:
    with repository.hub.call(f"{action} {repository.name}"):
        try:
            yield
        except ValueError as error:
            # The client raises a plain ValueError for these two refusals, with the hub's reason.
            opening, _, reason = str(error).partition("\n")
            if opening.startswith("Invalid metadata"):
                raise _invalid_card(reason) from None
            if opening.startswith("LFS batch API returned errors"):
                raise HubError(
                    f"Could not {action} {repository.name}. The Hub says: {quoted(reason)}",
                    "Check the repository's storage quota.",
                ) from None
            raise


def _ask_why_xet_is_refused(repository: Repository, *, propose: bool) -> None:
    """Repeat Xet's request for a token, since Xet drops the reason that came with the refusal."""
    url = f"{repository.hub.endpoint}/api/models/{repository.name}/xet-write-token/"
    url += "None?create_pr=1" if propose else BRANCH
    hf_raise_for_status(get_session().get(url, headers=build_hf_headers(token=repository.token)))


def _invalid_card(reason: str) -> CheckFailedError:
    return CheckFailedError(
        f"Invalid metadata in the card. The Hub says: {quoted(reason)}",
        "Correct that key in the recipe; `languages` takes codes such as pl and en.",
    )
