"""Reading and hashing a folder's weights: safetensors or a pickle, in one file or in shards."""

import hashlib
import json
from pathlib import Path

from flisak_anon.bundle.layout import INDEX_SUFFIX, PICKLED, SAFETENSORS, WEIGHT_FILES, is_safe_path
from flisak_anon.bundle.model_files import read_json_object
from flisak_anon.bundle.weights.pickle_file import read_pickled
from flisak_anon.bundle.weights.safetensors_file import read_safetensors
from flisak_anon.bundle.weights.tensor import Tensors, is_constant_buffer
from flisak_anon.errors import BadInputError

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def weight_files(folder: Path) -> list[str]:
    """Return the weight files and shard indexes of a folder, the one that gets loaded first."""
    return [name for name in WEIGHT_FILES if (folder / name).is_file()]


def read_weights(folder: Path) -> Tensors:
    """Return the tensors that `from_pretrained` would load from a folder."""
    found = weight_files(folder)
    if not found:
        raise BadInputError(
            f"{folder} holds neither {SAFETENSORS} nor {PICKLED}, whole or in shards.",
            "Give the folder that `save_pretrained` wrote.",
        )
    return read_weight_file(folder / found[0])


def read_weight_file(path: Path) -> Tensors:
    """Return the tensors of one weight file, or of the shards that an index names, in order."""
    if is_lfs_pointer(path):
        raise BadInputError(
            f"{path} is a Git LFS pointer, not the weights.", "Fetch them with `git lfs pull`."
        )
    if path.name.endswith(INDEX_SUFFIX):
        return _read_shards(path)
    return read_safetensors(path).tensors if path.suffix == ".safetensors" else read_pickled(path)


def digest_of(tensors: Tensors) -> str:
    """Return the tensor digest, which is the same whatever files the weights are stored in.

    It hashes each tensor's `["name","dtype",[shape]]`, a line feed and its bytes, sorted by name.
    """
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        if is_constant_buffer(name):
            continue
        header = json.dumps([name, tensor.dtype, tensor.shape], separators=(",", ":"))
        digest.update(header.encode() + b"\n")
        for chunk in tensor.pieces():
            digest.update(chunk)
    return digest.hexdigest()


def tensor_digest(folder: Path) -> str:
    """Return the digest of the weights that `from_pretrained` would load from a folder."""
    return digest_of(read_weights(folder))


def is_lfs_pointer(path: Path) -> bool:
    """Tell whether a file is the stub that git leaves where a large file was never fetched."""
    with path.open("rb") as stream:
        return stream.read(len(_LFS_POINTER)) == _LFS_POINTER


def shard_of_each_tensor(index: Path) -> dict[str, str]:
    """Return an index's map from tensor to shard. Shards lie beside it, and are not indexes."""
    shards = read_json_object(index).get("weight_map")
    if not isinstance(shards, dict) or not all(
        isinstance(name, str) and is_safe_path(name) and name.endswith((".safetensors", ".bin"))
        for name in shards.values()
    ):
        raise BadInputError(
            f"{index} has no `weight_map` from tensors to weight files in its own folder.",
            "Save the model again with `save_pretrained`.",
        )
    return shards


def _read_shards(index: Path) -> Tensors:
    remedy = "Copy the whole folder that `save_pretrained` wrote."
    shard_of = shard_of_each_tensor(index)
    shards = {}
    for shard in sorted(set(shard_of.values())):
        if not (index.parent / shard).is_file():
            raise BadInputError(f"{index} names the shard {shard}, which is missing.", remedy)
        shards[shard] = read_weight_file(index.parent / shard)
    for name, shard in shard_of.items():
        if name not in shards[shard]:
            raise BadInputError(f"{index} puts {name} in {shard}, which lacks it.", remedy)
    return {name: tensor for shard in shards.values() for name, tensor in shard.items()}
