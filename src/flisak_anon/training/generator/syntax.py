"""The template language. docs/generator.md has the table of its slots."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

# An escape such as "\n", a brace, a bar, or a run of other text.
_TOKEN = re.compile(r"\\.|[{}|]|[^\\{}|]+")
# The "a?" of {a?he|she}.
_AGREEMENT = re.compile(r"([a-z])\?")
# The "@org_company " of {@org_company Acme}.
_ENTITY = re.compile(r"@(\w+) ")
_ESCAPES = {"n": "\n", "t": "\t", "s": " "}


@dataclass(frozen=True, slots=True)
class Slot:
    """`{name.option.option}`: a person, an entry of a pool, or a made-up value."""

    name: str
    options: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Choice:
    """`{one|other}` at random, or `{a?male|female}` by the sex of the person in `role`."""

    branches: tuple["Template", ...]
    role: str | None = None


@dataclass(frozen=True, slots=True)
class Entity:
    """`{@org_company Some Name}`: text written out in the template, with its KPWr category."""

    category: str
    content: "Template"


Template: TypeAlias = tuple[str | Slot | Choice | Entity, ...]


@cache
def parse(source: str) -> Template:
    """Parse one template. A malformed one is a fault of the package, so it raises ValueError."""
    # A stack of the open braces. Each holds its branches, and each branch its nodes.
    groups: list[list[list[str | Slot | Choice | Entity]]] = [[[]]]
    for token in _TOKEN.findall(source):
        if token == "{":
            groups.append([[]])
        elif token == "|" and len(groups) > 1:
            groups[-1].append([])
        elif token == "}":
            if len(groups) == 1:
                raise ValueError(f"unopened brace in {source!r}")
            group = _group([tuple(branch) for branch in groups.pop()], source)
            groups[-1][-1].append(group)
        else:
            escaped = token.startswith("\\")
            groups[-1][-1].append(_ESCAPES.get(token[1], token[1]) if escaped else token)
    if len(groups) > 1:
        raise ValueError(f"unclosed brace in {source!r}")
    return tuple(groups[0][0])


def _group(branches: list[Template], source: str) -> Slot | Choice | Entity:
    head = branches[0][0] if branches[0] and isinstance(branches[0][0], str) else ""
    if marker := _AGREEMENT.match(head) or _ENTITY.match(head):
        branches[0] = (head[marker.end() :], *branches[0][1:])
        if marker.re is _ENTITY:
            return Entity(marker[1], (Choice(tuple(branches)),))
        if len(branches) != 2:
            raise ValueError(f"an agreement takes a male and a female form in {source!r}")
        return Choice(tuple(branches), marker[1])
    if len(branches) > 1:
        return Choice(tuple(branches))
    if branches[0] != (head,):
        raise ValueError(f"malformed slot in {source!r}")
    name, *options = head.split(".")
    return Slot(name, tuple(options))
