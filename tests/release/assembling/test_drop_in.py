import errno
import resource
import shutil

import pytest
import torch
from transformers import AutoModelForTokenClassification

from flisak_anon.bundle.hashing import describe_file
from flisak_anon.bundle.manifest import read_manifest
from flisak_anon.bundle.recipe.schema import Base, Pin
from flisak_anon.bundle.weights import read_weight_file, tensor_digest
from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.release.assemble import assemble
from tests.assembled import BIN, POSITIONS, SAFE, edit_json, edit_weights, load_state, plain_recipe
from tests.model_card.examples import run_record
from tests.release.bundles import contents


@pytest.fixture
def checkpoint(standin, tmp_path):
    return shutil.copytree(standin.checkpoint, tmp_path / "checkpoint")


@pytest.fixture
def run(cli, standin):
    def assemble_to(out, checkpoint=standin.checkpoint, *more):
        sources = ("--base", standin.base, "--checkpoint", checkpoint)
        return cli("assemble", "flisak-anon", *sources, "--out", out, *more)

    return assemble_to


def test_it_has_the_bases_bytes_and_keys_and_the_checkpoints_values(sound_bundle, standin):
    for name in plain_recipe().inherited:
        assert (sound_bundle / name).read_bytes() == (standin.base / name).read_bytes()
    assert not (sound_bundle / "tokenizer.json").exists()
    original, trained = load_state(standin.base / BIN), load_state(standin.checkpoint / SAFE)
    for name in (BIN, SAFE):
        assert list(read_weight_file(sound_bundle / name)) == list(original)
        state = load_state(sound_bundle / name)
        assert all(state[key].equal(trained.get(key, original[key])) for key in original)
    assert read_manifest(sound_bundle).base.source == "folder"
    assert str(standin.base.parent) not in (sound_bundle / "release.json").read_text()


@pytest.mark.parametrize("form", ["safetensors", "shards", "pickle", "old names", "a bundle"])
def test_any_form_of_checkpoint_gives_the_same_bytes(
    form, checkpoint, standin, sound_bundle, tmp_path
):
    state = load_state(checkpoint / SAFE)
    if form == "shards":
        model, checkpoint = (
            AutoModelForTokenClassification.from_pretrained(checkpoint),
            tmp_path / "s",
        )
        model.save_pretrained(checkpoint, max_shard_size="40KB")
        assert len(list(checkpoint.glob("model-*"))) > 1
    elif form == "a bundle":
        checkpoint = sound_bundle
    elif form != "safetensors":
        (checkpoint / SAFE).unlink()
        old = "Norm.gamma" if form == "old names" else "Norm.weight"
        torch.save({k.replace("Norm.weight", old): v for k, v in state.items()}, checkpoint / BIN)
    assemble(plain_recipe(), checkpoint, tmp_path / "żółć", base=standin.base)
    assert contents(tmp_path / "żółć") == contents(sound_bundle)


def test_published_weight_files_are_kept_byte_for_byte(checkpoint, standin, tmp_path):
    state = load_state(standin.base / BIN) | load_state(checkpoint / SAFE)
    torch.save(state, checkpoint / "other-name.bin")
    (checkpoint / "other-name.bin").rename(checkpoint / BIN)
    pins = {"0.2.0": {BIN: Pin(**vars(describe_file(checkpoint / BIN)))}}
    assemble(plain_recipe(pins=pins), checkpoint, tmp_path / "out", base=standin.base)
    for name in (BIN, SAFE):
        assert (tmp_path / "out" / name).read_bytes() == (checkpoint / name).read_bytes()


def test_a_pinned_version_never_gets_other_bytes(run, standin, tmp_path):
    refused = run(tmp_path / "out", standin.checkpoint, "--version", "0.1.0")
    assert (refused.status, list(tmp_path.iterdir())) == (2, [])
    assert "so this bundle is 0.1.1" in run(tmp_path / "out").err
    assert read_manifest(tmp_path / "out").recipe.version == "0.1.1"


def _weights(change):
    return lambda folder, base: edit_weights(folder, change, [SAFE])


def _write(name, content):
    return lambda folder, base: (folder / name).write_bytes(content((folder / SAFE).read_bytes()))


