"""The order in which a whole run meets its windows."""

import math
from collections.abc import Sequence
from random import Random

from flisak_anon.bundle.recipe.training import Schedule

_BATCHES_SORTED_TOGETHER = 50


def plan_order(lengths: Sequence[int], schedule: Schedule, seed: int) -> list[int]:
    """Return window numbers for all epochs, in whole batches.

    The order is fixed beforehand, so that a resumed run, or one on more processes, sees the same.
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
