import json
import shutil

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from flisak_anon.release.assemble import assemble
from flisak_anon.release.audit import audit_model
from flisak_anon.verify.runner import verify
from tests.assembled import ONNX, add_measured_card, edit_json, plain_recipe, redo_hashes, statuses


@pytest.fixture
def quantised(compressed, tmp_path):
    assemble(plain_recipe("open-fast"), compressed, tmp_path / "bundle")
    return tmp_path / "bundle"


def change_input_of(op_type, change):
    def damage(bundle):
        model = onnx.load(bundle / ONNX)
        name = [node.input[1] for node in model.graph.node if node.op_type == op_type][-1]
        tensor = next(tensor for tensor in model.graph.initializer if tensor.name == name)
        tensor.CopyFrom(numpy_helper.from_array(change(numpy_helper.to_array(tensor)), name))
        onnx.save(model, bundle / ONNX)

    return damage


def drop_unknown_piece(bundle):
    model = json.loads((bundle / "tokenizer.json").read_bytes())["model"]
    edit_json(bundle / "tokenizer.json", model=model | {"unk_token": None})


def keep_one_probe(bundle):
    edit_json(
        bundle / "parity.json",
        probes=json.loads((bundle / "parity.json").read_bytes())["probes"][1:2],
    )


FAULTS = {
    "onnx/int8 range": change_input_of("MatMulInteger", lambda weights: weights * np.int8(2)),
    "onnx/agreement": change_input_of("MatMul", lambda weights: weights * -20),
    "onnx/agreement,": keep_one_probe,
    "onnx/graph": change_input_of("MatMul", lambda weights: weights * np.float32("nan")),
    "onnx/record": change_input_of("MatMul", lambda weights: weights + np.float32(1e-6)),
    "tokenizer/scripts,tokenizer/offsets": drop_unknown_piece,
}


def test_a_sound_one_passes_with_its_snippet_and_no_torch(quantised, tmp_path):
    add_measured_card(quantised, tmp_path)
    assert {check.status for check in verify(quantised, quick=True).checks} == {"passed"}


@pytest.mark.parametrize("catching", FAULTS)
def test_a_fault_is_caught_though_the_hashes_were_redone(catching, quantised):
    FAULTS[catching](quantised)
    redo_hashes(quantised)
    assert statuses(verify(quantised), "failed") >= set(filter(None, catching.split(",")))


def test_a_strangers_onnx_model_is_checked_alone(compressed, tmp_path):
    folder = shutil.copytree(compressed, tmp_path / "m", ignore=shutil.ignore_patterns("parity*"))
    report = audit_model(folder)
    assert not report.failed
    assert "onnx/agreement" in statuses(report, "skipped")
