"""Just enough of Xet storage for the real client to upload through it.

The client cuts a file into chunks, sends them in blocks called xorbs, and then sends a shard that
lists the chunks of each file. The file is rebuilt here, and stored as LFS would have stored it.
"""

import struct
import time

from huggingface_hub import constants
from huggingface_hub.utils._xet import abort_xet_session
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

_RECORD = struct.Struct("<32sIIII")
_LAST_FILE = b"\xff" * 32
_HAS_VERIFICATION, _HAS_SHA256 = 1 << 31, 1 << 30


class XetStorage:
    """`number` goes into the address, since the client remembers what each address has."""

    def __init__(self, hub, number):
        self.hub, self.number = hub, number
        self.xorbs = {}

    async def __call__(self, scope, receive, send):
        path, body = scope["path"], await Request(scope, receive).body()
        reply = Response(status_code=404)
        if "/xet-write-token/" in path:
            address, expiry = f"{self.hub.address}/xet-{self.number}", int(time.time()) + 3600
            reply = JSONResponse({"casUrl": address, "accessToken": "for-xet", "exp": expiry})
        elif "/xorbs/" in path:
            self.xorbs[path.rpartition("/")[2]] = list(_chunks(body))
            reply = JSONResponse({"was_inserted": True})
        elif path.endswith("/v2/shards"):
            for content in self._files(body):
                self.hub.store.objects.add(content)
            reply = Response(b'{"type": "result"}\n')
        await reply(scope, receive, send)

    def _files(self, shard):
        records = _RECORD.iter_unpack(shard[_RECORD.size : len(shard) - len(shard) % _RECORD.size])
        for file_hash, flags, count, *_ in records:
            if file_hash == _LAST_FILE:
                return
            ranges = [next(records) for _ in range(count)]
            for _ in range(count * bool(flags & _HAS_VERIFICATION) + bool(flags & _HAS_SHA256)):
                next(records)
            yield b"".join(
                chunk
                for xorb, _, _, first, end in ranges
                for chunk in self.xorbs["".join(f"{n:016x}" for n in struct.unpack("<4Q", xorb))][
                    first:end
                ]
            )


def _chunks(xorb):
    while xorb:
        size = int.from_bytes(xorb[1:4], "little")
        yield xorb[8 : 8 + size]
        xorb = xorb[8 + size :]


def turn_xet_on(monkeypatch, folder):
    """Give the client the default that every user has, with a session that reads these settings."""
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    settings = {
        "HF_XET_CACHE": str(folder / "xet-cache"),
        "HF_XET_XORB_COMPRESSION_POLICY": "none",
        "HF_XET_CLIENT_RETRY_MAX_DURATION": "1ms",
        "HF_XET_TELEMETRY_ENABLED": "false",
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    abort_xet_session()
