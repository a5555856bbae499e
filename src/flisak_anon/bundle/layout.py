"""The names of the files in a bundle, and the paths that are safe to follow."""

import os
import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

MANIFEST = "release.json"
SIGNATURE = "model.sig"
WITHDRAWN = "withdrawn.json"
# The manifest cannot hold its own hash, nor that of its signature. The other two files belong to
# the repository, and not to any one release.
OUTSIDE_MANIFEST = frozenset({MANIFEST, SIGNATURE, WITHDRAWN, ".gitattributes"})

CARD = "README.md"
EVALUATION = "evaluation.json"
LICENCE_FILES = ("LICENSE", "ATTRIBUTION.md")
RUN_RECORD = "run.json"
COMPRESSION_RECORD = "compression.json"
TAGGER_RECORD = "tagger.json"
RECORDS = (RUN_RECORD, COMPRESSION_RECORD, TAGGER_RECORD)
# Torch's logits on a few inputs, which an ONNX file must reproduce.
PARITY = "parity.json"

CONFIG = "config.json"
ADAPTER_CONFIG = "adapter_config.json"
SAFETENSORS = "model.safetensors"
PICKLED = "pytorch_model.bin"
# Added to either name, it gives the index of weights that are split into shards.
INDEX_SUFFIX = ".index.json"
QUANTISED_ONNX = "onnx/model_quantized.onnx"
# Each in the order that its loader tries them. Masking takes an ONNX file before torch's weights.
WEIGHT_FILES = (SAFETENSORS, SAFETENSORS + INDEX_SUFFIX, PICKLED, PICKLED + INDEX_SUFFIX)
ONNX_FILES = (QUANTISED_ONNX, "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

# The tables that a word tagger's features come from.
TAGGER_PIECES = "features/pieces.json"
TAGGER_LEXICON = "features/lexicon.npy"
TAGGER_TABLES = (TAGGER_PIECES, TAGGER_LEXICON)

TOKENIZER = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
TOKENIZER_FILES = (
    TOKENIZER, TOKENIZER_CONFIG, "special_tokens_map.json", "added_tokens.json", "vocab.json",
    "vocab.txt", "merges.txt", "sentencepiece.bpe.model", "spiece.model", "spm.model",
    "tokenizer.model",
)  # fmt: skip

_LONGEST_PATH = 1000
# A backslash or a colon, which Windows reads as a path (..\x, C:x), and control characters.
_UNSAFE_CHARACTER = re.compile(r"[\\:\x00-\x1f\x7f]")


def weight_files_among(names: Collection[str]) -> list[str]:
    """Return the weight files and shard indexes among `names`, in the order that loaders try."""
    return [name for name in WEIGHT_FILES if name in names]


def with_shards(entry: str, names: Collection[str]) -> list[str]:
    """Return a weight file alone, or an index and those of `names` that look like its shards."""
    if not entry.endswith(INDEX_SUFFIX):
        return [entry]
    stem, _, suffix = entry.removesuffix(INDEX_SUFFIX).partition(".")
    return [entry, *sorted(name for name in names if fnmatchcase(name, f"{stem}-*-of-*.{suffix}"))]


def is_safe_path(name: str) -> bool:
    """Tell whether `name` is a plain relative path, which stays in its folder on any system."""
    return (
        len(name) <= _LONGEST_PATH
        and not _UNSAFE_CHARACTER.search(name)
        and all(part not in ("", ".", "..", ".git") for part in name.split("/"))
    )


def list_files(folder: Path) -> list[str]:
    """Return the relative path of everything but folders, sorted. No link is followed."""
    names = []
    for parent, folders, files in os.walk(folder):
        if Path(parent) == folder:
            # What `git clone` and `hf download --local-dir` keep beside a model.
            folders[:] = [name for name in folders if name not in (".git", ".cache")]
        linked_folders = [name for name in folders if Path(parent, name).is_symlink()]
        names += [Path(parent, name).relative_to(folder) for name in files + linked_folders]
    return sorted(name.as_posix() for name in names)


def stays_inside(folder: Path, name: str) -> bool:
    """Tell whether `name` is a regular file of `folder`, rather than a link out of it or a pipe."""
    root = folder.resolve()
    if root.parent.name == "snapshots" and root.parent.parent.name.startswith("models--"):
        # In the Hub client's cache, every file is a link to a blob. Repositories may share blobs,
        # so a link may lead anywhere in that cache.
        root = root.parents[2]
    path = folder / name
    return is_safe_path(name) and path.is_file() and path.resolve().is_relative_to(root)
