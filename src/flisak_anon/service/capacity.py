"""How much the service takes on, and the threads that do the work.

The event loop only moves bytes, so health and refusals are answered whatever is being masked.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from flisak_anon.documents.limits import MIB
from flisak_anon.service.responses import RefusalError

_LARGEST_SHORT_BODY = 128 * 1024


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most that the service accepts. A request is in hand from its headers to its response."""

    text_characters: int = 1_000_000
    json_bytes: int = 8 * MIB
    upload_bytes: int = 32 * MIB
    passages: int = 100_000
    texts_in_hand: int = 64
    files_in_hand: int = 8
    seconds_to_send: float = 60


class Queue:
    """Admits a bounded number of requests, each of bounded size, and answers them in turn."""

    def __init__(
        self,
        places: int,
        largest_bytes: int,
        seconds_to_send: float,
        thread_for: Callable[[bytes], ThreadPoolExecutor],
    ) -> None:
        self._free_places = places
        self._largest_bytes = largest_bytes
        self._seconds_to_send = seconds_to_send
        self._thread_for = thread_for

    async def respond(self, request: Request, work: Callable[[bytes], Response]) -> Response:
        """Read a request's body, and return what `work` makes of it in a thread."""
        self._check_size(int(request.headers.get("content-length", 0)))
        if not self._free_places:
            raise RefusalError(
                503,
                "The service has all the requests that it can hold.",
                "Try again in a moment.",
                {"Retry-After": "1"},
            )
        self._free_places -= 1
        try:
            body = await self._read(request)
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._thread_for(body), work, body)
        finally:
            self._free_places += 1

    async def _read(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(self._seconds_to_send):
                async for chunk in request.stream():
                    self._check_size(len(body) + len(chunk))
                    body += chunk
        except TimeoutError:
            raise RefusalError(
                408,
                f"The request took over {self._seconds_to_send:g} seconds to arrive.",
                "Send it again.",
            ) from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._largest_bytes:
            raise RefusalError(
                413,
                f"The request is larger than the limit of {self._largest_bytes / MIB:g} MiB.",
                "Split it and send the parts with one mapping, or use `flisak-anon mask`.",
            )


def queues(limits: Limits) -> tuple[Queue, Queue]:
    """Return the queue for JSON requests, and the one for files.

    Short texts have threads of their own, so that they never wait for a file or a long text. With
    two, one runs the model while the other runs Python. More would not be faster, since Python
    runs one at a time; more copies of the service are.
    """
    short, long = ThreadPoolExecutor(2, "masking-short"), ThreadPoolExecutor(1, "masking-long")

    def by_size(body: bytes) -> ThreadPoolExecutor:
        return short if len(body) <= _LARGEST_SHORT_BODY else long

    return (
        Queue(limits.texts_in_hand, limits.json_bytes, limits.seconds_to_send, by_size),
        Queue(limits.files_in_hand, limits.upload_bytes, limits.seconds_to_send, lambda _: long),
    )
