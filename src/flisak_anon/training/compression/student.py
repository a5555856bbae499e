"""The untrained student, and the teacher's logits that it is trained to match."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from flisak_anon.atomic import atomic_file
from flisak_anon.masking.models.classifier import Floats, Integers
from flisak_anon.progress import progress
from flisak_anon.training import machine
from flisak_anon.training.loop import collate
from flisak_anon.training.windows import Window

_WINDOWS_IN_A_FILE = 256
_WINDOWS_IN_A_BATCH = 8


def prune(teacher: Any, layers: int, old_ids: Integers) -> Any:
    """Copy the teacher, keeping only its lowest `layers` and the embeddings of `old_ids`."""
    config = copy.deepcopy(teacher.config)
    config.num_hidden_layers, config.vocab_size = layers, len(old_ids)
    new_ids = {old: new for new, old in enumerate(old_ids.tolist())}
    for role in ("pad_token_id", "bos_token_id", "eos_token_id"):
        setattr(config, role, new_ids.get(getattr(config, role, None)))
    student = type(teacher)(config)
    weights = teacher.state_dict()
    words = f"{teacher.base_model_prefix}.embeddings.word_embeddings.weight"
    weights[words] = weights[words].cpu()[old_ids]
    student.load_state_dict({key: weights[key] for key in student.state_dict()})
    return student


def with_teacher_logits(
    teacher: Any, windows: Sequence[Window], old_ids: Integers, folder: Path, *, bf16: bool
) -> list[Window]:
    """Add the teacher's logits, which are computed once and kept in `folder`.

    The teacher reads the student's tokens, mapped back through `old_ids`, so that the logits of
    the two models line up.
    """
    teacher.to(machine.device_type()).eval()
    machine.keep_freed_memory()
    distinct = {window.input_ids.tobytes(): window for window in windows}
    by_length = sorted(distinct.values(), key=lambda window: len(window.input_ids))
    logits_by_window: dict[bytes, Floats] = {}
    tokens = sum(len(window.input_ids) for window in by_length)
    with progress("Reading with the teacher", tokens) as advance:
        for start in range(0, len(by_length), _WINDOWS_IN_A_FILE):
            part = by_length[start : start + _WINDOWS_IN_A_FILE]
            file = folder / f"{start}.npy"
            if not file.is_file():
                renumbered = [replace(each, input_ids=old_ids[each.input_ids]) for each in part]
                with atomic_file(file) as stream:
                    np.save(stream, _read(teacher, renumbered, bf16 and machine.supports_bf16()))
            logits = np.load(file, allow_pickle=False)
            ends = np.cumsum([len(window.input_ids) for window in part])
            for window, own in zip(part, np.split(logits, ends[:-1]), strict=True):
                logits_by_window[window.input_ids.tobytes()] = own
            advance(len(logits))
    return [
        replace(each, teacher_logits=logits_by_window[each.input_ids.tobytes()]) for each in windows
    ]


def _read(teacher: Any, windows: Sequence[Window], bf16: bool) -> Floats:
    rows = []
    for start in range(0, len(windows), _WINDOWS_IN_A_BATCH):
        batch = collate(windows[start : start + _WINDOWS_IN_A_BATCH], teacher.config.pad_token_id)
        ids, mask = (batch[key].to(teacher.device) for key in ("input_ids", "attention_mask"))
        with torch.no_grad(), torch.autocast(teacher.device.type, torch.bfloat16, enabled=bf16):
            rows.append(teacher(input_ids=ids, attention_mask=mask).logits[mask == 1].cpu())
    # They are kept in half precision, since with many labels they outgrow the model itself.
    logits: Floats = torch.cat(rows).half().numpy()
    return logits
