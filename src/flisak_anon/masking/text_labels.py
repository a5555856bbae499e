"""Labels inside plain text: a table's header row, and lines such as "Nazwisko: Wilk"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flisak_anon.languages.morphology import is_particle
from flisak_anon.masking.field_labels import (
    LONGEST_LABEL,
    announced_kinds,
    context_for,
    is_bare_label,
    is_key,
    kind_under,
)
from flisak_anon.masking.fields import whole_value
from flisak_anon.masking.findings import Evidence, Finding, Veto
from flisak_anon.masking.kinds import PERSON, PHONE
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.names.words import is_only_everyday, is_title
from flisak_anon.masking.view import normalise

_ROW = re.compile(r"^[^\t|\n]*+[\t|].*", re.MULTILINE)  # a line with a tab or a bar in it
_RULE = re.compile(r"[\s|:+=>-]*")  # the line under a Markdown header: |---|:-:|
_LONG_NUMBER = re.compile(r"\d(?:\D?\d){6}")  # seven digits, the fewest that a phone has
_PADDING = " \t\r\u00a0*\"'`>\ufeff"  # around a cell: spaces, emphasis and quote marks
_MOST_COLUMNS = 500

# What leads from a label to words: ': ' in "Imię: Ola", '": "' in JSON, "=" in a log, ":** ".
_SEPARATOR = re.compile(r"[:=][*\"']{0,2}[ \t\n]?[*\"'|\[]{0,2}(?=[^\W\d_])")
# The label, matched backwards from there: the letters and spaces since the last punctuation.
_LABEL_BACKWARDS = re.compile(r"[*\"' ]{0,3}((?:[^\W\d]|[ /'’-]){3,40})")
# In {"name": "nazwisko", "value": "Wilk"}, the label is the string before; also read backwards.
_NAMED_BACKWARDS = re.compile(r'"\w{1,12}"\s?,"([^"\n]{3,40})"')
# The next word of a name, " Turek-Lis" or ". Nowak", unless it is a login or the next label.
_NAME_WORD = re.compile(r"\.? ?([^\W\d_]++(?:['’-][^\W\d_]++)*+)(?![\w@]| ?[:=])")
_VALUE_ENDS = re.compile(r"[\n\t,;&|\"']|\Z")  # what closes a value in a line, a link or JSON
_MOST_NAME_WORDS = 6


class _Cell(NamedTuple):
    start: int
    text: str

    def to_text(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of the cell to the whole text."""
        return self.start + start, self.start + end


def find_in_tables(text: str) -> Evidence:
    """Read the tables of a text as it was written, whether pasted with tabs or in Markdown."""
    evidence = Evidence()
    if "\t" not in text and "|" not in text:
        return evidence
    read_cell = cache(_read_cell)  # Columns repeat their values.
    for rows in _tables(text):
        for label, cell in _labelled_cells(rows, evidence.vetoes):
            if label and cell.text:
                evidence.add(read_cell(label, cell.text), cell.to_text)
    return evidence


def _labelled_cells(rows: list[list[_Cell]], vetoes: list[Veto]) -> Iterator[tuple[str, _Cell]]:
    """Yield each cell with the label above or beside it, and veto the header's own words."""
    header: list[str] = []
    has_labels = False
    for cells, below in pairwise([*rows, []]):
        filled = [cell for cell in cells if cell.text]
        if not has_labels and _is_form_row(filled):
            yield filled[0].text, filled[1]
            if not _may_be_data_row(below):
                continue
        if _is_header(filled, is_first=not header, replaces_labels=has_labels):
            header = [cell.text[:LONGEST_LABEL] for cell in cells]
            has_labels = any(map(announced_kinds, header))
            vetoes += _vetoes_of_words(filled) if has_labels else ()
        else:
            yield from zip(header, cells, strict=False)


def _tables(text: str) -> Iterator[list[list[_Cell]]]:
    """Yield each table's rows. An empty line or a rule may part them; a line of text ends it."""
    rows: list[list[_Cell]] = []
    previous_end = 0
    for row in _ROW.finditer(text):
        if rows and not _RULE.fullmatch(text, previous_end, row.start()):
            yield rows
            rows = []
        previous_end = row.end()
        if not _RULE.fullmatch(row[0]):
            rows.append(list(_cells(row)))
    if rows:
        yield rows


