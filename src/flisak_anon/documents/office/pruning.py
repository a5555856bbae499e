"""Removing from an XML part all that will not be read: unknown markup, and hidden details."""

from lxml import etree

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.removal import remove, remove_reference
from flisak_anon.documents.office.vocabulary import (
    STANDARD_URI,
    Element,
    attribute_name,
    name_of,
    prefix_of,
    role_of,
)

# lxml takes quadratic time over the attributes of one element. Office writes under 100.
MOST_ATTRIBUTES = 256

_IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"


def prune(draft: Draft, part: Part) -> None:
    """Leave only known markup, and only references to parts that stay. Restoring removes none."""
    unwanted = []
    references: list[tuple[Element, str]] = []
    walk = etree.iterwalk(part.root, events=("start",))
    for _, element in walk:
        if len(element.attrib) > MOST_ATTRIBUTES:
            raise limits.past_limit("An XML element", MOST_ATTRIBUTES, "attributes")
        name, keys = name_of(element), element.keys()
        if not draft.restoring and _is_unwanted(element, name):
            unwanted.append(element)
            walk.skip_subtree()
            continue
        references += [(element, key) for key in keys if attribute_name(key) == "r:id"]
        if not draft.restoring:
            draft.details_removed += _prune_element(element, name, keys)
    for element in unwanted:
        remove(element)
    draft.details_removed += len(unwanted)
    for element, key in references:
        _update_reference(part, element, key)
    if not draft.restoring:
        _remove_foreign_namespaces(part.root)


def _is_unwanted(element: Element, name: str) -> bool:
    if name == "mc:Choice":
        required = element.get("Requires", "").split()
        return not all(prefix_of(element.nsmap.get(prefix)) for prefix in required)
    return not name or role_of(name) == "removed_elements"


def _prune_element(element: Element, name: str, keys: list[str]) -> int:
    """Remove an element's unwanted attributes and the stray text after it, and count them."""
    count = 0
    for key in keys:
        attribute = attribute_name(key)
        role = role_of(name, attribute)
        if not attribute or role == "removed_attributes":
            del element.attrib[key]
            count += 1
        elif role == "emptied_attributes" and element.get(key):
            element.set(key, "")
            count += 1
    # Only the HTML of a VML text box has text between its elements.
    if element.tail and not element.tail.isspace() and not name.startswith("html:"):
        element.tail = None
        count += 1
    return count


def _update_reference(part: Part, element: Element, key: str) -> None:
    old_id = element.get(key)
    if link := part.relationships.get(old_id):
        element.set(key, link.id)
        if link.part and link.part.is_wrapped:
            for program in element.keys():  # noqa: SIM118
                if attribute_name(program).lower() == "progid":
                    element.set(program, "Package")
    elif old_id:
        remove_reference(element, key)


def _remove_foreign_namespaces(root: Element) -> None:
    """Remove the declarations of other makers' namespaces, whose URIs are free text."""
    declared = {pair for _, pair in etree.iterwalk(root, events=("start-ns",))}
    foreign = {prefix for prefix, uri in declared if uri and not STANDARD_URI.fullmatch(uri)}
    kept = {prefix for prefix, _ in declared if prefix} - foreign
    if foreign:
        etree.cleanup_namespaces(root, keep_ns_prefixes=kept)
    for element in root.iterfind(f".//*[@{_IGNORABLE}]") if foreign else ():
        _keep_ignorable(element, kept)
    if _IGNORABLE in root.attrib:
        _keep_ignorable(root, kept)


def _keep_ignorable(element: Element, kept: set[str]) -> None:
    prefixes = [prefix for prefix in element.get(_IGNORABLE).split() if prefix in kept]
    if prefixes:
        element.set(_IGNORABLE, " ".join(prefixes))
    else:
        del element.attrib[_IGNORABLE]
