"""The resumable training loop that fine-tuning and distillation share, on transformers' Trainer."""

import math
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from flisak_anon.bundle.recipe.training import Schedule
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.progress import progress, say
from flisak_anon.training import machine
from flisak_anon.training.layers import prepare_for_training
from flisak_anon.training.losses import Batch, Loss
from flisak_anon.training.windows import NO_LABEL, Window

# Trainer writes a checkpoint one file at a time, so one that lacks this file was interrupted.
_COMPLETE_MARKER = "whole"
_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True)
class TrainingHistory:
    """A run so far: each step's loss, and the time that the steps took over all restarts."""

    planned_steps: int
    losses: tuple[float, ...]
    seconds: float


def fit(
    model: Any,
    windows: Sequence[Window],
    loss: Loss,
    schedule: Schedule,
    *,
    seed: int,
    saves: Path,
    title: str,
    should_continue: Callable[[TrainingHistory], bool] = lambda history: True,
) -> TrainingHistory:
    """Train the model in place, resuming from the last complete checkpoint in `saves`.

    `should_continue` is called after each step, and stops the run early by returning False.
    """
    order = plan_order([len(window.input_ids) for window in windows], schedule, seed)
    steps = len(order) // schedule.batch_size
    arguments = _arguments(schedule, steps, seed, saves)
    prepare_for_training(model, schedule)
    machine.keep_freed_memory()
    done = max(map(_step_of, saves.glob(f"checkpoint-*/{_COMPLETE_MARKER}")), default=0)
    if done and machine.is_first_process():
        say(f"Resuming at step {done} of {steps}")
    with progress(title, steps, done, shown=machine.is_first_process()) as advance:
        trainer = _Trainer(
            loss,
            model=model,
            args=arguments,
            train_dataset=[windows[index] for index in order],
            data_collator=partial(collate, padding=model.config.pad_token_id or 0),
            callbacks=[_StepCallback(should_continue, advance)],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train(resume_from_checkpoint=str(saves / f"checkpoint-{done}") if done else None)
    return _history(trainer.state)


def plan_order(lengths: Sequence[int], schedule: Schedule, seed: int) -> list[int]:
    """Return the indices of the windows in training order, for all epochs, in whole batches.

    The order is fixed beforehand, so that neither resuming nor the number of processes changes it.
    """
    rng, size = Random(seed), schedule.batch_size
    wanted = math.ceil(len(lengths) * schedule.epochs / size) * size
    order: list[int] = []
    while len(order) < wanted:
        order += rng.sample(range(len(lengths)), len(lengths))
    del order[wanted:]
    if not schedule.group_by_length:
        return order
    grouped: list[int] = []
    for start in range(0, wanted, size * _BATCHES_SORTED_TOGETHER):
        pool = sorted(
            order[start : start + size * _BATCHES_SORTED_TOGETHER], key=lengths.__getitem__
        )
        batches = [pool[first : first + size] for first in range(0, len(pool), size)]
        rng.shuffle(batches)
        grouped += [window for batch in batches for window in batch]
    return grouped


def collate(windows: Sequence[Window], padding: int) -> Batch:
    """Pad windows into one batch."""

    def padded(rows: list[Any], value: int) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], True, value)

    batch = {
        "input_ids": padded([window.input_ids for window in windows], padding),
        "attention_mask": padded([[1] * len(window.input_ids) for window in windows], 0),
        "labels": padded([window.labels for window in windows], NO_LABEL),
    }
    if windows[0].outside_labels is not None:
        batch["outside_labels"] = torch.stack([torch.tensor(w.outside_labels) for w in windows])
    if windows[0].teacher_logits is not None:
        batch["teacher_logits"] = padded([window.teacher_logits for window in windows], 0).float()
    return batch


def _arguments(schedule: Schedule, steps: int, seed: int, saves: Path) -> Any:
    processes, on_cpu = machine.process_count(), machine.device_type() == "cpu"
    if schedule.batch_size % processes:
        raise BadInputError(
            f"A batch of {schedule.batch_size} cannot be shared by {processes} processes.",
            "Start a number of processes that divides `batch_size`.",
        )
    return TrainingArguments(
        output_dir=str(saves),
        max_steps=steps,
        per_device_train_batch_size=schedule.batch_size // processes,
        learning_rate=schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        warmup_steps=schedule.warmup_share,
        lr_scheduler_type="linear",
        max_grad_norm=schedule.clip_norm,
        bf16=schedule.bf16 and machine.supports_bf16(),
        use_cpu=on_cpu,
        ddp_backend="gloo" if on_cpu and processes > 1 else None,
        ddp_find_unused_parameters=False,
        seed=seed,
        train_sampling_strategy="sequential",
        save_steps=schedule.save_every,
        logging_steps=1,
        logging_nan_inf_filter=False,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )


class _Trainer(Trainer):  # type: ignore[misc]
    def __init__(self, loss: Loss, **settings: Any) -> None:
        # Without torchrun, Trainer would give every GPU a whole batch of its own.
        settings["args"]._n_gpu = min(settings["args"].n_gpu, 1)
        super().__init__(**settings)
        self.model_accepts_loss_kwargs = False
        self._loss = loss

    def compute_loss(self, model: Any, inputs: Batch, *_: Any, **__: Any) -> Any:
        return self._loss(model, inputs)

    def save_model(self, output_dir: str, **_: Any) -> None:
        # Old checkpoints call LayerNorm's parameters gamma and beta. By default they are saved
        # under those names again, and Trainer silently skips them when it resumes.
        if machine.is_first_process():
            self.model.save_pretrained(output_dir, save_original_format=False)


class _StepCallback(TrainerCallback):  # type: ignore[misc]
    def __init__(
        self, should_continue: Callable[[TrainingHistory], bool], advance: Callable[[float], None]
    ) -> None:
        self._should_continue, self._advance = should_continue, advance
        self._last_step_ended = time.monotonic()

    def on_log(self, args: Any, state: Any, control: Any, logs: Batch, **_: Any) -> None:
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"]):
            raise CheckFailedError(
                f"The loss stopped being a number at step {state.global_step}.",
                "Lower `learning_rate`, or turn `bf16` off, and start again with --restart.",
            )
        # Trainer saves this log with each checkpoint, so a resumed run keeps the time spent.
        now = time.monotonic()
        state.log_history[-1]["seconds"] = now - self._last_step_ended
        self._last_step_ended = now
        self._advance(1)
        if not self._should_continue(_history(state)):
            control.should_training_stop = True
            control.should_save = False

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # This is a barrier: after it, every process has written its random state.
        machine.from_first_process(None)
        if machine.is_first_process():
            latest = Path(args.output_dir, f"checkpoint-{state.global_step}")
            (latest / _COMPLETE_MARKER).touch()
            for earlier in set(latest.parent.glob("checkpoint-*")) - {latest}:
                shutil.rmtree(earlier)


def _step_of(marker: Path) -> int:
    return int(marker.parent.name.removeprefix("checkpoint-"))


def _history(state: Any) -> TrainingHistory:
    steps = [entry for entry in state.log_history if "loss" in entry]
    losses = tuple(entry["loss"] for entry in steps)
    return TrainingHistory(state.max_steps, losses, sum(entry["seconds"] for entry in steps))