def _cells(row: re.Match[str]) -> Iterator[_Cell]:
    start = row.start()
    wall = "\t" if "\t" in row[0] and row[0].count("|") < 2 else "|"
    for written in row[0].split(wall, _MOST_COLUMNS):
        yield _Cell(start + len(written) - len(written.lstrip(_PADDING)), written.strip(_PADDING))
        start += len(written) + 1


def _is_form_row(cells: list[_Cell]) -> bool:
    """Tell "Nazwisko | Wilk", with its label on the left, from the header "Nazwisko | Kwota"."""
    if len(cells) != 2 or not is_bare_label(cells[0].text) or announced_kinds(cells[1].text):
        return False
    return not is_only_everyday(cells[1].text.split()[0])


def _may_be_data_row(cells: list[_Cell]) -> bool:
    first = next((cell.text for cell in cells if cell.text), "")
    return bool(first) and not announced_kinds(first) and not is_only_everyday(first.split()[0])


def _is_header(cells: list[_Cell], *, is_first: bool, replaces_labels: bool) -> bool:
    """Take a table's first row for its header, and a later row only if it holds known labels."""
    if len(cells) < 2 or any(_LONG_NUMBER.search(cell.text) for cell in cells):
        return False
    if is_first:
        return True
    if not replaces_labels:
        return any(is_bare_label(cell.text) for cell in cells)
    # A row of data may hold a label or two by chance: "Picabo | Street".
    labels = (is_bare_label(cell.text) for cell in cells)
    return any(is_bare_label(cell.text) for cell in cells[:2]) and sum(labels) > len(cells) / 2


def _read_cell(label: str, text: str) -> Evidence:
    """Return what a label says of one cell, at offsets into the cell."""
    evidence = Evidence()
    if kind := kind_under(label, text):
        view = normalise(text)
        evidence.add(Evidence(whole_value(view.text, kind)), view.to_original)
    elif len(text) <= LONGEST_LABEL and _LONG_NUMBER.search(text):
        # Read the cell as if its label stood before it: "Nr zamówienia: 604218733" is no phone.
        labelled = ModelInput(text, context_for(label))
        evidence.add(Evidence(labelled.identifiers), labelled.view.to_original)
        if not labelled.identifiers and text.replace(" ", "").isdigit():
            evidence.vetoes.append(Veto(0, len(text), (PHONE,), "label", "label"))
    elif is_key(label, "things") or is_key(label, "name"):
        evidence.vetoes += _vetoes_of_words([_Cell(0, text)])
    return evidence


def _vetoes_of_words(cells: list[_Cell]) -> Iterator[Veto]:
    """Say that the cells which hold only ordinary words are not names."""
    for start, text in cells:
        if len(text) <= LONGEST_LABEL and all(map(is_only_everyday, text.split())):
            yield Veto(start, start + len(text), (PERSON,), "label", "label")


def find_labelled_names(view: str) -> Iterator[Finding]:
    """Yield the names that follow their label on a line. Identifiers find their own labels."""
    for separator in _SEPARATOR.finditer(view):
        backwards = view[max(0, separator.start() - 64) : separator.start()][::-1]
        for pattern in (_LABEL_BACKWARDS, _NAMED_BACKWARDS):
            label = pattern.match(backwards)
            if label and _names_a_person(label[1][::-1]):
                start = separator.end()
                value = view[start : _end_of_name(view, start)]
                # On the next line, a value fills the line; anything else is a new sentence.
                if "\n" in separator[0] and not _VALUE_ENDS.match(view, start + len(value)):
                    break
                for found in whole_value(value, PERSON):
                    yield found._replace(start=start + found.start, end=start + found.end)
                break


def _names_a_person(label: str) -> bool:
    # Only the last words count, so that a sentence which mentions a surname is not a label.
    return announced_kinds(" ".join(label.split()[-3:]))[:1] == (PERSON,)


def _end_of_name(view: str, start: int) -> int:
    """Return where the capitalised words end, or a value of a word or two in small letters."""
    end = position = start
    previous = ""
    for count in range(_MOST_NAME_WORDS):
        match = _NAME_WORD.match(view, position)
        if not match or is_bare_label(word := match[1]):
            break
        if match[0][0] == "." and len(previous) > 1 and not is_title(previous):
            break  # The full stop closes a sentence, not an initial or "dr".
        position, previous = match.end(), word
        if not word[0].islower():
            end = position
        elif end == start and count < 2 and not is_title(word):
            if is_only_everyday(word):
                break
            if _VALUE_ENDS.match(view, position):
                return position
        elif not (is_particle(word) or is_title(word)):
            break
    return end
