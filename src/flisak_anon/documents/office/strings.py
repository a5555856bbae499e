"""The strings of a workbook. Most lie in one table, which cells refer to by number."""

from collections.abc import Hashable
from copy import deepcopy

from lxml import etree

from flisak_anon.documents.draft import Draft
from flisak_anon.documents.office.context import set_text
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.runs import Run, text_of
from flisak_anon.documents.office.vocabulary import Element, sibling_tag

# Enough to tell a label from a value. A long string may be in any number of cells.
_LONGEST_TEXT_TO_LABEL = 1_000


def string_runs(string: Element) -> list[Run]:
    """Return the runs of a shared string, an inline string or a comment."""
    return [Run(text.text or "", text) for text in string.iter("{*}t")]


def set_string(string: Element, text: str) -> None:
    """Make a shared or inline string one run of plain text."""
    del string[:]
    set_text(etree.SubElement(string, sibling_tag(string, "t")), text)


class SharedStrings:
    """A workbook's table of strings.

    One string may be used under two labels and be hidden under only one of them, as "123-45-67"
    is under "Telefon" and not under "Order". So each use gets its own copy.
    """

    def __init__(self, draft: Draft, workbook: Part) -> None:
        self._draft = draft
        tables = workbook.related("sharedStrings")[:1]
        self._strings = [string for table in tables for string in table.root.iterfind("{*}si")]
        self._texts = [_abridged(text_of(string_runs(string))) for string in self._strings]
        self._copies: dict[tuple[int, Hashable], int] = {}
        self._used: set[int] = set()

    def text(self, stored: str) -> str:
        """Return the start of the string that a cell's value refers to, or "" if there is none."""
        is_index = stored.strip().isdecimal() and len(stored) < 10
        return self._texts[int(stored)] if is_index and int(stored) < len(self._texts) else ""

    def take(self, value: Element, use: Hashable) -> Element | None:
        """Point a cell's value at the copy for this `use`, and return the copy if it is new."""
        index = int(value.text)
        is_new = (index, use) not in self._copies
        if is_new:
            self._copies[index, use] = self._copy(index) if index in self._used else index
            self._used.add(index)
        value.text = str(self._copies[index, use])
        return self._strings[self._copies[index, use]] if is_new else None

    def empty_unused(self) -> None:
        """Empty the strings that no cell uses. They are left from earlier edits, with no label."""
        for index, text in enumerate(self._texts):
            if text and index not in self._used and not self._draft.restoring:
                set_string(self._strings[index], "")
                self._draft.details_removed += 1

    def _copy(self, index: int) -> int:
        original = self._strings[index]
        self._draft.count_pieces(sum(1 for _ in original.iter()) // 2)
        self._strings.append(deepcopy(original))
        original.getparent().append(self._strings[-1])
        original.getparent().set("uniqueCount", str(len(self._strings)))
        return len(self._strings) - 1


def _abridged(text: str) -> str:
    if len(text) <= _LONGEST_TEXT_TO_LABEL:
        return text
    return " ".join(text.split())[:_LONGEST_TEXT_TO_LABEL] or " "
