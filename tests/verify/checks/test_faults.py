"""Every way in which a release has broken, each with the manifest's hashes redone to hide it."""

import json
import shutil

import pytest
import torch
from safetensors.torch import save_file

from flisak_anon.bundle.manifest import read_manifest, rehash
from flisak_anon.bundle.recipe import with_changes
from flisak_anon.verify.runner import verify
from tests.assembled import (
    BIN,
    POSITIONS,
    SAFE,
    edit_json,
    edit_weights,
    load_state,
    redo_hashes,
    statuses,
)  # fmt: skip

BIAS = "classifier.bias"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"


def weights(change, *files):
    return lambda bundle, base: edit_weights(bundle, change, files or (SAFE, BIN))


def rewrite(name, change):
    return lambda bundle, base: (bundle / name).write_bytes(change((bundle / name).read_bytes()))


def settings(name, **changes):
    return lambda bundle, base: edit_json(bundle / name, **changes)


def old_names(state):
    for key in [key for key in state if key.endswith("LayerNorm.weight")]:
        state[key.replace("Norm.weight", "Norm.gamma")] = state.pop(key)


def swap_pieces(bundle, base):
    pieces = json.loads((bundle / "vocab.json").read_bytes())
    edit_json(bundle / "vocab.json", a=pieces["e"], e=pieces["a"])


def as_pinned_version(bundle, base):
    manifest = read_manifest(bundle)
    rehash(
        bundle,
        manifest.model_copy(update={"recipe": with_changes(manifest.recipe, version="0.1.0")}),
    )


# The damage, and the checks that must each catch it. A "!" first redoes the tensor digest too.
FAULTS = {
    "position_ids gone": (weights(lambda s: s.pop(POSITIONS), BIN), "tensors/keys"),
    "a changed position": (weights(lambda s: s[POSITIONS][0, 9].add_(1), BIN), "tensors/buffers"),
    "!gamma for weight": (weights(old_names), "tensors/keys"),
    "!a tensor missing from safetensors": (
        weights(lambda s: s.pop(BIAS), SAFE), "tensors/both files,loading/safetensors",
    ),
    "a misshapen tensor in the pickle": (
        weights(lambda s: s.update({BIAS: torch.ones(2)}), BIN), "tensors/keys,loading/pickle",
    ),
    "no format": (lambda b, _: save_file(load_state(b / SAFE), b / SAFE), "tensors/header"),
    "one value in both files": (weights(lambda s: s[BIAS][0].add_(1e-6)), "tensors/digest"),
    "one value in the pickle": (
        weights(lambda s: s[BIAS][0].add_(1), BIN), "tensors/both files,loading/same logits",
    ),
    "!a stale safetensors file": (
        lambda b, base: edit_weights(b, lambda s: s.update(load_state(base / BIN)), [SAFE]),
        "tensors/both files,tensors/trained",
    ),
    "!NaN": (weights(lambda s: s[BIAS][0].fill_(float("nan"))), "tensors/finite"),
    "a pointer": (rewrite(BIN, lambda _: POINTER), "files/LFS pointers"),
    "truncated safetensors": (rewrite(SAFE, lambda content: content[:-100]), "tensors/header"),
    "a truncated pickle": (rewrite(BIN, lambda content: content[:9000]), "loading/pickle"),
    "a weight file gone": (lambda b, _: (b / BIN).unlink(), "files/contents"),
    "a stray file": (lambda b, _: (b / "train.jsonl").write_text("{}"), "files/contents"),
    "line ends": (rewrite("merges.txt", lambda c: c.replace(b"\n", b"\r\n")), "inherited/bytes"),
    "another vocabulary": (swap_pieces, "inherited/bytes,tokenizer/parity"),
    "a larger vocabulary": (settings("vocab.json", zzz=9999), "tokenizer/vocabulary"),
    "built-in truncation": (
        lambda b, base: shutil.copyfile(base / "tokenizer.json", b / "tokenizer.json"),
        "tokenizer/built-in settings,inherited/bytes",
    ),
    "no model_max_length": (
        settings("tokenizer_config.json", model_max_length=None), "windows/limit,windows/coverage",
    ),
    "LABEL_n": (
        settings("config.json", id2label={n: f"LABEL_{n}" for n in range(21)}, label2id=None),
        "files/labels",
    ),
    "remote code": (settings("config.json", auto_map={"AutoConfig": "a.B"}), "files/safe to load"),
    "a vast model": (settings("config.json", vocab_size=10**9), "loading/safetensors"),
    "broken JSON": (rewrite("config.json", lambda content: content[:50]), "files/labels"),
    "another licence": (rewrite("LICENSE", lambda _: b"Mine."), "files/licences"),
    "other bytes for 0.1.0": (as_pinned_version, "files/pins"),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_though_the_hashes_were_redone(fault, bundle, standin, cli):
    damage, catching = FAULTS[fault]
    damage(bundle, standin.base)
    redo_hashes(bundle, digest=fault.startswith("!"))
    outcome = cli("verify", bundle, "--base", standin.base, "--json")
    checks = json.loads(outcome.out)["checks"]
    failed = {f"{c['subject']}/{c['name']}" for c in checks if c["status"] == "failed"}
    assert outcome.status == 1
    assert failed >= set(catching.split(","))
    assert "files/manifest" not in failed


@pytest.mark.parametrize("fault", ["position_ids gone", "!gamma for weight", "line ends"])
def test_the_manifests_record_of_the_base_catches_faults_without_it(fault, bundle, standin):
    damage, catching = FAULTS[fault]
    damage(bundle, standin.base)
    redo_hashes(bundle, digest=True)
    assert catching in statuses(verify(bundle), "failed")


def test_safetensors_may_lack_constant_buffers(bundle, standin):
    edit_weights(bundle, lambda state: state.pop(POSITIONS), [SAFE])
    redo_hashes(bundle)
    assert not verify(bundle, base=standin.base).failed


def test_missing_extra_and_changed_files_are_reported_together(bundle):
    (bundle / "LICENSE").unlink()
    (bundle / "stray").touch()
    (bundle / "merges.txt").write_text("x")
    (bundle / ".gitattributes").touch()
    detail = next(c.detail for c in verify(bundle, quick=True).failed if c.name == "manifest")
    assert all(name in detail for name in ("LICENSE", "stray", "merges.txt"))
    assert ".gitattributes" not in detail


def test_a_link_out_of_the_folder_is_not_followed(bundle, tmp_path):
    (bundle / "vocab.json").rename(tmp_path / "vocab.json")
    (bundle / "vocab.json").symlink_to(tmp_path / "vocab.json")
    report = verify(bundle)
    assert "files/paths" in statuses(report, "failed")
    assert "loading/safetensors" in statuses(report, "skipped")


def test_another_base_than_the_bundles_fails(bundle, standin, tmp_path):
    base = shutil.copytree(standin.base, tmp_path / "base")
    edit_weights(base, lambda state: state[BIAS].add_(1), [BIN])
    assert statuses(verify(bundle, base=base), "failed") == {"inherited/base"}


def test_windows_that_stop_early_fail(bundle, monkeypatch):
    from transformers import PreTrainedTokenizerBase

    usual = PreTrainedTokenizerBase.__call__

    def two_windows_only(self, *texts, **options):
        encoded = usual(self, *texts, **options)
        if options.get("return_overflowing_tokens"):
            del encoded.encodings[2:]
        return encoded

    monkeypatch.setattr(PreTrainedTokenizerBase, "__call__", two_windows_only)
    assert statuses(verify(bundle), "failed") == {"windows/assert", "windows/coverage"}
