"""XML, edited in place, with the names of elements and attributes as the labels of their values."""

import html
from collections.abc import Iterator
from itertools import accumulate, pairwise

from flisak_anon.documents.draft import Draft, Passage, Render
from flisak_anon.documents.escapes import apply_edits, in_file_name, overlaps
from flisak_anon.documents.formats.member_labels import Parent, name_among
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.formats.xml_tree import XmlElement, XmlText, parse_xml
from flisak_anon.documents.tables import label_cells
from flisak_anon.masking.field_labels import announces_kind, is_bare_label
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER
from flisak_anon.masking.rewriting import Edit

_ROWS = ("row", "tr", "table-row")
_CELLS = ("cell", "td", "th", "c", "entry", "table-cell")
# Paragraphs whose text may lie wholly in inline elements, as in Word's <w:p><w:r><w:t>.
_PARAGRAPHS = ("p", "para")


def read_xml(draft: Draft, source: str) -> Render:
    """Read a document. A value is written anew only if it changes."""
    document, comments = parse_xml(draft, source)
    reader = _XmlReader(draft)
    reader.element(document, "")
    edited_comments = [
        (comment, draft.text(comment.value, PROSE, _in_comment)) for comment in comments
    ]

    def render() -> str:
        edits = [Edit(comment.start, comment.end, edited()) for comment, edited in edited_comments]
        is_ascii = source.isascii()
        for text, value in reader.changes():
            edits.append(Edit(text.start, text.end, _escaped(value, source, text, is_ascii)))
        return apply_edits(source, sorted(edits))

    return render


class _XmlReader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._values: list[tuple[XmlText, Render]] = []
        self._paragraphs: list[tuple[list[XmlText], Passage]] = []

    def element(self, element: XmlElement, label: str, *, is_cell: bool = False) -> None:
        """Read an element. In a table's cell, `label` goes for all the text inside."""
        self._draft.place = element.name
        children = element.children()
        members = [(name, text.value) for name, text in element.attributes]
        members += [(child.name, child.own_text()) for child in children]
        parent = Parent(label, name_among(members))
        self._attributes(element, parent)
        texts = [node for node in element.content if isinstance(node, XmlText)]
        if not children and len(texts) == 1:
            self._value(texts[0], parent.label_of(""))
        elif not is_cell and (element.own_text() or element.name in _PARAGRAPHS):
            self._paragraph(element, label)
        elif any(map(_is_row, children)):
            self._table(children, parent)
        else:
            for text in texts:
                self._value(text, label)
            for child in children:
                own = parent.label_of(child.name, child.own_text())
                if is_cell and not announces_kind(own):
                    own = label
                self.element(child, own, is_cell=is_cell)

    def changes(self) -> Iterator[tuple[XmlText, str]]:
        """Yield each text that changes, with what it becomes."""
        for text, render in self._values:
            if (edited := render()) != text.value:
                yield text, edited
        for texts, passage in self._paragraphs:
            yield from _spread(passage, texts)

    def _value(self, text: XmlText, label: str) -> None:
        if text.value.strip() and (announces_kind(label) or not is_bare_label(text.value)):
            self._values.append((text, read_value(self._draft, text.value, label)))

    def _attributes(self, element: XmlElement, parent: Parent) -> None:
        for name, text in element.attributes:
            self._value(text, parent.label_of(name, text.value))

    def _paragraph(self, element: XmlElement, label: str) -> None:
        """Read running text across its inline elements: <p>Pisze <b>Jan</b> Kowalski</p>."""
        texts: list[XmlText] = []
        apart: list[XmlElement] = []

        def gather(inside: XmlElement) -> None:
            for node in inside.content:
                if isinstance(node, XmlText):
                    texts.append(node)
                elif announces_kind(node.name) or node.name in _PARAGRAPHS:
                    apart.append(node)
                    texts.append(XmlText(0, 0, "\n"))
                else:
                    self._attributes(node, Parent(node.name))
                    if node.name in ("br", "tab"):
                        texts.append(XmlText(0, 0, "\n"))
                    gather(node)

        gather(element)
        joined = "".join(text.value for text in texts)
        self._paragraphs.append((texts, self._draft.add(joined, label=label)))
        for node in apart:
            self.element(node, node.name)

    def _table(self, children: list[XmlElement], parent: Parent) -> None:
        """Read rows of cells, as in Excel's <Row><Cell><Data>. Other children are read as usual."""
        rows = [child.children() if _is_row(child) else [] for child in children]
        texts = ({column: _all_text(cell) for column, cell in enumerate(row)} for row in rows)
        for child, row, cells in zip(children, rows, label_cells(texts), strict=True):
            if not row:
                self.element(child, parent.label_of(child.name))
                continue
            self._attributes(child, Parent(child.name))
            for column, element in enumerate(row):
                label = "" if cells[column].is_label else cells[column].label
                self.element(element, label, is_cell=announces_kind(label))


def _is_row(element: XmlElement) -> bool:
    has_cells = all(cell.name.lower() in _CELLS for cell in element.children())
    return element.name.lower() in _ROWS and has_cells and not element.own_text()


def _all_text(element: XmlElement, depth: int = 3) -> str:
    inner = (_all_text(child, depth - 1) for child in element.children()) if depth else ()
    return element.own_text() + "".join(inner)


def _spread(passage: Passage, texts: list[XmlText]) -> Iterator[tuple[XmlText, str]]:
    """Yield the changed pieces of a passage. A placeholder stands in the first that it covers."""
    segments = list(pairwise(accumulate((len(text.value) for text in texts), initial=0)))
    edits: dict[int, list[Edit]] = {}
    for start, end, new in passage.edits:
        for index, first, last in overlaps(segments, start, end):
            if texts[index].end:  # A line break that stands for an element has no place to edit.
                edits.setdefault(index, []).append(Edit(first, last, new))
                new = ""
    return ((texts[index], apply_edits(texts[index].value, own)) for index, own in edits.items())


def _escaped(value: str, source: str, text: XmlText, is_ascii: bool) -> str:
    if source.startswith("<![CDATA[", text.start) and (value.isascii() or not is_ascii):
        return "<![CDATA[" + value.replace("]]>", "]]]]><![CDATA[>") + "]]>"
    is_attribute = source[text.start - 1] != ">"
    escaped = html.escape(value, quote=is_attribute)
    if is_attribute:  # A parser would turn these into spaces.
        escaped = escaped.replace("\n", "&#10;").replace("\t", "&#9;")
    return escaped.encode("ascii", "xmlcharrefreplace").decode() if is_ascii else escaped


def _in_comment(value: str) -> str:
    """Write a value in a comment, instruction or DOCTYPE, which have no escapes and may ban "<"."""
    value = in_file_name(value) if PLACEHOLDER.fullmatch(value) else value
    return value.replace("--", "- -").replace("?>", "? >")
