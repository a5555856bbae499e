"""A page on which a person checks what was hidden, and what was not.

It holds the originals. So it is one file, its owner's alone, that runs nothing and loads nothing.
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
from flisak_anon.documents.editors import Reviewed
from flisak_anon.documents.summary import Summary

DOUBTFUL_BELOW = 0.85
_DOUBTFUL_LISTED = 500
_CONTEXT_CHARACTERS = 60


class ReviewPage:
    """Takes passages as they are masked. They wait on disk, so memory stays flat."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._file = ""
        self._heading: str | None = None
        self._doubtful: list[tuple[float, int, str]] = []
        self._doubts = 0

    def begin_file(self, name: str) -> None:
        """Say which file the next passages come from."""
        self._file = name

    def add(self, passage: Reviewed) -> None:
        """Add a passage with its spans."""
        heading = " · ".join(filter(None, [self._file, passage.title]))
        pieces = [f"<h3>{escape(heading)}</h3>"] if heading != self._heading else []
        self._heading = heading
        place = " · ".join(filter(None, [passage.place, passage.label]))
        pieces.append(f'<div class="passage"><span class="place">{escape(place)}</span><p>')
        text, position = passage.text, 0
        for span in passage.spans:
            start, end, placeholder, score = span.start, span.end, span.placeholder, span.score
            shown = f"{escape(text[start:end])}<b>{escape(placeholder)}</b>"
            attributes = f' title="{span.reason}, {score:.2f}"'
            if score < DOUBTFUL_BELOW:
                before = escape(text[max(0, start - _CONTEXT_CHARACTERS) : start])
                after = escape(text[end : end + _CONTEXT_CHARACTERS])
                context = f'{before}<mark class="doubtful">{shown}</mark>{after}'
                attributes += f' class="doubtful" id="d{self._doubt(score, heading, context)}"'
            pieces += [escape(text[position:start]), f"<mark{attributes}>{shown}</mark>"]
            position = end
        pieces += [escape(text[position:]), "</p></div>\n"]
        self._spool.write("".join(pieces).encode(errors="replace"))

    def write(self, path: Path, summary: Summary) -> None:
        """Write the page."""
        rows = "".join(row for _, _, row in sorted(self._doubtful, reverse=True))
        note = f"{self._doubts:,} scored below {DOUBTFUL_BELOW}"
        if self._doubts > _DOUBTFUL_LISTED:
            note += f"; the lowest {_DOUBTFUL_LISTED} are listed, and all are marked in the text"
        problems = (*summary.failures, *summary.messages_left_out)
        lines = [*summary.lines(), *(f"Not written: {p.name}: {p.cause}" for p in problems)]
        template = files(__package__).joinpath("review.html").read_text(encoding="utf-8")
        head, _, foot = template.partition("$passages")
        head = Template(head).substitute(
            summary="".join(f"<li>{escape(line)}</li>" for line in lines), note=note, doubtful=rows
        )
        with atomic_file(path, private=True) as page:
            page.write(head.encode(errors="replace"))
            self._spool.seek(0)
            shutil.copyfileobj(self._spool, page)
            page.write(foot.encode())

    def _doubt(self, score: float, heading: str, context: str) -> int:
        self._doubts += 1
        link = f'<a href="#d{self._doubts}">{escape(heading) or "Show"}</a>'
        row = f"<tr><td>{score:.2f}</td><td>{context}</td><td>{link}</td></tr>\n"
        keep = heapq.heappush if len(self._doubtful) < _DOUBTFUL_LISTED else heapq.heappushpop
        keep(self._doubtful, (-score, -self._doubts, row))
        return self._doubts


@contextmanager
def review_page() -> Iterator[ReviewPage]:
    """Yield an empty page. Its spool has no name on disk, so a kill leaves no originals behind."""
    with tempfile.TemporaryFile() as spool:
        yield ReviewPage(spool)
