"""Setting predicted spans against gold ones. docs/evaluating.md defines each count."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.evaluation.counts import Counts
from flisak_anon.masking.kinds import PERSON, kind_of


class Offsets(Protocol):
    """Offsets into a text."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class HiddenSpan(Offsets, Protocol):
    """A hidden stretch of any kind, as in `MaskResult.spans`."""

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
    """Score one text for `kinds`, which are not told apart. A span of any kind stops a leak."""
    gold = [span for span in text.spans if kind_of(span.label) in kinds]
    others = [span for span in text.spans if kind_of(span.label) not in kinds]
    found = sorted({(span.start, span.end) for span in hidden if span.kind in kinds})
    gold_places = non_space_offsets(text.text, gold)
    hidden_places = non_space_offsets(text.text, hidden)
    found_places = non_space_offsets(text.text, [span for span in hidden if span.kind in kinds])

    names = tuple(_outcome(text.text, span, found, hidden_places) for span in gold)
    touched = tuple(s for s in others if not found_places.isdisjoint(range(s.start, s.end)))
    leaked = len(gold_places - hidden_places)
    counts = Counts(
        texts=1,
        characters=len(text.text),
        names=len(gold),
        name_characters=len(gold_places),
        other_entities=len(others),
        predicted=len(found),
        exact=sum(name.exact for name in names),
        predicted_characters=len(found_places),
        matched_characters=len(found_places & gold_places),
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
    text: str, name: LabelledSpan, found: Sequence[tuple[int, int]], hidden_places: set[int]
) -> NameOutcome:
    places = non_space_offsets(text, [name])
    starting_inside = found[bisect_left(found, (name.start,)) : bisect_left(found, (name.end,))]
    inside = [(start, end) for start, end in starting_inside if end <= name.end]
    hidden_from_inside = {at for start, end in inside for at in range(start, end)}
    return NameOutcome(
        span=name,
        characters=len(places),
        leaked_characters=len(places - hidden_places),
        exact=(name.start, name.end) in inside,
        fragmented=len(inside) > 1 and places <= hidden_from_inside,
    )
