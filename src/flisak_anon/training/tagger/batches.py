"""Labelled texts as training batches for the word tagger.

The texts of an epoch are shuffled, laid end to end and cut into rows of one length. A batch then
needs no padding, and mixes one-word cells with whole articles. A flag on each text's first and
last word tells the network where to forget.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch

from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.masking.models.tagger.features import Featuriser, split_rows
from flisak_anon.training.windows import TagEncoder, as_model_input

_WORDS_IN_A_ROW = 96


@dataclass(frozen=True)
class Batch:
    """The network's inputs, each word's label, and the labels that an O may stand for."""

    ids: Any
    values: Any
    labels: Any
    outside_labels: Any


class Batches:
    """One epoch, in an order that the seed decides."""

    def __init__(
        self,
        texts: Sequence[LabelledText],
        featuriser: Featuriser,
        labels: Sequence[str],
        words_in_a_batch: int,
        seed: str,
    ) -> None:
        rng, tags = Random(seed), TagEncoder(labels, texts)
        features, gold, outside = [], [], []
        for written in rng.sample(texts, len(texts)):
            text = as_model_input(written)
            words = featuriser.read(text.text)
            features.append(words.ids)
            gold.append(tags.of_tokens(np.stack([words.starts, words.ends], axis=1), text.spans))
            outside.append(np.tile(tags.outside_labels(text), (len(words.ids), 1)))
        self.words = sum(map(len, gold))
        width = min(_WORDS_IN_A_ROW, self.words)
        count = self.words // width
        self._columns = [
            np.concatenate(column)[: count * width].reshape(count, width, *column[0].shape[1:])
            for column in (features, gold, outside)
        ]
        self._order = rng.sample(range(count), count)
        self._rows_in_a_batch = max(words_in_a_batch // width, 1)

    def __len__(self) -> int:
        return -(-len(self._order) // self._rows_in_a_batch)

    def __iter__(self) -> Iterator[Batch]:
        for first in range(0, len(self._order), self._rows_in_a_batch):
            chosen = self._order[first : first + self._rows_in_a_batch]
            rows, labels, outside = (column[chosen] for column in self._columns)
            yield Batch(*map(torch.from_numpy, (*split_rows(rows), labels, outside)))
