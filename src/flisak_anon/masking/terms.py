"""The always-hide and never-hide lists."""

import re
from collections.abc import Iterable, Iterator

from flisak_anon.languages.morphology import lemmas
from flisak_anon.masking.findings import Finding, merge_overlaps, outside
from flisak_anon.masking.kinds import CUSTOM, MODEL_KINDS, PATTERN_KINDS
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, comparable
from flisak_anon.masking.view import normalise

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_END = ""

_Node = dict[str, "_Node"]


class _Terms:
    """Finds terms as whole words, in any letter case and spacing, however long the list."""

    def __init__(self, terms: Iterable[str], *, inflected: bool) -> None:
        self._root: _Node = {}
        self._forms: dict[str, set[str]] = {}  # a lemma, and the listed words that have it
        for term in terms:
            node = self._root
            for token in _TOKEN.findall(normalise(term).text):
                node = node.setdefault(token.casefold(), {})
                if inflected and len(token) > 2 and token[0].isupper():
                    for lemma in lemmas(token):
                        self._forms.setdefault(lemma, set()).add(token.casefold())
            node[_END] = {}

    def find(self, text: str) -> Iterator[Finding]:
        """Yield every match; they may overlap."""
        under_way: list[tuple[int, _Node]] = []
        for token in _TOKEN.finditer(text) if self._root else ():
            keys = self._keys(token.group())
            under_way = [
                (start, node[key])
                for start, node in [*under_way, (token.start(), self._root)]
                for key in keys
                if key in node
            ]
            yield from (Finding(at, token.end(), CUSTOM) for at, node in under_way if _END in node)

    def _keys(self, token: str) -> set[str]:
        keys = {token.casefold()}
        if self._forms and token[0].isupper():
            keys.update(*(self._forms.get(lemma, ()) for lemma in lemmas(token)))
        return keys


class TermLists:
    """Corrects findings by the user's two lists. Where they overlap, always-hide wins."""

    def __init__(self, always_hide: tuple[str, ...], never_hide: tuple[str, ...]) -> None:
        self._is_empty = not always_hide and not never_hide
        self._always = _Terms(always_hide, inflected=True)
        self._never = _Terms(never_hide, inflected=False)
        self._spared_values = {
            (kind, comparable(kind, normalise(term).text))
            for term in never_hide
            for kind in PATTERN_KINDS
        }

    def apply(self, text: str, findings: list[Finding]) -> list[Finding]:
        """Return the findings of a text without the never-hide terms and with the others."""
        if self._is_empty:
            return findings
        view = normalise(text)

        def located(terms: _Terms) -> list[Finding]:
            found = merge_overlaps(terms.find(view.text))
            return [
                Finding(*view.to_original(start, end), CUSTOM, 1.0, "list")
                for start, end, *_ in found
            ]

        spared = [found[:2] for found in located(self._never)]
        names = [found for found in findings if found.kind in MODEL_KINDS]
        untouched = set(names)
        kept = [
            part if part in untouched else part._replace(start=core.start(), end=core.end())
            for part in outside(names, spared)
            if (core := _CORE.search(text, part.start, part.end))
        ]
        # An identifier is spared only whole: "firma.pl" does not free half of an address.
        kept += [
            found
            for found in findings
            if found not in untouched and not self._is_spared(text, found)
        ]
        placeholders = [match.span() for match in PLACEHOLDER.finditer(text)]
        return merge_overlaps([*kept, *outside(located(self._always), placeholders)])

    def _is_spared(self, text: str, found: Finding) -> bool:
        value = comparable(found.kind, normalise(text[found.start : found.end]).text)
        return bool(value) and (found.kind, value) in self._spared_values
