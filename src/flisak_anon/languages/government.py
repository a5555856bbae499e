"""What the words before a name say about its sex and case.

Grammars call this government: "dla" governs the genitive, and a name agrees with "panem".
The words come from the `[government]` table of each pack's `morphology.toml`.
"""

import re
from functools import cache
from typing import NamedTuple

from flisak_anon.languages.grammar import ALL_CASES, SEX_LETTERS, Cases, Sex, cases_of
from flisak_anon.languages.morphology import tables

REACH = 60
"""How many characters before a name are read."""
# The words that run up to the name, with no comma, colon or empty line among them. Full stops
# and Markdown's emphasis may stand between: "z dr. inż. **". The text is matched backwards.
_RUN_OF_WORDS = re.compile(r"(?:[*_]{0,3}[^\S\n]*+(?:\n\r?[^\S\n]*+)?\.?[^\W\d_]++){1,6}")
_WORD = re.compile(r"\.?[^\W\d_]+")  # a word read backwards: "rd" or ".rd" for "dr."
_LONGEST_PHRASE = 3  # words


class Agreement(NamedTuple):
    """The sex and the cases that a name may have at some place in a text."""

    sex: Sex | None = None
    cases: Cases = ALL_CASES


class _Words(NamedTuple):
    titles: dict[str, Agreement]
    prepositions: dict[str, Agreement]
    unchanging: frozenset[str]
    conjunctions: frozenset[str]
    only_inside_a_clause: frozenset[str]


@cache
def _words() -> _Words:
    packs = [table.get("government", {}) for table in tables().values()]

    def listed(key: str) -> frozenset[str]:
        return frozenset(word for pack in packs for word in pack.get(key, "").split())

    titles = {
        title: _read_title(grammar)
        for pack in packs
        for title, grammar in pack.get("titles", {}).items()
    }
    prepositions = {
        preposition: Agreement(cases=cases_of(cases))
        for pack in packs
        for cases, phrases in pack.get("prepositions", {}).items()
        for preposition in phrases
    }
    return _Words(titles, prepositions, *map(listed, _Words._fields[2:]))


def _read_title(grammar: str) -> Agreement:
    letter, _, rest = grammar.partition(" ")
    sex = SEX_LETTERS.get(letter)
    return Agreement(sex, cases_of(rest if sex else grammar) or ALL_CASES)


def is_conjunction(word: str) -> bool:
    """Say whether a word joins people into a list that one preposition governs."""
    return word in _words().conjunctions


def ends_clause(text: str, end: int) -> bool:
    """Say whether punctuation or the end of a line comes next."""
    return not text[end : end + 8].lstrip(" *_")[:1].isalnum()


def governed(text: str, start: int, end: int) -> Agreement:
    """Return what the titles and the preposition before `text[start:end]` require of a name."""
    known = _words()
    words = _words_before(text, start)
    sex, cases = None, ALL_CASES
    while words:
        if title := _pop_phrase(words, known.titles):
            # In "pana dyrektora Nowaka" both titles agree; if not, the nearer one counts.
            sex, cases = sex or title.sex, cases & title.cases or cases
        elif words[-1].rstrip(".") in known.unchanging:
            words.pop()
        else:
            break
    if words and words[-1] in known.only_inside_a_clause and ends_clause(text, end):
        return Agreement(sex, cases)
    preposition = _pop_phrase(words, known.prepositions)
    return Agreement(sex, (cases & preposition.cases or cases) if preposition else cases)


def _words_before(text: str, start: int) -> list[str]:
    backwards = text[max(0, start - REACH) : start][::-1].lower()
    run = _RUN_OF_WORDS.match(backwards)
    return [word[::-1] for word in reversed(_WORD.findall(run[0]))] if run else []


def _pop_phrase(words: list[str], phrases: dict[str, Agreement]) -> Agreement | None:
    """Take the longest of the phrases off the end of the words."""
    for length in range(min(_LONGEST_PHRASE, len(words)), 0, -1):
        phrase = " ".join(words[-length:])
        found = phrases.get(phrase)
        # "Mr." is an abbreviation, but the full stop of "Dziękuję panu." ends the sentence.
        if not found and (short := phrases.get(phrase.rstrip("."))) and short.cases == ALL_CASES:
            found = short
        if found:
            del words[-length:]
            return found
    return None
