"""Writing a student as an ONNX model folder, and checking the file's logits against torch's."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from flisak_anon.atomic import atomic_folder, write_atomically
from flisak_anon.bundle import layout
from flisak_anon.bundle.parity import (
    INT8_TOLERANCE,
    Parity,
    Probe,
    measure_agreement,
)
from flisak_anon.errors import CheckFailedError
from flisak_anon.training.compression.graph import FloatGraph
from flisak_anon.training.compression.quantised import QuantisedGraph, measure_peaks
from flisak_anon.training.loop import collate
from flisak_anon.training.windows import Window

_FLOAT_ONNX = "onnx/model.onnx"
_CALIBRATION_WINDOWS = 64
# Batches of windows of these lengths; the first is the longest input that a consumer may give.
_PROBE_LENGTHS = ((512,), (12,), (64, 20), (40, 33, 17, 8))
# The probe inputs are published with the model, so they must not come from training data.
_PROBE_TEXT = (
    "Szanowna Pani Doroto, faktura od Zbigniewa Żółtowskiego czeka w Łodzi od wtorku. "
    "Could you ask Helen O'Neill at Northwind to call <PHONE_1>? dzięki, tomek. "
)


def export_float(
    student: Any, tokenizer: Any, masking: Mapping[str, Any], folder: Path, tolerance: float
) -> float:
    """Write the unquantised model, and return its largest difference from a logit of torch."""
    with atomic_folder(folder) as partial:
        _write_config_and_tokenizer(student, tokenizer, masking, partial)
        write_atomically(partial / _FLOAT_ONNX, FloatGraph().build(student))
        agreement = measure_agreement(partial / _FLOAT_ONNX, _parity(student, tokenizer))
        if not agreement.largest_logit_difference <= tolerance:
            raise CheckFailedError(
                f"The export differs from torch by {agreement.largest_logit_difference:.2g} "
                f"in a logit, and `export_tolerance` is {tolerance:.2g}.",
                "Check that the teacher is a plain BERT or XLM-R.",
            )
    return agreement.largest_logit_difference


def export_quantised(
    student: Any, tokenizer: Any, masking: Mapping[str, Any], folder: Path, corpus: Sequence[Window]
) -> None:
    """Write the int8 model, with torch's logits for `verify` to compare it with."""
    peaks = measure_peaks(student, corpus[:: max(len(corpus) // _CALIBRATION_WINDOWS, 1)])
    parity = _parity(student, tokenizer)
    with atomic_folder(folder) as partial:
        _write_config_and_tokenizer(student, tokenizer, masking, partial)
        write_atomically(partial / layout.PARITY, parity.model_dump_json() + "\n")
        write_atomically(partial / layout.QUANTISED_ONNX, QuantisedGraph(peaks).build(student))
        moved = measure_agreement(partial / layout.QUANTISED_ONNX, parity).moved_probability
        if not moved <= INT8_TOLERANCE:
            raise CheckFailedError(
                f"In int8, {moved:.1%} of a token's probability moves to other labels, "
                f"and {INT8_TOLERANCE:.0%} is allowed.",
                "Distil for more epochs, since rounding matters most where a model is unsure.",
            )


def _write_config_and_tokenizer(
    student: Any, tokenizer: Any, masking: Mapping[str, Any], folder: Path
) -> None:
    config = json.loads(student.config.to_json_string())
    # Given a class name, transformers would build its own tokenizer instead of the trimmed one.
    config.pop("tokenizer_class", None)
    if masking:
        config["flisak_anon"] = dict(masking)
    write_atomically(folder / layout.CONFIG, json.dumps(config, indent=2) + "\n")
    write_atomically(folder / layout.TOKENIZER, tokenizer.to_str())


def _parity(student: Any, tokenizer: Any) -> Parity:
    opening, *pieces, closing = tokenizer.encode(_PROBE_TEXT * 30).ids
    longest = student.config.max_position_embeddings - 2
    probes = []
    for lengths in _PROBE_LENGTHS:
        rows = [
            np.array([opening, *pieces[length : length + min(length, longest) - 2], closing])
            for length in lengths
        ]
        batch = collate([Window(row, row) for row in rows], student.config.pad_token_id)
        ids, mask = batch["input_ids"], batch["attention_mask"]
        with torch.no_grad():
            logits = student(input_ids=ids, attention_mask=mask).logits[mask == 1]
        rounded = logits.double().round(decimals=5).tolist()
        probes.append(Probe(input_ids=ids.tolist(), attention_mask=mask.tolist(), logits=rounded))
    return Parity(probes=tuple(probes))
