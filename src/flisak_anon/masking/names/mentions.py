"""Other mentions of the names that were found, in any case, but not words that look the same."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations, product

from flisak_anon.languages.morphology import (
    is_particle,
    is_unaccented_everyday_name,
    lemmas,
    look_up,
    opening,
    unaccented,
)
from flisak_anon.languages.packs import has_surname_ending, phrases
from flisak_anon.masking.names.grouping import group
from flisak_anon.masking.names.vetoes import JOB_TITLE, patron_at
from flisak_anon.masking.names.words import (
    Words,
    is_mostly_a_first_name,
    is_only_everyday,
    is_title,
)

_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_SENTENCE_GOES_ON = re.compile(r"[,;)]? \(?|[/_-]")  # a gap, such as ", ", that opens no sentence
_OPENING = 4  # The first letters of a name, which all but the shortest keep when inflected.
_WORDS_CACHED = 2**14
_MOST_WORDS_JOINED = 4
# With a shorter surname, an initial too often makes an ordinary word: S. Kot and "skot".
_SHORTEST_WITH_INITIAL = 5


class NameIndex:
    """The words of some people's names, and the logins and folder names made from them.

    The dictionary is slow, so a name waits unread until a text has a word that resembles it.
    """

    def __init__(self) -> None:
        self.certain: set[str] = set()
        """The words, as written, of names that a label vouches for, such as a sender's."""
        self._words_by_stem: dict[str, set[str]] = {}
        self._names_by_opening: dict[str, set[tuple[str, ...]]] = {}
        self._lemmas: set[str] = set()
        self._spellings: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._words_by_stem)

    def add(self, name: str, *, is_certain: bool = False) -> None:
        """Add a name. `is_certain` says that a label vouches for it."""
        words = tuple(filter(_is_distinctive, _NAME_WORD.findall(name)))
        for word in words:
            letters = opening(word[:_OPENING])
            # The shorter a name, the sooner inflection changes it: Ola and Oli, Orzeł and Orła.
            for stem in {letters[: max(len(word) - 3, least)] for least in (2, 3)}:
                self._words_by_stem.setdefault(stem, set()).add(word)
            if 1 < len(words) <= _MOST_WORDS_JOINED:
                self._names_by_opening.setdefault(letters, set()).add(words)
        if is_certain:
            self.certain.update(words)

    def forms_among(self, words: set[str]) -> set[str]:
        """Return those of the words that are an inflected form of a name here."""
        stems = self._words_by_stem.keys()
        alike = [word for word in words if not stems.isdisjoint(_stems(word))]
        for word in alike:
            for stem in _stems(word):
                while self._words_by_stem.get(stem):
                    found = lemmas(self._words_by_stem[stem].pop())
                    self._lemmas.update(lemma for lemma in found if len(lemma) > 2)
        return {word for word in alike if not self._lemmas.isdisjoint(lemmas(word))}

    def spellings_among(self, words: set[str]) -> set[str]:
        """Return those of the words that run a name here together: JablonskaM, annanowak."""
        openings = self._names_by_opening.keys()
        alike = [word for word in words if not openings.isdisjoint(_inner_openings(word))]
        for word in alike:
            for letters in _inner_openings(word):
                while self._names_by_opening.get(letters):
                    self._spellings.update(_run_together(self._names_by_opening[letters].pop()))
        spelt = (word for word in alike if unaccented(word.lower()) in self._spellings)
        return {word for word in spelt if not look_up(word).everyday}


@lru_cache(maxsize=_WORDS_CACHED)
def _is_distinctive(word: str) -> bool:
    return not (is_particle(word) or is_title(word))


@lru_cache(maxsize=_WORDS_CACHED)
def _stems(word: str) -> tuple[str, ...]:
    """Return the stems of the names that a word could be a form of."""
    if len(word) < 3:
        return ()
    letters = opening(word[:_OPENING])
    # Two letters match too many ordinary words, so only short or capitalised ones try them.
    is_likely = len(word) <= (4 if word.islower() else 8)
    return (letters, letters[:3], letters[:2]) if is_likely else (letters, letters[:3])


@lru_cache(maxsize=_WORDS_CACHED)
def _inner_openings(word: str) -> tuple[str, ...]:
    """Return the letters that could open a surname inside a login: "nowa" in "jannowak"."""
    letters = opening(word[: _OPENING + 3]) if len(word) > _SHORTEST_WITH_INITIAL else ""
    return tuple(letters[at : at + _OPENING] for at in range(len(letters) - _OPENING + 1))


def _run_together(name: tuple[str, ...]) -> Iterator[str]:
    """Yield the unaccented logins that a name gives, both as written and in the nominative."""
    forms = [
        {unaccented(word.lower()), *(unaccented(one.lemma) for one in look_up(word).readings)}
        for word in name
    ]
    for ones, others in permutations(forms, 2):
        for one, other in product(ones, others):
            yield one + other
            if len(one) >= _SHORTEST_WITH_INITIAL:
                yield from (one + other[0], other[0] + one, other[:2] + one)


