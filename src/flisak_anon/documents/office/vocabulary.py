"""What the standard defines, and what each element and attribute is for.

lxml calls an element "{namespace URI}p". The rest of this package calls it "w:p", whichever prefix
the file uses, and whether it is Transitional or Strict.
"""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import Any, TypeAlias

Element: TypeAlias = Any  # lxml has no type annotations.


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


_VOCABULARY = _load("vocabulary.toml")
_KEYWORDS = frozenset(_VOCABULARY["keywords"].split())
_ATTRIBUTES = frozenset(_VOCABULARY["attributes"].split())
_PREFIXES: dict[str, str] = {
    uri: prefix for prefix, space in _VOCABULARY["namespaces"].items() for uri in space["uris"]
}
_NAMES = {
    f"{{{uri}}}{element}" if uri else element: f"{prefix}:{element}"
    for uri, prefix in _PREFIXES.items()
    for element in _VOCABULARY["namespaces"][prefix].get("elements", "").split()
}
_ROLES = {place: role for role, places in _load("roles.toml").items() for place in places.split()}

# {3F2504E0-4F89-11D3-9A0C-0305E82C3301}, with or without its braces
GUID = re.compile(r"\{?[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}\}?")
_SETTING = re.compile(
    r"""
      [-+\d.,:;%@#\s]*+                              # 914400, 50%, 1:3, "3, 15, 4"
    | \$?[A-Z]{1,3}\$?\d{1,7}(?:[: ]\$?[A-Z]{1,3}\$?\d{1,7})*+      # B2, A1:C9 E4
    | \#?(?:[\dA-F]{1,12}|[\da-f]{6,8})              # 00FF00, 1A2B3C4D
    | \d{4}-\d\d-\d\dT[\d:.+-]++Z?                   # 2024-05-01T10:00:00Z
    | (?:[-\d.]++(?:[Ee][-+]?\d++|pt|in|[cm]m|p[cx]|fd?)?[, ]*+)++  # 1.5E-2, "252pt,146pt"
    | \#?_x0000_[a-z]\d++ | _\d++ | rId\d++          # ids of shapes, objects and relationships
    | """
    + GUID.pattern,
    re.VERBOSE,
)
# http://schemas.microsoft.com/office/word/2010/wordml, urn:schemas-microsoft-com:vml
STANDARD_URI = re.compile(
    r"(?:http://(?:schemas\.(?:openxmlformats\.org|microsoft\.com)|purl\.(?:oclc\.)?org|www\.w3\.org)/"
    r"|urn:(?:schemas-microsoft-com:|microsoft\.com/))[\w/:.#-]{0,100}"
)


def name_of(element: Element) -> str:
    """Return a name such as "w:p", or "" for an element that the standard does not define."""
    return _NAMES.get(element.tag, "")


def prefix_of(uri: str | None) -> str | None:
    """Return the usual prefix of a namespace, if it is a known one."""
    return _PREFIXES.get(uri) if uri is not None else None


@lru_cache(maxsize=4096)
def attribute_name(key: str) -> str:
    """Return an attribute's name without its namespace, or "" if it is not defined.

    Every attribute that holds the id of a relationship is called "r:id".
    """
    uri, _, local = key.removeprefix("{").rpartition("}")
    if uri not in _PREFIXES or local not in _ATTRIBUTES:
        return ""
    return "r:id" if _PREFIXES[uri] == "r" or local == "relid" else local


@lru_cache(maxsize=16384)
def role_of(name: str, attribute: str | None = None) -> str:
    """Return the role of an attribute, or of the element's text; "" if roles.toml gives none."""
    prefix, _, local = name.partition(":")
    if attribute is None:
        places = [name, f"*:{local}", f"{prefix}:*"]
    else:
        places = [f"{name}@{attribute}", f"*:{local}@{attribute}", f"*@{attribute}"]
    return next((_ROLES[place] for place in places if place in _ROLES), "")


def is_setting(value: str) -> bool:
    """Say whether a value is a number, an id, a date, a cell's address or keywords."""
    return (
        value in _KEYWORDS or bool(_SETTING.fullmatch(value)) or _KEYWORDS.issuperset(value.split())
    )


def sibling_tag(element: Element, local: str) -> str:
    """Return the tag or attribute key of that name in the element's own namespace."""
    return f"{element.tag.partition('}')[0]}}}{local}"


def word_value(element: Element | None, attribute: str = "val") -> str:
    """Return an attribute of a Word element, which has the element's namespace."""
    return "" if element is None else str(element.get(sibling_tag(element, attribute), ""))
