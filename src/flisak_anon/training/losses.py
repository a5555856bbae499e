"""What fine-tuning and distillation minimise."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

from flisak_anon.training.windows import NO_LABEL

Batch = dict[str, Any]
Loss = Callable[[Any, Batch], Any]


def tagging_loss(classifier: Any, exit_layer: int | None) -> Loss:
    """Return the cross-entropy loss of token classification.

    With `exit_layer`, the classifier also reads that layer's output and the two losses are
    averaged, so that a student which is later cut at that layer starts out able to tag.
    """

    def loss(model: Any, batch: Batch) -> Any:
        output = model(
            input_ids=batch["input_ids"],
            attention_mask=batch["attention_mask"],
            output_hidden_states=exit_layer is not None,
        )
        top = _gold_loss(output.logits, batch)
        if exit_layer is None:
            return top
        return (top + _gold_loss(classifier(output.hidden_states[exit_layer]), batch)) / 2

    return loss


def distillation_loss(gold_weight: float, temperature: float) -> Loss:
    """Mix cross-entropy on gold labels with T² × KL(teacher ‖ student), ignoring padding."""

    def loss(model: Any, batch: Batch) -> Any:
        logits = model(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"]).logits
        is_token = batch["attention_mask"] == 1
        student, teacher = (
            functional.log_softmax(scores[is_token].float() / temperature, dim=-1)
            for scores in (logits, batch["teacher_logits"])
        )
        divergence = functional.kl_div(student, teacher, reduction="batchmean", log_target=True)
        gold = _gold_loss(logits, batch)
        return gold_weight * gold + (1 - gold_weight) * temperature**2 * divergence

    return loss


def cross_entropy(logits: Any, labels: Any, outside_labels: Any = None, weights: Any = None) -> Any:
    """Return the mean loss of the labelled tokens, each weighted by its label.

    Where a source does not label every kind, a token outside its spans may have any label of the
    other kinds too. `outside_labels` flags those labels and O, which then all count as right.
    """
    scores = functional.log_softmax(logits.float(), dim=-1)
    if outside_labels is not None:
        merged = scores.masked_fill(~outside_labels, -math.inf).logsumexp(dim=-1, keepdim=True)
        # Every flagged column gets the merged score, but O is the only one that can be a target.
        scores = torch.where(outside_labels, merged, scores)
    total = functional.nll_loss(
        scores.flatten(0, 1), labels.flatten(), weights, ignore_index=NO_LABEL, reduction="sum"
    )
    return total / (labels != NO_LABEL).sum().clamp(min=1)


def _gold_loss(logits: Any, batch: Batch) -> Any:
    outside = batch["outside_labels"][:, None, :] if "outside_labels" in batch else None
    return cross_entropy(logits, batch["labels"], outside)
