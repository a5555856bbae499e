import math
from types import SimpleNamespace

import pytest
import torch

from flisak_anon.training.losses import distillation_loss, tagging_loss

# One token that is read, and one of padding that would swamp the loss if it counted.
BATCH = {
    "input_ids": None,
    "attention_mask": torch.tensor([[1, 0]]),
    "labels": torch.tensor([[0, -100]]),
    "teacher_logits": torch.tensor([[[2 * math.log(3), 0.0], [99.0, 0.0]]]),
}
UNDECIDED = torch.tensor([[[0.0, 0.0], [0.0, 99.0]]])


def test_distillation_is_half_gold_and_half_t_squared_kl():
    # At T = 2 the teacher says 3:1, and the student 1:1.
    divergence = 0.75 * math.log(0.75 / 0.5) + 0.25 * math.log(0.25 / 0.5)
    loss = distillation_loss(0.5, 2)(lambda **_: SimpleNamespace(logits=UNDECIDED), BATCH)
    assert loss.item() == pytest.approx(0.5 * math.log(2) + 0.5 * 4 * divergence)


def test_an_exit_layer_counts_as_much_as_the_top():
    output = SimpleNamespace(logits=UNDECIDED, hidden_states=[None, BATCH["teacher_logits"]])
    loss = tagging_loss(lambda hidden: hidden, 1)(lambda **_: output, BATCH)
    assert loss.item() == pytest.approx((math.log(2) - math.log(0.9)) / 2)


@pytest.mark.parametrize(("label", "probability"), [(0, 0.5 + 0.3), (1, 0.2)])
def test_a_kind_that_a_source_does_not_label_is_not_taught_as_absent(label, probability):
    output = SimpleNamespace(logits=torch.tensor([[[0.5, 0.2, 0.3]]]).log())
    batch = BATCH | {
        "labels": torch.tensor([[label]]),
        "outside_labels": torch.tensor([[True, False, True]]),
    }
    loss = tagging_loss(None, None)(lambda **_: output, batch)
    assert loss.item() == pytest.approx(-math.log(probability))