BAD_CHECKPOINTS = {
    "classifier.bias as float32 [3]": _weights(
        lambda s: s.update({"classifier.bias": torch.ones(3)})
    ),
    "as float16": _weights(lambda s: s.update({k: v.half() for k, v in s.items()})),
    "lacks classifier.bias": _weights(lambda s: s.pop("classifier.bias")),
    "adds crf": _weights(lambda s: s.update(crf=torch.ones(1))),
    "NaN": _weights(lambda s: s["classifier.bias"].fill_(float("nan"))),
    "base's own weights": lambda f, base: edit_weights(
        f, lambda s: s.update(load_state(base / BIN)), [SAFE]
    ),
    "other labels": lambda f, base: edit_json(f / "config.json", id2label={"0": "O"}),
    "num_attention_heads": lambda f, base: edit_json(f / "config.json", num_attention_heads=4),
    "vocabulary": _write("vocab.json", lambda _: b'{"a": 0}'),
    "truncated": _write(SAFE, lambda content: content[:-9]),
    "does not begin": _write(SAFE, lambda _: b"<html>Not found</html>"),
    "LFS pointer": _write(SAFE, lambda _: b"version https://git-lfs.github.com/spec/v1\n"),
    "different weights": lambda f, base: shutil.copyfile(base / BIN, f / BIN),
    "holds neither": lambda f, base: (f / SAFE).unlink(),
    "neither a folder": lambda f, base: shutil.rmtree(f),
}


@pytest.mark.parametrize("cause", BAD_CHECKPOINTS)
def test_a_bad_checkpoint_is_named_and_the_old_bundle_survives(
    cause, run, checkpoint, standin, bundle
):
    before = contents(bundle)
    BAD_CHECKPOINTS[cause](checkpoint, standin.base)
    outcome = run(bundle, checkpoint)
    assert outcome.status == 2
    assert cause in outcome.err
    assert contents(bundle) == before
    assert not list(bundle.parent.glob(".*"))


def test_nothing_but_a_bundle_is_overwritten(run, bundle, checkpoint):
    assert run(bundle).status == 0
    (bundle / "notes.txt").write_text("mine")
    for folder in (bundle, checkpoint):
        before = contents(folder)
        assert run(folder).status == 2
        assert contents(folder) == before


def test_a_disk_that_fills_leaves_the_old_bundle_and_a_rerun_finishes(run, bundle, standin):
    before = contents(bundle)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # The kernel then refuses real writes, torch's too: in a small file, in both weight files,
    # and in the pickle alone.
    for largest in (600, 50_000, len(before[SAFE]) + 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, limits[1]))
        try:
            with pytest.raises(OSError, match=r"too large|Input/output") as failure:
                assemble(plain_recipe(), standin.checkpoint, bundle, base=standin.base)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert failure.value.errno in (errno.EFBIG, errno.EIO)
        assert contents(bundle) == before
        assert list(bundle.parent.iterdir()) == [bundle]
    assert run(bundle).status == 0


def test_a_full_disk_is_one_message(run, tmp_path, monkeypatch):
    def fail(*_):
        raise RuntimeError("unexpected pos 704 vs 598")

    usage = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(torch, "save", fail)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    outcome = run(tmp_path / "out")
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert "No space left" in outcome.err


def test_a_run_record_goes_only_with_its_own_weights(checkpoint, standin, tmp_path):
    for digest, kept in ((tensor_digest(checkpoint), True), ("0" * 64, False)):
        run_record(digest=digest).write(checkpoint / "run.json")
        manifest = assemble(plain_recipe(), checkpoint, tmp_path / "out", base=standin.base)
        assert ("run.json" in manifest.files) == kept


def test_a_pooler_is_restored_and_the_record_follows(checkpoint, standin, tmp_path):
    base = shutil.copytree(standin.base, tmp_path / "base")
    edit_weights(base, lambda s: s.update({"bert.pooler.dense.bias": torch.ones(32)}), [BIN])
    run_record(digest=tensor_digest(checkpoint)).write(checkpoint / "run.json")
    manifest = assemble(plain_recipe(), checkpoint, tmp_path / "out", base=base)
    assert {POSITIONS, "bert.pooler.dense.bias"} <= load_state(tmp_path / "out" / BIN).keys()
    assert manifest.tensor_digest in (tmp_path / "out/run.json").read_text()


def test_the_pinned_base_is_fetched_or_the_remedy_is_named(hub, standin, sound_bundle, tmp_path):
    with pytest.raises(RemoteError, match="--base DIR"):
        assemble(plain_recipe(), standin.checkpoint, tmp_path / "out")
    base = Base(repository="some/base", revision=hub.put("some/base", contents(standin.base)))
    manifest = assemble(plain_recipe(base=base), standin.checkpoint, tmp_path / "out")
    assert manifest.base.source == "hub"
    assert manifest.files[BIN] == read_manifest(sound_bundle).files[BIN]


def test_a_base_without_an_inherited_file_is_refused(standin, tmp_path):
    with pytest.raises(BadInputError, match="lacks tokenizer_config"):
        assemble(plain_recipe(), standin.checkpoint, tmp_path / "out", base=standin.checkpoint)
