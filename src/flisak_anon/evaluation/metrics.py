"""Scoring predicted spans against gold ones. docs/evaluating.md defines each count."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.evaluation.counts import Counts
from flisak_anon.masking.kinds import PERSON, kind_of


class Offsets(Protocol):
    """Anything with a start and an end in a text."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class HiddenSpan(Offsets, Protocol):
    """A masked span of any kind, as in `MaskResult.spans`."""

    @property
    def kind(self) -> str: ...


@dataclass(frozen=True, slots=True)
class NameOutcome:
    """What became of one gold name."""

    span: LabelledSpan
    characters: int
    leaked_characters: int
    exact: bool
    fragmented: bool


@dataclass(frozen=True, slots=True)
class TextScore:
    """One text's counts, with the outcome of each name and the other entities taken for names."""

    counts: Counts
    names: tuple[NameOutcome, ...]
    touched: tuple[LabelledSpan, ...]


def score(texts: Iterable[LabelledText], predicted: Iterable[Sequence[HiddenSpan]]) -> Counts:
    """Return the counts for persons, given every span that was hidden in each text."""
    return Counts.total(
        score_text(text, spans).counts for text, spans in zip(texts, predicted, strict=True)
    )


def score_text(
    text: LabelledText, hidden: Sequence[HiddenSpan], kinds: Collection[str] = (PERSON,)
) -> TextScore:
    """Score one text, treating all of `kinds` as one. Text hidden as any kind has not leaked."""
    gold = [span for span in text.spans if kind_of(span.label) in kinds]
    others = [span for span in text.spans if kind_of(span.label) not in kinds]
    found = sorted({(span.start, span.end) for span in hidden if span.kind in kinds})
    gold_offsets = non_space_offsets(text.text, gold)
    hidden_offsets = non_space_offsets(text.text, hidden)
    found_offsets = non_space_offsets(text.text, [span for span in hidden if span.kind in kinds])

    names = tuple(_outcome(text.text, span, found, hidden_offsets) for span in gold)
    touched = tuple(s for s in others if not found_offsets.isdisjoint(range(s.start, s.end)))
    leaked = len(gold_offsets - hidden_offsets)
    counts = Counts(
        texts=1,
        characters=len(text.text),
        names=len(gold),
        name_characters=len(gold_offsets),
        other_entities=len(others),
        predicted=len(found),
        exact=sum(name.exact for name in names),
        predicted_characters=len(found_offsets),
        matched_characters=len(found_offsets & gold_offsets),
        leaked_characters=leaked,
        texts_with_leak=int(leaked > 0),
        fragmented=sum(name.fragmented for name in names),
        negatives_touched=len(touched),
    )
    return TextScore(counts, names, touched)


def non_space_offsets(text: str, spans: Iterable[Offsets]) -> set[int]:
    """Return the offsets of the characters, other than spaces, that these spans cover."""
    return {at for span in spans for at in range(span.start, span.end) if not text[at].isspace()}


def _outcome(
    text: str, name: LabelledSpan, found: Sequence[tuple[int, int]], hidden_offsets: set[int]
) -> NameOutcome:
    offsets = non_space_offsets(text, [name])
    starting_inside = found[bisect_left(found, (name.start,)) : bisect_left(found, (name.end,))]
    inside = [(start, end) for start, end in starting_inside if end <= name.end]
    hidden_from_inside = {at for start, end in inside for at in range(start, end)}
    return NameOutcome(
        span=name,
        characters=len(offsets),
        leaked_characters=len(offsets - hidden_offsets),
        exact=(name.start, name.end) in inside,
        fragmented=len(inside) > 1 and offsets <= hidden_from_inside,
    )
