"""Torch's logits on probe batches, kept so that anyone can compare an ONNX file with them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from flisak_anon.stored import Strict

# Rounding to int8 moves a few undecided tokens far, so the bound is on the mean over tokens.
INT8_TOLERANCE = 0.03


class Probe(Strict):
    """A padded batch, and torch's logits for its unpadded tokens, row after row."""

    input_ids: list[list[int]]
    attention_mask: list[list[int]]
    logits: list[list[float]]


class Parity(Strict):
    """Stored as `parity.json`."""

    format_version: Literal[1] = 1
    probes: tuple[Probe, ...] = Field(min_length=1)


@dataclass(frozen=True)
class OnnxAgreement:
    """How far an ONNX file is from torch, on the worst probe."""

    largest_logit_difference: float
    # The share of a token's probability that went to other labels, averaged over a probe.
    moved_probability: float


def measure_agreement(onnx_file: Path, parity: Parity) -> OnnxAgreement:
    """Run every probe through onnxruntime, and compare."""
    from onnxruntime import InferenceSession

    session = InferenceSession(str(onnx_file), providers=["CPUExecutionProvider"])
    differences, moved = [], []
    for probe in parity.probes:
        mask = np.array(probe.attention_mask, dtype=np.int64)
        inputs = {"input_ids": np.array(probe.input_ids, dtype=np.int64), "attention_mask": mask}
        served, expected = session.run(["logits"], inputs)[0][mask == 1], np.array(probe.logits)
        differences.append(np.abs(served - expected).max())
        moved.append(moved_probability(served, expected))
    # numpy's max keeps a NaN, where Python's would drop it.
    return OnnxAgreement(float(np.max(differences)), float(np.max(moved)))


def moved_probability(served: np.ndarray, expected: np.ndarray) -> float:
    """Return the share of a token's probability that went to other labels, on average."""
    return float(np.abs(_softmax(served) - _softmax(expected)).sum(axis=1).mean() / 2)


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(logits - logits.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
