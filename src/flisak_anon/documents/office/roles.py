"""Every text and attribute that no other reader has read, read by its role in roles.toml."""

import re
from collections.abc import Callable

from flisak_anon.documents.draft import Render, rewritten
from flisak_anon.documents.formats.joined_words import JOINED_WORDS, may_hold_name
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.office import escapes
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.formulas import read_formula
from flisak_anon.documents.office.links import read_author, read_path, read_target
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.vocabulary import (
    GUID,
    STANDARD_URI,
    attribute_name,
    is_setting,
    name_of,
    role_of,
)
from flisak_anon.masking import kinds

# Excel rejects a file in which one of these is longer.
_LONGEST = {"promptTitle": 32, "errorTitle": 32, "prompt": 255, "error": 255, "tooltip": 255}
_LONGEST_PAGE_HEADER = 255
# "Text Box 4", "Google Shape;54;p13": what a program called a shape.
_GENERATED_SHAPE_NAME = re.compile(r"\D+ \d{1,10}|Google Shape;[\w;]+")
# One property of a VML shape's style: "margin-left:71.7pt", "font-family:'Calibri'".
_STYLE_SETTING = re.compile(
    r"\s*(?:font(?:-family)?\s*:.*|[a-z-]+\s*:\s*(?:[a-z-]{1,24}|[-\d.e]+(?:[a-z]{1,2}|%)?))?\s*"
)
# The text between quotation marks in  xmlns:ns0='http://example.com/a' xmlns:ns1='…'
_NAMESPACE_PIECE = re.compile(r"""[^'"]+""")
_DECLARATION = re.compile(r"xmlns:\w{1,8}=")


def read_remaining(context: OfficeContext, part: Part) -> None:
    """Read all that is left of an XML part."""
    for element in part.root.iter():
        name = name_of(element)
        for key, value in element.items():
            role = role_of(name, attribute := attribute_name(key))
            if _needs_reading(role, value) and (element, key) not in context.already_read:
                render = read_as(context, role, value)
                if attribute in _LONGEST:
                    render = _no_longer_than(_LONGEST[attribute], value, render)
                context.attribute(element, key, render)
        text = element.text
        if text and element not in context.already_read and _needs_reading(role_of(name), text):
            context.text(element, read_as(context, role_of(name), text))


def read_links(context: OfficeContext, part: Part) -> None:
    """Read the targets of a part's relationships to what lies outside the file."""
    links = [link for link in part.relationships.values() if link.part is None]
    targets = [read_as(context, "link", link.target) for link in links]

    def change() -> None:
        for link, target in zip(links, targets, strict=True):
            link.target = target()

    context.defer(change)


def read_as(context: OfficeContext, role: str, value: str) -> Render:
    """Read a value in one of the roles of roles.toml. With no role, it is read as words."""
    if role == "style":
        # Only the styles that the user made are among the names. The others are Office's own.
        return context.names[role].refer(value) if value in context.names[role] else lambda: value
    if role in context.names:
        return context.names[role].refer(value)
    return _READERS.get(role, _read_words)(context, value)


def _needs_reading(role: str, value: str) -> bool:
    if not role:
        return not is_setting(value)
    # An attribute such as "sheet" or "error" is a switch in some elements and a text in others.
    return role != "structure" and value.strip() not in ("", "0", "1", "true", "false")


def _no_longer_than(longest: int, old: str, render: Render) -> Render:
    return lambda: escapes.shortened(render(), max(longest, len(old)))


def _read_words(context: OfficeContext, value: str) -> Render:
    return context.draft.text(value, JOINED_WORDS, read=may_hold_name)


def _read_text(context: OfficeContext, value: str, label: str = "") -> Render:
    if GUID.fullmatch(value):
        return lambda: value
    if "_x0" in value:
        return context.draft.text(value, escapes.TEXT, label=label)
    return read_value(context.draft, value, label)


def _read_cell_copy(context: OfficeContext, value: str) -> Render:
    return _read_text(context, value, context.labels_of_values.get(value.strip(), ""))


def _read_shape_name(context: OfficeContext, value: str) -> Render:
    if not _GENERATED_SHAPE_NAME.fullmatch(value):
        return _read_text(context, value)
    words = value.rstrip("0123456789")
    render = context.draft.text(words, read=False)
    return lambda: render() + value[len(words) :]


def _read_design_name(context: OfficeContext, value: str) -> Render:
    return context.draft.text(value, read=False)


def _read_link(context: OfficeContext, value: str) -> Render:
    if not value.startswith("#"):
        return read_target(context.draft, value)
    place = read_as(context, "formula" if "!" in value else "bookmark", value[1:])
    return lambda: f"#{place()}"


def _read_namespaces(context: OfficeContext, value: str) -> Render:
    """Read a URI, or a list such as  xmlns:ns0='http://…',  but not the standard's own URIs."""
    parts = []
    for piece in _NAMESPACE_PIECE.finditer(value):
        text = piece[0].strip()
        if not (is_setting(text) or STANDARD_URI.fullmatch(text) or _DECLARATION.fullmatch(text)):
            parts.append((*piece.span(), read_target(context.draft, piece[0])))
    return rewritten(value, parts)


def _read_shape_style(context: OfficeContext, value: str) -> Render:
    unusual = [one for one in re.finditer("[^;]+", value) if not _STYLE_SETTING.fullmatch(one[0])]
    return rewritten(value, [(*one.span(), _read_words(context, one[0])) for one in unusual])


def _read_page_header(context: OfficeContext, value: str) -> Render:
    render = context.draft.text(value, escapes.PAGE_HEADER, lambda text: text.replace("&", "&&"))
    return _no_longer_than(_LONGEST_PAGE_HEADER, value, render)


def _read_number_format(context: OfficeContext, value: str) -> Render:
    return context.draft.text(
        value, escapes.NUMBER_FORMAT, lambda text: text.replace('"', ""), read=may_hold_name
    )


_READERS: dict[str, Callable[[OfficeContext, str], Render]] = {
    "person": lambda context, value: read_author(context.draft, value),
    "organization": lambda context, value: context.draft.text(value, kind=kinds.ORGANIZATION),
    "path": lambda context, value: read_path(context.draft, value),
    "text": _read_text,
    "cell_copy": _read_cell_copy,
    "words": _read_words,
    "shape_name": _read_shape_name,
    "design_name": _read_design_name,
    "link": _read_link,
    "namespace": _read_namespaces,
    "shape_style": _read_shape_style,
    "formula": read_formula,
    "number_format": _read_number_format,
    "page_header": _read_page_header,
}
