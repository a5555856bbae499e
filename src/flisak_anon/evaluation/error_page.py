"""An HTML page of each miss and false alarm in its context. It quotes the texts, names and all."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from flisak_anon.corpora.labelled import Corpus, LabelledText
from flisak_anon.evaluation.comparison import predictions_for
from flisak_anon.evaluation.metrics import non_space_offsets, score_text
from flisak_anon.evaluation.predictions import PredictedSpan, Predictions
from flisak_anon.masking.kinds import PERSON

CONTEXT_CHARACTERS = 70
FAULTS = {
    "Missed": "No character of the name is hidden.",
    "Partly leaked": "Some of the name can be read.",
    "Fragmented": "The name is hidden, but under several placeholders.",
    "Wrong boundary": "The name is hidden, but not as one person with its exact offsets.",
    "False alarm": "Hidden as a person, though it touches no name.",
}


@dataclass(frozen=True)
class Mistake:
    """One row of the page. `pieces` are the parts of its context, each as (CSS class, text)."""

    fault: str
    text_number: int
    label: str
    pieces: list[tuple[str, str]]


def render_error_page(corpora: Sequence[Corpus], predictions: Predictions) -> str:
    """Return a self-contained page with no scripts."""
    sets = {}
    for corpus in corpora:
        rows = zip(corpus.texts, predictions_for(predictions, corpus).texts, strict=True)
        mistakes = [
            mistake
            for number, (text, found) in enumerate(rows, start=1)
            for mistake in find_mistakes(text, found.hidden, number)
        ]
        sets[corpus.name] = {fault: [m for m in mistakes if m.fault == fault] for fault in FAULTS}
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    template = environment.get_template("error_page.html.j2")
    return template.render(sets=sets, faults=FAULTS, predictions=predictions)


def find_mistakes(
    text: LabelledText, hidden: Sequence[PredictedSpan], number: int
) -> Iterator[Mistake]:
    """Yield each name that was not found exactly, then each person predicted where none is."""
    names = score_text(text, hidden).names
    in_name = non_space_offsets(text.text, [name.span for name in names])
    covered = {at for span in hidden for at in range(span.start, span.end)}

    def css_class(at: int, in_mistake: bool) -> str:
        if not in_mistake:
            return "near" if at in covered else ""
        if at in covered:
            return "hidden" if at in in_name else "extra"
        return "leaked" if at in in_name else "space"

    def in_context(start: int, end: int) -> list[tuple[str, str]]:
        last = min(end + CONTEXT_CHARACTERS, len(text.text))
        runs = groupby(
            range(max(start - CONTEXT_CHARACTERS, 0), last),
            key=lambda at: css_class(at, start <= at < end),
        )
        return [(name, "".join(text.text[at] for at in run)) for name, run in runs]

    for name in names:
        if name.exact:
            continue
        if name.leaked_characters:
            fault = "Missed" if name.leaked_characters == name.characters else "Partly leaked"
        else:
            fault = "Fragmented" if name.fragmented else "Wrong boundary"
        span = name.span
        yield Mistake(fault, number, span.form or span.label, in_context(span.start, span.end))
    starts, ends = [s.start for s in text.spans], [s.end for s in text.spans]
    for start, end, kind in hidden:
        if kind == PERSON and in_name.isdisjoint(range(start, end)):
            touched = text.spans[bisect_right(ends, start) : bisect_left(starts, end)]
            label = touched[0].label if touched else "no entity"
            yield Mistake("False alarm", number, label, in_context(start, end))
