"""Other mentions of the names that were found, in any case, but not words that look the same."""

import re
from collections.abc import Sequence

from flisak_anon.languages.morphology import lemmas, look_up, opening
from flisak_anon.masking.names.grouping import names_a_thing
from flisak_anon.masking.names.vocabulary import (
    EVERYDAY_ENGLISH,
    EVERYDAY_POLISH,
    MONTHS,
    PARTICLES,
    introduces_name,
    is_title,
)
from flisak_anon.masking.names.words import Words

_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_SENTENCE_GOES_ON = re.compile(r"[,;)]? \(?|[/_-]")
_ADJECTIVAL = re.compile(r"(?:sk|ck|dzk)(?:i|a|ą|iego|iemu|im|iej)\Z", re.IGNORECASE)


class NameIndex:
    """The words of some people's names. Only words that open alike are looked up."""

    def __init__(self) -> None:
        self._lemmas: set[str] = set()
        self._unresolved: dict[str, set[str]] = {}  # by opening; emptied into the lemmas

    def __bool__(self) -> bool:
        return bool(self._unresolved)

    def add(self, name: str) -> None:
        """Learn each word of a name."""
        for word in _NAME_WORD.findall(name):
            if word.lower() not in PARTICLES and not is_title(word):
                # A short name may change its third letter: Ola and Oli, Orzeł and Orła.
                letters = opening(word[: 2 if len(word) < 6 else 3])
                self._unresolved.setdefault(letters, set()).add(word)

    def select(self, words: set[str]) -> set[str]:
        """Return those of the words that are a form of a name here."""
        alike = set()
        for word in words:
            for letters in (opening(word[:2]), opening(word[:3])):
                if (names := self._unresolved.get(letters)) is not None:
                    alike.add(word)
                    while names:
                        self._lemmas.update(one for one in lemmas(names.pop()) if len(one) > 2)
        return {word for word in alike if not self._lemmas.isdisjoint(lemmas(word))}


def add_mentions(words: Words, indexes: Sequence[NameIndex], threshold: float) -> None:
    """Tag each word that is a form of a known name and is used as one."""
    indexes = [index for index in indexes if index]
    if not indexes:
        return
    untagged = {
        word for at, word in enumerate(words.written) if len(word) > 2 and at not in words.tags
    }
    known = set().union(*(index.select(untagged) for index in indexes))
    doubtful: dict[int, None] = {}
    for index, word in enumerate(words.written if known else ()):
        if word not in known or index in words.tags:
            continue
        if words.is_something_else(index) or names_a_thing(words, index) or _is_month(words, index):
            continue
        if _is_used_as_name(words, index) or words.person_score(index) > threshold:
            words.add_person(index, continues=words.is_person(index - 1))
        else:
            doubtful[index] = None
    for index in doubtful:
        if any(
            (words.is_person(beside) or beside in doubtful) and _make_one_name(words, index, beside)
            for beside in (index - 1, index + 1)
        ):
            words.add_person(index, continues=words.is_person(index - 1))


def _is_month(words: Words, index: int) -> bool:
    after_day = words[index - 1].isdigit() and words.gap(index) in (" ", "-")
    before_number = words[index + 1].isdigit() and words.gap(index + 1) in (" ", "-")
    return words[index].lower() in MONTHS and (after_day or before_number)


def _is_used_as_name(words: Words, index: int) -> bool:
    word, before, gap = words[index], words[index - 1], words.gap(index)
    entry = look_up(word)
    if not entry.everyday:
        # A short unknown word in lower case may be English, and match by its ending alone.
        return word[0].isupper() or len(word) > 4 or bool(entry.readings)
    if gap in (" ", ". ") and introduces_name(before) and (gap == " " or before[:3] != "pan"):
        return True
    if word[0].islower():
        return "_" in (gap, words.gap(index + 1))
    if _ADJECTIVAL.search(word) or _is_mostly_a_first_name(word):
        return True
    if _SENTENCE_GOES_ON.fullmatch(gap):
        return not (word.isupper() and before.isupper())
    # A capital that opens a sentence tells nothing, unless the word stands alone.
    after = words.gap(index + 1)
    return "\n" in after or "\t" in after or after[:1] in (";", ":", "|", "_")


def _is_mostly_a_first_name(word: str) -> bool:
    """Tell Marek, which is only by chance also "of brands", from Róża and Will."""
    word = word.lower()
    is_given = any(one.first_name and one.lemma == word for one in look_up(word).readings)
    return is_given and word not in EVERYDAY_POLISH and word not in EVERYDAY_ENGLISH


def _make_one_name(words: Words, index: int, beside: int) -> bool:
    gap = words.gap(max(index, beside))
    if gap == "\n" and words.is_person(2 * beside - index):  # that name is complete already
        return False
    return gap in (" ", ".", "-", "\n") and words[index][0].isupper() == words[beside][0].isupper()
