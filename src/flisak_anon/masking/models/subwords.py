"""The tokenizer's part of a classifier, which the torch and ONNX backends share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Floats, Integers, Tokens

_USUAL_LENGTH = 512


class SubwordClassifier:
    """Tokenises without truncation, and frames and pads each batch for `_forward`."""

    def __init__(
        self, tokenizer: Any, config: Mapping[str, Any], longest_input: int | None
    ) -> None:
        """Take over a `tokenizers.Tokenizer`; `config` is the content of config.json."""
        # A tokenizer.json may have either built in, and truncation would leave text unread.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._tokenizer = tokenizer
        self._opening, self._closing = _frame(tokenizer)
        self._padding = config.get("pad_token_id") or 0
        self.labels = labels_of(config)
        self.defaults: Mapping[str, Any] = config.get("flisak_anon") or {}
        positions = config.get("max_position_embeddings") or _USUAL_LENGTH
        if "roberta" in config.get("model_type", "") or config.get("model_type") == "camembert":
            positions -= self._padding + 1  # their positions count on from the padding id
        frame = len(self._opening) + len(self._closing)
        self.longest_window: int = min(positions, longest_input or positions) - frame

    def tokenise(self, text: str) -> Tokens:
        """Split a whole text, however long."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        return Tokens(np.array(encoding.ids, dtype=np.int64), offsets[:, 0], offsets[:, 1])

    def logits(self, windows: Sequence[Integers]) -> list[Floats]:
        """Read one batch; return for each window a row a token and a column a label."""
        first = len(self._opening)
        width = first + max(map(len, windows)) + len(self._closing)
        input_ids = np.full((len(windows), width), self._padding, dtype=np.int64)
        attention_mask = np.zeros_like(input_ids)
        for row, window in enumerate(windows):
            framed = np.concatenate([self._opening, window, self._closing])
            input_ids[row, : len(framed)] = framed
            attention_mask[row, : len(framed)] = 1
        batch = self._forward(input_ids, attention_mask)
        return [batch[row, first : first + len(window)] for row, window in enumerate(windows)]

    def _forward(self, input_ids: Integers, attention_mask: Integers) -> Floats:
        raise NotImplementedError


def _frame(tokenizer: Any) -> tuple[Integers, Integers]:
    """Return the special tokens that go before and after a window."""
    probe = tokenizer.encode("a", add_special_tokens=True)
    ids = np.array(probe.ids, dtype=np.int64)
    content = np.flatnonzero(np.array(probe.special_tokens_mask) == 0)
    if not len(content):
        raise BadInputError("The model's tokenizer drops plain letters.", "Use another model.")
    return ids[: content[0]], ids[content[-1] + 1 :]


def labels_of(config: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the labels of a config.json, in the order of the logits."""
    try:
        by_id = {int(index): str(label) for index, label in config["id2label"].items()}
        return tuple(by_id[index] for index in range(len(by_id)))
    except (AttributeError, KeyError, ValueError):
        raise BadInputError(
            "The model's config.json has no complete id2label.",
            "Use a token-classification model.",
        ) from None
