"""Listening, and stopping without dropping a request."""

import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from flisak_anon.errors import BadInputError


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Port 0 takes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Only with the protocol named does asyncio turn off Nagle's delay of each small reply.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("127.0.0.1" if host.lower() == "localhost" else host, port))
        listener.listen()
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        listener.close()
        raise BadInputError(
            f"Cannot listen on {host!r}, port {port}: {getattr(error, 'strerror', error)}.",
            "Choose another with --host or --port.",
        ) from None
    return listener


def address_of(listener: socket.socket) -> str:
    """Return the URL of the service that listens on a socket."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Return a server that logs no request, since a path or a query may hold anything."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    return uvicorn.Server(config)


def stop_on_signals(server: uvicorn.Server) -> None:
    """Make Ctrl-C and SIGTERM finish the requests in hand, and then end with status 0."""
    # uvicorn sets these too, but at its end raises the signal again for the handler before its own.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
