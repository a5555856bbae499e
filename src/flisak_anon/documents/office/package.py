"""The parts of an Office file and the relationships between them.

The output is built anew by following relationships from the root. A part is copied only if its
relationship says that it is XML that we read, or if it is a document that can be masked in turn.
"""

import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from lxml import etree

from flisak_anon.documents.draft import Draft
from flisak_anon.documents.office import part_kinds
from flisak_anon.documents.office.archive import (
    Archive,
    damaged,
    entry_key,
    serialise,
    write_archive,
)
from flisak_anon.documents.office.objects import read_object
from flisak_anon.documents.office.vocabulary import STANDARD_URI, Element, name_of
from flisak_anon.errors import BadInputError

_CONTENT_TYPES = "[Content_Types].xml"
_PACKAGE_URI = "http://schemas.openxmlformats.org/package/2006/"
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
# <b:Sources xmlns:b="http://schemas.openxmlformats.org/officeDocument/2006/bibliography"
_BIBLIOGRAPHY = re.compile(rb"<(?:\w+:)?Sources [^>]*/officeDocument/(?:2006/)?bibliography")
_USUAL_ID = re.compile(r"rId\d{1,6}")


@dataclass(eq=False)
class Part:
    """A file in the package: XML that is edited in place, or bytes that `render` gives."""

    name: str
    kind: str
    """The last word of the type of the relationship that leads here, such as "worksheet"."""
    content_type: str = ""
    root: Element = None
    render: Callable[[], bytes] | None = None
    is_wrapped: bool = False
    """Whether this is a masked file in a new OLE wrapper."""
    relationships: dict[str, "Relationship"] = field(default_factory=dict)
    """By their ids in the input. Those of removed parts are left out."""

    def related(self, kind: str) -> list["Part"]:
        """Return the XML parts of one kind that this part leads to."""
        parts = dict.fromkeys(link.part for link in self.relationships.values())
        return [part for part in parts if part and part.kind == kind and part.root is not None]


@dataclass
class Relationship:
    """A link to a `part` of the package or, without one, to a `target` outside it."""

    id: str
    type: str
    target: str
    part: Part | None
    is_external: bool
    """Also false for a link to a place in the file itself, such as "#Sheet2!A1"."""


