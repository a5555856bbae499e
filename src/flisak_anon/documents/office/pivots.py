"""Pivot caches, which hold a second copy of every row of their source."""

from flisak_anon.documents.draft import Render
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.names import PIVOT_ITEM, UniqueNames
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.sheet_numbers import SHORTEST_NUMBER_READ, plain_number
from flisak_anon.documents.office.vocabulary import Element, name_of, sibling_tag
from flisak_anon.errors import BadInputError
from flisak_anon.masking.field_labels import kind_under


def read_pivot_cache(context: OfficeContext, cache: Part) -> None:
    """Read a cache's items and records, each under the name of its field."""
    fields = [
        _PivotField(context, one) for one in cache.root.iterfind("{*}cacheFields/{*}cacheField")
    ]
    in_records = [field for field in fields if field.is_in_records]
    for records in cache.related("pivotCacheRecords"):
        for record in records.root:
            for field, value in zip(in_records, record, strict=False):
                field.read(value)


class _PivotField:
    """One column of a cache. Excel rejects a file in which two of its items are the same."""

    def __init__(self, context: OfficeContext, element: Element) -> None:
        self.is_in_records = element.get("databaseField") not in ("0", "false")
        self._context = context
        self._element = element
        self._label = element.get("name", "")
        self._items = UniqueNames(context.draft, PIVOT_ITEM)
        self._numbers: list[tuple[Element, str, Render | None]] = []
        self._bounds: list[tuple[str, Render | None]] = []
        for item in element.iterfind("{*}sharedItems/*"):
            self.read(item)
        for item in element.iterfind("{*}fieldGroup/{*}groupItems/*"):
            self.read(item)
        # The minimum and the maximum are real values too, and are kept even with no records.
        for summary in element.iterfind("{*}sharedItems"):
            for key in ("minValue", "maxValue", "minDate", "maxDate"):
                text = _shown(summary.get(key, ""))
                self._bounds.append((text, self._read_number(text)))
        context.defer(self._hide_numbers)

    def read(self, value: Element) -> None:
        """Read an item, or a record's value in this field."""
        name, stored = name_of(value), value.get("v", "")
        if name == "x:s":
            label = self._context.labels_of_values.get(stored.strip(), self._label)
            self._context.attribute(value, "v", self._items.define(stored, label))
        elif name in ("x:n", "x:d"):
            self._numbers.append((value, text := _shown(stored), self._read_number(text)))

    def _read_number(self, text: str) -> Render | None:
        is_long = text.isdigit() and len(text) >= SHORTEST_NUMBER_READ
        if text and (is_long or kind_under(self._label, text)):
            return self._items.define(text, self._label)
        return None

    def _hide_numbers(self) -> None:
        """Make the whole field text if any number or date in it is hidden."""
        values = [*(value[1:] for value in self._numbers), *self._bounds]
        if all(render is None or render() == text for text, render in values):
            return
        if self._element.find("{*}fieldGroup/{*}rangePr") is not None:
            raise BadInputError(
                "A pivot table groups numbers or dates that must be hidden.",
                "Ungroup that field or delete the pivot table, and mask the file again.",
            )
        for element, text, render in self._numbers:
            element.tag = sibling_tag(element, "s")
            element.set("v", render() if render else text)
        for summary in self._element.iterfind("{*}sharedItems"):
            for key in set(summary.attrib) - {"count", "containsBlank", "longText"}:
                del summary.attrib[key]


def _shown(stored: str) -> str:
    return plain_number(stored) or stored.removesuffix("T00:00:00")
