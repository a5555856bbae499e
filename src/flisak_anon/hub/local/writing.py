"""The requests that change a repository: create, rename, commit, propose, merge and tag."""

import base64
import re
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from flisak_anon.hub.local.addressing import history_of, repository_of, revision_of, store_of
from flisak_anon.hub.local.history import BRANCH, History, HttpError, StoredFile
from flisak_anon.hub.local.objects import Objects

# A plain name: v0.1.0, 1.0+build.
_TAG = re.compile(r"\w[\w.+-]*")


class _NewRepository(BaseModel):
    name: str
    organization: str | None = None
    type: Literal["model"] | None = None
    # Clients say it in one way or the other, depending on their version.
    visibility: Literal["public", "private"] | None = None
    private: bool | None = None


class _Renaming(BaseModel):
    old: str = Field(alias="fromRepo")
    new: str = Field(alias="toRepo")


class _NewTag(BaseModel):
    tag: str


class _Value(BaseModel):
    summary: str = ""
    description: str = ""
    parent: str | None = Field(None, alias="parentCommit")
    path: str = ""
    content: str = ""
    oid: str = ""
    size: int | None = None


class _Line(BaseModel):
    key: Literal["header", "file", "lfsFile", "deletedFile", "deletedFolder"]
    value: _Value


async def create_repository(request: Request) -> Response:
    """Create a repository. The client wants its address even when it exists already."""
    wanted = _NewRepository.model_validate_json(await request.body())
    repository = f"{wanted.organization or 'local'}/{wanted.name}"
    reply = {"url": f"{request.base_url}{repository}"}
    private = wanted.visibility == "private" or bool(wanted.private)
    if store_of(request).create(repository, private=private):
        return JSONResponse(reply)
    return JSONResponse({**reply, "error": "The repository exists already."}, 409)


async def rename_repository(request: Request) -> Response:
    """Rename a repository. Its old name then redirects."""
    renaming = _Renaming.model_validate_json(await request.body())
    store_of(request).rename(renaming.old, renaming.new)
    return JSONResponse({})


async def commit(request: Request) -> Response:
    """Make or propose one commit, unless the branch has moved from the stated parent."""
    store, repository = store_of(request), repository_of(request)
    history_of(request)
    is_proposal = "create_pr" in request.query_params
    if revision_of(request) != BRANCH:
        raise HttpError(400, f"The local hub takes commits on {BRANCH} only.")
    lines = [_Line.model_validate_json(line) for line in (await request.body()).splitlines()]
    if not lines or lines[0].key != "header" or not lines[0].value.summary:
        raise HttpError(400, "A commit starts with a header that has a summary.")
    header = lines[0].value

    def add_commit(history: History) -> History:
        if header.parent and not history.head.id.startswith(header.parent):
            raise HttpError(412, f"{BRANCH} has moved from the parent commit.")
        files = dict(history.head.files)
        for line in lines[1:]:
            _apply(line, files, store.objects)
        add = history.with_pull_request if is_proposal else history.with_commit
        return add(header.summary, header.description, files)

    history, address = store.update(repository, add_commit), f"{request.base_url}{repository}"
    made = history.pull_requests[-1].commit.id if is_proposal else history.head.id
    reply = {"success": True, "commitOid": made, "commitUrl": f"{address}/commit/{made}"}
    if is_proposal:
        reply["pullRequestUrl"] = f"{address}/discussions/{len(history.pull_requests)}"
    return JSONResponse(reply)


async def merge(request: Request) -> Response:
    """Merge a pull request."""
    return _change(request, lambda history: history.with_merge(request.path_params["number"]))


async def create_tag(request: Request) -> Response:
    """Tag a revision."""
    tag = _NewTag.model_validate_json(await request.body()).tag
    if not _TAG.fullmatch(tag):
        raise HttpError(400, "A tag is named in letters, digits and ._+-")
    return _change(request, lambda history: history.with_tag(tag, revision_of(request)))


async def delete_tag(request: Request) -> Response:
    """Remove a tag."""
    return _change(request, lambda history: history.without_tag(revision_of(request)))


def _change(request: Request, change: Callable[[History], History]) -> Response:
    history_of(request)
    store_of(request).update(repository_of(request), change)
    return JSONResponse({})


def _apply(line: _Line, files: dict[str, StoredFile], objects: Objects) -> None:
    value = line.value
    path = _checked_path(
        value.path.removesuffix("/") if line.key == "deletedFolder" else value.path
    )
    if line.key == "file":
        content = base64.b64decode(value.content, validate=True)
        objects.add(content)
        files[path] = StoredFile.small(content)
    elif line.key == "lfsFile":
        size = objects.size(value.oid)
        if value.size not in (None, size):
            raise HttpError(400, f"The object {value.oid} does not have {value.size} bytes.")
        files[path] = StoredFile.large(value.oid, size)
    else:
        whole_folder = line.key == "deletedFolder"
        gone = [n for n in files if (n.startswith(f"{path}/") if whole_folder else n == path)]
        if not gone:
            raise HttpError(404, f"There is no {path} to delete.", "EntryNotFound")
        for name in gone:
            del files[name]


def _checked_path(path: str) -> str:
    # The store never uses the path on disk, but a client that downloads the repository will.
    if "\\" in path or not path.isprintable() or {"", ".", "..", ".git"} & set(path.split("/")):
        raise HttpError(400, "A file's path must stay inside its repository.")
    return path
