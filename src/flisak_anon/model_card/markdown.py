"""Escaping, so that text from a recipe or a corpus is never read as Markdown."""

import re
from urllib.parse import quote

from markupsafe import Markup

_SPECIAL = re.compile(
    r"""
    [\\`*\[\]<>|~$]             # markup anywhere: *a*, [a], <b>, a | b
    | &(?=\#?\w+;)              # the start of an entity: &amp;
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore at a word's edge: _a_, but not nam_liv_person
    | ^[#=+-](?![\d.])          # a heading or a list item, but not a number: -0.5
    """,
    re.VERBOSE,
)
_BACKTICKS = re.compile(r"`+")


def text(value: object) -> Markup:
    """Return a value as one line of literal text. What is already Markup passes unchanged."""
    if isinstance(value, Markup):
        return value
    return Markup(_SPECIAL.sub(lambda match: "\\" + match[0], one_line(value)))


def one_line(value: object) -> str:
    """Return a value without line breaks or control characters."""
    return "".join(c if c.isprintable() else " " for c in str(value))


def code(value: object) -> Markup:
    """Return a value as inline code that cannot end early, or end a table's cell."""
    content = one_line(value).replace("|", "\\|")
    ticks = "`" * (_longest_backticks(content) + 1)
    padding = " " if "`" in content else ""
    return Markup(f"{ticks}{padding}{content}{padding}{ticks}")


def fenced(value: str, language: str = "text") -> Markup:
    """Return a value as a code block that cannot end early."""
    fence = "`" * max(3, _longest_backticks(value) + 1)
    return Markup(f"{fence}{language}\n{value.rstrip()}\n{fence}")


def link(label: object, url: str | None) -> Markup:
    """Return a link, or the label alone when the address is not a web address."""
    if not url or not url.startswith(("https://", "http://")):
        return text(label)
    return Markup(f"[{text(label)}]({quote(url, safe=':/?#@&=+,;%~')})")


def _longest_backticks(content: str) -> int:
    return max(map(len, _BACKTICKS.findall(content)), default=0)
