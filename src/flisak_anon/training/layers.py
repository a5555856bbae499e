"""An encoder's stack of layers, whatever its architecture calls it."""

from typing import Any

import torch

from flisak_anon.bundle.recipe.training import Schedule
from flisak_anon.errors import BadInputError


def encoder_layers(model: Any) -> Any:
    """Return the list of the model's transformer layers, lowest first."""
    for module in model.modules():
        if (
            isinstance(module, torch.nn.ModuleList)
            and len(module) == model.config.num_hidden_layers
        ):
            return module
    raise BadInputError(
        f"A {model.config.model_type} model has no plain stack of layers.",
        "Use a BERT, DistilBERT or XLM-R model.",
    )


def require_fewer_layers(model: Any, count: int | None, setting: str) -> None:
    """Refuse a number of layers that is not below the model's. `setting` is its recipe key."""
    if count is not None and count >= model.config.num_hidden_layers:
        raise BadInputError(
            f"`{setting}` is {count}, and the model has {model.config.num_hidden_layers} layers.",
            "Give a smaller number.",
        )


def prepare_for_training(model: Any, schedule: Schedule) -> None:
    """Freeze and turn dropout off as the schedule says, leaving the saved configuration alone."""
    require_fewer_layers(model, schedule.frozen_layers, "frozen_layers")
    if schedule.freeze_word_embeddings:
        model.get_input_embeddings().requires_grad_(False)
    if schedule.frozen_layers:
        # With nothing to train beneath them, no gradient is computed through the frozen layers.
        model.base_model.embeddings.requires_grad_(False)
        encoder_layers(model)[: schedule.frozen_layers].requires_grad_(False)
    if not schedule.dropout:
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0
