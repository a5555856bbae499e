"""The text of a Word part: paragraphs, tables, text boxes, tracked changes and fields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import attrgetter

from flisak_anon.documents.draft import Draft, Passage, Render, rewritten
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.links import is_author_label
from flisak_anon.documents.office.runs import LINE_BREAK, Run, edit_runs, read_runs, text_of
from flisak_anon.documents.office.vocabulary import Element, name_of, sibling_tag, word_value
from flisak_anon.documents.office.word_fields import field_label, read_instruction
from flisak_anon.documents.tables import Cell, add_cell, label_cells
from flisak_anon.masking import kinds
from flisak_anon.masking.field_labels import announces_kind, kind_under
from flisak_anon.masking.rewriting import Edit

# Paragraphs are read together, as the lines of a letter are, up to about this many characters.
_PASSAGE_CHARACTERS = 20_000
_MOST_RUNS_IN_A_VALUE = 100

_TEXTS = ("w:t", "w:delText", "m:t")
_INSTRUCTIONS = ("w:instrText", "w:delInstrText")
_SEPARATORS = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n", "w:sym": " "}
# Word calls a separate flow of text a story.
_STORIES = ("w:txbxContent", "w:comment", "w:footnote", "w:endnote", "w:docPartBody")
_REVISIONS = {
    **dict.fromkeys(("w:ins", "w:moveTo"), "inserted"),
    **dict.fromkeys(("w:del", "w:moveFrom"), "deleted"),
}
_PROPERTIES = ("w:pPr", "w:rPr", "w:sdtPr")


@dataclass
class _OpenField:
    """A field that has begun. Its instruction and result may each span many runs."""

    label: str
    instruction: list[Run] = field(default_factory=list)
    result_in: list[Run] | None = None
    result_start: int = 0


class WordReader:
    """Walks a part in reading order."""

    def __init__(self, context: OfficeContext) -> None:
        self._context = context
        self._fields: list[_OpenField] = []

    def read(self, root: Element) -> None:
        """Read all the text of a part."""
        self._read_story(root)
        for unfinished in self._fields:
            self._read_instruction(unfinished.instruction)

    def _read_story(self, story: Element, revision: str = "") -> None:
        runs: list[Run] = []
        for child in story:
            self._collect(child, runs, revision)
        start = size = 0
        for index, run in enumerate(runs, 1):
            size += len(run.text)
            if index == len(runs) or (run is LINE_BREAK and size > _PASSAGE_CHARACTERS):
                self._read_versions(runs[start:index], self._context.draft.add)
                start, size = index, 0

    def _collect(self, element: Element, runs: list[Run], revision: str) -> None:
        """Add an element's text to `runs`. A table or a text box is read on its own."""
        name = name_of(element)
        if name in _TEXTS:
            runs.append(Run(element.text or "", element, revision=revision))
        elif name in _SEPARATORS:
            runs.append(Run(_SEPARATORS[name], revision=revision))
        elif name == "w:noBreakHyphen":
            runs.append(Run("-", element, "element", revision))
        elif name in _INSTRUCTIONS and self._fields:
            self._fields[-1].instruction.append(Run(element.text or "", element, revision=revision))
        elif name == "w:fldChar":
            self._mark_field(element, runs)
        elif name in _STORIES:
            self._read_story(element, revision)
        elif name == "w:tbl":
            self._read_table(element, revision)
        elif name not in _PROPERTIES:
            self._collect_children(element, name, runs, revision)

    def _collect_children(
        self, element: Element, name: str, runs: list[Run], revision: str
    ) -> None:
        if own := _REVISIONS.get(name):
            revision = own if revision in ("", own) else "both"
        start = len(runs)
        for child in element:
            self._collect(child, runs, revision)
        if name == "w:p":
            runs.append(LINE_BREAK)
        elif name == "w:fldSimple" and (instruction := word_value(element, "instr")):
            render = rewritten(instruction, read_instruction(self._context, instruction))
            self._context.attribute(element, sibling_tag(element, "instr"), render)
            _label_runs(runs, start, field_label(instruction))
        elif name == "w:sdt":
            _label_runs(runs, start, _control_label(element))

    def _mark_field(self, mark: Element, runs: list[Run]) -> None:
        kind = word_value(mark, "fldCharType")
        if kind == "begin":
            if self._fields:
                self._fields[-1].instruction.append(Run(" "))
            self._fields.append(_OpenField(word_value(mark.find("{*}ffData/{*}name"))))
        elif kind == "separate" and self._fields:
            current = self._fields[-1]
            current.instruction.append(Run(" "))
            current.result_in, current.result_start = runs, len(runs)
        elif kind == "end" and self._fields:
            ended = self._fields.pop()
            self._read_instruction(ended.instruction)
            if ended.result_in is runs:
                label = ended.label or field_label(text_of(ended.instruction))
                _label_runs(runs, ended.result_start, label)

    def _read_instruction(self, runs: list[Run]) -> None:
        for version in _versions(runs):
            text = text_of(version)
            arguments = read_instruction(self._context, text)
            edit_runs(self._context, version, partial(_changed_arguments, text, arguments))

    def _read_table(self, table: Element, revision: str) -> None:
        rows = [self._cells(row, revision) for row in _own(table, "w:tr")]
        texts = ({column: _shown(runs) for column, runs in row.items()} for row in rows)
        for row, cells in zip(rows, label_cells(texts), strict=True):
            for column, runs in row.items():
                self._read_versions(runs, partial(_add_cell, self._context, cells[column], runs))

    def _cells(self, row: Element, revision: str) -> dict[int, list[Run]]:
        cells: dict[int, list[Run]] = {}
        column = _count(row.find("{*}trPr/{*}gridBefore"))
        for cell in _own(row, "w:tc"):
            self._collect_children(cell, "w:tc", cells.setdefault(column, []), revision)
            if name_of(cell.getparent()) == "w:sdtContent":
                _label_runs(cells[column], 0, _control_label(cell.getparent().getparent()))
            column += _count(cell.find("{*}tcPr/{*}gridSpan")) or 1
        return cells

    def _read_versions(self, runs: list[Run], add: Callable[[str], Passage]) -> None:
        """Read runs, and each labelled value among them on its own."""
        for label, group in groupby(runs, key=attrgetter("label")):
            add_group = partial(_add_labelled, self._context.draft, label) if label else add
            for version in _versions(list(group)):
                read_runs(self._context, version, add_group)


