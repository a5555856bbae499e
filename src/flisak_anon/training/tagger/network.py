"""The word tagger's network in torch. `graph.py` writes the same computation in ONNX."""

from typing import Any

import torch
from torch import nn
from torch.nn import functional

from flisak_anon.bundle.recipe.tagger import NetworkSize
from flisak_anon.masking.models.tagger.features import (
    GROUPS,
    HASH_IDS,
    ON,
    PIECE_IDS,
    PIECES_KEPT,
    VALUES,
)

# How often training hides a whole group of a word's features, so that the model can do without
# it: any name may be in no list, and morfeusz2 is not installed everywhere.
_HIDDEN_SHARES = {"pieces": 0.04, "word": 0.25, "lexicon": 0.06, "dictionary": 0.03}
_SHARE_WITHOUT_DICTIONARY = 0.06


class Network(nn.Module):  # type: ignore[misc]
    """Word features, then two bidirectional LSTMs, then a label for each word.

    `piece_vectors` stay as they are, and only their projection is trained. A table that no
    training text can move keeps what it knows about pieces that no training text holds.
    """

    def __init__(self, size: NetworkSize, piece_vectors: Any, labels: int) -> None:
        super().__init__()
        self.size = size
        self.dropout = 0.0
        self.register_buffer("piece_vectors", piece_vectors, persistent=False)
        self.piece_projection = nn.Linear(piece_vectors.shape[1], size.piece, bias=False)
        nn.init.eye_(self.piece_projection.weight)
        self.spellings = nn.Embedding(size.hash_buckets, size.spelling)
        nn.init.normal_(self.spellings.weight, std=0.02)
        self.word = nn.Linear(3 * size.piece + HASH_IDS * size.spelling + VALUES, size.word)
        self.word_norm = nn.LayerNorm(size.word)
        self.lower = nn.LSTM(size.word, size.lstm, bidirectional=True, batch_first=True)
        self.upper = nn.LSTM(2 * size.lstm, size.lstm, bidirectional=True, batch_first=True)
        self.head = nn.Linear(size.word + 2 * size.lstm, size.head)
        self.classifier = nn.Linear(size.head, labels)

    def forward(self, ids: Any, values: Any) -> Any:
        """Return logits for a batch of equally long rows of words."""
        distinct, positions = ids[..., :PIECE_IDS].unique(return_inverse=True)
        vectors = functional.embedding(
            positions, self.piece_projection(self.piece_vectors[distinct])
        )
        counts = (ids[..., 1:PIECE_IDS] > 0).unflatten(-1, (2, PIECES_KEPT)).sum(-1, keepdim=True)
        pooled = vectors[:, :, 1:].unflatten(2, (2, PIECES_KEPT)).sum(3) / counts
        pieces = torch.cat([vectors[:, :, 0], pooled.flatten(2)], dim=-1)
        spellings = self.spellings(ids[..., PIECE_IDS:] % self.size.hash_buckets)
        values = values / ON
        if self.training:
            pieces, spellings, values = _hide_groups(pieces, spellings, values)
        features = torch.cat([pieces, spellings.flatten(2), values], dim=-1)
        words = functional.gelu(self.word_norm(self.word(features)))
        lower = self.lower(self._drop(words))[0]
        context = lower + self.upper(self._drop(lower))[0]
        return self.classifier(
            functional.gelu(self.head(self._drop(torch.cat([words, context], -1))))
        )

    def _drop(self, hidden: Any) -> Any:
        """Drop the same units all along a row, which suits an LSTM and draws far fewer numbers."""
        return hidden * functional.dropout(
            torch.ones_like(hidden[:, :1]), self.dropout, self.training
        )


def _hide_groups(pieces: Any, spellings: Any, values: Any) -> tuple[Any, Any, Any]:
    rows, words = values.shape[:2]
    shown = {group: torch.rand(rows, words, 1) >= share for group, share in _HIDDEN_SHARES.items()}
    shown["dictionary"] &= torch.rand(rows, 1, 1) >= _SHARE_WITHOUT_DICTIONARY
    for group in ("pieces", "lexicon", "dictionary"):
        values[..., GROUPS[group]] *= shown[group]
    values[..., GROUPS["dictionary"].stop - 1] += ~shown["dictionary"][..., 0]
    whole_word = spellings[:, :, :1] * shown["word"][..., None]
    return pieces * shown["pieces"], torch.cat([whole_word, spellings[:, :, 1:]], dim=2), values
