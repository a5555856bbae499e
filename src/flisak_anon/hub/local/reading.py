"""The requests that list and download."""

from pathlib import PurePosixPath
from typing import Any
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from flisak_anon.hub.local.addressing import (
    commit_of,
    history_of,
    repository_of,
    revision_of,
    store_of,
)
from flisak_anon.hub.local.history import BRANCH, HttpError, StoredFile, lfs_pointer

_USER = "local"
_DATE = "%Y-%m-%dT%H:%M:%S.000Z"


async def whoami(request: Request) -> Response:
    """Everyone is the one user, who may write if the hub's folder allows. No token is kept."""
    store_of(request).require_writable()
    auth = {"type": "access_token", "accessToken": {"displayName": _USER, "role": "write"}}
    return JSONResponse({"type": "user", "name": _USER, "orgs": [], "auth": auth})


async def check_access(request: Request) -> Response:
    """Allow reading any repository that exists."""
    history_of(request)  # Raises a 404 if there is no such repository.
    return Response()


async def check_write_access(request: Request) -> Response:
    """Allow writing to it too, if the hub's folder does."""
    history_of(request)  # Raises a 404 if there is no such repository.
    store_of(request).require_writable()
    return Response()


async def list_repositories(request: Request) -> Response:
    """List every repository."""
    return JSONResponse([{"id": name} for name in store_of(request).repositories()])


async def describe(request: Request) -> Response:
    """Resolve a revision, and name its files."""
    history = history_of(request)
    commit = history.resolve(revision_of(request))
    siblings: list[dict[str, Any]] = []
    for path, file in commit.files.items():
        siblings.append({"rfilename": path, "size": file.size, "blobId": file.blob_id})
        if file.lfs:
            siblings[-1]["lfs"] = {"sha256": file.sha256, **_lfs_sizes(file)}
    facts = {"id": repository_of(request), "sha": commit.id, "private": history.private}
    return JSONResponse({**facts, "siblings": siblings})


async def describe_paths(request: Request) -> Response:
    """Describe the files whose paths are posted. The client asks this before it copies them."""
    wanted = parse_qs((await request.body()).decode(errors="replace")).get("paths", [])
    entries = _tree_entries(commit_of(request).files).values()
    return JSONResponse([entry for entry in entries if entry["path"] in wanted])


async def list_tree(request: Request) -> Response:
    """List the files and folders of a revision, under an optional folder."""
    under = PurePosixPath(request.path_params.get("path", ""))
    entries = _tree_entries(commit_of(request).files)
    if request.query_params.get("recursive", "").lower() in ("true", "1"):
        listed = [entry for path, entry in entries.items() if under in path.parents]
    else:
        listed = [entry for path, entry in entries.items() if under == path.parent]
    if not listed and under.parts:
        raise HttpError(404, f"There is no folder {under}.", "EntryNotFound")
    return _page(request, listed)


async def list_commits(request: Request) -> Response:
    """List a revision and its ancestors, newest first."""
    entries = [
        {
            "id": commit.id,
            "title": commit.title,
            "message": commit.message,
            "authors": [{"user": _USER}],
            "date": commit.date.strftime(_DATE),
        }
        for commit in history_of(request).ancestry(revision_of(request))
    ]
    return _page(request, entries)


async def list_references(request: Request) -> Response:
    """List the branch and the tags."""
    history = history_of(request)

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


async def list_pull_requests(request: Request) -> Response:
    """List the pull requests, in one page."""
    wanted = request.query_params.get("status", "all")
    entries = [
        {
            "num": number,
            "title": proposed.commit.title,
            "status": proposed.status,
            "isPullRequest": True,
            "author": {"name": _USER},
            "createdAt": proposed.commit.date.strftime(_DATE),
            "repo": {"name": repository_of(request), "type": "model"},
        }
        for number, proposed in enumerate(history_of(request).pull_requests, 1)
        if wanted == "all" or (wanted == "open") == (proposed.status == "open")
    ]
    return JSONResponse({"discussions": entries, "count": len(entries), "start": 0})


async def download(request: Request) -> Response:
    """Serve a file's bytes as they lie on the disk, or its headers alone."""
    commit, path = commit_of(request), request.path_params["path"]
    if path not in commit.files:
        raise HttpError(404, f"There is no file {path}.", "EntryNotFound")
    file = commit.files[path]
    content = store_of(request).objects.path(file.sha256)
    if not content.is_file():
        raise HttpError(410, f"The content of {path} is gone from the hub's folder.")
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
        raise HttpError(400, "The cursor is not one that this hub gave out.")
    start = int(cursor)
    end = start + request.app.state.page_size
    following = request.url.include_query_params(cursor=end)
    headers = {"Link": f'<{following}>; rel="next"'} if end < len(entries) else {}
    return JSONResponse(entries[start:end], headers=headers)
