"""A tiny model that tags text at random, but with confidence, as torch weights and as ONNX."""

import functools
import shutil
from pathlib import Path
from typing import NamedTuple

from tests.standin import make_standin


class Guessing(NamedTuple):
    torch: Path
    onnx: Path


def guessing_models(tmp_path_factory):
    """Return the two folders, which are written once a session."""
    return _write(tmp_path_factory.getbasetemp() / "guessing")


@functools.cache
def _write(folder):
    import torch
    from transformers import AutoModelForTokenClassification

    from flisak_anon.training.compression.graph import FloatGraph

    base, checkpoint = make_standin(folder)
    model = AutoModelForTokenClassification.from_pretrained(checkpoint).eval()
    with torch.no_grad():
        model.classifier.weight *= 40
        model.classifier.bias[model.config.label2id["B-nam_num_phone"]] = -100
        model.classifier.bias[model.config.label2id["I-nam_num_phone"]] = -100
    models = Guessing(folder / "torch", folder / "onnx")
    for copy in models:
        shutil.copytree(base, copy, ignore=shutil.ignore_patterns("*.bin"))
    model.save_pretrained(models.torch)
    (models.onnx / "onnx").mkdir()
    (models.onnx / "onnx/model_quantized.onnx").write_bytes(FloatGraph().build(model))
    return models