def found_names(words: Words, threshold: float) -> dict[str, bool]:
    """Return each name as it is written, and whether it is sure enough to be hidden everywhere.

    The model is sure of a name that scores at least halfway from `threshold` to 1.
    """
    is_sure: dict[str, bool] = {}
    for run in group(words):
        name = words.text[words.starts[run[0]] : words.ends[run[-1]]]
        if not is_sure.get(name) and words.is_person(run[0]):
            is_sure[name] = _is_sure(words, run, (1 + threshold) / 2)
    return is_sure


def _is_sure(words: Words, run: range, least_score: float) -> bool:
    for index in run:
        word, (_, score, reason) = words[index], words.tags[index]
        if reason != "model" or has_surname_ending(word) or words.follows_title(index):
            return True
        if score >= least_score and (len(run) > 1 or not is_only_everyday(word)):
            return True
    return any(is_mostly_a_first_name(words[index]) for index in run)


def add_mentions(
    words: Words, indexes: Sequence[NameIndex], unsure: NameIndex, threshold: float
) -> None:
    """Tag each word that is a form of a known name and is used as one.

    A word that may be an ordinary one must score over `threshold`, or stand beside a name. Such
    are an everyday word that opens a sentence, and most forms of the `unsure` names.
    """
    untagged = words.written.copy()
    for at in words.tags:
        untagged[at] = ""
    free = set(untagged)
    forms = set().union(*(index.forms_among(free) for index in indexes))
    spellings = set().union(*(index.spellings_among(free - forms) for index in indexes))
    weak = unsure.forms_among(free - forms - spellings) if unsure else set()
    known = forms | spellings | weak
    doubtful: dict[int, None] = {}
    for at in [at for at, word in enumerate(words.written) if word in known] if known else ():
        word = words[at]
        # Its place under a signature is weak evidence against a word that is a name elsewhere.
        if at in words.vetoed and words.vetoed[at][2] == JOB_TITLE and word not in weak:
            words.tags[at] = words.vetoed.pop(at)[0]
        if not words.is_free(at) or _names_a_thing(words, at):
            continue
        # A sender's own name outranks the model's guess that it is a street.
        is_certain = word in spellings or any(word in index.certain for index in indexes)
        if words.is_something_else(at) and not is_certain:
            continue
        may_be_ordinary = word in weak and (word.islower() or look_up(word).everyday)
        is_name = word in spellings or (not may_be_ordinary and _is_used_as_name(words, at))
        if is_name or words.person_score(at) > threshold:
            words.add_person(at, continues=words.is_person(at - 1) and words.gap(at) != ", ")
        else:
            doubtful[at] = None
    _add_doubtful_pairs(words, doubtful)


def _add_doubtful_pairs(words: Words, doubtful: dict[int, None]) -> None:
    """Tag the doubtful words that make a full name with their neighbour: "Wilk Marek"."""
    for at in doubtful:
        if any(
            (words.is_person(beside) or beside in doubtful) and _make_one_name(words, at, beside)
            for beside in (at - 1, at + 1)
        ):
            words.add_person(at, continues=words.is_person(at - 1) and words.gap(at) != ", ")
        elif words[at][0].isupper():
            words.doubts[at] = "everyday word"


def _names_a_thing(words: Words, index: int) -> bool:
    """Say whether a word is a month, or stands in the name of a street, a school or a company."""
    if words[index].lower() in phrases("months") and any(
        words[beside].isdigit() and words.gap(max(index, beside)) in (" ", "-")
        for beside in (index - 1, index + 1)
    ):
        return True
    if words.gap(index + 1) == " " and words.phrase_at(index + 1, "legal_forms"):
        return not words.is_person(index - 1)
    return any(index in patron_at(words, first) for first in range(max(index - 2, 0), index + 1))


def _is_used_as_name(words: Words, index: int) -> bool:
    word, gap = words[index], words.gap(index)
    entry = look_up(word)
    if is_title(word):
        return False
    if not entry.everyday and not (word.islower() and is_unaccented_everyday_name(word)):
        # A short unknown word in small letters may be English, and match by its ending alone.
        return not word[0].islower() or len(word) > 4 or bool(entry.readings)
    if words.follows_title(index):
        return True
    if word[0].islower():
        return "_" in (gap, words.gap(index + 1))
    if has_surname_ending(word) or is_mostly_a_first_name(word):
        return True
    if _SENTENCE_GOES_ON.fullmatch(gap):
        return not (word.isupper() and words[index - 1].isupper())
    # A capital that opens a sentence tells nothing, unless the word stands alone.
    after = words.gap(index + 1)
    return "\n" in after or "\t" in after or after[:1] in (";", ":", "|", "_")


def _make_one_name(words: Words, index: int, beside: int) -> bool:
    gap = words.gap(max(index, beside))
    if gap == "\n" and words.is_person(2 * beside - index):  # That name is complete already.
        return False
    return gap in (" ", ".", "-", "\n") and words[index][0].isupper() == words[beside][0].isupper()
