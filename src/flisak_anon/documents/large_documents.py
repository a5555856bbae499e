"""Masking a document that is too large to give to the anonymiser in one call.

Detection needs about 3 kB of memory a passage and 100 bytes a character, so it runs in batches.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from flisak_anon.documents import limits
from flisak_anon.masking.fields import Field
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.placeholders.mapping import Mapping

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser
    from flisak_anon.masking.result import MaskResult

_BATCH_FIELDS = 20_000
_BATCH_CHARACTERS = 2_000_000
# The first three letters of each word, which most forms of a name share: Now(ak), Now(akowi).
_STEM = re.compile(r"(?<![^\W\d_])[^\W\d_]{3}")


def fits_one_batch(fields: Sequence[Field]) -> bool:
    """Say whether these fields may be masked in one call."""
    return len(list(_batches(fields, range(len(fields))))) <= 1


def mask_in_batches(
    anonymiser: "Anonymiser", fields: Sequence[Field], mapping: Mapping
) -> list["MaskResult"]:
    """Do `mask_together` in bounded memory. A name found anywhere is still hidden everywhere."""
    if fits_one_batch(fields):
        return _within_limit(anonymiser.mask_together(fields, mapping=mapping))
    for field in fields:
        mapping.ledger.reserve(field.text)
    results: list[MaskResult] = []
    first_met: dict[str, int] = {}  # For each stem of a name, the start of its first batch.
    for batch in _batches(fields, range(len(fields))):
        results += anonymiser.mask_together([fields[at] for at in batch], mapping=mapping)
        for at in batch:
            for span in results[at].spans:
                name = fields[at].text[span.start : span.end] if span.kind == PERSON else ""
                for stem in _STEM.findall(name.lower()):
                    first_met.setdefault(stem, batch[0])
        _within_limit(results)
    # The mapping makes later batches look for the names found so far. An earlier text has missed
    # those names, so it is masked again if one of its words has the stem of one.
    again = [
        at
        for at, result in enumerate(results)
        if any(first_met.get(stem, 0) > at for stem in _STEM.findall(result.text.lower()))
    ]
    for batch in _batches(fields, again):
        redone = anonymiser.mask_together([fields[at] for at in batch], mapping=mapping)
        for at, result in zip(batch, redone, strict=True):
            results[at] = result
    return results


def _batches(fields: Sequence[Field], positions: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    characters = 0
    for at in positions:
        characters += len(fields[at].text)
        if batch and (len(batch) == _BATCH_FIELDS or characters > _BATCH_CHARACTERS):
            yield batch
            batch, characters = [], len(fields[at].text)
        batch.append(at)
    if batch:
        yield batch


def _within_limit(results: list["MaskResult"]) -> list["MaskResult"]:
    if sum(len(result.spans) for result in results) > limits.HIDDEN_VALUES:
        raise limits.past_limit("The document", limits.HIDDEN_VALUES, "values to hide")
    if sum(len(result.near_misses) for result in results) > limits.NEAR_MISSES:
        raise limits.past_limit("The document", limits.NEAR_MISSES, "words that may be names")
    return results
