"""The middleware round every route: it checks access, sets headers, and catches every error."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flisak_anon.service.access import check_request
from flisak_anon.service.responses import response_for

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_SECONDS_TO_DISCARD = 5


class _Exchange:
    """One request and its response."""

    def __init__(self, headers: Headers, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._is_body_coming = (
            "transfer-encoding" in headers or headers.get("content-length", "0") != "0"
        )
        self.has_responded = False

    async def receive(self) -> Message:
        message = await self._receive()
        self._is_body_coming = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_responded = True
            message = {**message, "headers": [*message["headers"], *_HEADERS]}
        await self._send(message)

    async def refuse(self, response: Response) -> None:
        """Answer at once, and then throw away what the client is still sending.

        Many clients read nothing until they have sent everything. If the connection were closed
        under them, they would report a broken pipe in place of the response.
        """
        if self._is_body_coming:
            response.headers["connection"] = "close"
        status, headers = response.status_code, response.raw_headers
        await self.send({"type": "http.response.start", "status": status, "headers": headers})
        await self.send({"type": "http.response.body", "body": response.body, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_DISCARD):
                while self._is_body_coming:
                    await self.receive()
        await self.send({"type": "http.response.body"})


class GuardMiddleware:
    """No error gets past this to the server, which would log its message."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        exchange = _Exchange(headers, receive, send)
        try:
            check_request(scope["method"], scope["path"], headers, self._token)
            await self._app(scope, exchange.receive, exchange.send)
            return
        except ClientDisconnect:
            return
        except Exception as error:  # noqa: BLE001 - it is reported, less its message
            response = response_for(error)
        if not exchange.has_responded:
            await exchange.refuse(response)
