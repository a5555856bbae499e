"""The instructions of Word's fields, such as  HYPERLINK "mailto:jan@example.com" \\o "Napisz"."""

import re
from collections.abc import Iterator

from flisak_anon.documents.draft import Render
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.roles import read_as

_KEYWORDS = frozenset({
    "ADDIN", "ADDRESSBLOCK", "ADVANCE", "ASK", "AUTHOR", "AUTONUM", "AUTOTEXT", "AUTOTEXTLIST",
    "BIBLIOGRAPHY", "CITATION", "COMMENTS", "COMPARE", "CREATEDATE", "DATABASE", "DATE",
    "DOCPROPERTY", "DOCVARIABLE", "EDITTIME", "EMBED", "EQ", "FILENAME", "FILESIZE", "FILLIN",
    "FORMCHECKBOX", "FORMDROPDOWN", "FORMTEXT", "GOTOBUTTON", "GREETINGLINE", "HYPERLINK", "IF",
    "INCLUDEPICTURE", "INCLUDETEXT", "INDEX", "INFO", "KEYWORDS", "LASTSAVEDBY", "LINK", "LISTNUM",
    "MACROBUTTON", "MERGEFIELD", "MERGEREC", "MERGESEQ", "NEXT", "NEXTIF", "NOTEREF", "NUMCHARS",
    "NUMPAGES", "NUMWORDS", "PAGE", "PAGEREF", "PRINTDATE", "QUOTE", "RD", "REF", "REVNUM",
    "SAVEDATE", "SECTION", "SECTIONPAGES", "SEQ", "SET", "SHAPE", "SKIPIF", "STYLEREF", "SUBJECT",
    "SYMBOL", "TA", "TC", "TEMPLATE", "TIME", "TITLE", "TOA", "TOC", "USERADDRESS", "USERINITIALS",
    "USERNAME", "XE",
})  # fmt: skip
# The role of the argument that follows a keyword or a switch. Any other argument is text.
_ROLES = {
    **dict.fromkeys(("REF", "PAGEREF", "NOTEREF", "SET", "ASK", "GOTOBUTTON"), "bookmark"),
    **dict.fromkeys(("CITATION", "HYPERLINK\\l", "TOC\\b"), "bookmark"),
    **dict.fromkeys(("HYPERLINK", "INCLUDEPICTURE", "INCLUDETEXT", "RD"), "link"),
    **dict.fromkeys(("DOCPROPERTY", "DOCVARIABLE"), "property_name"),
    **dict.fromkeys(("MERGEFIELD", "SEQ", "EMBED", "LINK", "MACROBUTTON"), "words"),
    **dict.fromkeys(("TOC\\t", "\\*", "\\#", "\\@"), "design_name"),
    "STYLEREF": "style",
}
_TOKEN = re.compile(
    r"""
      "(?P<quoted>(?:[^"\\]++|\\.?)*+)"?       # "Kowalski, Jan"
    | (?P<switch>\\[A-Za-z](?![^\s"])|\\[*\#@!])   # \o  \*
    | (?P<word>[^\s"]++)
    """,
    re.VERBOSE | re.DOTALL,
)
_PATH = re.compile(r"[A-Za-z]:\\|\\\\")  # C:\\Users, \\\\server


def field_label(instruction: str) -> str:
    """Return what a field's instruction calls its result: "Nazwisko" for MERGEFIELD Nazwisko."""
    tokens = _TOKEN.finditer(instruction)
    keyword, argument = next(tokens, None), next(tokens, None)
    match keyword[0].upper() if keyword else "":
        case "AUTHOR" | "LASTSAVEDBY" | "USERNAME" | "USERINITIALS":
            return "author"
        case "MERGEFIELD" | "DOCPROPERTY" | "DOCVARIABLE" | "REF" if argument:
            return argument[0].strip('"')
    return ""


def read_instruction(context: OfficeContext, instruction: str) -> list[tuple[int, int, Render]]:
    """Read the arguments of a field, and return the range and the render of each."""
    # Reference managers keep a JSON record of the cited work, with its authors, in the field.
    if instruction.lstrip().startswith("ADDIN") and (start := instruction.find("{")) > 0:
        record = (start, len(instruction), read_value(context.draft, instruction[start:]))
        return [*read_instruction(context, instruction[:start]), record]
    parts = []
    for start, end, role in _arguments(instruction):
        value = instruction[start:end]
        if role in ("text", "link") and _PATH.match(value):
            role = "path"
        parts.append((start, end, _quoting(value, read_as(context, role, value))))
    return parts


def _arguments(instruction: str) -> Iterator[tuple[int, int, str]]:
    """Yield each argument's range and role. Unquoted words of text are read together."""
    keyword, role = "", "bookmark"  # A field with no keyword shows a bookmark.
    words: list[re.Match[str]] = []
    for index, token in enumerate(_TOKEN.finditer(instruction)):
        if token["word"] and role == "text":
            words.append(token)
            continue
        if words:
            yield words[0].start(), words[-1].end(), "text"
            words = []
        if index == 0 and (token[0].upper() in _KEYWORDS or token[0].startswith("=")):
            keyword = token[0].upper()
            role = _ROLES.get(keyword, "text")
            words = [token] if keyword.startswith("=") else []
        elif switch := token["switch"]:
            role = _ROLES.get(keyword + switch) or _ROLES.get(switch, "text")
        else:
            yield *token.span("word" if token["word"] else "quoted"), role
            role = "text"
    if words:
        yield words[0].start(), words[-1].end(), "text"


def _quoting(value: str, render: Render) -> Render:
    """Keep a restored quotation mark from ending the argument."""
    return lambda: value if (new := render()) == value else re.sub(r'(?<!\\)"', r'\\"', new)
