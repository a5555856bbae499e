"""Runs a model over texts, in windows and batches, and checks that it read all of each."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from flisak_anon.errors import CheckFailedError, FlisakError
from flisak_anon.masking.models.classifier import Classifier, Floats, Integers, Tokens

_SURROGATE = re.compile("[\ud800-\udfff]")
# Tokenizers do drop spaces, marks and controls, and fold Korean jamo into one character.
_READABLE = re.compile(r"[^\W_\u1100-\u11ff\u3164\uffa0]{2}")
_LEAST_BATCH_FILL = 0.85


class ModelFailedError(CheckFailedError):
    """The model broke down, or did not read all of a text."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}, so nothing was masked.", "Check the model's files, or use another model."
        )


def tokenise(classifier: Classifier, text: str) -> Tokens:
    """Return the tokens of a text, having checked that they leave none of it out."""
    text = _SURROGATE.sub("\ufffd", text)
    try:
        tokens = classifier.tokenise(text)
    except Exception as error:  # noqa: BLE001 - its message may quote the text
        raise ModelFailedError(f"The tokenizer failed with {type(error).__name__}") from None
    gap_starts = np.concatenate([[0], np.maximum.accumulate(tokens.ends)])
    gap_ends = np.concatenate([tokens.starts, [len(text)]])
    for gap in np.flatnonzero(gap_ends - gap_starts > 1).tolist():
        if unread := _READABLE.search(text, gap_starts[gap], gap_ends[gap]):
            raise ModelFailedError(f"The tokenizer skipped text near character {unread.start()}")
    return tokens


def strided_windows(count: int, size: int, overlap: int) -> list[slice]:
    """Return windows over `count` tokens as transformers cuts them: all but the last are full."""
    step = size - min(overlap, size - 1)
    starts = range(0, max(count - size, 0) + step, step) if count else ()
    return [slice(start, start + size) for start in starts]


def even_windows(count: int, size: int, overlap: int) -> list[tuple[slice, slice]]:
    """Return each window over `count` tokens, and the part of it whose scores are kept.

    The windows are equally long, so a batch needs no padding and the last is not a stub.
    """
    if count <= size:
        return [(slice(0, count), slice(0, count))] if count else []
    overlap = min(overlap, size // 2)
    number = -((overlap - count) // (size - overlap))
    length = -(-(count + (number - 1) * overlap) // number)
    starts = [index * (count - length) // (number - 1) for index in range(number)]
    middles = [(left + length + right) // 2 for left, right in pairwise(starts)]
    return [
        (slice(start, start + length), slice(first - start, last - start))
        for start, (first, last) in zip(starts, pairwise([0, *middles, count]), strict=True)
    ]


def fingerprint(ids: Integers) -> bytes:
    """Return a short key for equal tokens. A word tagger's take over 100 bytes a word."""
    return hashlib.sha256(np.ascontiguousarray(ids).data).digest()


def read_windows(
    classifier: Classifier,
    windows: Sequence[Integers],
    batch_size: int,
    summarise: Callable[[Floats], Floats],
) -> list[Floats]:
    """Return `summarise(label probabilities)` for each window; equal windows are read once."""
    keys = list(map(fingerprint, windows))
    distinct = dict(zip(keys, windows, strict=True))
    longest_first = sorted(distinct, key=lambda key: len(distinct[key]), reverse=True)
    batches = _batches([distinct[key] for key in longest_first], batch_size)
    read = (logits for batch in batches for logits in _logits(classifier, batch))
    summaries = {}
    for key, logits in zip(longest_first, read, strict=True):
        weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
        summaries[key] = summarise(weights / weights.sum(axis=-1, keepdims=True))
    return [summaries[key] for key in keys]


def _batches(longest_first: list[Integers], batch_size: int) -> Iterator[list[Integers]]:
    batch: list[Integers] = []
    for window in longest_first:
        # Padding costs as much as text, so a much shorter window starts a batch of its own.
        if batch and (
            len(batch) == batch_size or len(window) + 2 < _LEAST_BATCH_FILL * len(batch[0])
        ):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def _logits(classifier: Classifier, batch: list[Integers]) -> list[Floats]:
    try:
        logits = classifier.logits(batch)
    except FlisakError:
        raise
    except Exception as error:  # noqa: BLE001 - its message may quote the tokens
        raise ModelFailedError(f"The model failed with {type(error).__name__}") from None
    if [rows.shape for rows in logits] != [(len(ids), len(classifier.labels)) for ids in batch]:
        raise ModelFailedError("The model did not give every token a score for every label")
    if not all(np.isfinite(rows).all() for rows in logits):
        raise ModelFailedError("The model gave scores that are not numbers")
    return logits
