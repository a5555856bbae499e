"""Finding a model, loading it and running it over sets, with a record of where it ran."""

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.hashing import WeightsIdentity, identify
from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.bundle.versions import library_versions
from flisak_anon.corpora.labelled import Corpus
from flisak_anon.evaluation.predictions import Predictions
from flisak_anon.evaluation.predictor import Predictor
from flisak_anon.evaluation.report import Environment
from flisak_anon.hub.downloads import ModelReference, resolve_commit
from flisak_anon.masking.models.loading import EMBEDDED, is_embedded, load_classifier
from flisak_anon.masking.models.onnx_model import find_onnx_file
from flisak_anon.masking.models.torch_model import TorchClassifier
from flisak_anon.progress import progress, say

_RULE_LIBRARIES = ("morfeusz2", "phonenumbers", "python-stdnum")


@dataclass(frozen=True)
class LocatedModel:
    """A model on this disk. `reference` is its commit on the Hub, if it came from there."""

    folder: Path
    reference: str | None
    weights: WeightsIdentity


def locate(model: str | Path) -> LocatedModel:
    """Download a model if need be, and tell which weights it has."""
    reference = resolve_commit(ModelReference.parse(EMBEDDED if is_embedded(model) else model))
    folder = fetch_model(reference)
    return LocatedModel(folder, None if reference.folder else str(reference), identify(folder))


def measure(
    model: LocatedModel,
    corpora: Sequence[Corpus],
    settings: EvaluationSettings,
    *,
    device: str = "cpu",
    threads: int | None = None,
) -> Predictions:
    """Load a model and run it over every set."""
    say(f"Evaluating {model.reference or model.folder}")
    is_onnx = model.weights.by == "onnx_sha256"
    # Where a folder has both torch weights and ONNX, masking would load the ONNX file. The results
    # are filed under the digest of the torch weights, so those must be what runs.
    load = TorchClassifier.load if find_onnx_file(model.folder) and not is_onnx else load_classifier
    predictor = Predictor(load(model.folder, device=device, threads=threads), settings)
    sets = {}
    for corpus in corpora:
        with progress(corpus.name, sum(len(text.text) for text in corpus.texts)) as advance:
            sets[corpus.name] = predictor.predict(corpus, advance)
    unused = ("torch", "transformers", "safetensors") if is_onnx else ("onnxruntime",)
    versions = library_versions() | library_versions(_RULE_LIBRARIES)
    return Predictions(
        reference=model.reference,
        weights=model.weights,
        pipeline=predictor.pipeline,
        environment=Environment(
            hardware=_describe_host(device, threads),
            versions={name: version for name, version in versions.items() if name not in unused},
        ),
        kinds=predictor.kinds,
        masked_example=predictor.masked_example(),
        sets=sets,
    )


def processor_model() -> str:
    """Return the processor's model name on Linux, and elsewhere its architecture."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.is_file() else None
    return named[1] if named else platform.machine()


def _describe_host(device: str, threads: int | None) -> str:
    """Describe the machine for a card, without anything that identifies it or its user."""
    details = [f"{os.cpu_count()} cores"]
    if threads:
        details.append(f"threads: {threads}")
    if device != "cpu":
        details.append(f"model on {device}")
    return f"{processor_model()} ({', '.join(details)})"
