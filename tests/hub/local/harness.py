"""A local hub under a test's control, and the fixtures that keep tests away from the real one."""

import asyncio
import itertools
import os
import re
import signal
import time
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from huggingface_hub import HfApi, close_session, constants
from huggingface_hub.utils import _http
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, JSONResponse

from flisak_anon.hub.local.app import make_app
from flisak_anon.hub.local.history import StoredFile
from flisak_anon.hub.local.server import serving
from tests.hub.local.xet import XetStorage

TOKEN = "hf_StandsForTheUsersRealToken"


@dataclass
class Fault:
    """What goes wrong with the `occurrence`th request of a kind, and with its retries."""

    action: object
    request: tuple[str, str]
    occurrence: int = 1
    struck: int = 0


class Harness:
    """The hub's application, wrapped so as to record each request and to spoil a chosen one."""

    def __init__(self):
        self.address = None
        self._starts = itertools.count()

    def start_afresh(self, folder):
        self.app = make_app(folder)
        self.store = self.app.state.store
        self.xet = XetStorage(self, next(self._starts))
        self.account = {"name": "someone"}
        # The tokens that trusted publishing has handed out, and the reply to the next request.
        self.issued, self.exchange_reply = [], None
        self.forget()

    def forget(self):
        self.fault = None
        self.requests = []
        self.tokens = set()

    @property
    def api(self):
        return HfApi(self.address, token="a-test")

    @property
    def writes(self):
        only_asking = ("/api/validate-yaml", "/paths-info/")
        return [
            (method, path)
            for method, path in self.requests
            if method not in ("GET", "HEAD") and not any(part in path for part in only_asking)
        ]

    def is_due(self, request):
        fault = self.fault
        if fault is None or fault.request != request:
            return False
        return Counter(self.requests)[request] + 1 >= fault.occurrence

    async def __call__(self, scope, receive, send):
        request = (scope["method"], re.sub(r"^/xet-\d+", "/xet", scope["path"]))
        due = self.is_due(request)
        self.requests.append(request)
        self.tokens.add(Headers(scope=scope).get("authorization"))
        if due:
            self.fault.struck += 1
            await self.fault.action(self, scope, receive, send)
        else:
            await self.carry_out(scope, receive, send)

    async def carry_out(self, scope, receive, send):
        """Answer as the local hub does, adding what only the real one has: accounts and Xet."""
        path, app = scope["path"], self.app
        if path == "/api/whoami-v2":
            app = JSONResponse(self.account)
        elif path == "/ci/identity":
            app = JSONResponse({"value": "the-jobs-identity"})
        elif path == "/oauth/token":
            self.issued.append(f"hf_jwt_TrustedPublisherToken{len(self.issued)}")
            # It is about to expire at once, so the client asks anew whenever it is consulted.
            granted = JSONResponse({"access_token": self.issued[-1], "expires_in": 1})
            app = self.exchange_reply or granted
        elif "/xet-" in path:
            app = self.xet
        await app(scope, receive, send)

    def put(self, repository, files, title="Upload by hand"):
        """Commit as somebody else would. A content of None deletes."""

        def change(history):
            tree = dict(history.head.files)
            for name, content in files.items():
                if content is None:
                    del tree[name]
                    continue
                sha256 = self.store.objects.add(content)
                large = name.endswith((".bin", ".safetensors", ".onnx"))
                tree[name] = (
                    StoredFile.large(sha256, len(content)) if large else StoredFile.small(content)
                )
            return history.with_commit(title, "", tree)

        self.store.create(repository)
        return self.store.update(repository, change).head.id

    def tag(self, repository, tag, revision):
        """Make a tag, move it, or with None delete it."""
        tags = {**self.store.read(repository).tags, tag: revision}
        kept = {name: commit for name, commit in tags.items() if commit}
        self.store.update(repository, lambda history: history.model_copy(update={"tags": kept}))

    def stored(self, repository, name, revision="main"):
        """Return the path of the bytes that are served for a file."""
        file = self.store.read(repository).resolve(revision).files[name]
        return self.store.objects.path(file.sha256)

    def files(self, repository, revision="main"):
        names = self.store.read(repository).resolve(revision).files
        return {name: self.stored(repository, name, revision).read_bytes() for name in names}

    def titles(self, repository):
        return [commit.title for commit in self.store.read(repository).commits]


