import json
import shutil

import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.release.assemble import assemble
from flisak_anon.verify.runner import verify
from tests.assembled import ONNX, edit_json, plain_recipe, statuses, write_new_head
from tests.release.bundles import contents


def test_a_new_head_keeps_its_config_and_loses_built_in_truncation(standin, tmp_path):
    checkpoint, out = write_new_head(standin, tmp_path / "checkpoint"), tmp_path / "out"
    assert assemble(plain_recipe("open"), checkpoint, out).base.source == "unused"
    assert (out / "config.json").read_bytes() == (checkpoint / "config.json").read_bytes()
    assert json.loads((out / "tokenizer.json").read_bytes())["truncation"] is None
    report = verify(out, base=standin.base)
    assert not report.failed
    assert not report.skipped_among(["files", "tensors", "tokenizer", "windows", "loading"])

    with pytest.raises(BadInputError, match="not the recipe's"):
        assemble(plain_recipe("open", labels=("PERSON", "ADDRESS")), checkpoint, out)
    (checkpoint / "tokenizer.json").unlink()
    with pytest.raises(BadInputError, match="no tokenizer"):
        assemble(plain_recipe("open"), checkpoint, out)


def test_a_new_head_on_an_untrained_encoder_is_never_verified(standin, tmp_path):
    checkpoint = write_new_head(standin, tmp_path / "checkpoint", trained=False)
    assemble(plain_recipe("open"), checkpoint, tmp_path / "out")
    assert statuses(verify(tmp_path / "out", base=standin.base), "failed") == {"tensors/trained"}


def test_an_onnx_bundle_needs_no_base_and_is_its_own_checkpoint(compressed, tmp_path):
    manifest = assemble(plain_recipe("open-fast"), compressed, tmp_path / "first")
    assert {"run.json", "compression.json", "parity.json"} <= manifest.files.keys()
    assemble(plain_recipe("open-fast"), tmp_path / "first", tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_an_onnx_checkpoint_is_checked(compressed, tmp_path):
    checkpoint = shutil.copytree(compressed, tmp_path / "checkpoint")
    edit_json(checkpoint / "run.json", tensor_digest="9" * 64)
    assert "run.json" not in assemble(plain_recipe("open-fast"), checkpoint, tmp_path / "out").files
    (checkpoint / ONNX).write_bytes((checkpoint / ONNX).read_bytes()[:999])
    with pytest.raises(BadInputError, match="truncated"):
        assemble(plain_recipe("open-fast"), checkpoint, tmp_path / "out")
