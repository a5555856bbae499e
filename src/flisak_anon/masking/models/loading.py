"""From a name that a user gives to a classifier."""

import hashlib
import json
import re
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.masking.models.classifier import Classifier
from flisak_anon.masking.models.onnx_model import OnnxClassifier, find_onnx_file
from flisak_anon.masking.models.torch_model import TorchClassifier

EMBEDDED = Path(__file__).parents[1] / "embedded"
_REINSTALL = "Reinstall flisak-anon, or name another model."


def is_embedded(model: str | Path) -> bool:
    """Tell whether a name means the package's own model. A folder of that name comes first."""
    return model == "embedded" and not Path(model).is_dir()


def locate(model: str | Path | None) -> Path:
    """Return the model's folder: the embedded one, checked; a local one; or a download."""
    if model is None or is_embedded(model):
        _check_embedded()
        return EMBEDDED
    if str(model) and Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    from flisak_anon.bundle.downloads import fetch_model
    from flisak_anon.hub.downloads import ModelReference

    return fetch_model(ModelReference.parse(model))


def is_word_tagger(folder: Path) -> bool:
    """Tell a word tagger, which runs on one thread, from a transformer, which has its own."""
    return (folder / layout.TAGGER_LEXICON).is_file()


def load_classifier(folder: Path, *, device: str = "cpu", threads: int | None = None) -> Classifier:
    """Load a folder's word tagger, or its ONNX file and tokenizer, or else its torch weights."""
    if not re.fullmatch(r"cpu|cuda(:[0-9]{1,3})?", device):
        raise BadInputError(f"{device!r} is not a device.", "Choose cpu, cuda or cuda:N.")
    if is_word_tagger(folder):
        from flisak_anon.masking.models.tagger.classifier import WordTagger

        return WordTagger(folder, device=device)
    if onnx_file := find_onnx_file(folder):
        for home in (folder, onnx_file.parent):
            if (home / "tokenizer.json").is_file():
                return OnnxClassifier(home, onnx_file, device=device, threads=threads)
    if not (folder / "config.json").is_file():
        raise BadInputError(f"{folder} has no config.json.", "Give the folder of a model.")
    if onnx_file and not any([*folder.glob("*.safetensors"), *folder.glob("*.bin")]):
        raise BadInputError(f"{folder} has no tokenizer.json.", "An ONNX model needs that file.")
    return TorchClassifier.load(folder, device=device, threads=threads)


def _check_embedded() -> None:
    # Plain json and hashlib: the manifest's own classes take longer to import than this to run.
    onnx_file = find_onnx_file(EMBEDDED)
    if onnx_file is None:
        raise BadInputError("This installation has no embedded model.", _REINSTALL)
    tables = layout.TAGGER_TABLES if is_word_tagger(EMBEDDED) else (layout.TOKENIZER,)
    for path in (*(EMBEDDED / name for name in (layout.CONFIG, *tables)), onnx_file):
        name = path.relative_to(EMBEDDED).as_posix()
        try:
            expected = json.loads((EMBEDDED / "release.json").read_bytes())["files"][name]["sha256"]
            with path.open("rb") as stream:
                is_intact = hashlib.file_digest(stream, "sha256").hexdigest() == expected
        except (OSError, ValueError, KeyError, TypeError):
            is_intact = False
        if not is_intact:
            raise CheckFailedError(
                f"The embedded model's {name} is not the file that its release.json lists.",
                _REINSTALL,
            )
