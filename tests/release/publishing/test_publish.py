import io
import json
import re
from pathlib import Path

import pytest
from huggingface_hub import constants

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.hub.hubs import LOCAL_TOKEN, local_hub_folder
from flisak_anon.hub.local import app as local_app
from flisak_anon.hub.local.store import Store
from flisak_anon.release import publish as publishing
from flisak_anon.release.records import Receipt
from tests.hub.local.harness import TOKEN, Fault, answer
from tests.release.bundles import FILES, REPO, contents, small_bundle

RECEIPT = Path("artifacts/rehearsal/0.1.0/receipt.json")
NEW_CARD = {**FILES, "README.md": FILES["README.md"].replace(b"0.90", b"0.95")}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_one_commit_one_tag_and_a_receipt(hub, publish, bundle):
    expected = contents(bundle)
    (bundle / "notes.txt").write_text("not in the manifest")
    outcome = publish(bundle)

    commit = hub.store.read(REPO).head.id
    assert outcome.status == 0
    assert outcome.out.endswith(f'.from_pretrained("{REPO}", revision="{commit}")\n')
    assert hub.titles(REPO) == ["initial commit", "Release rehearsal 0.1.0"]
    assert hub.store.read(REPO).tags == {"v0.1.0": commit}
    published = hub.files(REPO)
    assert published.pop(".gitattributes")
    assert published == expected
    receipt = Receipt.read(RECEIPT)
    assert (receipt.commit, receipt.tag, receipt.hub) == (commit, "v0.1.0", hub.address)
    assert receipt.manifest_sha256 == file_sha256(bundle / "release.json")
    assert TOKEN not in outcome.out + outcome.err + RECEIPT.read_text()


def test_a_rerun_changes_nothing_and_does_not_ask(hub, cli, publish, bundle):
    first, receipt = publish(bundle), RECEIPT.read_bytes()
    hub.forget()
    again = cli("publish", bundle)
    assert (again.status, again.out, hub.writes) == (0, first.out, [])
    assert RECEIPT.read_bytes() == receipt


def test_only_the_last_manifests_files_are_removed(hub, publish, tmp_path):
    hub.put(REPO, {"README.md": b"by hand", "notes.txt": b"the owner's"})
    first = small_bundle(tmp_path / "first", {**FILES, "charts/old.svg": b"<svg/>"})
    (first / "model.sig").write_bytes(b"signs the first")
    assert publish(first).status == 0
    assert {"notes.txt", "charts/old.svg", "model.sig"} <= hub.files(REPO).keys()

    hub.forget()
    assert publish(small_bundle(tmp_path / "second", NEW_CARD, version="0.2.0")).status == 0
    assert hub.files(REPO).keys() == {".gitattributes", "notes.txt", "release.json", *FILES}
    assert not [request for request in hub.requests if "lfs" in request[1]]
    assert "charts/old.svg" in hub.files(REPO, "v0.1.0")


def test_the_repositorys_gitignore_drops_nothing(hub, publish, bundle):
    hub.put(REPO, {".gitignore": b"*.safetensors\n*.json\n"})
    assert publish(bundle).status == 0
    assert contents(bundle).items() <= hub.files(REPO, "v0.1.0").items()


def test_the_changes_are_shown_with_the_card_as_a_diff(hub, publish, tmp_path):
    publish(small_bundle(tmp_path / "first", {**FILES, "old.txt": b"1"}))
    hub.put(REPO, {"README.md": FILES["README.md"] + b"\x1b[2Jcleared\n"})
    hub.forget()
    second = small_bundle(tmp_path / "second", {**NEW_CARD, "new.txt": b"2"}, version="0.2.0")
    shown = publish(second, "--dry-run").out

    assert {"-Its F1 is 0.90.", "+Its F1 is 0.95.", "-\\x1b[2Jcleared"} <= set(shown.splitlines())
    for line in (
        "add +new.txt",
        "remove +old.txt",
        "keep +model.safetensors",
        "replace +README.md",
    ):
        assert re.search(line, shown)
    assert hub.writes == []


@pytest.mark.parametrize(
    ("stdin", "status"),
    [(Terminal("Yes\n"), 0), (Terminal("\n"), 1), (Terminal(""), 1), (io.StringIO("y\n"), 2)],
    ids=["yes", "enter", "end of input", "no terminal"],
)
def test_nothing_is_uploaded_without_consent(hub, cli, publish, bundle, monkeypatch, stdin, status):
    monkeypatch.setattr("sys.stdin", stdin)
    outcome = cli("publish", bundle)
    assert outcome.status == status
    assert "+Its F1 is 0.90." in outcome.err
    assert bool(hub.writes) == (status == 0)
    assert ("--yes" in outcome.err) == (status == 2)


