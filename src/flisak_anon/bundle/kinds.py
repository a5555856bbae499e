"""The kinds of model that can be released, each with its files, its runtime and its checks.

Other modules read these definitions, and never compare a recipe's `kind` with a name.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from flisak_anon.bundle import layout


@dataclass(frozen=True)
class Runtime:
    """What consumers run a model with, as its card tells them."""

    # The Hub's `library_name`.
    library: str
    # A template in model_card/snippets/, without `.py.j2`.
    snippet: str
    # The install line pins these to the evaluated versions, because they decide the output.
    pinned_libraries: tuple[str, ...]
    other_libraries: tuple[str, ...]
    # The call that fetches one revision, which `release` prints when it is done.
    loader: str
    # Only this package can compute the model's inputs, so its snippet imports the package.
    needs_package: bool = False


@dataclass(frozen=True)
class Graph:
    """The ONNX file that holds a model's weights, and the inputs that it must take."""

    file: str
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class ModelKind:
    """One value of a recipe's `kind`."""

    name: str
    # The card's sentence on what the model is. `{base}` becomes a link to the recipe's base.
    description: str
    runtime: Runtime
    # None for a transformers model, whose weights are torch tensors known by their digest.
    graph: Graph | None
    # How the model relates to its base.
    # replaced: the model keeps the base's configuration, labels and tensor names.
    # extended: it has the base's encoder under a classifier of its own.
    # credited: the model may descend from the base, but assembling and verifying read none of the
    # base's files, so the recipe need not name one.
    base: Literal["replaced", "extended", "credited"]
    # What a bundle must hold and may hold, besides its inherited files, licences and card.
    required_files: tuple[str, ...]
    optional_files: tuple[str, ...]
    # The recipe's table that says how the weights are made, and the command that makes them.
    recipe_table: str
    command: str
    # What `verify` runs: each subject with the names of its checks, in the order of the report.
    # Each subject is a file in verify/checks/, and docs/auditing.md describes every check.
    checks: Mapping[str, tuple[str, ...]]

    @property
    def uses_transformers(self) -> bool:
        """Tell whether `from_pretrained` loads it."""
        return self.graph is None

    @property
    def files_to_load(self) -> tuple[str, ...]:
        """The required files that running the model needs; the rest are evidence for `verify`."""
        return tuple(name for name in self.required_files if name != layout.PARITY)


_FILE_CHECKS = (
    "paths", "manifest", "pins", "contents", "LFS pointers", "licences", "safe to load", "labels",
)  # fmt: skip
_CARD_CHECKS = ("evaluation", "gates", "rendering", "snippet")

_TRANSFORMERS = Runtime(
    library="transformers",
    snippet="transformers",
    pinned_libraries=("transformers", "tokenizers"),
    other_libraries=("torch",),
    loader="AutoModelForTokenClassification.from_pretrained",
)

DROP_IN = ModelKind(
    name="drop-in",
    description="It is a drop-in replacement for {base}: code that loads that model can load this "
    "one, unchanged. Only the weights differ.",
    runtime=_TRANSFORMERS,
    graph=None,
    base="replaced",
    required_files=(layout.CONFIG, layout.SAFETENSORS, layout.PICKLED),
    optional_files=(layout.RUN_RECORD,),
    recipe_table="training",
    command="train",
    checks={
        "files": _FILE_CHECKS,
        "inherited": ("bytes", "base"),
        "tensors": ("header", "digest", "finite", "both files", "keys", "buffers", "trained"),
        "tokenizer": ("built-in settings", "vocabulary", "parity"),
        "windows": ("limit", "assert", "coverage"),
        "loading": ("safetensors", "pickle", "same logits"),
        "card": _CARD_CHECKS,
    },
)

NEW_HEAD = ModelKind(
    name="new-head",
    description="It is the encoder {base} with a new classifier.",
    runtime=_TRANSFORMERS,
    graph=None,
    base="extended",
    required_files=(layout.CONFIG, layout.SAFETENSORS, layout.PICKLED),
    optional_files=(*layout.TOKENIZER_FILES, layout.RUN_RECORD),
    recipe_table="training",
    command="train",
    checks={
        **DROP_IN.checks,
        "tensors": ("header", "digest", "finite", "both files", "buffers", "trained"),
    },
)

ONNX = ModelKind(
    name="onnx",
    description="It is a compressed descendant of {base} in int8 ONNX, and needs neither torch "
    "nor transformers.",
    runtime=Runtime(
        library="onnx",
        snippet="onnxruntime",
        pinned_libraries=("onnxruntime", "tokenizers"),
        other_libraries=("huggingface-hub", "numpy"),
        loader="huggingface_hub.snapshot_download",
    ),
    graph=Graph(layout.QUANTISED_ONNX, inputs=("input_ids", "attention_mask")),
    base="credited",
    required_files=(layout.CONFIG, layout.TOKENIZER, layout.QUANTISED_ONNX, layout.PARITY),
    optional_files=(layout.RUN_RECORD, layout.COMPRESSION_RECORD),
    recipe_table="compression",
    command="compress",
    checks={
        "files": _FILE_CHECKS,
        "tokenizer": ("built-in settings", "vocabulary", "offsets", "scripts"),
        "windows": ("assert", "coverage"),
        "onnx": ("graph", "agreement", "int8 range", "record"),
        "card": _CARD_CHECKS,
    },
)

WORD_TAGGER = ModelKind(
    name="word-tagger",
    description="It is a small LSTM over whole words in int8 ONNX, and needs neither torch nor "
    "transformers. It knows the pieces of words by vectors from {base}.",
    runtime=Runtime(
        library="onnx",
        snippet="word_tagger",
        pinned_libraries=("onnxruntime", "morfeusz2"),
        other_libraries=(),
        loader="flisak_anon.Anonymiser.load",
        needs_package=True,
    ),
    graph=Graph(layout.QUANTISED_ONNX, inputs=("ids", "values")),
    base="credited",
    required_files=(layout.CONFIG, *layout.TAGGER_TABLES, layout.QUANTISED_ONNX, layout.PARITY),
    optional_files=(layout.TAGGER_RECORD,),
    recipe_table="tagger",
    command="train",
    checks={
        "files": _FILE_CHECKS,
        "onnx": ("graph", "int8 range"),
        "tagger": ("tables", "agreement", "coverage", "record"),
        "card": _CARD_CHECKS,
    },
)

KINDS = {kind.name: kind for kind in (DROP_IN, NEW_HEAD, ONNX, WORD_TAGGER)}


def guess_kind(names: Collection[str]) -> ModelKind:
    """Return the kind that a model's file names suggest, for a model that has no recipe."""
    if layout.weight_files_among(names) or not any(name in names for name in layout.ONNX_FILES):
        return DROP_IN
    complete = [
        kind
        for kind in KINDS.values()
        if kind.graph and all(name in names for name in kind.files_to_load)
    ]
    # If the files fit several kinds, the one that accounts for the most of them wins.
    return max(complete, key=lambda kind: len(kind.files_to_load), default=ONNX)
