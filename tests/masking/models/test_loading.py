import hashlib
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from flisak_anon import Anonymiser
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.masking.models import loading
from flisak_anon.masking.models.reading import read_windows
from flisak_anon.masking.models.torch_model import TorchClassifier
from tests.masking.known_names import KnownNames
from tests.masking.tiny_models import write_onnx_model

FILES = ["config.json", "tokenizer.json", "onnx/model_quantized.onnx"]


@pytest.fixture
def onnx_folder(tmp_path):
    return write_onnx_model(tmp_path / "model", {"threshold": 0.3, "window": 20, "overlap": 4})


@pytest.fixture
def embedded(onnx_folder, monkeypatch):
    files = {
        name: {"sha256": hashlib.sha256((onnx_folder / name).read_bytes()).hexdigest()}
        for name in FILES
    }
    (onnx_folder / "release.json").write_text(json.dumps({"files": files}))
    monkeypatch.setattr(loading, "EMBEDDED", onnx_folder)
    return onnx_folder


def test_an_onnx_folder_is_read_to_the_end_with_its_own_defaults(onnx_folder):
    anonymiser = Anonymiser.load(onnx_folder, threads=1)
    assert (anonymiser.tuning.threshold, anonymiser.tuning.window) == (0.3, 20)
    assert anonymiser.mask("ala ma \ud800 " * 50 + "Qorz").text.endswith(" <PERSON_1>")


def test_onnxruntime_stores_no_telemetry(onnx_folder, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    script = "import sys, flisak_anon; flisak_anon.Anonymiser.load(sys.argv[1]).mask('to Qorz')"
    environment = {"HOME": str(home), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, onnx_folder], env=environment, check=True)
    assert list(home.iterdir()) == []


def test_an_onnx_folder_needs_no_heavy_library(onnx_folder):
    script = (
        "import sys; from flisak_anon import Anonymiser;"
        "print(Anonymiser.load(sys.argv[1]).mask('to Qorz').text,"
        " {'torch', 'transformers', 'huggingface_hub', 'pydantic'} & set(sys.modules))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, onnx_folder], capture_output=True, text=True
    )
    assert run.stdout == "to <PERSON_1> set()\n"


def test_on_a_processor_no_window_shares_a_call_with_another(onnx_folder, monkeypatch):
    classifier, shapes = Anonymiser.load(onnx_folder).classifier, []
    forward = classifier._forward
    monkeypatch.setattr(
        classifier, "_forward", lambda ids, mask: shapes.append(ids.shape) or forward(ids, mask)
    )
    assert [len(rows) for rows in classifier.logits([np.arange(5), np.arange(3)])] == [5, 3]
    assert shapes == [(1, 7), (1, 5)]


def test_the_embedded_model_is_the_default(embedded):
    anonymiser = Anonymiser.load()
    assert (anonymiser.model_folder, anonymiser.mask("Qorz").text) == (embedded, "<PERSON_1>")


@pytest.mark.parametrize("name", [*FILES, "release.json"])
def test_a_changed_embedded_file_is_refused(embedded, name):
    with (embedded / name).open("ab") as stream:
        stream.write(b"x")
    with pytest.raises(CheckFailedError, match="not the file"):
        Anonymiser.load()


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("fault", ["missing", "cut"])
def test_a_broken_onnx_folder_is_named(onnx_folder, name, fault):
    path = onnx_folder / name
    if fault == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(BadInputError, match=str(onnx_folder)):
        Anonymiser.load(onnx_folder)


def test_a_gpu_that_is_not_there_is_an_error(onnx_folder, torch_folder):
    for folder in (onnx_folder, torch_folder):
        with pytest.raises(BadInputError, match="finds no GPU"):
            Anonymiser.load(folder, device="cuda:99")
    with pytest.raises(BadInputError, match="not a device"):
        Anonymiser.load(onnx_folder, device="tpu")


def test_a_model_without_a_trained_head_is_refused(torch_folder, tmp_path):
    from transformers import BertModel

    folder = shutil.copytree(torch_folder, tmp_path / "encoder")
    BertModel.from_pretrained(folder).save_pretrained(folder)
    with pytest.raises(BadInputError, match=r"lacks classifier\.bias"):
        Anonymiser.load(folder)


def test_a_model_in_training_is_read_without_dropout_and_left_as_it_was(torch_folder):
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    model = AutoModelForTokenClassification.from_pretrained(torch_folder).train()
    classifier = TorchClassifier(model, AutoTokenizer.from_pretrained(torch_folder))
    short, long = classifier.tokenise("Ola").ids, classifier.tokenise("Ola ma kota").ids
    alone, padded = classifier.logits([short])[0], classifier.logits([long, short])[1]
    assert padded == pytest.approx(alone, abs=1e-4)
    assert model.training


def test_batches_hold_windows_of_like_length_and_no_repeats():
    classifier, batches = KnownNames(), []
    read = classifier.logits
    classifier.logits = lambda batch: batches.append([len(ids) for ids in batch]) or read(batch)
    lengths = [10, 100, 99, 11, 98, 100]
    rows = read_windows(classifier, [np.arange(n) for n in lengths], 2, lambda rows: rows)
    assert [len(row) for row in rows] == lengths
    assert batches == [[100, 99], [98], [11, 10]]
