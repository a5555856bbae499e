"""What Hub calls do to the client's settings, and how they report its failures."""

import os
import re
from pathlib import Path

import pytest
from huggingface_hub import constants, get_session

import flisak_anon
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import real_hub
from flisak_anon.hub.repository import ChangedDownloadError, Repository
from tests.hub.local.harness import TOKEN, Fault, answer

FILES = {"config.json": b"{}", "model.safetensors": b"weights"}
LOOK_UP = ("GET", "/api/models/some/model/revision/main")


def test_a_host_program_keeps_its_http_client_and_its_settings(hub):
    hub.put("some/model", FILES)
    session = get_session()
    hooks, environment = [*session.event_hooks["request"]], dict(os.environ)
    fetch_model(ModelReference.parse("some/model"))
    assert get_session() is session
    assert (session.event_hooks["request"], dict(os.environ)) == (hooks, environment)


def test_none_of_the_clients_private_modules_is_imported():
    # huggingface_hub.utils._http, or `from huggingface_hub import _oidc`
    private = re.compile(r"huggingface_hub[\w.]*(\._|\s+import\s+_)")
    sources = Path(flisak_anon.__file__).parent.rglob("*.py")
    assert not [path for path in sources if private.search(path.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("status", "can_wait"), [(400, False), (403, False), (413, False), (429, True), (503, True)]
)
def test_a_refusal_quotes_the_hub_and_advises_waiting_only_if_that_helps(hub, status, can_wait):
    hub.fault = Fault(answer(status, {"error": "Your push contains\na valid secret"}), LOOK_UP)
    with pytest.raises(HubError) as refusal:
        Repository(real_hub(), "some/model").info()
    assert '"Your push contains a valid secret"' in refusal.value.cause
    assert ("again later" in refusal.value.remedy) == can_wait


def test_a_quoted_reason_is_text_and_holds_no_secret(hub, cli):
    reason = f"\x1b[2J{TOKEN} may not get https://s3.invalid/a?Signature=abc123 " + "x" * 9000
    hub.fault = Fault(answer(400, {"error": reason}), LOOK_UP)
    message = cli("audit", "some/model").err
    assert "may not get" in message
    assert not [part for part in ("\x1b", TOKEN, "abc123", "x" * 600) if part in message]


def test_offline_a_cached_commit_loads_and_is_still_checked(hub, monkeypatch):
    pinned = ModelReference(None, "some/model", hub.put("some/model", FILES))
    folder = fetch_model(pinned)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.forget()
    assert (fetch_model(pinned), hub.requests) == (folder, [])

    for absent in (ModelReference(None, "some/model"), ModelReference(None, "a/b", "0" * 40)):
        with pytest.raises(HubError, match="offline mode"):
            fetch_model(absent)
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ChangedDownloadError):
        fetch_model(pinned)


def test_a_download_sends_no_token_if_the_user_forbids_that(hub, monkeypatch):
    hub.put("some/model", FILES)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    fetch_model(ModelReference.parse("some/model"))
    assert hub.tokens == {None}
