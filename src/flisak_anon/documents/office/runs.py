"""Text that Office keeps in runs, which may begin and end in the middle of a word."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from flisak_anon.documents.draft import Passage
from flisak_anon.documents.office.escapes import TEXT
from flisak_anon.documents.office.reading import Reading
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


def text_of(runs: Iterable[Run]) -> str:
    """Return the text as a reader sees it."""
    return "".join(run.text for run in runs)


def read_runs(
    reading: Reading, runs: Sequence[Run], add: Callable[[str], Passage] | None = None
) -> None:
    """Read runs as one text. `add` puts it into the draft, if it needs a label or a kind."""
    source = text_of(runs).rstrip()
    decoded = Rewritten(source, list(TEXT.find(source)))
    passage = (add or reading.draft.add)(decoded.text)
    edit_runs(
        reading,
        runs,
        lambda: (Edit(*decoded.to_original(start, end), new) for start, end, new in passage.edits),
    )


def edit_runs(reading: Reading, runs: Sequence[Run], edits: Callable[[], Iterable[Edit]]) -> None:
    """Claim runs, and later make `edits`, whose offsets are those of the runs' joined text.

    A replacement goes into the first run that it touches, and so has that run's formatting. Runs
    may be read twice, as with and without tracked changes: the first reading wins where they meet.
    """
    reading.claimed.update(run.element for run in runs if run.slot == "text")

    def change() -> None:
        starts: list[int] = []
        for start, end, new in edits():
            starts = starts or [0, *accumulate(len(run.text) for run in runs)]
            _replace(reading, list(_characters(runs, starts, start, end)), new)

    reading.later(change)


def _characters(
    runs: Sequence[Run], starts: list[int], start: int, end: int
) -> Iterator[tuple[Run, int]]:
    index = bisect_right(starts, start) - 1
    while index < len(runs) and starts[index] < end:
        if runs[index].element is not None:
            for position in range(max(start, starts[index]), min(end, starts[index + 1])):
                yield runs[index], position - starts[index]
        index += 1


def _replace(reading: Reading, characters: list[tuple[Run, int]], new: str) -> None:
    edited = reading.run_edits
    free = [(run, at) for run, at in characters if at not in edited.get(run[1:3], ())]
    if len(free) < len(characters) and not any(run.text[at].isalnum() for run, at in free):
        return
    for run, offset in free:
        edited.setdefault((run.element, run.slot), {})[offset] = new
        if run.slot != "element":
            new = ""
