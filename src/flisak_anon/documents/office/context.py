"""What the readers of one Office file share: the draft, and the changes that wait for its edits."""

import re
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.escapes import apply_edits
from flisak_anon.documents.office.names import NAME_RULES, UniqueNames
from flisak_anon.documents.office.vocabulary import Element
from flisak_anon.masking.rewriting import Edit

_PRESERVE_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_labels_of_values: WeakKeyDictionary[Draft, dict[str, str]] = WeakKeyDictionary()


class RunEdits(NamedTuple):
    """The edits of one run. A run is read twice if its paragraph has tracked changes."""

    touched: bytearray
    """1 for each character that an edit covers."""
    edits: list[Edit]


class OfficeContext:
    """The state of one Office file while it is read.

    Each reader registers the texts and attributes that it has read, and `roles` reads the rest.
    The XML is changed only by `apply`, once the draft has been edited.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names = {role: UniqueNames(draft, rules) for role, rules in NAME_RULES.items()}
        self.labels_of_values = _labels_of_values.setdefault(draft, {})
        """The label of each cell's text, such as "PESEL", for reading its copies in caches.

        A chart's cache and its workbook are in different files, so a draft's files all share this.
        """
        self.already_read: set[Element | tuple[Element, str]] = set()
        """Elements whose text has been read, and pairs of an element and an attribute's key."""
        self.run_edits: dict[tuple[Element, str], RunEdits] = {}
        """By each run's element and slot. `runs` fills it as the changes are made."""
        self._values: list[tuple[Element, str | None, Render]] = []
        self._changes: list[Callable[[], None]] = []

    def text(self, element: Element, render: Render) -> None:
        """Mark an element's text as read. `apply` will replace it by what `render` returns."""
        self.already_read.add(element)
        self._values.append((element, None, render))

    def attribute(self, element: Element, key: str, render: Render) -> None:
        """Mark an attribute as read. `apply` will replace it by what `render` returns."""
        self.already_read.add((element, key))
        self._values.append((element, key, render))

    def defer(self, change: Callable[[], None]) -> None:
        """Keep a change to the XML until the draft has been edited."""
        self._changes.append(change)

    def apply(self) -> None:
        """Make every change that is waiting."""
        for element, key, render in self._values:
            value = render()
            if key is not None:
                element.set(key, _NOT_IN_XML.sub("", value))
            elif value != (element.text or ""):
                set_text(element, value)
        for change in self._changes:
            change()
        for (element, slot), (_, edits) in self.run_edits.items():
            if edits:
                _edit_run(element, slot, edits)
        self._values, self._changes, self.run_edits = [], [], {}


def set_text(element: Element, text: str) -> None:
    """Set an element's text. Word and Excel drop the spaces at a run's ends unless told not to."""
    element.text = _NOT_IN_XML.sub("", text)
    is_run = element.tag.endswith(("}t", "Text")) and "/drawingml/" not in element.tag
    if is_run and text != text.strip():
        element.set(_PRESERVE_SPACE, "preserve")


def _edit_run(element: Element, slot: str, edits: list[Edit]) -> None:
    if slot == "element":
        element.getparent().remove(element)
    elif slot == "text":
        set_text(element, apply_edits(element.text, sorted(edits)))
    else:
        element.tail = _NOT_IN_XML.sub("", apply_edits(element.tail, sorted(edits)))
