import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.weights import tensor_digest
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.hub.hubs import LOCAL_TOKEN
from flisak_anon.release.records import Receipt
from flisak_anon.release.steps import weights
from tests.assembled import BIN, SAFE, edit_weights, plain_recipe, redo_hashes
from tests.release.bundles import contents
from tests.release.staged import GATES, REPO, SET, stage
from tests.training.small_runs import changed, write_real_text, write_recipe

WORK = Path("artifacts/build/flisak-anon/0.2.0")
# The client fixes its endpoint on import, so a consumer needs a process of its own.
CONSUMER = """
import sys
from transformers import AutoModelForTokenClassification, AutoTokenizer

for revision in sys.argv[1:]:
    where = {"cache_dir": f"empty-{revision}"} | ({"revision": revision} if revision else {})
    assert AutoTokenizer.from_pretrained("Kurdzik/flisak-anon", **where).tokenize("Jan")
    model = AutoModelForTokenClassification.from_pretrained("Kurdzik/flisak-anon", **where)
    model.save_pretrained(f"loaded-{revision}")
"""


@pytest.fixture
def recipe(hub, standin, tmp_path):
    return partial(stage, hub, standin, tmp_path / "recipe.toml")


def reused(outcome):
    return re.findall(r"(\w+): done before", outcome.err)


def retrained(checkpoint, folder):
    shutil.copytree(checkpoint, folder)
    edit_weights(folder, lambda state: state["classifier.bias"].add_(1e-3), files=[SAFE])
    return folder


