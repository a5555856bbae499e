"""An ONNX model as a classifier, with neither torch nor transformers."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from flisak_anon.bundle.layout import ONNX_FILES
from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Floats, Integers
from flisak_anon.masking.models.subwords import SubwordClassifier
from flisak_anon.masking.workers import usable_cores

_GPU = "CUDAExecutionProvider"


def find_onnx_file(folder: Path) -> Path | None:
    """Return the folder's ONNX file, the quantised one if it has both."""
    return next((folder / name for name in ONNX_FILES if (folder / name).is_file()), None)


class OnnxClassifier(SubwordClassifier):
    """Reads config.json and tokenizer.json from `folder`, and runs `onnx_file`."""

    def __init__(
        self, folder: Path, onnx_file: Path, *, device: str = "cpu", threads: int | None = None
    ) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(onnx_file, device, threads)
        try:
            config = dict(json.loads((folder / "config.json").read_text(encoding="utf-8-sig")))
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises bare Exception
            raise _cannot_load(folder, error, "config.json and tokenizer.json") from error
        self._on_gpu = device != "cpu"
        self._takes = {node.name for node in self._session.get_inputs()}
        super().__init__(tokenizer, config, None)

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Read one batch; return for each window a row a token and a column a label."""
        if self._on_gpu:
            return super().logits(windows)
        # An int8 graph rounds by the range of a whole call, so a window's scores would depend on
        # the others in it. One window already keeps a processor busy.
        read = super().logits
        return [read([window])[0] for window in windows]

    def _forward(self, input_ids: Integers, attention_mask: Integers) -> Floats:
        inputs = {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "token_type_ids": np.zeros_like(input_ids),
        }
        logits: Floats = self._session.run(None, {name: inputs[name] for name in self._takes})[0]
        return logits


def _providers(device: str) -> list[Any]:
    import onnxruntime

    if device == "cpu":
        return ["CPUExecutionProvider"]
    if _GPU not in onnxruntime.get_available_providers():
        raise _no_gpu(device)
    return [(_GPU, {"device_id": int(device.partition(":")[2] or 0)}), "CPUExecutionProvider"]


def open_session(onnx_file: Path, device: str, threads: int | None) -> Any:
    """Return an onnxruntime session that really is on `device`."""
    import onnxruntime

    providers = _providers(device)
    onnxruntime.disable_telemetry_events()
    settings = onnxruntime.SessionOptions()
    # onnxruntime would count the host's cores, also in a container that may use two of them.
    settings.intra_op_num_threads = threads or usable_cores()
    settings.log_severity_level = 4  # failures are raised; its log lines may hold token ids
    try:
        session = onnxruntime.InferenceSession(str(onnx_file), settings, providers=providers)
    except Exception as error:  # the library's classes have no common base of their own
        raise _cannot_load(onnx_file, error, "a whole ONNX file") from error
    # onnxruntime falls back to the processor when CUDA does not start.
    if device != "cpu" and _GPU not in session.get_providers():
        raise _no_gpu(device)
    return session


def _cannot_load(path: Path, error: Exception, needed: str) -> BadInputError:
    first_line = str(error).partition("\n")[0]
    return BadInputError(f"Cannot load the model in {path}: {first_line}", f"It needs {needed}.")


def _no_gpu(device: str) -> BadInputError:
    return BadInputError(
        f"onnxruntime finds no GPU {device!r}.",
        "Install onnxruntime-gpu in place of onnxruntime, or use the device 'cpu'.",
    )
