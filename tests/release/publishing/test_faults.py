"""The fault matrix: every request of a command, by every way in which it can go wrong."""

import re
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from flisak_anon.release.records import Receipt
from tests.hub.local import harness
from tests.hub.local.harness import TOKEN, Fault, after, answer, before, numbered
from tests.hub.local.xet import turn_xet_on
from tests.release.bundles import FILES, REPO, contents, small_bundle

RECEIPT = Path("artifacts/rehearsal/0.2.0/receipt.json")
TITLE = "Release rehearsal 0.2.0"
COMMIT = ("POST", f"/api/models/{REPO}/commit/main")
EARLIER = {"README.md": b"Before", "model.safetensors": b"before", "old.txt": b"old"}
# docs/releasing.md gives these numbers.
REQUESTS = {"new repository": 20, "next version": 23, "withdrawal": 21}
XET_REQUESTS = ("/xet-write-token/", "/xorbs/", "/shards")


def rival_commit(hub):
    hub.put(REPO, {"rival.txt": b"somebody else's"}, "A rival's commit")


# The fault, and what the message must say if it stops the publisher.
FAULTS = {
    "401": (answer(401), "HTTP 401"),
    "403": (answer(403), "HTTP 403"),
    "429": (answer(429), "HTTP 429"),
    "500": (answer(500), "HTTP 500"),
    "HTML 502": (harness.html_502, "HTTP 502|reply could not be read"),
    "hang": (harness.hang, "did not answer in time"),
    "cut connection": (harness.cut, "the transfer failed"),
    "lost reply": (harness.lose_reply, "the transfer failed"),
    "rival commit": (before(rival_commit), "omebody else has committed"),
    "Ctrl-C": (harness.interrupt, ""),
}


@dataclass
class Scene:
    """A hub that can be put back as it was, and the bundle to publish to it."""

    hub: harness.Harness
    cli: object
    bundle: Path
    folder: Path
    # So that trees come in pages, and the later pages can fail too.
    page_size: int = 3

    def reset(self, fault=None):
        for made in (self.folder / "hub", Path("artifacts")):
            shutil.rmtree(made, ignore_errors=True)
        shutil.copytree(self.folder / "before", self.folder / "hub")
        self.hub.start_afresh(self.folder / "hub")
        self.hub.app.state.page_size = self.page_size
        self.hub.fault = fault

    def run(self):
        return self.cli("publish", self.bundle, "--yes")

    def requests(self):
        self.reset()
        assert self.run().status == 0
        return numbered(self.hub.requests)

    def is_done(self):
        """Tell whether the tag exists, and fail if it names anything but the whole release."""
        if REPO not in self.hub.store.repositories():
            return False
        if "v0.2.0" not in self.hub.store.read(REPO).tags:
            assert not RECEIPT.exists()
            return False
        tagged = self.hub.files(REPO, "v0.2.0")
        assert contents(self.bundle).items() <= tagged.items()
        assert "old.txt" not in tagged
        return True

    def finish(self):
        self.hub.forget()
        rerun = self.run()
        assert rerun.status == 0, rerun.err
        assert self.is_done()
        assert self.hub.titles(REPO).count(TITLE) == 1
        tagged = self.hub.store.read(REPO).resolve("v0.2.0")
        assert (tagged.title, tagged.id) == (TITLE, Receipt.read(RECEIPT).commit)


class WithdrawalScene(Scene):
    """The bundle is published already, and is to be taken back."""

    def run(self):
        which = ("--repo", REPO, "--version", "0.2.0")
        return self.cli("withdraw", "rehearsal", *which, "--reason", "It leaks.", "--yes")

    def is_done(self):
        """Tell whether it is recorded, and fail unless `main` holds one release, whole."""
        main, history = self.hub.files(REPO), self.hub.store.read(REPO)
        is_recorded = b"It leaks." in main.pop("withdrawn.json", b"")
        main.pop("rival.txt", None)
        assert main == self.hub.files(REPO, "v0.1.0" if is_recorded else "v0.2.0")
        assert list(history.tags.values()) == [commit.id for commit in history.commits[1:3]]
        return is_recorded

    def finish(self):
        self.hub.forget()
        rerun = self.run()
        assert (rerun.status, self.is_done()) == (0, True), rerun.err
        assert self.hub.titles(REPO).count("Withdraw rehearsal 0.2.0") == 1


@pytest.fixture
def scene(request, hub, cli, unverified, tmp_path):
    situation = getattr(request, "param", "next version")
    (tmp_path / "before").mkdir()
    hub.start_afresh(tmp_path / "before")
    bundle = small_bundle(tmp_path / "bundle", version="0.2.0")
    if situation != "new repository":
        assert cli("publish", small_bundle(tmp_path / "earlier", EARLIER), "--yes").status == 0
    if situation == "withdrawal":
        assert cli("publish", bundle, "--yes").status == 0
        return WithdrawalScene(hub, cli, bundle, tmp_path, page_size=100)
    return Scene(hub, cli, bundle, tmp_path)


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize(("scene", "count"), REQUESTS.items(), indirect=["scene"])
def test_a_fault_at_each_request(scene, count, name):
    requests = scene.requests()
    assert len(requests) == count
    spoil_each(scene, requests, name, *FAULTS[name])


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_at_each_request_of_a_xet_upload(scene, name, monkeypatch, tmp_path):
    turn_xet_on(monkeypatch, tmp_path)
    action, message = FAULTS[name]
    requests = [each for each in scene.requests() if any(map(each[0][1].count, XET_REQUESTS))]
    assert (len(requests), "PUT" in dict(scene.hub.requests)) == (len(XET_REQUESTS), False)
    if name in ("hang", "Ctrl-C"):  # Without the limit, each of these would wait for five minutes.
        monkeypatch.setenv("FLISAK_HUB_TIMEOUT", "1")
        turn_xet_on(monkeypatch, tmp_path)
    # A job that a shell runs in the background starts with Ctrl-C ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        action = harness.interrupt_xet if name == "Ctrl-C" else action
        spoil_each(scene, requests, name, action, message)
    finally:
        signal.signal(signal.SIGINT, usual)


