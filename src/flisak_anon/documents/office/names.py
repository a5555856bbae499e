"""Names that must stay distinct, and be masked alike wherever something refers to them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.formats.joined_words import may_hold_name
from flisak_anon.documents.formats.values import read_value
from flisak_anon.documents.office.escapes import IDENTIFIER, TEXT, in_identifier, shortened
from flisak_anon.masking.field_labels import is_bare_label
from flisak_anon.masking.placeholders.syntax import without_tags

# Names that programs make up. Their long numbers look like phones: _Toc467647605, _xlnm.Print_Area.
_GENERATED = re.compile(
    r"(?:_+(?:Toc|Ref|Hlk|Hlt|RefHeading_+Toc|RefHeading|RefNumPara|Fieldmark|DdeLink)|move"
    r"|OLE_LINK|DefaultPlaceholder)[\d_-]++|_GoBack|_top|_xlnm\.[A-Za-z_]{1,20}|[\dA-F]{32}"
    r"|Z_[\dA-F_]{36}_\.wvu\.[A-Za-z]{1,12}"
)
_NUMBERED = re.compile(r"[^\W\d_]+\d{1,3}")  # Sheet1, Arkusz2, Column3
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:\\/?*]")


@dataclass(frozen=True)
class NameRules:
    """How one kind of name is read, and what Office allows it to be."""

    read: Callable[[Draft, str, str], Render]
    """Takes the name and a label."""
    longest: int = 255
    suffix: str = " ({})"
    """Tells apart the names that were masked alike."""


class UniqueNames:
    """The names of one kind, such as the sheets of a workbook. Office ignores their letter case."""

    def __init__(self, draft: Draft, rules: NameRules) -> None:
        self._draft = draft
        self._rules = rules
        self._suffix = re.compile(re.escape(rules.suffix).replace(r"\{\}", r"\d{1,7}") + r"\Z")
        self._renders: dict[str, Render] = {}
        self._by_folded: dict[str, str] = {}
        self._final: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._by_folded

    def define(self, name: str, label: str = "") -> Render:
        """Read a name, once however often it is given."""
        if name not in self._renders:
            self._renders[name] = self._read(name, label)
            self._by_folded.setdefault(name.casefold(), name)
        return lambda: self._finished()[name]

    def refer(self, name: str) -> Render:
        """Read a reference, which may differ in letter case from the name that it refers to."""
        defined = name if name in self._renders else self._by_folded.get(name.casefold(), name)
        render = self.define(defined)
        return lambda: name if (new := render()) == defined else new

    def _finished(self) -> dict[str, str]:
        if self._final:
            return self._final
        edited = {name: render() for name, render in self._renders.items()}
        taken = {name.casefold() for name, new in edited.items() if new == name}
        uses: Counter[str] = Counter()
        longest = self._rules.longest
        for name, new in edited.items():
            if new != name:
                stem = new = shortened(new, longest)
                while new.casefold() in taken:
                    uses[stem] += 1
                    suffix = self._rules.suffix.format(uses[stem] + 1)
                    new = shortened(stem, longest - len(suffix)) + suffix
                taken.add(new.casefold())
            self._final[name] = new
        return self._final

    def _read(self, name: str, label: str) -> Render:
        stem = self._suffix.sub("", name)
        if not self._draft.restoring or stem == name or stem not in self._renders:
            return self._rules.read(self._draft, name, label)
        # Masking added this suffix, and the mapping knows the name without it.
        render = self._rules.read(self._draft, stem, label)
        return lambda: name if (restored := render()) == stem else restored


def _read_title(
    draft: Draft, name: str, _: str, write: Callable[[str], str] = without_tags
) -> Render:
    if is_bare_label(name):
        return lambda: name
    is_run_together = "_x0" not in name and "_" in name and not draft.restoring
    read = may_hold_name if _NUMBERED.fullmatch(name) else True
    return draft.text(name, IDENTIFIER if is_run_together else TEXT, write, read=read)


def _read_sheet_name(draft: Draft, name: str, label: str) -> Render:
    return _read_title(draft, name, label, _in_sheet_name)


def _in_sheet_name(text: str) -> str:
    return _NOT_IN_SHEET_NAME.sub(" ", without_tags(text))


def _read_identifier(draft: Draft, name: str, _: str) -> Render:
    if _GENERATED.fullmatch(name):
        return lambda: name
    return draft.text(name, IDENTIFIER, in_identifier, read=may_hold_name)


def _read_style(draft: Draft, name: str, _: str) -> Render:
    return draft.text(name, IDENTIFIER, in_identifier, read=False)


def _read_property_name(draft: Draft, name: str, _: str) -> Render:
    return draft.text(name, IDENTIFIER, read=may_hold_name)


PIVOT_ITEM = NameRules(read_value, longest=32_767)
NAME_RULES = {
    "sheet_name": NameRules(_read_sheet_name, longest=31),
    "column_name": NameRules(_read_title),
    "range_name": NameRules(_read_identifier, suffix="_{}"),
    "bookmark": NameRules(_read_identifier, longest=40, suffix="_{}"),
    "property_name": NameRules(_read_property_name),
    "style": NameRules(_read_style, longest=253, suffix="_{}"),
}
"""The rules for each kind of name, by its role in roles.toml."""
