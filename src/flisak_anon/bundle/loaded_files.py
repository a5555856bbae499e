"""Which files a loader may pick up. Their mere presence changes what a consumer runs.

Downloading, publishing, verifying and auditing all ask here, so none of them can overlook a file.
"""

from collections.abc import Collection

from flisak_anon.bundle import layout
from flisak_anon.bundle.kinds import KINDS, guess_kind

_LOADED = {
    layout.CONFIG, layout.ADAPTER_CONFIG, *layout.TOKENIZER_FILES,
    *(name for kind in KINDS.values() for name in kind.files_to_load),
    # Masking reads a tokenizer and a configuration that lie beside an ONNX file, too.
    f"onnx/{layout.TOKENIZER}", f"onnx/{layout.CONFIG}",
}  # fmt: skip


def holds_weights(name: str) -> bool:
    """Tell whether a loader would take a file of this name for the weights, or their index."""
    return name in layout.ONNX_FILES or name in layout.WEIGHT_FILES


def affects_loading(name: str) -> bool:
    """Tell whether transformers, or masking, would pick up a file of this name."""
    return name in _LOADED or holds_weights(name)


def weights_to_load(names: Collection[str]) -> list[str]:
    """Choose the one set of weights to fetch: torch's if there are any, and else an ONNX file."""
    if entries := layout.weight_files_among(names):
        return layout.with_shards(entries[0], names)
    return [name for name in layout.ONNX_FILES if name in names][:1]


def files_to_load(names: Collection[str]) -> list[str]:
    """Choose what running the model needs: its settings, its tokenizer and one set of weights."""
    wanted = dict.fromkeys(
        (layout.CONFIG, *layout.TOKENIZER_FILES, *guess_kind(names).files_to_load)
    )
    small = [name for name in wanted if name in names and not holds_weights(name)]
    return small + weights_to_load(names)


def checkpoint_files(names: Collection[str]) -> list[str]:
    """Choose all that assembling may read from a checkpoint: every weight file, and the records."""
    wanted = [n for kind in KINDS.values() for n in (*kind.required_files, *kind.optional_files)]
    for entry in layout.weight_files_among(names):
        wanted += layout.with_shards(entry, names)
    return [name for name in dict.fromkeys(wanted) if name in names]
