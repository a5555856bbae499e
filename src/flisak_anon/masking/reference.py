"""The pipeline of model 0.1.0: six kinds of pattern, then what its card's snippet does.

The snippet calls the transformers pipeline with "simple" aggregation and a stride of 64. That is
rebuilt here on our own windows, so that it also runs on ONNX and loses no text to a bad release
of `tokenizers`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from flisak_anon.masking.fields import Field, whole_value
from flisak_anon.masking.findings import Finding, outside
from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.kinds import PERSON, PHONE, kind_of, split_label
from flisak_anon.masking.models.classifier import Classifier, Floats, Tokens
from flisak_anon.masking.models.reading import read_windows, strided_windows, tokenise
from flisak_anon.masking.options import Options
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, with_placeholders
from flisak_anon.masking.rewriting import Rewritten

THRESHOLD = 0.4
STRIDE = 64


def replace_identifiers(text: str) -> Rewritten:
    """Run stage 1. The result has `.text`, `.from_original(start, end)` and `.to_original`."""
    return with_placeholders(text, find_identifiers(text, reference=True))


def find_as_reference(
    classifier: Classifier | None, fields: Sequence[Field], options: Options, threshold: float
) -> list[list[Finding]]:
    """Run both stages, and return each field's findings at its own offsets. Labels are unused."""
    identifiers = [find_identifiers(field.text, reference=True) for field in fields]
    staged = [with_placeholders(f.text, own) for f, own in zip(fields, identifiers, strict=True)]
    texts = [stage.text if f.read else "" for f, stage in zip(fields, staged, strict=True)]
    entities: list[list[Finding]] = [[] for _ in fields]
    if classifier:
        entities = find_entities(classifier, texts, options.batch_size)
    results = []
    for field, stage, patterns, found in zip(fields, staged, identifiers, entities, strict=True):
        patterns = [pattern for pattern in patterns if pattern.kind in options.kinds]
        names = [
            Finding(*stage.to_original(start, end), kind, score, "model")
            for start, end, kind, score, _ in _names(stage.text, found, threshold)
            if kind in options.kinds
        ]
        if field.kind and field.kind in options.kinds:
            names = whole_value(field.text, field.kind, patterns)
        results.append(sorted([*names, *outside(patterns, [name[:2] for name in names])]))
    return results


def find_entities(
    classifier: Classifier, texts: Sequence[str], batch_size: int
) -> list[list[Finding]]:
    """Return what the transformers pipeline returns; here `kind` is the model's own category."""
    tokenised = [tokenise(classifier, text) for text in texts]
    size = classifier.longest_window
    cuts = [strided_windows(len(tokens.ids), size, STRIDE) for tokens in tokenised]
    windows = [tokens.ids[cut] for tokens, own in zip(tokenised, cuts, strict=True) for cut in own]
    readings = iter(read_windows(classifier, windows, batch_size, _best_labels))
    labels = [split_label(label) for label in classifier.labels]
    results = []
    for tokens, own in zip(tokenised, cuts, strict=True):
        entities = [
            entity
            for cut, reading in zip(own, islice(readings, len(own)), strict=True)
            for entity in _group(tokens, cut.start, reading, labels)
        ]
        results.append(_longest_of_overlapping(entities) if len(own) > 1 else entities)
    return results


def _best_labels(probabilities: Floats) -> Floats:
    return np.stack([probabilities.argmax(axis=1), probabilities.max(axis=1)], 1, dtype=np.float32)


def _group(
    tokens: Tokens, offset: int, reading: Floats, labels: Sequence[tuple[bool, str]]
) -> Iterator[Finding]:
    best = [labels[index] for index in reading[:, 0].astype(int).tolist()]
    first = 0
    for index in range(1, len(best) + 1):
        category = best[first][1]
        if index < len(best) and best[index] == (False, category):
            continue
        if category != "O":
            start, end = int(tokens.starts[offset + first]), int(tokens.ends[offset + index - 1])
            yield Finding(start, end, category, float(reading[first:index, 1].mean()))
        first = index


def _longest_of_overlapping(entities: list[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    for entity in sorted(entities, key=lambda entity: entity.start):
        if not kept or entity.start >= kept[-1].end:
            kept.append(entity)
        else:
            kept[-1] = max(kept[-1], entity, key=lambda one: (one.end - one.start, one.score))
    return kept


def _names(text: str, entities: list[Finding], threshold: float) -> list[Finding]:
    placeholders = [match.span() for match in PLACEHOLDER.finditer(text)]
    starts, ends = [span[0] for span in placeholders], [span[1] for span in placeholders]
    names = []
    for start, end, category, score, _ in entities:
        kind = PHONE if category == "nam_num_phone" else kind_of(category)
        if kind not in (PERSON, PHONE) or score <= threshold or start >= end:
            continue
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first <= last:
            start, end = min(start, starts[first]), max(end, ends[last])
        names.append(Finding(start, end, kind, score))
    taken: list[Finding] = []
    for name in sorted(names, key=lambda name: name.start, reverse=True):
        if not taken or name.end <= taken[-1].start:
            taken.append(name)
    return taken[::-1]
