import json
from pathlib import Path

import pytest

from flisak_anon.bundle.withdrawals import Withdrawals
from flisak_anon.release.audit import audit_model
from tests.release.bundles import FILES, REPO, small_bundle

REASON = "Leaks names in signatures."


@pytest.fixture
def released(publish, tmp_path):
    def release(version, **files):
        own = {**FILES, "model.safetensors": f"weights of {version}".encode(), **files}
        return publish(small_bundle(tmp_path / version, own, version=version))

    return release


@pytest.fixture
def withdraw(cli):
    def run(version, *options, reason=REASON):
        which = ("--repo", REPO, "--version", version, "--reason", reason)
        return cli("withdraw", "rehearsal", *which, *(options or ["--yes"]))

    return run


def audited(revision):
    report = audit_model(f"{REPO}@{revision}", metadata_only=True, base=".")
    return {check.name: check for check in report.checks if check.subject == "hub"}


def test_one_commit_restores_the_last_good_release_and_moves_no_tag(hub, released, withdraw):
    released("0.1.0", **{"only-first.txt": b"1"})
    released("0.2.0", **{"only-second.txt": b"2"})
    hub.put(REPO, {"notes.txt": b"the owner's", "model.onnx": b"would shadow the weights"})
    before = hub.store.read(REPO)
    outcome = withdraw("v0.2.0")

    history, main = hub.store.read(REPO), hub.files(REPO)
    assert (outcome.status, history.head.id in outcome.out) == (0, True)
    assert (history.commits[:-1], history.tags) == (before.commits, before.tags)
    assert json.loads(main.pop("withdrawn.json"))["withdrawn"] == [
        {"version": "0.2.0", "commit": before.tags["v0.2.0"], "reason": REASON}
    ]
    assert main == hub.files(REPO, "v0.1.0") | {"notes.txt": b"the owner's"}

    hub.forget()
    assert (withdraw("0.2.0", reason="Another reason").out, hub.writes) == (outcome.out, [])


def test_a_withdrawn_release_is_never_the_one_put_back(hub, released, withdraw):
    for version in ("0.1.0", "0.2.0", "0.3.0"):
        released(version)
    assert "`main` still serves 0.3.0" in withdraw("0.2.0").err
    assert "`main` will serve 0.1.0" in withdraw("0.3.0").err
    assert hub.files(REPO)["model.safetensors"] == b"weights of 0.1.0"
    assert hub.files(REPO)["withdrawn.json"].count(REASON.encode()) == 2


def test_a_version_that_was_tagged_by_hand_can_be_put_back(hub, released, withdraw):
    by_hand = {"README.md": b"By hand", "pytorch_model.bin": b"first"}
    hub.tag(REPO, "v0.1.0", hub.put(REPO, by_hand))
    released("0.2.0", **{"pytorch_model.bin": b"second"})
    assert withdraw("0.2.0").status == 0
    assert hub.files(REPO).keys() == {".gitattributes", "withdrawn.json", *by_hand}
    assert by_hand.items() <= hub.files(REPO).items()


def test_an_audit_fails_a_withdrawn_revision_and_names_a_newer_one(hub, cli, released, withdraw):
    released("0.1.0")
    released("0.2.0")
    assert "v0.2.0" in audited("v0.1.0")["newer version"].detail
    withdraw("0.2.0")
    assert "newer version" not in audited("v0.1.0")
    assert audited("main")["withdrawn"].status == "passed"
    assert "does not list the withdrawn 0.2.0" in released("0.2.1").err

    for revision in ("v0.2.0", hub.store.read(REPO).tags["v0.2.0"]):
        checks = audited(revision)
        assert (checks["withdrawn"].status, REASON in checks["withdrawn"].detail) == (
            "failed",
            True,
        )
        assert "v0.2.1" in checks["newer version"].detail
    hub.put(REPO, {"withdrawn.json": b"{"})
    assert audited("v0.1.0")["withdrawn"].status == "failed"


def test_releasing_an_older_version_again_says_what_main_serves(hub, released, withdraw):
    released("0.1.0")
    released("0.2.0")
    assert "`main` still serves 0.2.0" in released("0.1.0").err
    withdraw("0.2.0")
    hub.forget()
    again = released("0.2.0")
    assert (again.status, hub.writes) == (1, [])
    assert all(part in again.err for part in (REASON, "`main` serves 0.1.0", "--version 0.2.1"))


def test_what_cannot_be_withdrawn_changes_nothing(hub, released, withdraw):
    released("0.1.0")
    hub.forget()
    assert "no good release before 0.1.0" in withdraw("0.1.0").err
    assert "It has 0.1.0" in withdraw("0.9.0").err
    assert [withdraw("").status, withdraw("0.1.0", reason=" \n").status] == [2, 2]
    assert hub.writes == []

    released("0.2.0")
    hub.forget()
    assert "restore  model.safetensors" in withdraw("0.2.0", "--dry-run").out
    assert "no terminal" in withdraw("0.2.0", "--hub", "real").err
    hub.tag(REPO, "v0.1.0", hub.store.read(REPO).commits[0].id)
    assert "v0.1.0 has been moved" in withdraw("0.2.0").err
    assert hub.writes == []


def test_restored_weights_that_the_hub_has_damaged_are_reported(hub, released, withdraw):
    released("0.1.0")
    released("0.2.0")
    hub.stored(REPO, "model.safetensors", "v0.1.0").write_bytes(b"weights of 6.6.6")
    outcome = withdraw("0.2.0")
    assert (outcome.status, "damaged model.safetensors" in outcome.err) == (1, True)


def test_the_first_format_of_the_record_opens():
    fixture = Path(__file__).parents[2] / "fixtures" / "formats" / "withdrawn-v1.json"
    assert Withdrawals.read(fixture).withdrawn[0].version == "0.2.0"
