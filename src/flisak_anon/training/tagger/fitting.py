"""The word tagger's training loop, which resumes after its last whole epoch."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from flisak_anon.atomic import atomic_file
from flisak_anon.bundle.recipe.tagger import Round
from flisak_anon.bundle.tagger_record import EpochRecord
from flisak_anon.masking.kinds import PERSON, kind_of
from flisak_anon.progress import progress, say
from flisak_anon.training import machine
from flisak_anon.training.losses import cross_entropy
from flisak_anon.training.tagger.batches import Batches
from flisak_anon.training.tagger.network import Network

_WARMUP_SHARE = 0.02


def fit(
    network: Network,
    labels: Sequence[str],
    settings: Round,
    batches_of: Callable[[int], Batches],
    title: str,
    save: Path | None = None,
) -> list[EpochRecord]:
    """Train in place. With `save`, a run that was cut short goes on from that file."""
    machine.keep_freed_memory()
    network.dropout = settings.dropout
    optimiser = torch.optim.AdamW(
        _parameter_groups(network, settings.weight_decay), betas=(0.9, 0.98), fused=True
    )
    results: list[EpochRecord] = []
    if save and save.is_file():
        saved = torch.load(save, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        torch.set_rng_state(saved["random"])
        results = [EpochRecord(**each) for each in saved["results"]]
        say(f"{title}: {len(results)} of {settings.epochs} epochs are done")
    weights = torch.tensor(
        [settings.person_weight if kind_of(x) == PERSON else 1.0 for x in labels]
    )
    for epoch in range(len(results), settings.epochs):
        started, batches, total = time.monotonic(), batches_of(epoch), 0.0
        network.train()
        with progress(f"{title}, epoch {epoch + 1} of {settings.epochs}", len(batches)) as advance:
            for step, batch in enumerate(batches):
                done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
                for group in optimiser.param_groups:
                    group["lr"] = settings.learning_rate * min(done / _WARMUP_SHARE, 1 - done)
                with torch.autocast("cpu", torch.bfloat16, enabled=machine.processor_has_bf16()):
                    logits = network(batch.ids, batch.values)
                loss = cross_entropy(logits, batch.labels, batch.outside_labels, weights)
                optimiser.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
                total += loss.item()
                advance(1)
        seconds = round(time.monotonic() - started, 1)
        results.append(EpochRecord(words=batches.words, loss=total / len(batches), seconds=seconds))
        if save:
            state = {
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "random": torch.get_rng_state(),
                "results": [each.model_dump() for each in results],
            }
            with atomic_file(save) as stream:
                torch.save(state, stream)
    network.eval()
    return results


def _parameter_groups(network: Network, weight_decay: float) -> Iterator[dict[str, Any]]:
    """Decay the matrices, and not the biases or the normalisation."""
    for is_matrix in (True, False):
        chosen = [each for each in network.parameters() if (each.ndim > 1) == is_matrix]
        yield {"params": chosen, "weight_decay": weight_decay * is_matrix}