def test_the_flagship_is_trained_released_and_loaded_again_after_a_withdrawal(
    cli, hub, standin, recipe, tmp_path, monkeypatch
):
    monkeypatch.setenv("FLISAK_DATA", str(write_real_text(tmp_path / "data")))
    monkeypatch.setenv("FLISAK_CACHE", str(tmp_path / "cache"))
    flagship = recipe({"repository": "Kurdzik/flisak-anon"})
    outcome = cli("release", flagship, "--base", standin.base, "--hub", "local", "--yes")

    assert outcome.status == 0, outcome.err
    commit = Receipt.read(WORK / "receipt.json").commit
    line, example = outcome.out.split("\n", 1)
    assert line.endswith(f'from_pretrained("Kurdzik/flisak-anon", revision="{commit}")')
    assert example == Evaluation.read(WORK / "evaluation.json").masked_example + "\n"
    assert "run.json" in read_manifest(WORK / "bundle").files
    assert (hub.requests, [path.name for path in Path("artifacts").iterdir()]) == ([], ["build"])

    local = ("--hub", "local", "--yes")
    second = ("--version", "0.3.0", "--checkpoint", retrained(standin.checkpoint, tmp_path / "2"))
    assert (
        cli("release", flagship, *second, "--base", standin.base, *local, "--dry-run").status == 0
    )
    assert cli("publish", WORK.with_name("0.3.0") / "bundle", *local).status == 0
    assert cli("withdraw", flagship, "--version", "0.3.0", "--reason", "Worse.", *local).status == 0

    command = [sys.executable, "-m", "flisak_anon", "hub", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            environment = os.environ | {"HF_ENDPOINT": address, "HF_TOKEN": LOCAL_TOKEN}
            consumer = [sys.executable, "-c", CONSUMER, "", commit, "v0.2.0"]
            subprocess.run(consumer, env=environment, cwd=tmp_path, check=True)
        finally:
            server.send_signal(signal.SIGTERM)
    digests = [tensor_digest(folder) for folder in tmp_path.glob("loaded-*")]
    assert digests == [tensor_digest(WORK / "bundle")] * 3


def test_finished_steps_are_reused_and_stale_ones_are_not(cli, hub, standin, recipe, tmp_path):
    def dry_run(changes=None, checkpoint=standin.checkpoint):
        outcome = cli("release", recipe(changes), "--checkpoint", checkpoint, "--dry-run")
        assert outcome.status == 0, outcome.err
        return reused(outcome)

    assert dry_run() == []
    assert dry_run() == ["Assemble", "Evaluate", "Card", "Verify"]
    (WORK / "bundle" / "README.md").write_text("Edited by hand")
    assert dry_run() == ["Assemble", "Evaluate", "Verify"]
    assert dry_run({"author": "Somebody else"}) == ["Evaluate"]
    assert dry_run({"evaluation.threshold": 0.3}) == []
    assert (
        dry_run({"evaluation.threshold": 0.3}, retrained(standin.checkpoint, tmp_path / "c")) == []
    )
    assert (hub.writes, [path.name for path in Path("artifacts").iterdir()]) == ([], ["build"])


def test_pinned_weights_are_found_in_history_and_become_the_previous_release(
    cli, hub, standin, sound_bundle, recipe, tmp_path
):
    by_hand = shutil.copytree(sound_bundle, tmp_path / "by-hand")
    # Saved otherwise than `assemble` would, so that writing it anew would show.
    edit_weights(by_hand, lambda state: state.update(state.items()), files=[BIN])
    published = {name: (by_hand / name).read_bytes() for name in (BIN, SAFE)}
    hub.put(REPO, {**published, "config.json": (by_hand / "config.json").read_bytes()})
    hub.put(REPO, {BIN: b"a later experiment", SAFE: b"likewise", "notes.txt": b"the owner's"})
    pinned = recipe(
        {"version": "0.1.0", "pins": {"0.1.0": {BIN: dict(describe_file(by_hand / BIN))}}}
    )

    first = cli("release", pinned, "--yes")
    assert first.status == 0, first.err
    assert (published | {"notes.txt": b"the owner's"}).items() <= hub.files(REPO, "v0.1.0").items()
    records = Path("artifacts/flisak-anon/0.1.0")
    assert sorted(contents(records)) == ["evaluation.json", "receipt.json"]

    shutil.rmtree("artifacts/build")
    hub.forget()
    again = cli("release", pinned)
    assert (again.status, again.out, hub.writes) == (0, first.out, [])
    assert "Using the evaluation" in again.err

    newer = retrained(standin.checkpoint, tmp_path / "newer")
    assert cli("release", pinned, "--checkpoint", newer, "--yes").status == 2
    assert cli("release", pinned, "--checkpoint", newer, "--version", "0.2.0", "-y").status == 0
    evaluation = Evaluation.read(Path("artifacts/flisak-anon/0.2.0/evaluation.json"))
    assert (
        evaluation.previous.reference == f"{REPO}@{Receipt.read(records / 'receipt.json').commit}"
    )
    assert evaluation.baseline.reference.startswith("clarin-pl/FastPDN@")


def test_a_pinned_version_never_takes_other_weights(cli, hub, recipe):
    pinned = recipe({"version": "0.1.0"})
    assert cli("release", pinned, "--yes").status == 3
    hub.put(REPO, {BIN: b"other weights"})
    outcome = cli("release", pinned, "--yes")
    assert (outcome.status, hub.writes, Path("artifacts").exists()) == (1, [], False)
    assert "No commit of" in outcome.err


def test_a_real_release_does_not_start_training(cli, recipe):
    outcome = cli("release", recipe(), "--yes")
    assert (outcome.status, "flisak-anon train" in outcome.err) == (2, True)


def test_a_missed_gate_stops_the_release_until_it_is_accepted(cli, hub, standin, recipe):
    strict = recipe({"gates": [*GATES, {"name": "f1", "set": "mail", "metric": "f1", "bar": 0.99}]})
    release = partial(cli, "release", strict, "--checkpoint", standin.checkpoint, "--yes")
    assert release("--accept", "f2").status == 2
    assert not Path("artifacts").exists()
    assert (release().status, hub.writes) == (1, [])
    assert release("--accept", "f1").status == 0
    assert read_manifest(WORK / "bundle").accepted_misses == ("f1",)


def test_publish_takes_only_a_verified_bundle_from_the_pinned_base(
    cli, hub, standin, recipe, tmp_path
):
    base = shutil.copytree(standin.base, tmp_path / "base")
    bundle = WORK / "bundle"
    publish = partial(cli, "publish", bundle, "--yes")
    assert (
        cli("assemble", recipe(), "--checkpoint", standin.checkpoint, "--out", bundle).status == 0
    )
    assert "no card" in publish().err

    build = partial(cli, "release", recipe(), "--checkpoint", standin.checkpoint, "--dry-run")
    (base / "config.json").write_text((base / "config.json").read_text() + "\n")
    assert build("--base", base, "--hub", "local").status == 0
    assert "local hub only" in publish().err
    assert publish("--hub", "local").status == 0

    assert build("--base", standin.base).status == 0
    assert publish("--dry-run").status == 0
    (bundle / "README.md").write_text("Perfect scores")
    redo_hashes(bundle)
    assert (publish().status, hub.writes) == (1, [])


def test_a_required_check_may_not_be_skipped(cli, hub, standin, recipe):
    assert cli("release", recipe(), "--checkpoint", standin.checkpoint, "--dry-run").status == 0
    shutil.rmtree(Path("..", "stand-in-hub", "repositories", "clarin-pl"))
    outcome = cli("publish", WORK / "bundle", "--yes")
    assert (outcome.status, hub.writes) == (1, [])
    assert "does not let these checks be skipped" in outcome.err


def test_a_full_disk_while_assembling_publishes_nothing(cli, hub, standin, recipe):
    arguments = ["--checkpoint", standin.checkpoint, "--base", standin.base, "--yes"]
    release = partial(cli, "release", recipe(), *arguments)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        outcome = release()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (outcome.status, hub.writes, contents(Path("artifacts"))) == (2, [], {})
    assert "space" in outcome.err
    assert release().status == 0
    assert hub.titles(REPO) == ["initial commit", "Release flisak-anon 0.2.0"]


def test_the_committed_model_is_released_from_committed_files_alone(
    cli, hub, compressed, tmp_path, monkeypatch
):
    gate = {"name": "f1", "set": "mail", "metric": "f1", "bar": 0.99}
    changes = {"evaluation.sets": [SET], "gates": [gate], "compression.lowest_speedup": 0.001}
    recipe = write_recipe(changed(plain_recipe("open-fast"), changes), tmp_path / "fast.toml")
    release = partial(cli, "release", recipe, "--hub", "local")
    made = release("--checkpoint", compressed, "--accept", "f1", "--dry-run")
    assert made.status == 0, made.err
    committed = shutil.move("artifacts/build/open-fast/0.2.0/bundle", tmp_path / "embedded")
    shutil.rmtree("artifacts")
    monkeypatch.setattr(weights, "EMBEDDED", committed)

    outcome = release("--yes")
    assert outcome.status == 0, outcome.err
    assert "Evaluating" not in outcome.err
    assert contents(Path("artifacts/build/open-fast/0.2.0/bundle")) == contents(committed)
    assert Evaluation.read(committed / "evaluation.json").masked_example in outcome.out

    audit = partial(cli, "audit", "Kurdzik/flisak-anon-open-fast", "--hub", "local")
    reproduced = audit("--reproduce")
    assert reproduced.status == 0, reproduced.out + reproduced.err
    assert "Every count is equal" in reproduced.out
    assert (hub.requests, "Nothing has changed" in audit("--against", "v0.2.0").out) == ([], True)


WITHOUT_A_TOKEN = """
import sys
from flisak_anon.cli import main
try:
    main(["release", "flisak-anon"])
finally:
    print({"torch", "transformers", "numpy", "jinja2"} & sys.modules.keys())
"""


def test_without_a_token_it_stops_before_any_request_or_heavy_import(hub, tmp_path):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    settings = kept | {"HF_HOME": str(tmp_path), "HF_ENDPOINT": hub.address}
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_A_TOKEN], env=settings, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout, hub.requests) == (3, "set()\n", [])
    assert "hf auth login" in ran.stderr
    assert "make rehearse" in ran.stderr
