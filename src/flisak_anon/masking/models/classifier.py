"""All that masking asks of a model."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]


class Tokens(NamedTuple):
    """Every token of one text, without special tokens, and the characters each stands for.

    Masking only slices and compares `ids`, so a word tagger has a row of features for each.
    """

    ids: NDArray[Any]
    starts: Integers
    ends: Integers


class Classifier(Protocol):
    """A token-classification model with its tokenizer."""

    @property
    def labels(self) -> Sequence[str]:
        """The labels, in the order of the logits."""

    @property
    def longest_window(self) -> int:
        """The most tokens that `logits` takes in one window, special tokens not counted."""

    @property
    def defaults(self) -> Mapping[str, Any]:
        """The model's own threshold and tuning: the "flisak_anon" table of its config.json."""

    def tokenise(self, text: str) -> Tokens:
        """Split a whole text, however long."""

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Read one batch; return for each window a row a token and a column a label."""