def _label_runs(runs: list[Run], start: int, label: str) -> None:
    """Label the runs from `start` on, if the label says what kind of value they hold."""
    if len(runs) - start <= _MOST_RUNS_IN_A_VALUE and (
        is_author_label(label) or announces_kind(label)
    ):
        runs[start:] = [run._replace(label=run.label or label) for run in runs[start:]]


def _add_labelled(draft: Draft, label: str, text: str) -> Passage:
    if text.lstrip().startswith("«"):  # «Nazwisko» is a merge field with no value yet.
        return draft.add(text, read=False)
    if kind := kind_under(label, text.strip()):
        return draft.add(text, label=label, kind=kind)
    if is_author_label(label, text) and any(map(str.isalpha, text)):
        return draft.add(text, kind=kinds.PERSON)
    return draft.add(text, label=label)


def _versions(runs: list[Run]) -> Iterator[list[Run]]:
    """Yield the text as it now reads, then each paragraph with deletions as it used to read."""
    yield [run for run in runs if run.revision in ("", "inserted")]
    start = 0
    for end, last in enumerate(runs, 1):
        if last is LINE_BREAK or end == len(runs):
            paragraph, start = runs[start:end], end
            for revision in ("deleted", "both"):
                if any(run.revision == revision for run in paragraph):
                    yield [run for run in paragraph if run.revision in ("", revision)]


def _changed_arguments(text: str, arguments: list[tuple[int, int, Render]]) -> Iterator[Edit]:
    for start, end, render in arguments:
        if (new := render()) != text[start:end]:
            yield Edit(start, end, new)


def _shown(runs: list[Run]) -> str:
    """Return a cell's text, or for a cell that was deleted, what it used to be."""
    return next(filter(None, (text_of(version).strip() for version in _versions(runs))), "")


def _add_cell(context: OfficeContext, cell: Cell, runs: list[Run], text: str) -> Passage:
    # A cell that is now a bare label may once have said something else.
    is_earlier_text = cell.is_label and text.strip() != _shown(runs)
    return context.draft.add(text) if is_earlier_text else add_cell(context.draft, text, cell)


def _own(parent: Element, wanted: str) -> Iterator[Element]:
    """Yield a table's rows or a row's cells, which content controls may be wrapped around."""
    for child in parent:
        if name_of(child) == wanted:
            yield child
        else:
            yield from _own(child, wanted)


def _count(element: Element | None) -> int:
    value = word_value(element)
    return int(value) if value.isdecimal() and len(value) < 6 else 0


def _control_label(control: Element) -> str:
    """Return a content control's title, unless it still shows its prompt."""
    properties = control.find("{*}sdtPr")
    if properties is None or properties.find("{*}showingPlcHdr") is not None:
        return ""
    bound_to = word_value(properties.find("{*}dataBinding"), "xpath").rpartition("/")[2]
    if is_author_label(bound_to):
        return "author"
    return word_value(properties.find("{*}alias")) or word_value(properties.find("{*}tag"))
