"""The requests that list and download."""

from pathlib import PurePosixPath
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from flisak_anon.hub.local.addressing import commit_of, repository_of, revision_of, store_of
from flisak_anon.hub.local.history import BRANCH, StoredFile, lfs_pointer
from flisak_anon.hub.local.refusal import RefusalError

_USER = "local"


async def whoami(request: Request) -> Response:
    """Everyone is the one user, who may write everywhere. No token is read or kept."""
    auth = {"type": "access_token", "accessToken": {"displayName": _USER, "role": "write"}}
    return JSONResponse({"type": "user", "name": _USER, "orgs": [], "auth": auth})


async def check_access(request: Request) -> Response:
    """Allow reading and writing of any repository that exists."""
    store_of(request).read(repository_of(request))
    return Response()


async def list_repositories(request: Request) -> Response:
    """List every repository."""
    return JSONResponse([{"id": name} for name in store_of(request).repositories()])


async def describe(request: Request) -> Response:
    """Resolve a revision, and name its files."""
    commit = commit_of(request)
    siblings: list[dict[str, Any]] = []
    for path, file in commit.files.items():
        siblings.append({"rfilename": path, "size": file.size, "blobId": file.blob_id})
        if file.lfs:
            siblings[-1]["lfs"] = {"sha256": file.sha256, **_lfs_sizes(file)}
    return JSONResponse(
        {"id": repository_of(request), "sha": commit.id, "private": False, "siblings": siblings}
    )


async def list_tree(request: Request) -> Response:
    """List the files and folders of a revision, under an optional folder."""
    under = PurePosixPath(request.path_params.get("path", ""))
    entries = _tree_entries(commit_of(request).files)
    if request.query_params.get("recursive", "").lower() in ("true", "1"):
        listed = [entry for path, entry in entries.items() if under in path.parents]
    else:
        listed = [entry for path, entry in entries.items() if under == path.parent]
    if not listed and under.parts:
        raise RefusalError(404, f"There is no folder {under}.", "EntryNotFound")
    return _page(request, listed)


async def list_commits(request: Request) -> Response:
    """List a revision and its ancestors, newest first."""
    history = store_of(request).read(repository_of(request))
    newest = history.commits.index(history.resolve(revision_of(request)))
    entries = [
        {
            "id": commit.id,
            "title": commit.title,
            "message": commit.message,
            "authors": [{"user": _USER}],
            "date": commit.date.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
        }
        for commit in history.commits[newest::-1]
    ]
    return _page(request, entries)


async def list_references(request: Request) -> Response:
    """List the branch and the tags."""
    history = store_of(request).read(repository_of(request))

    def references(kind: str, targets: dict[str, str]) -> list[dict[str, str]]:
        return [
            {"name": name, "ref": f"refs/{kind}/{name}", "targetCommit": commit}
            for name, commit in targets.items()
        ]

    branches, tags = (
        references("heads", {BRANCH: history.head.id}),
        references("tags", history.tags),
    )
    return JSONResponse({"branches": branches, "tags": tags, "converts": [], "pullRequests": []})


async def download(request: Request) -> Response:
    """Serve a file's bytes as they lie on the disk, or its headers alone."""
    commit, path = commit_of(request), request.path_params["path"]
    if path not in commit.files:
        raise RefusalError(404, f"There is no file {path}.", "EntryNotFound")
    file = commit.files[path]
    content = store_of(request).objects.path(file.sha256)
    if not content.is_file():
        raise RefusalError(410, f"The content of {path} is gone from the hub's folder.")
    headers = {"X-Repo-Commit": commit.id, "ETag": f'"{file.sha256 if file.lfs else file.blob_id}"'}
    return FileResponse(content, headers=headers, media_type="application/octet-stream")


def _tree_entries(files: dict[str, StoredFile]) -> dict[PurePosixPath, dict[str, Any]]:
    entries: dict[PurePosixPath, dict[str, Any]] = {}
    for name, file in files.items():
        path = PurePosixPath(name)
        for folder in reversed(path.parents[:-1]):
            entries[folder] = {"type": "directory", "path": str(folder), "oid": "0" * 40, "size": 0}
        entries[path] = {"type": "file", "path": name, "oid": file.blob_id, "size": file.size}
        if file.lfs:
            entries[path]["lfs"] = {"oid": file.sha256, **_lfs_sizes(file)}
    return entries


def _lfs_sizes(file: StoredFile) -> dict[str, int]:
    return {"size": file.size, "pointerSize": len(lfs_pointer(file.sha256, file.size))}


def _page(request: Request, entries: list[dict[str, Any]]) -> Response:
    cursor = request.query_params.get("cursor", "0")
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise RefusalError(400, "The cursor is not one that this hub gave out.")
    start = int(cursor)
    end = start + request.app.state.page_size
    following = request.url.include_query_params(cursor=end)
    headers = {"Link": f'<{following}>; rel="next"'} if end < len(entries) else {}
    return JSONResponse(entries[start:end], headers=headers)
