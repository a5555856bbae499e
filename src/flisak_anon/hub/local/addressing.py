"""Finding the repository and the revision that a request names, and checking its access."""

from starlette.requests import Request

from flisak_anon.hub.local.history import BRANCH, Commit, History, HttpError
from flisak_anon.hub.local.store import Store


class RenamedError(Exception):
    """The request uses a repository's old name, and is to be sent to the new one."""

    def __init__(self, old: str, new: str) -> None:
        super().__init__(old, new)
        self.old, self.new = old, new


def store_of(request: Request) -> Store:
    """Return the store that the application serves."""
    store: Store = request.app.state.store
    return store


def repository_of(request: Request) -> str:
    """Return the `owner/name` in the path."""
    return f"{request.path_params['owner']}/{request.path_params['name']}"


def revision_of(request: Request) -> str:
    """Return the revision in the path, or the branch."""
    return str(request.path_params.get("revision", BRANCH))


def history_of(request: Request) -> History:
    """Return the repository that the path names. Any token at all opens a private one."""
    repository = repository_of(request)
    history = store_of(request).read(repository)
    if history.renamed_to:
        raise RenamedError(repository, history.renamed_to)
    if history.private and "authorization" not in request.headers:
        raise HttpError(401, f"There is no public repository {repository}.", "RepoNotFound")
    return history


def commit_of(request: Request) -> Commit:
    """Return the commit that the path names."""
    return history_of(request).resolve(revision_of(request))
