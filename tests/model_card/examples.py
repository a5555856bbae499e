"""Manifests and records to render cards from, without any model."""

from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.hashing import FileEntry, WeightsIdentity
from flisak_anon.bundle.manifest import BaseRecord, Manifest
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.run_record import RunRecord
from tests.evaluation.marked import WEIGHTS, corpus, evaluated

ONNX_WEIGHTS = WeightsIdentity(by="onnx_sha256", sha256="b" * 64)
_CORPUS = {
    "sha256": "c" * 64,
    "texts": 4321,
    "mails": 1500,
    "replayed": 2000,
    "swapped": 821,
    "names": 9876,
}
_HARDWARE = {"device": "cpu", "processor": "Test CPU", "processes": 1, "threads": 2, "bf16": False}


def recipe_of(name, **changes):
    return load_recipe(name).model_copy(update=changes)


def manifest_of(recipe, *, bin_sha256="d" * 64, **changes):
    is_onnx = recipe.model_kind.graph is not None
    weights = (
        {"onnx/model_quantized.onnx": ONNX_WEIGHTS.sha256}
        if is_onnx
        else {"pytorch_model.bin": bin_sha256, "model.safetensors": "e" * 64}
    )
    hashes = dict.fromkeys(("config.json", "LICENSE", *recipe.inherited), "f" * 64) | weights
    return Manifest(
        files={name: FileEntry(sha256=digest, size=1234) for name, digest in hashes.items()},
        tensor_digest=None if is_onnx else WEIGHTS.sha256,
        base=BaseRecord(**vars(recipe.base), source="hub", inherited=recipe.inherited),
        versions={},
        recipe=recipe,
    ).model_copy(update=changes)


def evaluation_of(recipe, *, name="kpwr-test", form="vocative", **others):
    """F1 6/7 and a leak of 3/13, which misses every shipped recipe's bar."""
    data = corpus(
        [f"[Jan|PER|first] i [Aniu|PER|{form}]", "[Ewa|PER|first] i [Ola|PER|first]"], name
    )
    return evaluated(
        data,
        ["[Jan] i [Aniu]", "[Ewa] i Ola"],
        weights=ONNX_WEIGHTS if recipe.model_kind.graph is not None else WEIGHTS,
        mode=recipe.evaluation.mode,
        **{other: ["[Jan] i [An]iu", "[Ewa] i Ola"] for other, given in others.items() if given},
    )


def run_record(name="open", digest=WEIGHTS.sha256):
    recipe = load_recipe(name)

    def scores(f1, leak):
        return {"texts": 30, "f1": f1, "leak_rate": leak, "texts_with_leak": 3}

    curve = [(250, 0.31, 0.81, 0.061), (500, 0.05, 0.88, 0.027), (750, 0.03, 0.91, 0.032)]
    return RunRecord.model_validate(
        {
            "recipe": name,
            "base": recipe.base,
            "base_was_local": False,
            "tensor_digest": digest,
            "settings": recipe.training,
            "data": [
                {
                    "source": "surnames",
                    "title": "Surnames",
                    "edition": "with the deceased",
                    "sha256": "1" * 64,
                }
            ],
            "corpus": _CORPUS,
            "windows": 5432,
            "tokens": 765432,
            "versions": {"torch": "2.13.0"},
            "hardware": _HARDWARE,
            "seconds": 3210.4,
            "planned_steps": 750,
            "base_scores": None,
            "validations": [
                {
                    "step": step,
                    "loss": loss,
                    "synthetic": scores(f1 + 0.08, leak / 5),
                    "real": scores(f1, leak) if recipe.training.replay else None,
                    "eligible": f1 > 0.85,
                }
                for step, loss, f1, leak in curve
            ],
            "chosen_step": 500,
        }
    )


def compression_record(recipe, speedup=12):
    return CompressionRecord.model_validate(
        {
            "recipe": recipe.name,
            "settings": recipe.compression,
            "teacher": {
                "recipe": "open",
                "tensor_digest": WEIGHTS.sha256,
                "layers": 12,
                "vocabulary": 250002,
            },
            "corpus": _CORPUS,
            "tokens": 765432,
            "vocabulary": 26000,
            "students": [
                {"seed": seed, "steps": 700, "seconds": 900, "loss": 0.04, "onnx_sha256": digest}
                for seed, digest in enumerate([ONNX_WEIGHTS.sha256, "2" * 64])
            ],
            "export_difference": 2e-5,
            "speed": {
                "data": "kpwr-test",
                "characters": 40000,
                "threads": 2,
                "processor": "Test CPU",
                "load_average": 0.5,
                "reference_ms_per_1000_characters": 40 * speedup,
                "student_ms_per_1000_characters": 40,
            },
            "versions": {"torch": "2.13.0"},
            "hardware": _HARDWARE,
        }
    )
