"""Text that Office keeps in runs, which may begin and end in the middle of a word."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from flisak_anon.documents.draft import Passage
from flisak_anon.documents.escapes import apply_edits, overlaps
from flisak_anon.documents.office.context import OfficeContext, RunEdits
from flisak_anon.documents.office.escapes import TEXT
from flisak_anon.documents.office.vocabulary import Element
from flisak_anon.masking.rewriting import Edit, Rewritten


class Run(NamedTuple):
    """A piece of text. One with no element, such as a tab or a line break, is never changed."""

    text: str
    element: Element = None
    slot: str = "text"
    """Where the text is: the element's "text", its "tail", or the whole "element" (a hyphen)."""
    revision: str = ""
    """In Word, "inserted", "deleted" or "both"."""
    label: str = ""
    """In Word, the name of the field or content control that the run is in."""


LINE_BREAK = Run("\n")
_UNTOUCHED = re.compile(rb"\0+")


def text_of(runs: Iterable[Run]) -> str:
    """Return the text as a reader sees it."""
    return "".join(run.text for run in runs)


def read_runs(
    context: OfficeContext,
    runs: Sequence[Run],
    add: Callable[[str], Passage] | None = None,
    *,
    start: int = 0,
    end: int | None = None,
) -> None:
    """Read runs as one text, or the range of it from `start` to `end`.

    `add` puts the text into the draft, if it needs a label or a kind.
    """
    source = text_of(runs)[start:end].rstrip()
    passage = (add or context.draft.add)(apply_edits(source, TEXT.find(source)))

    def edits() -> Iterator[Edit]:
        decoded = Rewritten(source, TEXT.find(source) if passage.edits else ())
        for edit in passage.edits:
            first, last = decoded.to_original(edit.start, edit.end)
            yield Edit(start + first, start + last, edit.text)

    edit_runs(context, runs, edits)


def edit_runs(
    context: OfficeContext, runs: Sequence[Run], edits: Callable[[], Iterable[Edit]]
) -> None:
    """Mark runs as read, and later make `edits`, whose offsets are in the runs' joined text.

    A replacement goes into the first run that it touches, and so has that run's formatting. Runs
    may be read twice, as with and without tracked changes: the first reading wins where they meet.
    """
    context.already_read.update(run.element for run in runs if run.slot == "text")

    def change() -> None:
        if not (own := list(edits())):
            return
        segments = list(pairwise(accumulate((len(run.text) for run in runs), initial=0)))
        for start, end, new in own:
            pieces = [
                (runs[index], first, last)
                for index, first, last in overlaps(segments, start, end)
                if runs[index].element is not None and runs[index].text
            ]
            _replace(context, pieces, new)

    context.defer(change)


def _replace(context: OfficeContext, pieces: list[tuple[Run, int, int]], new: str) -> None:
    """Put `new` in the place of a range in each of some runs, less what earlier edits cover."""
    free = []
    for run, start, end in pieces:
        key = run.element, run.slot
        if key not in context.run_edits:
            context.run_edits[key] = RunEdits(bytearray(len(run.text)), [])
        untouched = _UNTOUCHED.finditer(context.run_edits[key].touched, start, end)
        free += [(run, *match.span()) for match in untouched]
    rest = "".join(run.text[start:end] for run, start, end in free)
    if free != pieces and not any(map(str.isalnum, rest)):
        return  # An earlier reading has hidden all of it.
    for run, start, end in free:
        touched, edits = context.run_edits[run.element, run.slot]
        touched[start:end] = b"\1" * (end - start)
        edits.append(Edit(start, end, new))
        if run.slot != "element":
            new = ""
