"""What follows a first release, and what a maintainer finds on the Hub, with real model files."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from safetensors.torch import save_file

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.release.audit import audit_model
from tests.assembled import BIN, SAFE, edit_weights, load_state, statuses, write_new_head
from tests.release.bundles import contents
from tests.release.staged import REPO, stage

MANUAL = (Path(__file__).parents[3] / "docs" / "releasing.md").read_text("utf-8")


def card_of(hub, repository=REPO):
    return hub.files(repository)["README.md"].decode()


@pytest.mark.parametrize("is_tagged", [False, True])
def test_0_1_0_as_its_owner_left_it_is_released_or_the_advice_works(
    cli, hub, standin, sound_bundle, tmp_path, is_tagged
):
    by_hand = shutil.copytree(sound_bundle, tmp_path / "by hand")
    (by_hand / "release.json").unlink()
    save_file(load_state(by_hand / SAFE), by_hand / SAFE)
    published = hub.put(REPO, contents(by_hand) | {"README.md": b"The owner's card"})
    if is_tagged:
        hub.tag(REPO, "v0.1.0", published)
    pins = {"0.1.0": {BIN: dict(describe_file(by_hand / BIN))}}
    recipe = stage(hub, standin, tmp_path / "my recipe.toml", {"version": "0.1.0", "pins": pins})
    assert "files/pins" in statuses(audit_model(REPO, recipe=recipe, metadata_only=True), "passed")

    outcome = cli("release", recipe, "--yes")
    if is_tagged:
        assert (outcome.status, hub.writes, Path("artifacts").exists()) == (1, [], False)
        assert ("never moved" in outcome.err, "--same-weights" in outcome.err) == (True, True)
        outcome = cli(*shlex.split(outcome.err.splitlines()[-1])[1:])
        assert hub.store.read(REPO).tags["v0.1.0"] == published
    assert outcome.status == 0, outcome.err

    served = hub.files(REPO, "v0.1.1" if is_tagged else "v0.1.0")
    assert [served[name] for name in (BIN, SAFE)] == [contents(by_hand)[n] for n in (BIN, SAFE)]
    assert re.search("WARNING +tensors, header", outcome.err)
    assert all(part in card_of(hub) for part in ('lacks `"format"', "**reported** by the owner"))
    assert not audit_model(REPO, reproduce=not is_tagged).failed


def test_a_regression_is_announced_withdrawn_and_listed_on_the_next_card(
    cli, hub, standin, tmp_path
):
    def always_saying(label):
        number = json.loads((standin.base / "config.json").read_bytes())["label2id"][label]
        folder = shutil.copytree(standin.checkpoint, tmp_path / label)
        edit_weights(folder, lambda state: state["classifier.bias"][number].add_(50), [SAFE])
        return folder

    def release(version, *options):
        outcome = cli("release", recipe, "--version", version, "--yes", *options)
        assert outcome.status == 0, outcome.err
        return outcome.err

    recipe = stage(hub, standin, tmp_path / "recipe.toml", {"gates": [], "required_checks": []})
    assert "large regression" not in release(
        "0.2.0", "--checkpoint", always_saying("I-nam_liv_person")
    )
    preview = release("0.3.0", "--checkpoint", always_saying("O"))
    assert re.search(r"WARNING, a large regression .* leak rate went from 0\.\d+% to 100", preview)
    assert "This is a regression" in card_of(hub).partition(f"# {REPO}")[2][:100]

    withdrawn = cli("withdraw", recipe, "--version", "0.3.0", "--reason", "It <b>leaks</b>.", "-y")
    assert withdrawn.status == 0
    audited = cli("audit", f"{REPO}@v0.3.0", "--metadata-only")
    assert (audited.status, "It <b>leaks</b>." in audited.out) == (1, True)

    assert "large regression" not in release("0.3.1", "--same-weights")
    assert hub.files(REPO)[SAFE] == hub.files(REPO, "v0.2.0")[SAFE]
    assert "- **0.3.0**: It \\<b\\>leaks" in card_of(hub)
    assert "`main` still serves 0.3.1" in release("0.2.0", "--same-weights")


def test_the_manuals_recipe_is_released_and_audited_elsewhere(cli, hub, standin, tmp_path):
    own = tmp_path / "own"
    checkpoint = write_new_head(standin, own / "my-model")
    for language, name in (("toml", "recipe.toml"), ("markdown", "card.md")):
        (own / name).write_text(
            re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1], "utf-8"
        )
    row = {"text": "Pisze Jan.", "spans": [{"start": 6, "end": 9, "label": "PERSON"}]}
    (own / "test.jsonl").write_text(json.dumps(row))
    hub.account = {"name": "acme"}

    # Random weights find no names.
    arguments = ["--checkpoint", checkpoint, "--accept", "leak", "--yes"]
    outcome = cli("release", own / "recipe.toml", *arguments)
    assert outcome.status == 0, outcome.err
    assert hub.store.read("acme/names").private
    assert "\n- It has seen no scanned letters.\n" in card_of(hub, "acme/names")
    assert not [name for name, file in hub.files("acme/names").items() if b"Pisze Jan" in file]
    assert read_manifest(Path("artifacts/build/acme-names/1.0.0/bundle")).recipe.private

    shutil.rmtree(own)
    assert "card/rendering" in statuses(audit_model("acme/names@v1.0.0"), "passed")


@pytest.mark.parametrize(
    ("changes", "status", "fault"),
    [
        ({"languages": ["Polish"]}, 1, "Invalid metadata"),
        ({"card": "absent"}, 2, "no such template"),
        ({"private": True, "repository": "someone/open"}, 1, "is a public repository"),
    ],
)
def test_what_would_fail_at_the_end_fails_before_assembling(
    cli, hub, standin, tmp_path, changes, status, fault
):
    hub.store.create("someone/open")
    recipe = stage(hub, standin, tmp_path / "recipe.toml", changes)
    outcome = cli("release", recipe, "--checkpoint", standin.checkpoint, "--dry-run")
    assert (outcome.status, fault in outcome.err) == (status, True)
    assert (hub.writes, Path("artifacts").exists()) == ([], False)
