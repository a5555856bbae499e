"""Serving a hub on loopback, for as long as a `with` block lasts."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from flisak_anon.errors import BadInputError
from flisak_anon.hub.calls import LOOPBACK


@contextmanager
def serving(app: ASGIApp, port: int = 0) -> Iterator[str]:
    """Serve `app` from a thread and yield its address. Port 0 takes a free one."""
    # Unless IPPROTO_TCP is named, asyncio leaves Nagle's algorithm on, which delays small replies.
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((LOOPBACK, port))
            # Connections queue from here on, so there is no start-up to wait for.
            listener.listen()
        except OSError as error:
            raise BadInputError(
                f"Cannot listen on port {port}: {error.strerror}.", "Choose another with --port."
            ) from None
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