def spoil_each(scene, requests, name, action, message):
    stopped = 0
    for request, occurrence in requests:
        fault = Fault(action, request, occurrence)
        scene.reset(fault)
        outcome = scene.run()
        where = f"{request} #{occurrence}: {outcome.err}"

        assert fault.struck, where
        assert TOKEN not in outcome.err
        assert outcome.status in expected_statuses(name, request), where
        assert scene.is_done() or outcome.status != 0, where
        assert ("from_pretrained" in outcome.out) == (outcome.status == 0)
        if outcome.status == 3:
            cause, remedy = outcome.err.partition("Error: ")[2].splitlines()
            assert re.search(message, cause), where
            assert ("later" in remedy) == (name in ("429", "500", "HTML 502")), where
        stopped += outcome.status != 0
        # If nothing was written, a rerun would only repeat the clean run that listed the requests.
        if scene.hub.writes or name == "rival commit":
            scene.finish()
            assert ("rival.txt" in scene.hub.files(REPO)) == (name == "rival commit"), where
    assert stopped


def expected_statuses(name, request):
    if name == "rival commit":
        # It must stop a publisher that is writing and has not yet committed.
        return {3} if request[0] != "GET" and "/tag/" not in request[1] else {0, 3}
    if name == "lost reply" and (request == COMMIT or "/tag/" in request[1]):
        return {0}
    return {130 if name == "Ctrl-C" else 3}


def test_an_upload_corrupted_on_the_way_is_refused_by_the_hub(scene):
    upload = next(request for request, _ in scene.requests() if request[0] == "PUT")
    scene.reset(Fault(harness.corrupt_body, upload))
    outcome = scene.run()
    assert (outcome.status, scene.is_done(), TITLE in scene.hub.titles(REPO)) == (3, False, False)
    assert "Could not upload" in outcome.err
    scene.finish()


def truncate_the_weights(hub):
    hub.stored(REPO, "model.safetensors").write_bytes(FILES["model.safetensors"][:5])


def test_a_truncated_file_under_the_whole_files_hash_is_sent_again(scene):
    scene.reset(Fault(after(truncate_the_weights), COMMIT))
    assert scene.run().status == 0
    assert [method for method, _ in scene.hub.writes].count("PUT") == 2
    scene.finish()


def test_a_file_that_stays_damaged_is_never_tagged(scene):
    download = next(r for r, _ in scene.requests() if r[1].endswith("/model.safetensors"))
    scene.reset(Fault(answer(200, {"other": "bytes"}), download))
    outcome = scene.run()
    assert (outcome.status, scene.is_done()) == (1, False)
    assert "differs from the bundle in: model.safetensors" in outcome.err
    scene.finish()


def test_a_commit_that_lost_a_file_is_never_tagged(scene):
    def drop_the_card(hub):
        def change(history):
            files = {n: file for n, file in history.head.files.items() if n != "README.md"}
            damaged = history.head.model_copy(update={"files": files})
            return history.model_copy(update={"commits": (*history.commits[:-1], damaged)})

        hub.store.update(REPO, change)

    scene.reset(Fault(after(drop_the_card), COMMIT))
    outcome = scene.run()
    assert (outcome.status, scene.is_done()) == (1, False)
    assert "differs from the bundle in: README.md" in outcome.err
    assert (scene.run().status, scene.is_done()) == (0, True)


def test_a_rerun_tags_its_own_commit_and_leaves_a_later_edit_alone(scene):
    tag = next(request for request, _ in scene.requests() if "/tag/" in request[1])
    scene.reset(Fault(answer(500), tag))
    assert scene.run().status == 3
    scene.hub.put(REPO, {"README.md": b"Edited on the Hub"})
    scene.finish()
    assert scene.hub.files(REPO)["README.md"] == b"Edited on the Hub"


def test_a_rivals_tag_is_not_taken_for_ours(scene):
    def rival_tag(hub):
        hub.tag(REPO, "v0.2.0", hub.store.read(REPO).commits[0].id)

    scene.reset(Fault(after(rival_tag), COMMIT))
    outcome = scene.run()
    assert (outcome.status, RECEIPT.exists()) == (1, False)
    assert "not the release's commit" in outcome.err


def test_a_commit_made_while_the_maintainer_reads_stops_the_long_upload(scene):
    card = next(request for request, _ in scene.requests() if request[1].endswith("/README.md"))
    scene.reset(Fault(after(rival_commit), card))
    assert (scene.run().status, scene.hub.writes) == (3, [])


PUBLISHER = """
import sys
from flisak_anon.cli import main
from flisak_anon.release import publish
publish.require_verified = lambda *arguments: None
main(["publish", sys.argv[1], "--yes"])
"""


@pytest.mark.parametrize("step", ["/objects/verify", "/commit/", "/tag/"])
def test_the_publisher_is_killed_after_a_step(scene, monkeypatch, step):
    def kill(hub):
        publisher.kill()
        publisher.wait()

    monkeypatch.setenv("HF_HUB_DISABLE_XET", "1")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    request = next(request for request, _ in scene.requests() if step in request[1])
    scene.reset(Fault(after(kill), request))
    publisher = subprocess.Popen([sys.executable, "-c", PUBLISHER, scene.bundle])

    assert publisher.wait() == -signal.SIGKILL
    assert (scene.is_done(), RECEIPT.exists()) == (step == "/tag/", False)
    scene.finish()
