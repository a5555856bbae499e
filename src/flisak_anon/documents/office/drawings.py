"""Text in slides, shapes, charts and diagrams (DrawingML), and in older text boxes (VML)."""

from collections.abc import Iterator
from functools import partial

from flisak_anon.documents.draft import Passage
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.runs import LINE_BREAK, Run, read_runs, text_of
from flisak_anon.documents.office.sheet_numbers import plain_number
from flisak_anon.documents.office.vocabulary import Element, is_setting, name_of
from flisak_anon.documents.tables import Cell, add_cell, label_cells


def read_drawings(context: OfficeContext, part: Part) -> None:
    """Read the tables, text bodies and cached numbers of a part's drawings."""
    done = set()
    for element in part.root.iter("{*}tbl", "{*}p", "{*}numCache", "{*}numLit", "{*}numDim"):
        name = name_of(element)
        if name == "a:tbl":
            done.update(_read_table(context, element))
        elif name == "a:p" and (body := element.getparent()) not in done and body is not None:
            done.add(body)
            read_runs(context, _runs(body))
        elif name in ("c:numCache", "c:numLit", "cx:numDim"):
            _read_cached_numbers(context, element)
    if name_of(part.root).startswith("html:") or part.root.find(".//div") is not None:
        read_runs(context, list(_html_runs(part.root)))


def _runs(body: Element | None) -> list[Run]:
    runs = []
    for paragraph in () if body is None else body.iterfind("{*}p"):
        for element in paragraph.iter("{*}t", "{*}br"):
            is_break = name_of(element) == "a:br"
            runs.append(LINE_BREAK if is_break else Run(element.text or "", element))
        runs.append(LINE_BREAK)
    return runs


def _read_table(context: OfficeContext, table: Element) -> list[Element]:
    """Read a table, and return the text bodies of its cells."""
    bodies = [
        [cell.find("{*}txBody") for cell in row.iterfind("{*}tc")]
        for row in table.iterfind("{*}tr")
    ]
    rows = [[_runs(body) for body in row] for row in bodies]
    texts = (dict(enumerate(text_of(runs).strip() for runs in row)) for row in rows)
    for row, cells in zip(rows, label_cells(texts), strict=True):
        for column, runs in enumerate(row):
            read_runs(context, runs, partial(add_cell, context.draft, cell=cells[column]))
    return [body for row in bodies for body in row]


def _read_cached_numbers(context: OfficeContext, cache: Element) -> None:
    """Read a chart's cached numbers. A hidden one is removed, since the cache holds no text."""
    for point in cache.iter("{*}pt"):
        value = point[0] if len(point) else point
        text = (value.text or "").strip()
        number = plain_number(text)
        label = context.labels_of_values.get(number or text, "")
        if label or (number or "").isdigit() or not is_setting(text):
            passage = add_cell(context.draft, number or text, Cell(label))
            context.defer(partial(_remove_if_edited, point, passage))
        context.already_read.add(value)


def _remove_if_edited(point: Element, passage: Passage) -> None:
    if passage.edits:
        point.getparent().remove(point)


def _html_runs(element: Element) -> Iterator[Run]:
    for child in element:
        name = name_of(child)
        is_html = name.startswith("html:")
        if is_html and child.text:
            yield Run(child.text, child)
        yield from _html_runs(child)
        if name in ("html:div", "html:br"):
            yield LINE_BREAK
        if is_html and child.tail:
            yield Run(child.tail, child, "tail")