def test_without_a_token_only_a_dry_run_goes_on(hub, publish, bundle, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    outcome = publish(bundle)
    assert (outcome.status, hub.requests) == (3, [])
    assert "hf auth login" in outcome.err

    assert publish(bundle, "--dry-run").status == 0
    assert (hub.tokens, hub.writes, list(Path().iterdir())) == ({None}, [], [])


def test_a_401_means_absent_only_to_a_stranger(hub, publish, bundle, monkeypatch):
    hub.fault = Fault(answer(401), ("GET", f"/api/models/{REPO}/revision/main"))
    assert publish(bundle, "--dry-run").status == 3
    monkeypatch.delenv("HF_TOKEN")
    assert "will be created" in publish(bundle, "--dry-run").out


def test_a_mistyped_token_is_not_repeated(publish, bundle, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret…")
    outcome = publish(bundle)
    assert (outcome.status, "secret" in outcome.err) == (2, False)


def test_write_access_is_checked_before_the_bundle(hub, publish, bundle, monkeypatch):
    monkeypatch.setattr(publishing, "require_verified", lambda *arguments: pytest.fail("too early"))
    hub.fault = Fault(answer(403), ("GET", f"/api/models/{REPO}/auth-check/write"))
    outcome = publish(bundle)
    assert (outcome.status, hub.writes) == (3, [])
    assert "write access" in outcome.err


def test_a_local_repository_stays_off_the_real_hub(hub, publish, tmp_path):
    outcome = publish(small_bundle(tmp_path / "local", repository="local/rehearsal"))
    assert (outcome.status, hub.requests) == (2, [])
    assert "--hub local" in outcome.err


@pytest.mark.parametrize("kept_in", ["environment", "file"])
def test_the_local_hub_gets_no_real_token_no_proxy_and_no_xet(
    hub, publish, bundle, monkeypatch, kept_in
):
    if kept_in == "file":
        monkeypatch.delenv("HF_TOKEN")
        Path(constants.HF_TOKEN_PATH).write_text(TOKEN)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("http_proxy", hub.address)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    headers, make_app = [], local_app.make_app

    def make_listening_app(folder):
        async def listening(scope, receive, send):
            headers.append(dict(scope["headers"]))
            await make_app(folder)(scope, receive, send)

        return listening

    monkeypatch.setattr(local_app, "make_app", make_listening_app)
    assert publish(bundle, "--hub", "local").status == 0

    sent = {header.get(b"authorization") for header in headers}
    assert sent == {None, f"Bearer {LOCAL_TOKEN}".encode()}
    assert hub.requests == []
    assert constants.HF_HUB_DISABLE_XET is False
    assert Store(local_hub_folder()).read(REPO).resolve("v0.1.0").files["model.safetensors"].lfs
    assert [path.name for path in Path("artifacts").iterdir()] == ["build"]
    assert Receipt.read(Path("artifacts/build/rehearsal/0.1.0/receipt.json")).hub == "local"


def test_a_file_that_changes_after_verifying_is_not_uploaded(hub, publish, bundle):
    (bundle / "model.safetensors").write_bytes(b"weights, in one FORMAT")
    outcome = publish(bundle)
    assert (outcome.status, hub.writes) == (1, [])
    assert "model.safetensors has changed" in outcome.err


def test_a_card_that_the_hub_rejects_is_not_committed(hub, publish, tmp_path):
    outcome = publish(small_bundle(tmp_path / "b", {**FILES, "README.md": b"---\n[\n---\n"}))
    assert (outcome.status, hub.titles(REPO)) == (1, ["initial commit"])
    assert "Invalid metadata" in outcome.err


def test_a_second_repository_gets_a_second_receipt(hub, publish, bundle, tmp_path):
    hub.store.create("someone/mirror")
    publish(bundle)
    publish(small_bundle(tmp_path / "mirror", repository="someone/mirror"))
    receipts = [json.loads(path.read_text()) for path in RECEIPT.parent.iterdir()]
    assert sorted(receipt["repository"] for receipt in receipts) == ["someone/mirror", REPO]


def test_the_first_receipt_format_still_opens():
    fixture = Path(__file__).parents[2] / "fixtures" / "formats" / "receipt-v1.json"
    receipt = Receipt.read(fixture)
    assert (receipt.repository, receipt.tag) == ("local/rehearsal", "v0.1.0")
