"""Who may publish where: tokens, trusted publishing, names, and the local hub's folder."""

import errno
from pathlib import Path

import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _auth
from starlette.responses import JSONResponse

from flisak_anon.hub.local.store import Store
from flisak_anon.release import publish as publishing
from tests.hub.local.harness import Fault, answer
from tests.hub.local.xet import turn_xet_on
from tests.release.bundles import FILES, REPO, small_bundle


def member(role):
    return {"name": "me", "orgs": [{"name": "newcomer", "roleInOrg": role}]}


def fine_grained(**permissions):
    scoped = [{"entity": {"name": name}, "permissions": each} for name, each in permissions.items()]
    token = {"role": "fineGrained", "fineGrained": {"global": [], "scoped": scoped}}
    return {"name": "newcomer", "auth": {"accessToken": token}}


@pytest.mark.parametrize(
    ("account", "complaint"),
    [
        ({"name": "Newcomer"}, None),
        (member("write"), None),
        (member("read"), "may not write"),
        (member("no_access"), "with the role no_access"),
        ({"name": "newcomer", "auth": {"accessToken": {"role": "read"}}}, "may only read"),
        (fine_grained(), "no scope"),
        (fine_grained(newcomer=["repo.content.read"], other=["repo.write"]), "no scope"),
        (fine_grained(newcomer=["repo.write"]), None),
    ],
)
def test_a_token_that_cannot_create_it_fails_before_any_check(
    hub, publish, tmp_path, monkeypatch, account, complaint
):
    hub.account = account
    if complaint:
        monkeypatch.setattr(publishing, "require_verified", lambda *_: pytest.fail("too late"))
    outcome = publish(small_bundle(tmp_path / "new", repository="newcomer/model"))
    assert outcome.status == (3 if complaint else 0)
    assert (complaint or "will be created") in outcome.err
    assert ("newcomer/model" in hub.store.repositories()) == (complaint is None)


@pytest.fixture
def in_a_workflow(hub, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr(_auth, "_OIDC_TOKEN_CACHE", None)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("ACTIONS_ID_TOKEN_REQUEST_URL", f"{hub.address}/ci/identity")
    monkeypatch.setenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "the-runners")
    monkeypatch.setenv("HF_OIDC_RESOURCE", REPO)


def test_a_trusted_publisher_takes_a_new_token_when_its_last_has_expired(
    hub, publish, bundle, in_a_workflow
):
    outcome = publish(bundle)
    assert outcome.status == 0, outcome.err
    assert len(hub.issued) > 10
    assert f"Bearer {hub.issued[-1]}" in hub.tokens
    assert "hf_jwt" not in outcome.out + outcome.err


def test_trusted_publishing_that_is_not_set_up_says_what_is_missing(
    hub, publish, bundle, in_a_workflow, monkeypatch
):
    hub.exchange_reply = JSONResponse({"error": "invalid_grant"}, 400)
    refused = publish(bundle)
    assert (refused.status, "invalid_grant" in refused.err) == (3, True)
    assert "trusted publisher" in refused.err
    monkeypatch.delenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    assert "id-token: write" in publish(bundle).err
    monkeypatch.setenv("HF_OIDC_RESOURCE", "someone/else")
    assert f"Set it to {REPO}" in publish(bundle).err
    assert hub.store.read(REPO).tags == {}


def test_a_refused_xet_token_is_explained_in_the_hubs_words(
    hub, publish, bundle, monkeypatch, tmp_path
):
    turn_xet_on(monkeypatch, tmp_path)
    asking = ("GET", f"/api/models/{REPO}/xet-write-token/main")
    hub.fault = Fault(answer(403, {"error": "Storage limit reached"}), asking)
    outcome = publish(bundle)
    assert (outcome.status, '"Storage limit reached"' in outcome.err) == (3, True)


def test_a_renamed_repository_is_noticed(hub, cli, publish, bundle, tmp_path):
    publish(bundle)
    hub.api.move_repo(REPO, "someone/renamed")
    hub.forget()
    outcome = publish(small_bundle(tmp_path / "next", version="0.2.0"))
    assert (outcome.status, hub.writes) == (2, [])
    assert "--repo someone/renamed" in outcome.err
    assert "renamed to someone/renamed" in cli("audit", REPO, "--metadata-only", "--base", ".").out


@pytest.mark.parametrize("name", ["someone/a--b", "someone/model.git", "someone/model."])
def test_a_name_that_the_hub_forbids_is_refused_in_a_dry_run(hub, publish, tmp_path, name):
    outcome = publish(small_bundle(tmp_path / "named", repository=name), "--dry-run")
    assert (outcome.status, hub.requests, "no such name" in outcome.err) == (2, [], True)


@pytest.mark.parametrize("mode", [(), ("--dry-run",)])
def test_bad_metadata_is_refused_before_a_repository_is_created(hub, publish, tmp_path, mode):
    files = {**FILES, "README.md": b"---\nlanguage: [Polish]\n---\n"}
    outcome = publish(small_bundle(tmp_path / "new", files, repository="someone/new"), *mode)
    assert (outcome.status, hub.writes) == (1, [])
    assert '"language" with value "Polish"' in outcome.err


def test_offline_mode_does_not_block_the_local_hub(hub, cli, publish, bundle, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert publish(bundle, "--hub", "local").status == 0
    assert "offline mode" in publish(bundle).err
    assert (constants.HF_HUB_OFFLINE, hub.requests) == (True, [])


def test_a_local_hub_in_a_read_only_folder_says_so(publish, bundle, monkeypatch):
    def refuse(store):  # File modes would not stop a test that runs as root.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Store, "_lock", refuse)
    outcome = publish(bundle, "--hub", "local")
    assert (outcome.status, "later" in outcome.err) == (3, False)
    assert f"{Path.cwd()}/artifacts/build/hub is read-only" in outcome.err
