"""HTML, edited in place: the page's text, its attributes, comments, styles and scripts."""

import html
import json
import re
from contextlib import suppress
from functools import partial

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.escapes import apply_edits
from flisak_anon.documents.formats.html_attributes import read_css, read_tag
from flisak_anon.documents.formats.html_flow import INLINE, TextFlow
from flisak_anon.documents.formats.html_tables import cell_labels
from flisak_anon.documents.formats.html_tokens import Markup, find_markup
from flisak_anon.documents.formats.json_text import InvalidJsonError, read_json
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.masking.placeholders.respelling import is_placeholder
from flisak_anon.masking.rewriting import Edit

_ELEMENTS = INLINE | frozenset({
    "address", "area", "article", "aside", "audio", "base", "blockquote", "body", "br", "button",
    "caption", "center", "circle", "col", "colgroup", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "g", "h1", "h2", "h3", "h4", "h5", "h6",
    "head", "header", "hr", "html", "iframe", "img", "input", "label", "legend", "li", "link",
    "main", "map", "meta", "nav", "noscript", "object", "ol", "optgroup", "option", "p", "path",
    "picture", "pre", "rect", "script", "section", "select", "source", "style", "summary", "svg",
    "table", "tbody", "td", "template", "textarea", "tfoot", "th", "thead", "title", "tr", "ul",
    "video", "xml",
})  # fmt: skip
# p, o:p and my-widget; but not tel:601234567, which is text in angle brackets.
_ELEMENT_NAME = re.compile(r"(?!.*\d{7})(?!mailto:|tel:)[a-z][a-z0-9:-]*")
# <!-- text -->, <?php text ?>, and Outlook's <!--[if mso]> text <![endif]-->
_COMMENT = re.compile(
    r"(?P<opening><!--(?:\[if [\w !|&()]*\]>)?|<!\[(?:if [\w !|&()]*|endif)\]|<[!?/])"
    r"(?P<body>.*?)(?P<closing>(?:<!\[endif\])?(?:--!?)?>)",
    re.DOTALL,
)
_DECLARATION = re.compile(r"<!doctype\s|<\?xml\s", re.IGNORECASE)


def read_html(draft: Draft, source: str, label: str = "") -> Render:
    """Read a page or a fragment of one."""
    markup = find_markup(source, draft.count_pieces)
    flow = TextFlow(draft, source, label, cell_labels(source, markup))
    pending: list[tuple[int, int, partial[Render]]] = []
    position, previous = 0, None
    for piece in markup:
        raw = source[piece.start : piece.end]
        if "_" in piece.name and is_placeholder(raw):
            continue  # A chat model leaves <PERSON_1> unescaped, but it is part of the sentence.
        if previous and previous.role == "start" and previous.name in ("script", "style"):
            read = read_css if previous.name == "style" else _read_script
            pending.append(
                (position, piece.start, partial(read, draft, source[position : piece.start]))
            )
            flow.skip(position, piece.start)
        else:
            flow.text(position, piece.start)
        if piece.role == "comment":
            pending.append((piece.start, piece.end, partial(_read_comment, draft, raw)))
            flow.skip(piece.start, piece.end)
        else:
            if _is_bracketed_text(piece, raw):
                pending.append((piece.start, piece.end, partial(_read_bracketed, draft, raw)))
            elif piece.attributes:
                pending.append((piece.start, piece.end, partial(read_tag, draft, piece, raw)))
            flow.tag(piece)
        position, previous = piece.end, piece
    flow.text(position, len(source))
    flow.cut(len(source))
    # The hidden parts are read last, so that the numbers run in the order that a reader sees.
    parts = [(start, end, read_part()) for start, end, read_part in pending]

    def render() -> str:
        edits = [Edit(start, end, part()) for start, end, part in parts]
        return apply_edits(source, sorted([*edits, *flow.edits()]))

    return render


def _is_bracketed_text(tag: Markup, raw: str) -> bool:
    """Tell <jan@example.com> and <Jan Kowalski>, which mailers leave unescaped, from tags."""
    if not _ELEMENT_NAME.fullmatch(tag.name):
        return True
    if tag.role == "end":
        return len(raw.split()) > 1
    is_element = tag.name in _ELEMENTS or ":" in tag.name
    return not is_element and all(value is None for _, value in tag.attributes)


def _read_bracketed(draft: Draft, raw: str) -> Render:
    # One word in lower case, such as <foo>, is a custom element and no name.
    is_word = re.fullmatch(r"<[a-z-]+/?>", raw) is not None
    inner = draft.text(raw[1:-1], PROSE, html.escape, read=not is_word)

    def render() -> str:
        edited = inner()
        return raw if edited == raw[1:-1] else f"&lt;{edited.replace('<', '&lt;')}&gt;"

    return render


def _read_comment(draft: Draft, raw: str) -> Render:
    if _DECLARATION.match(raw):
        return draft.text(raw, PROSE, html.escape, read=False)
    comment = _COMMENT.fullmatch(raw)
    assert comment is not None  # Its shortest opening and closing fit every comment.
    with draft.embedded():
        body = read_html(draft, comment["body"])
    return lambda: comment["opening"] + body() + comment["closing"]


def _read_script(draft: Draft, script: str) -> Render:
    with suppress(InvalidJsonError), draft.embedded():
        data = read_json(draft, script)
        return lambda: data().replace("</", "<\\/")
    return draft.text(script, PROSE, lambda text: json.dumps(text)[1:-1].replace("</", "<\\/"))
