"""Values that come with a name: custom properties, variables, form fields, styles."""

from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.office.context import OfficeContext, set_text
from flisak_anon.documents.office.links import is_author_label, read_author
from flisak_anon.documents.office.package import Part
from flisak_anon.documents.office.vocabulary import (
    Element,
    is_setting,
    name_of,
    sibling_tag,
    word_value,
)

_STRINGS = ("vt:lpwstr", "vt:lpstr", "vt:bstr")


def define_styles(context: OfficeContext, part: Part) -> None:
    """Read the names of the styles that the user made, before anything refers to them."""
    styles = context.names["style"]
    for style in part.root.iter("{*}style", "{*}cellStyle"):
        if name_of(style) == "x:cellStyle" and style.get("builtinId") is None:
            styles.define(style.get("name", ""))
        elif name_of(style) == "w:style":
            is_custom = word_value(style, "customStyle") in ("1", "true", "on")
            if is_custom:
                styles.define(word_value(style, "styleId"))
            for name in style.iterfind("{*}name"):
                value = word_value(name)
                key = sibling_tag(name, "val")
                if is_custom:
                    context.attribute(name, key, styles.define(value))
                else:
                    context.already_read.add((name, key))


def read_named_values(context: OfficeContext, part: Part) -> None:
    """Read each custom property, document variable and slide tag under its name as a label."""
    for element in part.root.iter("{*}property", "{*}docVar", "{*}tag", "{*}ffData"):
        match name_of(element):
            case "op:property":
                for value in element.iter():
                    if value.text and value.text.strip():
                        _read_property(context, value, element.get("name", ""))
            case "w:docVar":
                key = sibling_tag(element, "val")
                _read_attribute(context, element, key, word_value(element, "name"))
            case "p:tag":
                _read_attribute(context, element, "val", element.get("name", ""))
            case "w:ffData":
                _read_form_field(context, element)


def _read_form_field(context: OfficeContext, field: Element) -> None:
    name = field.find("{*}name")
    if label := word_value(name):  # The field's bookmark has the same name.
        context.attribute(name, sibling_tag(name, "val"), context.names["bookmark"].refer(label))
    for default in field.iterfind("{*}textInput/{*}default"):
        _read_attribute(context, default, sibling_tag(default, "val"), label)


def _read_attribute(context: OfficeContext, element: Element, key: str, label: str) -> None:
    if value := element.get(key):
        if is_author_label(label, value) and not is_setting(value):
            context.attribute(element, key, read_author(context.draft, value))
        else:
            context.attribute(element, key, read_value(context.draft, value, label))


def _read_property(context: OfficeContext, element: Element, label: str) -> None:
    old = element.text
    is_string = name_of(element) in _STRINGS
    if is_string and is_author_label(label, old) and not is_setting(old):
        render = read_author(context.draft, old)
    else:
        render = read_value(context.draft, old, label)
    context.already_read.add(element)

    def change() -> None:
        if (new := render()) != old:
            set_text(element, new)
            if not is_string:  # A number or a date that was hidden.
                element.tag = sibling_tag(element, "lpwstr")

    context.defer(change)