class Package:
    """An Office file, less the parts that cannot be read."""

    def __init__(self, draft: Draft, source: BinaryIO) -> None:
        self._draft = draft
        self._archive = archive = Archive(draft, source)
        if entry_key(_CONTENT_TYPES) not in archive.entries:
            raise _not_office()
        self._declared_types = {
            entry_key(entry.get("PartName") or f".{entry.get('Extension')}"): entry.get(
                "ContentType", ""
            )
            for entry in archive.xml(_CONTENT_TYPES)
        }
        self._visited: dict[str, Part | None] = {}
        self._names: set[str] = set()
        self.top = Part("", "")
        self.parts: list[Part] = []
        self._waiting = deque([("", self.top)])
        while self._waiting:
            self._follow_relationships(*self._waiting.popleft())
        main = self.top.related("officeDocument")
        if not main or name_of(main[0].root) not in part_kinds.MAIN_ELEMENTS:
            raise _not_office()
        self.main = main[0]
        draft.details_removed += sum(
            key not in self._visited and not key.endswith((".rels", _CONTENT_TYPES.lower()))
            for key in archive.entries
        )

    def _follow_relationships(self, name: str, part: Part) -> None:
        if entry_key(_relationships_name(name)) not in self._archive.entries:
            return
        links = self._archive.xml(_relationships_name(name))
        taken = {link.get("Id") for link in links}
        unused_ids = (f"rId{n}" for n in range(1, 2 * len(links) + 1) if f"rId{n}" not in taken)
        for link in links:
            old_id, type_, target = (link.get(key, "") for key in ("Id", "Type", "Target"))
            kind = type_.rpartition("/")[2] if STANDARD_URI.fullmatch(type_) else ""
            child = None
            is_external = link.get("TargetMode") == "External"
            if is_external or kind == "hyperlink":
                if kind not in part_kinds.LINKS and not self._draft.keeps_attachment():
                    continue
            else:
                path = posixpath.join("/", posixpath.dirname(name), target.replace("\\", "/"))
                child = self._visit(posixpath.normpath(path).lstrip("/"), kind)
                if child is None:
                    continue
                if child.is_wrapped:
                    type_ = type_.removesuffix(kind) + "oleObject"
            # An unusual id could hold a name, so it is replaced. A part that is copied unread
            # still uses its old ids, so those stay.
            is_unread = part.render is not None
            new_id = old_id if is_unread or _USUAL_ID.fullmatch(old_id) else next(unused_ids)
            part.relationships[old_id] = Relationship(new_id, type_, target, child, is_external)

    def _visit(self, name: str, kind: str) -> Part | None:
        key = entry_key(name)
        if key not in self._visited and key in self._archive.entries:
            self._visited[key] = part = self._read_part(name, kind)
            if part:
                self.parts.append(part)
                is_taken = part.name.lower() in self._names
                part.name = part_kinds.safe_name(part.name, len(self.parts), is_taken=is_taken)
                self._names.add(part.name.lower())
                self._waiting.append((name, part))
        return self._visited.get(key)

    def _read_part(self, name: str, kind: str) -> Part | None:
        stem, extension = posixpath.splitext(name)
        types = self._declared_types
        content_type = types.get(entry_key(name)) or types.get(extension.lower(), "")
        if kind == "officeDocument" and extension.lower() == ".bin":
            raise BadInputError("A binary workbook cannot be masked.", "Save it as .xlsx.")
        if kind in part_kinds.MARKUP or (kind == "customXml" and self._is_bibliography(name)):
            root = self._archive.xml(name, lenient=kind == "vmlDrawing")
            if name_of(root):
                return Part(name, kind, part_kinds.safe_content_type(content_type), root)
            if kind != "officeDocument" and kind not in part_kinds.OPTIONAL_MARKUP:
                raise damaged("a part does not hold what its relationship says")
        if kind in part_kinds.DOCUMENTS:
            found = read_object(self._draft, self._archive.read(name), extension, content_type)
            if found is None:
                return None
            content_type = part_kinds.safe_content_type(found.content_type)
            return Part(
                stem + found.extension, kind, content_type, None, found.render, found.is_wrapped
            )
        if not self._draft.keeps_attachment():
            return None
        content = self._archive.read(name)
        return Part(name, kind, content_type, render=lambda: content)

    def _is_bibliography(self, name: str) -> bool:
        """Word keeps its list of cited works, with their authors, as custom XML."""
        return bool(_BIBLIOGRAPHY.search(self._archive.read(name), 0, 1000))

    def write(self, target: BinaryIO) -> None:
        """Write the parts as they now are, with new lists of their types and relationships."""
        write_archive(target, self._entries())

    def _entries(self) -> Iterator[tuple[str, bytes]]:
        yield _CONTENT_TYPES, self._content_types()
        for part in (self.top, *self.parts):
            if part.relationships:
                yield _relationships_name(part.name), _relationships(part)
            if part is not self.top:
                yield part.name, part.render() if part.render else serialise(part.root)

    def _content_types(self) -> bytes:
        uri = _PACKAGE_URI + "content-types"
        root = etree.Element(f"{{{uri}}}Types", nsmap={None: uri})
        for extension, type_ in (("rels", _RELATIONSHIPS_TYPE), ("xml", "application/xml")):
            etree.SubElement(root, f"{{{uri}}}Default", Extension=extension, ContentType=type_)
        for part in self.parts:
            type_ = part.content_type or "application/octet-stream"
            etree.SubElement(
                root, f"{{{uri}}}Override", PartName=f"/{part.name}", ContentType=type_
            )
        return serialise(root)


def _relationships_name(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _relationships(part: Part) -> bytes:
    uri = _PACKAGE_URI + "relationships"
    root = etree.Element(f"{{{uri}}}Relationships", nsmap={None: uri})
    for link in part.relationships.values():
        entry = etree.SubElement(root, f"{{{uri}}}Relationship", Id=link.id, Type=link.type)
        if link.part:
            folder = posixpath.dirname(f"/{part.name}")
            entry.set("Target", posixpath.relpath(f"/{link.part.name}", folder))
        else:
            entry.set("Target", link.target)
            if link.is_external:
                entry.set("TargetMode", "External")
    return serialise(root)


def _not_office() -> BadInputError:
    return BadInputError(
        "This is a ZIP archive, but not a Word, Excel or PowerPoint file.",
        "Unpack it and mask the folder, or save the document as .docx, .xlsx or .pptx.",
    )
