"""Which weights a folder holds, so that an evaluation or a record can be tied to them."""

from pathlib import Path
from typing import Literal

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.layout import ONNX_FILES
from flisak_anon.bundle.recipe.data import Sha256
from flisak_anon.stored import Strict


class WeightsIdentity(Strict):
    """A hash of weights. `bin_sha256` is for reported results, where nothing else is known."""

    by: Literal["tensor_digest", "onnx_sha256", "bin_sha256"]
    sha256: Sha256

    def __str__(self) -> str:
        return f"{self.by.replace('_', ' ')} {self.sha256}"


def identify(folder: Path) -> WeightsIdentity:
    """Return the tensor digest of a model folder, or the ONNX file's hash if that is all it has."""
    from flisak_anon.bundle.weights import tensor_digest, weight_files

    if not weight_files(folder):
        for name in ONNX_FILES:
            if (folder / name).is_file():
                return WeightsIdentity(by="onnx_sha256", sha256=file_sha256(folder / name))
    return WeightsIdentity(by="tensor_digest", sha256=tensor_digest(folder))
