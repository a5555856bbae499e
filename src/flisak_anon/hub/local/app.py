"""The part of the Hub's HTTP protocol that its client needs to publish and load a model."""

import binascii
import errno
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from flisak_anon.errors import FlisakError
from flisak_anon.hub.local import reading, uploading, writing
from flisak_anon.hub.local.addressing import RenamedError, store_of
from flisak_anon.hub.local.history import PULL_REQUEST_PREFIX, HttpError
from flisak_anon.hub.local.store import Store

_MODEL = "/api/models/{owner}/{name}"
_LFS = "/{owner}/{name}.git/info/lfs/objects"
_ROUTES = (
    ("GET", "/api/whoami-v2", reading.whoami),
    ("GET", "/api/models", reading.list_repositories),
    ("GET", _MODEL, reading.describe),
    ("GET", _MODEL + "/revision/{revision:path}", reading.describe),
    ("GET", _MODEL + "/auth-check", reading.check_access),
    ("GET", _MODEL + "/auth-check/write", reading.check_write_access),
    ("GET", _MODEL + "/tree/{revision}", reading.list_tree),
    ("GET", _MODEL + "/tree/{revision}/{path:path}", reading.list_tree),
    ("GET", _MODEL + "/commits/{revision}", reading.list_commits),
    ("GET", _MODEL + "/refs", reading.list_references),
    ("GET", _MODEL + "/discussions", reading.list_pull_requests),
    ("POST", _MODEL + "/paths-info/{revision}", reading.describe_paths),
    ("GET", _MODEL + "/xet-write-token/{revision}", uploading.refuse_xet),
    ("GET", "/{owner}/{name}/resolve/{revision}/{path:path}", reading.download),
    ("POST", "/api/repos/create", writing.create_repository),
    ("POST", "/api/repos/move", writing.rename_repository),
    ("POST", "/api/validate-yaml", uploading.validate_card),
    ("POST", _MODEL + "/preupload/{revision}", uploading.choose_upload_modes),
    ("POST", _LFS + "/batch", uploading.plan_large_uploads),
    ("PUT", _LFS + "/{sha256}", uploading.receive_large_file),
    ("POST", _LFS + "/verify", uploading.confirm_large_file),
    ("POST", _MODEL + "/commit/{revision}", writing.commit),
    ("POST", _MODEL + "/discussions/{number:int}/merge", writing.merge),
    ("POST", _MODEL + "/tag/{revision}", writing.create_tag),
    ("DELETE", _MODEL + "/tag/{revision}", writing.delete_tag),
)
_EXPECTED = (
    HttpError, RenamedError, ValidationError, binascii.Error, ClientDisconnect, FlisakError,
    OSError,
)  # fmt: skip


def make_app(folder: Path, *, page_size: int = 1000) -> Starlette:
    """Return a hub that is stored in `folder`, and lists `page_size` entries a reply."""
    app = Starlette(
        routes=[Route(path, handler, methods=[method]) for method, path, handler in _ROUTES],
        # The hub asks for no token, so it must be out of reach of pages in the user's browser.
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
            Middleware(_refusing_web_pages),
            Middleware(_renaming_pull_request_refs),
        ],
        exception_handlers=dict.fromkeys(_EXPECTED, _explain),
    )
    app.state.store = Store(folder)
    app.state.page_size = page_size
    return app


def _refusing_web_pages(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        from_a_page = "origin" in Headers(scope=scope)
        answer = _reply(HttpError(403, "Web pages may not use this hub.")) if from_a_page else app
        await answer(scope, receive, send)

    return guarded


def _renaming_pull_request_refs(app: ASGIApp) -> ASGIApp:
    async def renamed(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].replace("/refs/pr/", f"/{PULL_REQUEST_PREFIX}", 1)
        await app({**scope, "path": path}, receive, send)

    return renamed


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HttpError):
        return _reply(error)
    if isinstance(error, RenamedError):
        # As on the Hub, the address is relative: the client follows no other for a download.
        path = request.scope["raw_path"].decode().replace(f"/{error.old}", f"/{error.new}", 1)
        return RedirectResponse(f"{path}?{request.url.query}".removesuffix("?"), 307)
    if isinstance(error, OSError):
        is_read_only = error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
        fault = "is read-only" if is_read_only else f"cannot be used: {error.strerror}"
        return _reply(HttpError(507, f"The hub's folder {store_of(request).folder} {fault}."))
    if isinstance(error, FlisakError):
        return _reply(HttpError(500, f"The hub's folder is damaged: {error.cause}"))
    return _reply(HttpError(400, "The request's body is malformed or incomplete."))


def _reply(error: HttpError) -> Response:
    # The reason may quote a path, which a header can carry only as escaped ASCII.
    headers = {"X-Error-Message": ascii(error.reason)[1:-1]}
    if error.code:
        headers["X-Error-Code"] = error.code
    return JSONResponse({"error": error.reason}, error.status, headers)
