"""The text of an HTML page as a browser shows it, running on across inline tags."""

import html
import re
from collections.abc import Iterator

from flisak_anon.documents.draft import Draft, Passage
from flisak_anon.documents.escapes import overlaps
from flisak_anon.documents.formats.html_tables import TABLE_TAGS
from flisak_anon.documents.formats.html_tokens import Markup
from flisak_anon.documents.formats.joined_words import PERCENT_ESCAPE, percent_decoded
from flisak_anon.documents.formats.prose import ENTITY
from flisak_anon.masking.field_labels import kind_under
from flisak_anon.masking.rewriting import Edit, Rewritten

INLINE = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup",
    "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_SPACE = r"[ \t\r\n\f]"
_IN_PREFORMATTED = re.compile(f"{ENTITY}|{PERCENT_ESCAPE}")
# Besides escapes, the runs of white space that a browser shows as one space.
_IN_TEXT = re.compile(rf"{ENTITY}|{PERCENT_ESCAPE}|{_SPACE}{{2,}}|[\t\r\n\f]")


class TextFlow:
    """Collects a page's text and markup in order, and cuts the text into passages.

    All of it is one passage, but for table cells under or beside a label such as "Nazwisko".
    """

    def __init__(self, draft: Draft, source: str, label: str, cell_labels: dict[int, str]) -> None:
        self._draft = draft
        self._source = source
        self._start = 0
        self._label = label
        self._escapes: list[Edit] = []
        self._texts: list[tuple[int, int]] = []
        self._passages: list[tuple[int, Rewritten, Passage]] = []
        self._last = "\n"
        self._preformatted = False
        self._cell_labels = cell_labels

    def text(self, start: int, end: int) -> None:
        """Add the text between two pieces of markup."""
        text = self._source[start:end]
        if not text or (text.isspace() and self._last.isspace()):
            self.skip(start, end)
            return
        if self._last.islower() and text[0].isupper():
            # <b>Jan</b><b>Kowalski</b> is two words, set apart by a style.
            self._escape(start, start, " ")
        for match in (_IN_PREFORMATTED if self._preformatted else _IN_TEXT).finditer(text):
            self._draft.count_pieces()
            self._escape(start + match.start(), start + match.end(), _decoded(match[0]))
        self._texts.append((start, end))
        self._last = text[-1]

    def skip(self, start: int, end: int) -> None:
        """Pass over what is not shown."""
        if start < end:
            self._escape(start, end, "")

    def tag(self, tag: Markup) -> None:
        """Add a tag, which separates the words on its two sides unless it is inline."""
        if tag.name in TABLE_TAGS:
            self._follow_table(tag)
        elif tag.name in ("pre", "textarea"):
            self._preformatted = tag.role == "start"
        gap = "" if tag.name in INLINE else "\t" if tag.name in ("td", "th") else "\n"
        if self._last == "\n" or self._last == gap:
            gap = ""
        self._escape(tag.start, tag.end, gap)
        self._last = gap or self._last

    def cut(self, position: int, label: str = "") -> None:
        """End the passage at `position`; the next one is read under `label`."""
        view = Rewritten(self._source[self._start : position], self._escapes)
        text = view.text.rstrip()
        passage = self._draft.add(
            text, label=self._label, kind=kind_under(self._label, text.lstrip())
        )
        self._passages.append((self._start, view, passage))
        self._start, self._label, self._escapes, self._last = position, label, [], "\n"

    def edits(self) -> Iterator[Edit]:
        """Yield the edits in the source. Tags inside a name stay, with nothing between them."""
        is_ascii = self._source.isascii()
        for offset, view, passage in self._passages:
            for edit in passage.edits:
                start, end = (offset + at for at in view.to_original(edit.start, edit.end))
                escaped = html.escape(edit.text)
                if is_ascii:
                    escaped = escaped.encode("ascii", "xmlcharrefreplace").decode()
                for index, first, last in overlaps(self._texts, start, end):
                    text_start = self._texts[index][0]
                    yield Edit(text_start + first, text_start + last, escaped)
                    escaped = ""

    def _escape(self, start: int, end: int, text: str) -> None:
        self._escapes.append(Edit(start - self._start, end - self._start, text))

    def _follow_table(self, tag: Markup) -> None:
        label = self._cell_labels.get(tag.start, "")
        # Each row is cut off too. Read with its header, it would be labelled a second time by the
        # reader of plain-text tables, which knows nothing of merged cells.
        if self._label or label or (tag.name == "tr" and self._cell_labels):
            self.cut(tag.start, label)


def _decoded(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    return percent_decoded(escape) if escape[0] == "%" else " "
