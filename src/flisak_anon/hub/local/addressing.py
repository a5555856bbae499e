"""What a request is about: its store, repository and revision."""

from starlette.requests import Request

from flisak_anon.hub.local.history import BRANCH, Commit
from flisak_anon.hub.local.store import Store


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


def commit_of(request: Request) -> Commit:
    """Return the commit that the path names."""
    return store_of(request).read(repository_of(request)).resolve(revision_of(request))