def answer(status, content=None):
    async def action(hub, scope, receive, send):
        await JSONResponse(content or {"error": "injected"}, status)(scope, receive, send)

    return action


async def html_502(hub, scope, receive, send):
    await HTMLResponse("<html><h1>502 Bad Gateway</h1></html>", 502)(scope, receive, send)


async def hang(hub, scope, receive, send):
    while (await receive())["type"] != "http.disconnect":
        pass


async def cut(hub, scope, receive, send):
    send.__self__.transport.abort()
    await asyncio.sleep(0)


async def lose_reply(hub, scope, receive, send):
    async def drop(message):
        pass

    await hub.carry_out(scope, receive, drop)
    await cut(hub, scope, receive, send)


async def corrupt_body(hub, scope, receive, send):
    async def spoiled():
        message = await receive()
        return {**message, "body": message.get("body", b"")[::-1]}

    await hub.carry_out(scope, spoiled, send)


def interrupt():
    """Ctrl-C as the request is about to leave. The client's hook does it, not the hub."""


async def interrupt_xet(hub, scope, receive, send):
    """Ctrl-C while Xet waits for a reply. Its requests pass none of the client's hooks."""
    if hub.fault.struck == 1:
        os.kill(os.getpid(), signal.SIGINT)
    await hang(hub, scope, receive, send)


def after(change):
    """Carry the request out, with `change(hub)` done once before its reply leaves."""

    async def action(hub, scope, receive, send):
        async def send_late(message):
            if message["type"] == "http.response.start" and hub.fault.struck == 1:
                change(hub)
            await send(message)

        await hub.carry_out(scope, receive, send_late)

    return action


def before(change):
    """Do `change(hub)` once, just before the request is carried out."""

    async def action(hub, scope, receive, send):
        if hub.fault.struck == 1:
            change(hub)
        await hub.carry_out(scope, receive, send)

    return action


@pytest.fixture(scope="session")
def served_harness():
    harness = Harness()
    with serving(harness) as harness.address:
        yield harness


@pytest.fixture
def hub(served_harness, tmp_path, monkeypatch):
    """An empty hub that stands in for the real one, a token for it, and a new working folder."""
    served_harness.start_afresh(tmp_path / "stand-in-hub")
    stand_in_for_the_real_hub(served_harness, tmp_path, monkeypatch)
    yield served_harness
    close_session()


def stand_in_for_the_real_hub(harness, folder, monkeypatch):
    template = harness.address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", harness.address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "hub-cache"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(folder / "token"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setenv("HF_ENDPOINT", harness.address)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    for name in ("HUGGING_FACE_HUB_TOKEN", "HF_OIDC_RESOURCE"):
        monkeypatch.delenv(name, raising=False)
    (folder / "work").mkdir()
    monkeypatch.chdir(folder / "work")
    # The client's back-off is real code with its sleeps taken out.
    clock = SimpleNamespace(**{**vars(time), "sleep": lambda seconds: None})
    monkeypatch.setattr(_http, "time", clock)

    def watch(request):
        assert request.url.host == "127.0.0.1", f"a test tried to reach {request.url.host}"
        action = harness.is_due((request.method, request.url.path)) and harness.fault.action
        if action is interrupt:
            harness.fault.struck += 1
            raise KeyboardInterrupt
        # Only the request that will hang gets a short wait, and only if it has a limit at all.
        if action is hang:
            timeout = request.extensions["timeout"]
            assert timeout["read"], "this request would wait for ever"
            request.extensions["timeout"] = {**timeout, "read": 0.01}

    def watched_client():
        client = _http.default_client_factory()
        client.event_hooks["request"].append(watch)
        return client

    monkeypatch.setattr(_http, "_GLOBAL_CLIENT_FACTORY", watched_client)
    close_session()


def numbered(requests):
    """Pair each request with how many of its kind there have been so far."""
    counters = {request: itertools.count(1) for request in requests}
    return [(request, next(counters[request])) for request in requests]
