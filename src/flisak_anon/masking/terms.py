"""The user's terms to hide, terms to leave and patterns, which outrank all other evidence."""

import re
from collections.abc import Iterable, Iterator

from flisak_anon.languages.morphology import lemmas
from flisak_anon.masking.findings import Bounds, Evidence, Finding, Veto, outside
from flisak_anon.masking.kinds import CUSTOM, MODEL_KINDS, PATTERN_KINDS
from flisak_anon.masking.options import Options
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER, comparable
from flisak_anon.masking.user_patterns import PatternSearch
from flisak_anon.masking.view import normalise

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")  # "K", "-" and "17" in "K-17"
_END = ""  # in the trie, the key under which the terms that end there are kept

_Node = dict[str, "_Node"]


class Terms:
    """A trie that finds terms as whole words, in any letter case and spacing.

    A word that is listed with a capital also matches its inflected forms.
    """

    def __init__(self, terms: Iterable[str]) -> None:
        self._root: _Node = {}
        self._by_lemma: dict[str, set[str]] = {}
        for term in terms:
            node = self._root
            for token in _TOKEN.findall(normalise(term).text):
                node = node.setdefault(token.casefold(), {})
                if len(token) > 2 and token[0].isupper():
                    for lemma in lemmas(token):
                        self._by_lemma.setdefault(lemma, set()).add(token.casefold())
            node.setdefault(_END, {})[term] = {}

    def find(self, text: str) -> Iterator[Bounds]:
        """Yield every match; they may overlap."""
        return iter(dict.fromkeys(bounds for bounds, _ in self.matches(text)))

    def matches(self, text: str) -> Iterator[tuple[Bounds, str]]:
        """Yield every match, with the term that it is of."""
        under_way: list[tuple[int, _Node]] = []
        for token in _TOKEN.finditer(text) if self._root else ():
            keys = self._listed_forms(token.group())
            under_way = [
                (start, node[key])
                for start, node in [*under_way, (token.start(), self._root)]
                for key in keys
                if key in node
            ]
            for start, node in under_way:
                for term in node.get(_END, ()):
                    yield (start, token.end()), term

    def _listed_forms(self, token: str) -> set[str]:
        forms = {token.casefold()}
        if self._by_lemma and token[0].isupper():
            forms.update(*(self._by_lemma.get(lemma, ()) for lemma in lemmas(token)))
        return forms


class UserLists:
    """The recogniser for `always_hide`, `never_hide` and `patterns`."""

    def __init__(self, options: Options) -> None:
        self._is_empty = not (options.always_hide or options.never_hide or options.patterns)
        self._patterns = options.patterns
        self._always = Terms(options.always_hide)
        self._never = Terms(options.never_hide)
        kinds = {*PATTERN_KINDS, *(kind for kind, _ in options.patterns)} - {CUSTOM}
        spared = [normalise(term).text for term in options.never_hide]
        self._spared_values = {(kind, comparable(kind, term)) for term in spared for kind in kinds}

    def add_to(self, document: Iterable[tuple[str, Evidence]]) -> None:
        """Add to the evidence about each text of one document."""
        if self._is_empty:
            return
        search = PatternSearch(self._patterns)
        for text, evidence in document:
            view = normalise(text)
            listed = [Finding(*at, CUSTOM, 1.0, "list") for at in self._always.find(view.text)]
            found = Evidence()
            found.add(Evidence([*listed, *search.find(view.text)]), view.to_original)
            if view.text != text:  # A pattern may be written for what the view leaves out.
                found.findings += search.find(text)
            literals = [match.span() for match in PLACEHOLDER.finditer(text)]
            evidence.findings += outside(found.findings, literals)

            for at in self._never.find(view.text):
                evidence.vetoes.append(
                    Veto(*view.to_original(*at), MODEL_KINDS, "list", "never_hide")
                )
            # An identifier is spared only whole: "firma.pl" does not free half of an address.
            evidence.vetoes += [
                Veto(one.start, one.end, (one.kind,), "list", "never_hide")
                for one in evidence.findings
                if self._is_spared(one.kind, text[one.start : one.end])
            ]

    def _is_spared(self, kind: str, value: str) -> bool:
        key = comparable(kind, normalise(value).text) if self._spared_values else ""
        return bool(key) and (kind, key) in self._spared_values
