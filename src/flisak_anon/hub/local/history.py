"""A repository as it is stored: the commits of its one branch, its tags and its pull requests."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import Field

from flisak_anon.stored import Strict, added_key

BRANCH = "main"
# Inside this hub `refs/pr/1` is written `pr~1`, because a revision in a route cannot hold a slash.
PULL_REQUEST_PREFIX = "pr~"
_SHORTEST_COMMIT_ID = 7

ErrorCode = Literal["RepoNotFound", "RevisionNotFound", "EntryNotFound"]


class HttpError(Exception):
    """A request that the hub will not carry out. The client picks its exception by `code`."""

    def __init__(self, status: int, reason: str, code: ErrorCode | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.code = code


class StoredFile(Strict):
    """A file of a commit. `blob_id` is git's id of the content, or of its LFS pointer."""

    sha256: str
    size: int
    blob_id: str
    lfs: bool

    @classmethod
    def small(cls, content: bytes) -> Self:
        """Describe a file that git would hold itself."""
        sha256 = hashlib.sha256(content).hexdigest()
        return cls(sha256=sha256, size=len(content), blob_id=_blob_id(content), lfs=False)

    @classmethod
    def large(cls, sha256: str, size: int) -> Self:
        """Describe a file that git would hold a pointer to."""
        return cls(sha256=sha256, size=size, blob_id=_blob_id(lfs_pointer(sha256, size)), lfs=True)


class Commit(Strict):
    """A commit, with its whole tree."""

    id: str
    title: str
    message: str
    date: datetime
    files: dict[str, StoredFile]


class PullRequest(Strict):
    """One proposed commit, on top of `parent`."""

    parent: str
    commit: Commit
    status: Literal["open", "merged"] = "open"


class History(Strict):
    """The commits, oldest first, and the commit id of each tag."""

    format_version: Literal[1] = 1
    commits: tuple[Commit, ...] = ()
    tags: dict[str, str] = Field(default_factory=dict)
    # Numbered from 1.
    pull_requests: tuple[PullRequest, ...] = added_key(())
    private: bool = added_key(False)
    # After a rename, the file under the old name holds only this key.
    renamed_to: str | None = added_key(None)

    @property
    def head(self) -> Commit:
        """The newest commit."""
        return self.commits[-1]

    def resolve(self, revision: str) -> Commit:
        """Return the commit that the branch, a tag, a pull request or a commit id names."""
        if revision == BRANCH:
            return self.head
        proposed = {
            f"{PULL_REQUEST_PREFIX}{number}": request.commit
            for number, request in enumerate(self.pull_requests, 1)
        }
        if revision in proposed:
            return proposed[revision]
        wanted = self.tags.get(revision, revision)
        found = {c.id: c for c in (*proposed.values(), *self.commits) if c.id.startswith(wanted)}
        if len(found) != 1 or len(wanted) < _SHORTEST_COMMIT_ID:
            raise HttpError(404, f"There is no revision {revision}.", "RevisionNotFound")
        return found.popitem()[1]

    def ancestry(self, revision: str) -> tuple[Commit, ...]:
        """Return a revision's commit and each ancestor, newest first."""
        commit = self.resolve(revision)
        if commit in self.commits:
            return self.commits[self.commits.index(commit) :: -1]
        parent = next(request.parent for request in self.pull_requests if request.commit == commit)
        return (commit, *self.ancestry(parent))

    def with_commit(self, title: str, message: str, files: dict[str, StoredFile]) -> Self:
        """Return the history with one more commit."""
        files = dict(sorted(files.items()))
        # The id depends on content and ancestry alone, so a client's cache stays right even
        # after the hub's folder is deleted and filled again.
        parent = self.head.id if self.commits else None
        content = [parent, title, message, {path: file.blob_id for path, file in files.items()}]
        commit = Commit(
            id=_blob_id(json.dumps(content).encode()),
            title=title,
            message=message,
            date=datetime.now(UTC).replace(microsecond=0),
            files=files,
        )
        return self.model_copy(update={"commits": (*self.commits, commit)})

    def with_pull_request(self, title: str, message: str, files: dict[str, StoredFile]) -> Self:
        """Return the history with a commit proposed on top of the branch."""
        commit = self.with_commit(title, message, files).head
        proposed = (*self.pull_requests, PullRequest(parent=self.head.id, commit=commit))
        return self.model_copy(update={"pull_requests": proposed})

    def with_merge(self, number: int) -> Self:
        """Return the history with a pull request's changes as a new commit, as the Hub squashes."""
        requests = dict(enumerate(self.pull_requests, 1))
        if number not in requests or requests[number].status != "open":
            raise HttpError(404, f"There is no open pull request {number}.")
        proposed = requests[number].commit
        before, files = self.resolve(requests[number].parent).files, dict(self.head.files)
        for path in before.keys() | proposed.files.keys():
            old, new = before.get(path), proposed.files.get(path)
            if old == new:
                continue
            if files.pop(path, None) not in (old, new):
                raise HttpError(409, f"{path} has also changed on {BRANCH}.")
            if new is not None:
                files[path] = new
        requests[number] = requests[number].model_copy(update={"status": "merged"})
        merged = self.with_commit(f"{proposed.title} (#{number})", proposed.message, files)
        return merged.model_copy(update={"pull_requests": tuple(requests.values())})

    def with_tag(self, tag: str, revision: str) -> Self:
        """Return the history with one more tag."""
        if tag in self.tags or tag == BRANCH:
            raise HttpError(409, f"The reference {tag} already exists.")
        return self.model_copy(update={"tags": {**self.tags, tag: self.resolve(revision).id}})

    def without_tag(self, tag: str) -> Self:
        """Return the history with a tag removed."""
        if tag not in self.tags:
            raise HttpError(404, f"There is no tag {tag}.", "RevisionNotFound")
        kept = {name: commit for name, commit in self.tags.items() if name != tag}
        return self.model_copy(update={"tags": kept})


def lfs_pointer(sha256: str, size: int) -> bytes:
    """Return the text that stands in git for a large file."""
    lines = ["version https://git-lfs.github.com/spec/v1", f"oid sha256:{sha256}", f"size {size}"]
    return "".join(f"{line}\n" for line in lines).encode()


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
