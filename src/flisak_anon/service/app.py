"""Building the FastAPI application: its routes, the review page and the middleware."""

from functools import partial
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from flisak_anon import __version__
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.service import openapi, schema
from flisak_anon.service.capacity import Limits, queues
from flisak_anon.service.middleware import GuardMiddleware
from flisak_anon.service.operations import Operations
from flisak_anon.service.responses import json_response

_PAGE_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


def make_app(
    anonymiser: Anonymiser, *, token: str | None = None, limits: Limits | None = None
) -> FastAPI:
    """Return the service. The anonymiser's kinds are those of a request that names none."""
    limits = limits or Limits()
    app = FastAPI(
        title="flisak-anon",
        version=__version__,
        description="Masks personal data, and puts it back. The service keeps nothing.",
        # These two pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # An exporter that the environment sets up would be sent paths and error messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _raise_again},
    )
    app.add_middleware(GuardMiddleware, token=token)
    _add_api(app, Operations(anonymiser, limits), limits)
    _add_page(app)
    app.openapi_schema = described = openapi.describe(app, has_token=token is not None)
    app.openapi = lambda: described  # type: ignore[method-assign]
    return app


def _add_api(app: FastAPI, operations: Operations, limits: Limits) -> None:
    texts, uploads = queues(limits)

    @app.post(
        "/v1/mask",
        operation_id="mask",
        openapi_extra=openapi.operation(schema.MaskRequest, schema.MaskResponse),
    )
    async def mask(request: Request) -> Response:
        """Replace the personal data in a text with placeholders."""
        return await texts.respond(request, operations.mask)

    @app.post(
        "/v1/restore",
        operation_id="restore",
        openapi_extra=openapi.operation(schema.RestoreRequest, schema.RestoreResponse),
    )
    async def restore(request: Request) -> Response:
        """Put a mapping's values back into a masked text, or into a reply to one."""
        return await texts.respond(request, operations.restore)

    @app.post(
        "/v1/documents",
        operation_id="mask_document",
        openapi_extra=openapi.upload(schema.DocumentResponse),
    )
    async def mask_document(request: Request) -> Response:
        """Mask a mail, an Office document, a PDF or a text file, in its own format."""
        content_type = request.headers.get("content-type", "")
        return await uploads.respond(request, partial(operations.mask_document, content_type))

    @app.head("/healthz", include_in_schema=False)
    @app.get(
        "/healthz", operation_id="health", openapi_extra=openapi.without_request(schema.Health)
    )
    async def health() -> Response:
        """Say that the service is up. This waits in no queue, and needs no token."""
        return json_response({"status": "ok", "version": __version__})


def _add_page(app: FastAPI) -> None:
    """Serve the review page's files from memory, so that no request names a path on disk."""
    page = {
        "/" if file.name == "index.html" else f"/page/{file.name}": (file.read_bytes(), media_type)
        for file in files(__package__).joinpath("page").iterdir()
        if (media_type := _PAGE_TYPES.get(file.name.rpartition(".")[2]))
    }
    for path, (content, media_type) in page.items():
        send = partial(_send_file, content, media_type)
        app.add_route(path, send, methods=["GET"], name=path, include_in_schema=False)


async def _send_file(content: bytes, media_type: str, request: Request) -> Response:
    return Response(content, media_type=media_type)


async def _raise_again(request: Request, error: Exception) -> Response:
    """Re-raise a 404 or a 405, so that the middleware formats it like every other refusal."""
    raise error
