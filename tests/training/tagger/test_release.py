"""A word tagger goes through assemble, card, verify, publish and audit like any model."""

import json
import shutil

import numpy as np
import pytest

from flisak_anon.release.assemble import assemble
from flisak_anon.verify.runner import verify
from tests.assembled import add_measured_card, redo_hashes, statuses
from tests.training.small_runs import write_recipe
from tests.training.tagger.small_tagger import small_tagger


@pytest.fixture(scope="module")
def sound_bundle(tagger, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("tagger-bundle")
    assemble(small_tagger(), tagger, scratch / "bundle")
    add_measured_card(scratch / "bundle", scratch)
    return scratch / "bundle"


def test_a_sound_bundle_passes_and_its_card_tells_its_training(sound_bundle):
    assert {check.status for check in verify(sound_bundle).checks} == {"passed"}
    card = (sound_bundle / "README.md").read_text("utf-8")
    assert "| Round 1 | 3 epochs" in card
    assert "It is on no package index" in card


def edit_json(name, change):
    def edit(bundle):
        content = json.loads((bundle / name).read_bytes())
        change(content)
        (bundle / name).write_text(json.dumps(content))

    return edit


def empty_the_lexicon(bundle):
    np.save(bundle / "features/lexicon.npy", np.zeros((2, 0), np.uint32))


def reverse_the_logits(parity):
    for probe in parity["probes"]:
        probe["logits"] = [row[::-1] for row in probe["logits"]]


def add_pieces_without_vectors(tables):
    tables["pieces"] += " ▁Koniec"
    tables["scores"] += "#"


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("tables", empty_the_lexicon),
        ("agreement", edit_json("parity.json", reverse_the_logits)),
        ("coverage", edit_json("features/pieces.json", add_pieces_without_vectors)),
        ("record", edit_json("tagger.json", lambda record: record.update(onnx_sha256="0" * 64))),
    ],
)
def test_each_check_fails_on_its_fault(sound_bundle, tmp_path, check, damage):
    bundle = shutil.copytree(sound_bundle, tmp_path / "bundle")
    damage(bundle)
    redo_hashes(bundle)
    assert f"tagger/{check}" in statuses(verify(bundle), "failed")


def test_a_folder_is_released_privately_by_a_recipe_with_no_training(
    cli, tagger, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    own = {"repository": "local/ours", "private": True, "tagger": None, "base": None}
    recipe = write_recipe(small_tagger(own), tmp_path / "ours.toml")
    released = cli("release", recipe, "--checkpoint", tagger, "--hub", "local", "--yes")
    assert released.status == 0, released.err
    audited = cli("audit", "local/ours", "--hub", "local")
    assert audited.status == 0, audited.out + audited.err
    assert "names the hashes of both tables" in audited.out


@pytest.mark.parametrize("command", ["train", "compress"])
def test_either_command_gives_a_word_taggers_run(cli, tagger, tmp_path, command):
    recipe = write_recipe(small_tagger(), tmp_path / "tagger.toml")
    outcome = cli(command, recipe, "--out", tagger.parent)
    assert (outcome.status, f"CHECKPOINT={tagger} " in outcome.out) == (0, True)
