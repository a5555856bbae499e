import numpy as np
import onnx
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForTokenClassification

from flisak_anon.bundle.parity import Parity, measure_agreement
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.training.compression import export, quantised
from flisak_anon.training.compression.graph import require_exportable
from flisak_anon.training.compression.student import prune, with_teacher_logits
from flisak_anon.training.windows import Window

CORPUS = [Window(np.arange(3, 200), np.arange(3, 200))]


@pytest.fixture(scope="module")
def tokenizer(tiny_base):
    return Tokenizer.from_file(str(tiny_base / "tokenizer.json"))


@pytest.fixture(scope="module", params=["bert", "xlm-roberta"])
def model(request, tokenizer):
    config = AutoConfig.for_model(
        request.param, vocab_size=tokenizer.get_vocab_size(), hidden_size=32, num_hidden_layers=2,
        num_attention_heads=2, intermediate_size=64, max_position_embeddings=514, pad_token_id=1,
        num_labels=5,
    )  # fmt: skip
    torch.manual_seed(0)
    model = AutoModelForTokenClassification.from_config(config).eval()
    # Fresh biases are zero and fresh norms one, which would hide their being left out.
    for parameter in model.parameters():
        parameter.data += 0.15 * torch.randn_like(parameter)
    return model


def test_the_export_computes_what_torch_does(model, tokenizer, tmp_path):
    assert export.export_float(model, tokenizer, {}, tmp_path / "fp32", 1e-3) < 1e-4


def test_an_export_beyond_its_tolerance_is_not_written(model, tokenizer, tmp_path):
    with pytest.raises(CheckFailedError, match="differs from torch"):
        export.export_float(model, tokenizer, {}, tmp_path / "fp32", 1e-12)
    assert not list(tmp_path.iterdir())


def test_int8_stays_close_and_keeps_to_seven_bits(model, tokenizer, tmp_path):
    export.export_quantised(model, tokenizer, {}, tmp_path / "int8", CORPUS)
    file = tmp_path / "int8/onnx/model_quantized.onnx"
    parity = Parity.read(tmp_path / "int8/parity.json")
    assert 0 < measure_agreement(file, parity).moved_probability < 0.01
    graph = onnx.load(file).graph
    weights = {node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
    peaks = [
        np.abs(onnx.numpy_helper.to_array(each)).max()
        for each in graph.initializer
        if each.name in weights
    ]
    assert peaks == [63] * 8


def test_rounding_that_changes_the_answers_is_refused(model, tokenizer, tmp_path, monkeypatch):
    monkeypatch.setattr(quantised, "LARGEST_WEIGHT", 1)
    with pytest.raises(CheckFailedError, match="moves to other labels"):
        export.export_quantised(model, tokenizer, {}, tmp_path / "int8", CORPUS)


def test_a_student_starts_as_its_teachers_lower_layers(model):
    old_ids = np.array([0, 1, 2, 3, 40, 77, 90])
    ids = torch.tensor([[0, 5, 4, 6, 2]])
    lower = model(torch.from_numpy(old_ids)[ids], output_hidden_states=True).hidden_states[1]
    assert prune(model, 1, old_ids).eval()(ids).logits.allclose(model.classifier(lower), atol=1e-6)


def test_another_architecture_is_refused():
    with pytest.raises(BadInputError, match="BERT or XLM-R"):
        require_exportable(AutoConfig.for_model("distilbert"))


def test_each_window_gets_the_teachers_logits_for_its_old_ids(model, tmp_path):
    old_ids = np.arange(0, 200, 2)
    rows = [np.arange(3, 30), np.arange(40, 45), np.arange(3, 30), np.arange(50, 77)]
    windows = [Window(row, np.full(len(row), number)) for number, row in enumerate(rows)]
    taught = with_teacher_logits(model, windows, old_ids, tmp_path, bf16=False)
    assert [window.labels[0] for window in taught] == [0, 1, 2, 3]
    for row, window in zip(rows, taught, strict=True):
        alone = model(input_ids=torch.tensor(old_ids[row])[None]).logits[0].detach()
        np.testing.assert_allclose(window.teacher_logits, alone, atol=0.01)
    assert len(np.load(tmp_path / "0.npy")) == 27 + 5 + 27
