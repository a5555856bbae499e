"""A page on which a person checks what was hidden, and what was not.

It holds the originals, so only its owner can read it, and it runs no script and loads nothing.
"""

import heapq
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import IO

from flisak_anon.atomic import atomic_file
from flisak_anon.documents.editors import ReviewedPassage
from flisak_anon.documents.summary import Summary
from flisak_anon.masking.result import NearMiss, Span

DOUBTFUL_BELOW = 0.85
_MOST_LISTED = 500
_CONTEXT_CHARACTERS = 60


class _Shortlist:
    """The rows of one table at the top of the page. Only the most urgent are kept."""

    def __init__(self, prefix: str) -> None:
        self.count = 0
        self._prefix = prefix
        self._rows: list[tuple[float, int, str]] = []

    def add(self, urgency: float, first_cell: str, context: str, heading: str) -> str:
        """Add a row, and return the id of the mark that it links to."""
        self.count += 1
        anchor = f"{self._prefix}{self.count}"
        link = f'<a href="#{anchor}">{escape(heading) or "Show"}</a>'
        row = f"<tr><td>{first_cell}</td><td>{context}</td><td>{link}</td></tr>\n"
        keep = heapq.heappush if len(self._rows) < _MOST_LISTED else heapq.heappushpop
        keep(self._rows, (urgency, -self.count, row))
        return anchor

    def rows(self) -> str:
        """Return the rows, the most urgent first."""
        return "".join(row for _, _, row in sorted(self._rows, reverse=True))

    def caveat(self, kept: str) -> str:
        """Say that the table is not complete, if it is not."""
        if self.count <= _MOST_LISTED:
            return ""
        return f"; the {kept} {_MOST_LISTED} are listed, and all are marked in the text"


class ReviewPage:
    """Collects passages as they are masked, in a temporary file so that memory stays flat."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._file = ""
        self._heading: str | None = None
        self._doubtful = _Shortlist("d")
        self._near_misses = _Shortlist("n")

    def begin_file(self, name: str) -> None:
        """Say which file the next passages come from."""
        self._file = name

    def add(self, passage: ReviewedPassage) -> None:
        """Add a passage with its spans and its near misses."""
        heading = " · ".join(filter(None, [self._file, passage.title]))
        pieces = [f"<h3>{escape(heading)}</h3>"] if heading != self._heading else []
        self._heading = heading
        place = " · ".join(filter(None, [passage.place, passage.label]))
        pieces.append(f'<div class="passage"><span class="place">{escape(place)}</span><p>')
        text, position = passage.text, 0
        marked: list[Span | NearMiss] = [*passage.spans, *passage.near_misses]
        for one in sorted(marked, key=lambda one: one.start):
            if one.start >= position:  # Two near misses may overlap.
                pieces += [escape(text[position : one.start]), self._mark(text, one, heading)]
                position = one.end
        pieces += [escape(text[position:]), "</p></div>\n"]
        self._spool.write("".join(pieces).encode(errors="replace"))

    def write(self, path: Path, summary: Summary) -> None:
        """Write the page."""
        doubtful, near_misses = self._doubtful, self._near_misses
        problems = (*summary.failures, *summary.messages_left_out)
        lines = [*summary.lines(), *(f"Not written: {p.name}: {p.cause}" for p in problems)]
        template = files(__package__).joinpath("review.html").read_text(encoding="utf-8")
        head, _, foot = template.partition("$passages")
        head = Template(head).substitute(
            summary="".join(f"<li>{escape(line)}</li>" for line in lines),
            near_misses_note=f"{near_misses.count:,}{near_misses.caveat('likeliest')}",
            near_misses=near_misses.rows(),
            note=f"{doubtful.count:,} scored below {DOUBTFUL_BELOW}{doubtful.caveat('lowest')}",
            doubtful=doubtful.rows(),
        )
        with atomic_file(path, private=True) as page:
            page.write(head.encode(errors="replace"))
            self._spool.seek(0)
            shutil.copyfileobj(self._spool, page)
            page.write(foot.encode())

    def _mark(self, text: str, one: Span | NearMiss, heading: str) -> str:
        """Return the markup of a span or a near miss, and list it at the top if it needs a look."""
        shown, score = escape(text[one.start : one.end]), f"{one.score:.2f}"
        before = escape(text[max(0, one.start - _CONTEXT_CHARACTERS) : one.start])
        after = escape(text[one.end : one.end + _CONTEXT_CHARACTERS])
        if isinstance(one, NearMiss):
            why = f"{score}, {escape(one.left_because)}"
            anchor = self._near_misses.add(
                one.score, why, f"{before}<u>{shown}</u>{after}", heading
            )
            return f'<u title="{why}" id="{anchor}">{shown}</u>'
        shown += f"<b>{escape(one.placeholder)}</b>"
        attributes = f' title="{one.reason}, {score}"'
        if one.score < DOUBTFUL_BELOW:
            context = f'{before}<mark class="doubtful">{shown}</mark>{after}'
            anchor = self._doubtful.add(-one.score, score, context, heading)
            attributes += f' class="doubtful" id="{anchor}"'
        return f"<mark{attributes}>{shown}</mark>"


@contextmanager
def review_page() -> Iterator[ReviewPage]:
    """Yield an empty page. Its temporary file has no name, so a killed run leaves no originals."""
    with tempfile.TemporaryFile() as spool:
        yield ReviewPage(spool)
