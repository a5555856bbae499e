"""Labelled texts as the model reads them: after the pattern stage, in overlapping windows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.masking.labels import kind_of, split_label
from flisak_anon.masking.models.classifier import Floats, Integers
from flisak_anon.masking.reference import replace_identifiers

NO_LABEL = -100


@dataclass(frozen=True)
class Window:
    """One input with its special tokens, which have `NO_LABEL`."""

    input_ids: Integers
    labels: Integers
    teacher_logits: Floats | None = None


class Tags:
    """Turns the corpus's categories into a model's label ids, and refuses one that it lacks."""

    def __init__(self, model_labels: Sequence[str], texts: Iterable[LabelledText]) -> None:
        self._ids = {label: index for index, label in enumerate(model_labels)}
        own = [split_label(label)[1] for label in model_labels if label != "O"]
        needed = sorted({span.label for text in texts for span in text.spans})
        self._categories: dict[str, str | None] = {category: category for category in needed}
        if not set(needed) & set(own):
            # Another label set: categories go by their kind, and those of no kind are outside.
            by_kind = {kind_of(category): category for category in reversed(own)}
            for category in needed:
                kind = kind_of(category)
                self._categories[category] = by_kind.get(kind, kind) if kind else None
        taught = sorted({category for category in self._categories.values() if category})
        wanted = ["O", *(f"{side}-{category}" for category in taught for side in "BI")]
        if missing := [label for label in wanted if label not in self._ids]:
            raise BadInputError(
                f"The data needs the label {missing[0]}, which the model lacks.",
                "Add its category to `labels` of a new-head recipe, or leave it out of the data "
                "(see `addresses_and_dates`).",
            )

    def of_tokens(self, offsets: Integers, spans: Iterable[LabelledSpan]) -> Integers:
        """Tag an entity's first subword B- and all its later ones I-, leaving none unlabelled."""
        labels = np.full(len(offsets), self._ids["O"], dtype=np.int64)
        for span in spans:
            inside = np.flatnonzero((offsets[:, 0] < span.end) & (offsets[:, 1] > span.start))
            if (category := self._categories[span.label]) and len(inside):
                labels[inside] = self._ids[f"I-{category}"]
                labels[inside[0]] = self._ids[f"B-{category}"]
        return labels


def after_pattern_stage(text: LabelledText) -> LabelledText:
    """Replace identifiers and shift the gold spans. A span that became a placeholder is dropped."""
    staged = replace_identifiers(text.text)
    placeholders = staged.replacements
    spans = []
    for span in text.spans:
        start, end = staged.from_original(span.start, span.end)
        if not any(first <= start and end <= last for first, last in placeholders):
            spans.append(LabelledSpan(start, end, span.label, span.form))
    return LabelledText(staged.text, tuple(spans), text.language, text.format)


def cut_windows(
    texts: Iterable[LabelledText], tokenizer: Any, tags: Tags, size: int, overlap: int
) -> Iterator[Window]:
    """Yield windows of at most `size` tokens. `tokenizer` is a `tokenizers.Tokenizer`."""
    for text in map(after_pattern_stage, texts):
        encoding = tokenizer.encode(text.text)
        ids = np.array(encoding.ids, dtype=np.int64)
        content = np.flatnonzero(np.array(encoding.special_tokens_mask) == 0)
        if not len(content):
            continue
        labels = np.full(len(ids), NO_LABEL, dtype=np.int64)
        labels[content] = tags.of_tokens(np.array(encoding.offsets)[content], text.spans)
        opening, closing = np.arange(content[0]), np.arange(content[-1] + 1, len(ids))
        room = size - len(opening) - len(closing)
        for start in range(0, max(len(content) - overlap, 1), room - overlap):
            taken = np.concatenate([opening, content[start : start + room], closing])
            yield Window(ids[taken], labels[taken])
