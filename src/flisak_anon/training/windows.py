"""Labelled texts as a model reads them: identifiers replaced, tokens tagged, in windows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flisak_anon.corpora.labelled import UNSURE, LabelledSpan, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import kind_of, split_label
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.models.classifier import Floats, Integers
from flisak_anon.masking.models.reading import strided_windows
from flisak_anon.masking.options import Mode
from flisak_anon.masking.reference import replace_identifiers

# The loss ignores a token with this label, as is usual in torch.
NO_LABEL = -100
# A model trained on the KPWr corpus has many categories of one kind. These are the most general.
_GENERAL_CATEGORIES = ("nam_liv_person", "nam_org_organization", "nam_loc")


@dataclass(frozen=True)
class Window:
    """One input with its special tokens, which have `NO_LABEL`.

    `outside_labels` has a flag for each label of the model. It is set for those that count as
    right for a token tagged O: O itself, and the kinds that the text's source does not label.
    """

    input_ids: Integers
    labels: Integers
    teacher_logits: Floats | None = None
    outside_labels: NDArray[np.bool_] | None = None


def bio_labels(kinds: Iterable[str]) -> list[str]:
    """Return a new classifier's labels: O, and a B- and an I- label for each kind."""
    return ["O", *(f"{side}-{kind}" for kind in kinds for side in "BI")]


class TagEncoder:
    """Turns the corpus's categories into a model's label ids, and refuses a kind that it lacks.

    A category that the model has is kept. Any other becomes the model's category of the same kind,
    so that one corpus can have both `PER` and `nam_liv_person`. A category of no kind becomes O.
    """

    def __init__(self, model_labels: Sequence[str], texts: Iterable[LabelledText]) -> None:
        self._ids = {label: index for index, label in enumerate(model_labels)}
        self._kinds = [kind_of(label) for label in model_labels]
        own = [split_label(label)[1] for label in model_labels if label != "O"]
        own.sort(key=lambda category: category not in _GENERAL_CATEGORIES)
        by_kind = {kind_of(category): category for category in reversed(own)}
        self._categories: dict[str, str | None] = {}
        for category in sorted({span.label for text in texts for span in text.spans}):
            kind = kind_of(category)
            target = category if category in own else kind and by_kind.get(kind, category)
            self._categories[category] = target
        targets = sorted(filter(None, self._categories.values()))
        wanted = bio_labels(targets)
        if missing := [label for label in wanted if label not in self._ids]:
            raise BadInputError(
                f"The data needs the label {missing[0]}, which the model lacks.",
                "Add its category to `labels` of a new-head recipe, or leave it out of the data "
                "(see `kinds` and `addresses_and_dates`).",
            )

    def of_tokens(self, offsets: Integers, spans: Iterable[LabelledSpan]) -> Integers:
        """Tag an entity's first token B- and all its later ones I-."""
        labels = np.full(len(offsets), self._ids["O"], dtype=np.int64)
        for span in spans:
            inside = np.flatnonzero((offsets[:, 0] < span.end) & (offsets[:, 1] > span.start))
            if span.label == UNSURE:
                labels[inside] = NO_LABEL
            elif (category := self._categories[span.label]) and len(inside):
                labels[inside] = self._ids[f"I-{category}"]
                labels[inside[0]] = self._ids[f"B-{category}"]
        return labels

    def outside_labels(self, text: LabelledText) -> NDArray[np.bool_]:
        """Flag O, and the labels of the kinds that this text's source does not label."""
        flags = np.array([kind in text.unlabelled_kinds for kind in self._kinds])
        flags[self._ids["O"]] = True
        return flags


def as_model_input(text: LabelledText, mode: Mode = "default") -> LabelledText:
    """Return a text as masking in this mode shows it to a model, with its gold spans moved.

    Identifiers are replaced by placeholders such as <PHONE_1>, and a span inside one is dropped.
    """
    model_input = replace_identifiers(text.text) if mode == "reference" else ModelInput(text.text)
    placeholders = model_input.replacements
    spans = []
    for span in text.spans:
        start, end = model_input.from_original(span.start, span.end)
        if start < end and not any(first <= start and end <= last for first, last in placeholders):
            spans.append(LabelledSpan(start, end, span.label, span.form))
    return replace(text, text=model_input.text, spans=tuple(spans))


def training_windows(
    texts: Iterable[LabelledText],
    tokenizer: Any,
    tags: TagEncoder,
    size: int,
    overlap: int,
    mode: Mode = "default",
) -> Iterator[Window]:
    """Yield windows of at most `size` tokens. `tokenizer` is a `tokenizers.Tokenizer`."""
    for original in texts:
        text = as_model_input(original, mode)
        encoding = tokenizer.encode(text.text)
        ids = np.array(encoding.ids, dtype=np.int64)
        content = np.flatnonzero(np.array(encoding.special_tokens_mask) == 0)
        if not len(content):
            continue
        labels = np.full(len(ids), NO_LABEL, dtype=np.int64)
        labels[content] = tags.of_tokens(np.array(encoding.offsets)[content], text.spans)
        prefix, suffix = np.arange(content[0]), np.arange(content[-1] + 1, len(ids))
        room = size - len(prefix) - len(suffix)
        for window in strided_windows(len(content), room, overlap):
            taken = np.concatenate([prefix, content[window], suffix])
            yield Window(ids[taken], labels[taken], outside_labels=tags.outside_labels(text))
