"""Tiny bundles of each kind, and ways to damage them. Tests import the fixtures by name."""

import json
import shutil

import pytest

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.manifest import read_manifest, rehash
from flisak_anon.bundle.recipe import load_recipe, with_changes
from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.bundle.weights import tensor_digest
from flisak_anon.release.assemble import assemble
from tests.standin import make_standin

SAFE, BIN, ONNX = "model.safetensors", "pytorch_model.bin", "onnx/model_quantized.onnx"
POSITIONS = "bert.embeddings.position_ids"
PERSON_TAGS = {0: "O", 1: "B-PERSON", 2: "I-PERSON"}


def plain_recipe(name="flisak-anon", **changes):
    """A shipped recipe with no sets and no bar, at a version that nothing pins."""
    bare = {"evaluation": EvaluationSettings(mode="reference"), "gates": ()}
    labels = {} if name == "flisak-anon" else {"labels": ("PERSON",)}
    recipe = with_changes(load_recipe(name), version="0.2.0")
    return recipe.model_copy(update=bare | labels | changes)


def edit_json(path, **changes):
    """A value of None removes its key."""
    content = json.loads(path.read_bytes()) | changes
    kept = {key: value for key, value in content.items() if changes.get(key, True) is not None}
    path.write_text(json.dumps(kept), "utf-8")


def load_state(path):
    import torch
    from safetensors.torch import load

    return torch.load(path, weights_only=True) if path.suffix == ".bin" else load(path.read_bytes())


def edit_weights(folder, change, files=(SAFE, BIN)):
    import torch
    from safetensors.torch import save_file

    for name in files:
        state = {key: value.clone() for key, value in load_state(folder / name).items()}
        change(state)
        if name == BIN:
            torch.save(state, folder / name)
        else:
            save_file(state, folder / name, metadata={"format": "pt"})


def redo_hashes(bundle, *, digest=False):
    """Redo the manifest's hashes, and if asked its tensor digest, to match a damaged bundle."""
    manifest = read_manifest(bundle)
    rehash(
        bundle,
        manifest.model_copy(update={"tensor_digest": tensor_digest(bundle)} if digest else {}),
    )


def statuses(report, status):
    return {f"{check.subject}/{check.name}" for check in report.checks if check.status == status}


def add_measured_card(bundle, scratch):
    from flisak_anon.corpora.labelled import Corpus, LabelledSpan, LabelledText
    from flisak_anon.evaluation.evaluate import evaluate
    from flisak_anon.model_card.attach import add_card

    texts = (LabelledText("Pisze Jan Kowalski.", (LabelledSpan(6, 18, "PER", "full name"),)),)
    settings = EvaluationSettings(mode="reference")
    evaluate(bundle, [Corpus("mail", texts, "0" * 64)], settings).write(scratch / "evaluation.json")
    add_card(bundle, scratch / "evaluation.json")


def new_head_model(base):
    import torch
    from transformers import AutoModelForTokenClassification

    torch.manual_seed(0)
    return AutoModelForTokenClassification.from_pretrained(
        base,
        id2label=PERSON_TAGS,
        label2id={label: number for number, label in PERSON_TAGS.items()},
        ignore_mismatched_sizes=True,
    ).eval()


def write_new_head(standin, folder, *, trained=True):
    new_head_model(standin.checkpoint if trained else standin.base).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(standin.base / name, folder / name)
    return folder


def write_compressed(standin, folder):
    import numpy as np

    from flisak_anon.training.compression.export import export_quantised
    from flisak_anon.training.windows import Window
    from flisak_anon.verify.safe_loading import plain_tokenizer
    from tests.model_card.examples import compression_record, run_record

    tokenizer = plain_tokenizer(standin.base / "tokenizer.json")
    corpus = [Window(np.arange(5, 100), np.arange(5, 100))]
    export_quantised(new_head_model(standin.checkpoint), tokenizer, {}, folder, corpus)
    record = compression_record(load_recipe("open-fast"))
    student = record.students[0].model_copy(update={"onnx_sha256": file_sha256(folder / ONNX)})
    record.model_copy(update={"students": (student,)}).write(folder / "compression.json")
    run_record().write(folder / "run.json")
    return folder


@pytest.fixture(scope="session")
def standin(tmp_path_factory):
    return make_standin(tmp_path_factory.mktemp("standin"))


@pytest.fixture(scope="session")
def sound_bundle(standin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound") / "bundle"
    assemble(plain_recipe(), standin.checkpoint, folder, base=standin.base)
    return folder


@pytest.fixture
def bundle(sound_bundle, tmp_path):
    """A drop-in without a card, for this test to damage."""
    return shutil.copytree(sound_bundle, tmp_path / "bundle")


@pytest.fixture(scope="session")
def compressed(standin, tmp_path_factory):
    return write_compressed(standin, tmp_path_factory.mktemp("compressed") / "checkpoint")
