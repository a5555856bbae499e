"""What the dictionary can tell of names in links, keys and file names, which have no grammar."""

import re

from flisak_anon.languages.morphology import look_up
from flisak_anon.languages.vocabulary import has_surname_ending, phrases

_WORD = re.compile(r"[^\W\d_]{3,}")
_LOWER_CASE_WORD = re.compile(r"(?<![\w@.+-])[a-ząćęłńóśźż]{3,}(?![\w@.+-])")
_CAPITALISED_PAIR = re.compile(r"\b[A-ZĆŁŚŹŻ][^\W\d_]++ [A-ZĆŁŚŹŻ][^\W\d_]")


def _is_name(word: str) -> bool:
    entry = look_up(word)
    if not entry.readings or word.lower() in phrases("rarely_names"):
        return False
    return entry.first_name or not entry.everyday or has_surname_ending(word)


def with_capitals(words: str) -> str:
    """Write "cv jan mróz" as "cv Jan Mróz": lower case there is no sign of a common word."""
    first_name_end = -2

    def recased(word: re.Match[str]) -> str:
        nonlocal first_name_end
        entry = look_up(word[0])
        if not _is_name(word[0]) and not (entry.readings and word.start() == first_name_end + 1):
            return word[0]
        if entry.first_name:
            first_name_end = word.end()
        return word[0].capitalize()

    return _LOWER_CASE_WORD.sub(recased, words)


def may_hold_name(words: str) -> bool:
    """Say whether such words are worth the model's time, and its false alarms."""
    has_dictionary = bool(look_up("Jan").readings)
    if not has_dictionary or _CAPITALISED_PAIR.search(words):
        return True
    return any(map(_is_name, _WORD.findall(words)))
