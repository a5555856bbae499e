"""What one word can be: from morfeusz2 where it is installed and knows the word, else by ending."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flisak_anon.masking.names import endings
from flisak_anon.masking.names.vocabulary import EVERYDAY_ENGLISH, EVERYDAY_POLISH

LONGEST_WORD = 40
_WORDS_KEPT = 2**15
_OUT_OF_USE = re.compile(r"\b(?:daw|przest|arch|rzad|gwar|reg)\.")
_UNACCENTED = str.maketrans("ąćęłńóśźż", "acelnoszz")


class Reading(NamedTuple):
    """A word as the singular of a name. `sexes` holds "m", "f" or both."""

    lemma: str
    sexes: str
    cases: str
    first_name: bool = False


class Entry(NamedTuple):
    """What the dictionary says about a word."""

    readings: tuple[Reading, ...] = ()
    plural_of: tuple[str, ...] = ()
    everyday: bool = False
    place: bool = False
    first_name: bool = False


@cache
def _dictionary() -> Any:
    try:
        import morfeusz2
    except ImportError:  # it has no wheel for Linux on ARM
        return None
    return morfeusz2.Morfeusz(generate=False)


def look_up(word: str) -> Entry:
    """Return the dictionary's entry, whatever the word's letter case."""
    return _look_up(word.lower()) if len(word) <= LONGEST_WORD and word.isalpha() else Entry()


@lru_cache(maxsize=_WORDS_KEPT)
def _look_up(word: str) -> Entry:
    if (dictionary := _dictionary()) is None:
        everyday = any(guess.lemma in EVERYDAY_POLISH for guess in guesses(word))
        return Entry(everyday=everyday or word in EVERYDAY_ENGLISH)
    readings, plural_of = [], []
    everyday = place = False
    for _, _, (form, lemma, tag, classes, qualifiers) in dictionary.analyse(word.capitalize()):
        if len(form) != len(word) or tag == "ign":
            continue
        lemma = lemma.partition(":")[0]
        part, *grammar = tag.split(":")
        if part == "subst" and ("imię" in classes or "nazwisko" in classes):
            if "sg" in grammar[0]:
                sex, cases = "f" if grammar[2] == "f" else "m", grammar[1].replace(".", " ")
                readings.append(Reading(lemma.lower(), sex, cases, "imię" in classes))
            else:
                plural_of.append(lemma.lower())
        place |= "nazwa_geograficzna" in classes and "nom" in tag and "pl" not in grammar
        everyday = everyday or (lemma.islower() and not _OUT_OF_USE.search(",".join(qualifiers)))
    # Of Marek and Mark, or Kozioł and Kozieł, this order puts the usual one first.
    readings.sort(key=lambda reading: (len(reading.lemma), reading.lemma), reverse=True)
    first_name = any(reading.first_name for reading in readings)
    everyday |= word in EVERYDAY_ENGLISH
    return Entry(tuple(readings), tuple(plural_of), everyday, place, first_name)


def guesses(word: str) -> tuple[Reading, ...]:
    """Return the readings that a lower-case word's ending allows."""
    return tuple(Reading(*guess) for guess in endings.guess(word))


def lemmas(word: str) -> frozenset[str]:
    """Return what all forms of a name share: its possible nominatives, without accents or sex."""
    return _lemmas(word.lower()) if len(word) <= LONGEST_WORD else frozenset([word.lower()])


@lru_cache(maxsize=_WORDS_KEPT)
def _lemmas(word: str) -> frozenset[str]:
    entry = look_up(word)
    found = [
        word,
        *entry.plural_of,
        *(reading.lemma for reading in entry.readings or guesses(word)),
    ]
    masculine = (
        lemma[:-1] + "i" if lemma.endswith(("ska", "cka", "dzka")) else lemma for lemma in found
    )
    return frozenset(map(unaccented, masculine))


def unaccented(word: str) -> str:
    """Return a lower-case word as it is typed in a file name."""
    if word.isascii() or (word := word.translate(_UNACCENTED)).isascii():
        return word
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def opening(letters: str) -> str:
    """Return a word's first letters in the form that inflection keeps: Dąb and Dęba agree."""
    return unaccented(letters.lower().replace("ą", "ę"))


def forget_words() -> None:
    """Empty the caches of recently seen words."""
    _look_up.cache_clear()
    _lemmas.cache_clear()
