"""An XML document as a tree that points into its source, so that it can be edited in place.

No entity is ever expanded and nothing is fetched: a document that declares entities is refused.
"""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft
from flisak_anon.errors import BadInputError

_QUOTED = r""""[^"]*+"|'[^']*+'"""
# These patterns see only documents that expat has found well-formed.
_MARKUP = re.compile(
    r"<!--(?P<comment>.*?)-->"
    r"|<\?\S+?(?:\s(?P<instruction>.*?))?\?>"  # <?xml-stylesheet href="a.xsl"?>
    rf"|<!DOCTYPE\s+[^\s\[>]+(?P<doctype>(?:{_QUOTED}|[^\[>]"  # SYSTEM "a.dtd" [<!ELEMENT …>]
    rf"|\[(?:<!--.*?-->|<\?.*?\?>|{_QUOTED}|[^\]])*+\])*+)>"
    r"|(?P<end></[^>]++>)"
    r"|(?P<text>(?:[^<]++|<!\[CDATA\[.*?\]\]>)++)"
    rf"|<(?P<start>[^\s/>]++)(?:{_QUOTED}|[^>])*+>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]++)\s*=\s*({_QUOTED})")  # nazwisko="Mróz"
# <![CDATA[a < b]]>, &amp;, &#243; and &#xF3;
_ESCAPE = re.compile(r"<!\[CDATA\[(.*?)\]\]>|&#?\w{1,32};", re.DOTALL)


class XmlText(NamedTuple):
    """Character data or an attribute's value, decoded, and its range in the source."""

    start: int
    end: int
    value: str


@dataclass(slots=True)
class XmlElement:
    """An element. Names are without their namespace prefixes."""

    name: str
    attributes: list[tuple[str, XmlText]]
    content: "list[XmlElement | XmlText]" = field(default_factory=list)

    def children(self) -> "list[XmlElement]":
        """Return the elements directly inside this one."""
        return [node for node in self.content if isinstance(node, XmlElement)]

    def own_text(self) -> str:
        """Return the text directly inside this element, without the space around it."""
        return "".join(node.value for node in self.content if isinstance(node, XmlText)).strip()


def parse_xml(draft: Draft, source: str) -> tuple[XmlElement, list[XmlText]]:
    """Return an element that holds the root, and the comments, instructions and document type."""
    _check(source)
    open_elements, comments = [XmlElement("", [])], []
    for token in _MARKUP.finditer(source):
        draft.count_pieces()
        match token.lastgroup:
            case "start":
                element = XmlElement(_local(token["start"]), _attributes(draft, source, token))
                open_elements[-1].content.append(element)
                if not token[0].endswith("/>"):
                    open_elements.append(element)
            case "end":
                open_elements.pop()
            case "text":
                open_elements[-1].content.append(XmlText(*token.span(), _decoded(token[0])))
            case str(group) if not token[0].startswith("<?xml "):
                comments.append(XmlText(*token.span(group), token[group]))
    return open_elements[0], comments


def _attributes(draft: Draft, source: str, tag: re.Match[str]) -> list[tuple[str, XmlText]]:
    attributes = []
    for found in _ATTRIBUTE.finditer(source, tag.end("start"), tag.end()):
        draft.count_pieces()
        # A namespace's address is a fixed name, without which no program knows the document.
        if found[1].partition(":")[0] != "xmlns":
            value = XmlText(found.start(2) + 1, found.end(2) - 1, _decoded(found[2][1:-1]))
            attributes.append((_local(found[1]), value))
    return attributes


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _decoded(raw: str) -> str:
    return _ESCAPE.sub(lambda m: html.unescape(m[0]) if m[1] is None else m[1], raw)


def _check(source: str) -> None:
    depth = 0

    def enter(name: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.NESTING:
            raise limits.past_limit("The XML", limits.NESTING, "levels of nesting")

    def leave(name: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*declaration: object) -> NoReturn:
        raise BadInputError(
            "The XML declares entities of its own, which are not read.",
            "Save it with its entities written out, or without its DOCTYPE.",
        )

    parser = expat.ParserCreate("utf-8")
    parser.specified_attributes = True  # A default in the DOCTYPE is not copied to each element.
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(source.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        line = error.lineno + source.count("\n", 0, len(source) - len(source.lstrip()))
        raise BadInputError(
            f"Line {line}, column {error.offset + 1} is not valid XML: "
            f"{expat.ErrorString(error.code)}.",
            "Correct it, or mask it with --format html or --format text.",
        ) from None
