"""The files whose mere presence changes what a consumer loads."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.weights.reading import entry_files

_SMALL_FILES = (layout.CONFIG, *layout.TOKENIZER_FILES, "adapter_config.json")


def holds_weights(name: str) -> bool:
    """Tell whether a loader would take a file of this name for the weights, or their index."""
    return name in layout.ONNX_FILES or bool(entry_files([name]))


def affects_loading(name: str) -> bool:
    """Tell whether transformers, or the masker, would pick up a file of this name."""
    return name in _SMALL_FILES or holds_weights(name)
