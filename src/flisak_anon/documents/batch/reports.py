"""The files that a run writes beside its outputs: the review page and the list of spans."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from flisak_anon.atomic import atomic_file
from flisak_anon.documents.editors import ReviewedPassage
from flisak_anon.documents.summary import Summary
from flisak_anon.stored import Strict

if TYPE_CHECKING:
    from flisak_anon.documents.review import ReviewPage


class SpanRecord(Strict):
    """One line of a `--spans` file. It says where and why, and holds none of the hidden text."""

    format_version: Literal[1] = 1
    file: str
    place: str
    passage: int
    """Which passage of the file `start` and `end` count in, from 0. A text file is one passage."""
    start: int
    end: int
    kind: str
    placeholder: str
    score: float
    reason: str


class Reports:
    """Takes each passage as it is masked."""

    def __init__(self, page: "ReviewPage | None", spans: BinaryIO | None) -> None:
        self._page = page
        self._spans = spans
        self._file = ""
        self._passages = 0

    def begin_file(self, name: str) -> None:
        """Say which file the next passages come from."""
        self._file, self._passages = name, 0
        if self._page:
            self._page.begin_file(name)

    def add(self, passage: ReviewedPassage) -> None:
        """Add a passage with its spans."""
        if self._page:
            self._page.add(passage)
        if self._spans:
            for span in passage.spans:
                record = SpanRecord(
                    file=self._file,
                    place=", ".join(filter(None, [passage.title, passage.place])),
                    passage=self._passages,
                    start=span.start,
                    end=span.end,
                    kind=span.kind,
                    placeholder=span.placeholder,
                    score=round(float(span.score), 4),
                    reason=span.reason,
                )
                self._spans.write(record.model_dump_json().encode() + b"\n")
        self._passages += 1


@contextmanager
def reports(
    review_file: Path | None, spans_file: Path | None, summary: Summary
) -> Iterator[Reports]:
    """Yield the reports, and write them once the run has filled `summary` in."""
    with ExitStack() as stack:
        page = None
        if review_file:
            from flisak_anon.documents.review import review_page

            review_file.parent.mkdir(parents=True, exist_ok=True)
            page = stack.enter_context(review_page())
        yield Reports(page, stack.enter_context(atomic_file(spans_file)) if spans_file else None)
        if page and review_file:
            page.write(review_file, summary)
