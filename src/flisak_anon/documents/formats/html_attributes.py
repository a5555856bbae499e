"""The values of a tag's attributes, and style sheets."""

import html
import re

from flisak_anon.documents.draft import Draft, Render, rewritten
from flisak_anon.documents.formats.html_tokens import Markup
from flisak_anon.documents.formats.joined_words import JOINED_WORDS, read_link
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.formats.values import read_value
from flisak_anon.masking.field_labels import announces_kind

_LINKS = frozenset({
    "href", "src", "srcset", "action", "formaction", "background", "poster", "cite", "data",
    "longdesc", "ping", "originalsrc", "xlink:href", "data-saferedirecturl",
})  # fmt: skip
_LAYOUT = frozenset({
    "width", "height", "align", "valign", "border", "cellpadding", "cellspacing", "colspan",
    "rowspan", "bgcolor", "color", "size", "dir", "lang", "xml:lang", "type", "target", "rel",
    "role", "charset", "http-equiv", "media", "method", "link", "vlink", "alink",
})  # fmt: skip
# "100%", "#ff0000", "text/css". Seven digits in a row could be a phone number.
_LAYOUT_VALUE = re.compile(r"(?!.*\d{7})[\w#%/.+-]{0,24}")
# These values are code. They are searched for identifiers and for names found elsewhere in the
# page, but the model does not read them.
_CODE = _LAYOUT | {"class", "id", "for", "face", "name", "property", "itemprop", "d", "points"}
_SWITCHES = frozenset({
    "nowrap", "checked", "selected", "disabled", "readonly", "required", "multiple", "hidden",
    "async", "defer", "open", "noshade", "controls", "download", "itemscope", "allowfullscreen",
    "crossorigin", "contenteditable", "novalidate",
})  # fmt: skip
# A proper attribute name, such as "data-id" or "xml:lang", with no phone number in it.
_PLAIN_NAME = re.compile(r"(?!.*\d{7})[a-z][a-z0-9:_-]*")
# font-family: "Arial" (which is skipped), url(a.png), /* a comment */, a string, or an address.
_CSS_TEXT = re.compile(
    r"font(?:-family)?\s*:[^;{}]*+"
    r"""|url\(\s*+["']?(?P<link>[^"')]*+)"""
    r"""|/\*(?P<comment>(?:[^*]++|\*(?!/))*+)|"(?P<double>[^"\n]*+)"?|'(?P<single>[^'\n]*+)'?"""
    r"|(?<![\w.+-])(?P<address>[\w.+-]{1,64}@[\w-]+\.[\w.-]+)",
    re.IGNORECASE,
)


def read_css(draft: Draft, css: str) -> Render:
    """Read the links, strings and comments of a style sheet. Font names are left alone."""
    parts = []
    for match in _CSS_TEXT.finditer(css):
        if group := match.lastgroup:
            text = match[group]
            render = read_link(draft, text) if group == "link" else draft.text(text, PROSE)
            parts.append((*match.span(group), render))
    return rewritten(css, parts)


def read_tag(draft: Draft, tag: Markup, source: str) -> Render:
    """Read a start tag. It is written anew only if something in it changes."""
    named = dict(tag.attributes)
    names = (named.get(key) for key in ("name", "property", "itemprop", "id"))
    field_name = next(filter(None, names), "")
    values: list[Render | None] = []
    # In <a title=Jan Kowalski>, half of the value has become an attribute.
    has_strays = False
    for name, value in tag.attributes:
        is_stray = not _PLAIN_NAME.fullmatch(name) or (value is None and name not in _SWITCHES)
        has_strays |= is_stray
        label = field_name if name in ("value", "content") else name
        values.append(None if is_stray else _read_attribute(draft, name, value or "", label))

    def render() -> str:
        kept = [
            (name, old, new())
            for (name, old), new in zip(tag.attributes, values, strict=True)
            if new is not None
        ]
        if (draft.restoring or not has_strays) and all((old or "") == new for _, old, new in kept):
            return source
        attributes = "".join(
            f" {name}" if old is None else f' {name}="{html.escape(new)}"'
            for name, old, new in kept
        )
        if source.isascii():
            attributes = attributes.encode("ascii", "xmlcharrefreplace").decode()
        return f"<{tag.name}{attributes}{' /' if source.endswith('/>') else ''}>"

    return render


def _read_attribute(draft: Draft, name: str, value: str, label: str) -> Render:
    if not value or (name in _LAYOUT and _LAYOUT_VALUE.fullmatch(value)):
        return lambda: value
    if name in _LINKS:
        return read_link(draft, value)
    if name == "style":
        return read_css(draft, value)
    if name in _CODE or name.startswith("xmlns") or label.lower() in ("viewport", "generator"):
        return draft.text(value, JOINED_WORDS, read=False)
    if name == "download":
        return draft.text(value, JOINED_WORDS)
    return read_value(draft, value, label if announces_kind(label) else "")
