"""What one word can be as a name, asked of the packs that are written in its alphabet.

This is how masking and restoring reach a pack's morphology. A pack's `morphology.toml` holds
the data; see `endings.py` for its table of case endings and `government.py` for its titles.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from flisak_anon.languages.endings import Morphology
from flisak_anon.languages.grammar import Entry, Reading
from flisak_anon.languages.packs import pack_folders, read_tables

LONGEST_WORD = 40
_WORDS_CACHED = 2**15
# These letters have no decomposition in Unicode, so they keep their stroke under NFD.
_WITHOUT_STROKE = str.maketrans("łđø", "ldo")


def tables() -> dict[str, dict[str, Any]]:
    """Return the `morphology.toml` of every pack that has one, by language code."""
    return read_tables("morphology")


@cache
def _morphologies() -> tuple[Morphology, ...]:
    found = []
    for code, table in tables().items():
        if "endings" in table:
            has_code = (pack_folders()[code] / "morphology").is_dir()
            module = import_module(f"{__package__}.{code}.morphology") if has_code else None
            found.append(getattr(module, "MORPHOLOGY_CLASS", Morphology)(table["endings"]))
    return tuple(found)


def morphologies_of(word: str) -> tuple[Morphology, ...]:
    """Return the morphologies that could read a lower-case word. Cyrillic has two."""
    return _morphologies_with(word[-1:])  # A case ending is in the alphabet of its language.


@lru_cache(maxsize=1024)
def _morphologies_with(letter: str) -> tuple[Morphology, ...]:
    return tuple(morphology for morphology in _morphologies() if morphology.alphabet.match(letter))


@cache
def _listed(key: str, language: str | None = None) -> frozenset[str]:
    chosen = (table for code, table in tables().items() if language in (None, code))
    return frozenset(word for table in chosen for word in table.get(key, "").split())


def is_particle(word: str) -> bool:
    """Say whether a word only leads into a surname, as "van" and "de" do."""
    return word.lower() in _listed("particles")


def is_everyday_name(word: str, language: str | None = None) -> bool:
    """Say whether a pack lists a name as being an ordinary word too: Róża, Will."""
    return word.lower() in _listed("everyday_names", language)


def is_unaccented_everyday_name(word: str) -> bool:
    """Say whether a word is a form of such a name, typed without its accents: "piatku"."""
    return not _accented_everyday_names().isdisjoint(lemmas(word))


@cache
def _accented_everyday_names() -> frozenset[str]:
    return frozenset(unaccented(name) for name in _listed("everyday_names") if not name.isascii())


def is_first_name(word: str) -> bool:
    """Say whether a dictionary or a pack's list of names has a word as a form of a first name."""
    return len(word) <= LONGEST_WORD and any(
        reading.first_name for reading in listed_readings(word.lower())
    )


def look_up(word: str) -> Entry:
    """Return the dictionary's entry, whatever the word's letter case."""
    return _look_up(word.lower()) if len(word) <= LONGEST_WORD and word.isalpha() else Entry()


@lru_cache(maxsize=_WORDS_CACHED)
def _look_up(word: str) -> Entry:
    entries = (morphology.look_up(word) for morphology in morphologies_of(word))
    entry = next((entry for entry in entries if any(entry)), Entry())
    return entry._replace(everyday=True) if is_everyday_name(word) else entry


def has_dictionary() -> bool:
    """Say whether any pack's dictionary is installed. Without one, names are read by ending."""
    return any(morphology.has_dictionary() for morphology in _morphologies())


@lru_cache(maxsize=_WORDS_CACHED // 8)
def listed_readings(word: str) -> tuple[Reading, ...]:
    """Return the readings of a lower-case word in the packs' dictionaries and lists of names."""
    return tuple(one for pack in morphologies_of(word) for one in pack.listed_readings(word))


@lru_cache(maxsize=_WORDS_CACHED // 8)
def guesses(word: str) -> tuple[Reading, ...]:
    """Return the readings that a lower-case word's ending allows, the likeliest first."""
    return tuple(dict.fromkeys(one for pack in morphologies_of(word) for one in pack.guess(word)))


def lemmas(word: str) -> frozenset[str]:
    """Return what all forms of a name share: its possible nominatives, without accents or sex."""
    return _lemmas(word.lower()) if len(word) <= LONGEST_WORD else frozenset([word.lower()])


@lru_cache(maxsize=_WORDS_CACHED)
def _lemmas(word: str) -> frozenset[str]:
    entry = look_up(word)
    found = {word, *entry.plural_of, *(one.lemma for one in entry.readings or guesses(word))}
    for morphology in morphologies_of(word):
        found = set(map(morphology.family_form, found))
    return frozenset(map(unaccented, found))


def unaccented(word: str) -> str:
    """Return a lower-case word as it is typed in a file name."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.translate(_WITHOUT_STROKE))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _alternations() -> dict[int, str]:
    pairs = (pair for table in tables().values() for pair in table.get("alternations", {}).items())
    return {ord(letter): other for letter, other in pairs}


@lru_cache(maxsize=4096)
def opening(letters: str) -> str:
    """Return a word's first letters in the form that inflection keeps: Dąb and Dęba agree."""
    return unaccented(letters.lower().translate(_alternations()))


@cache
def _signs_of(*, english: bool) -> re.Pattern[str]:
    signs = (
        table["signs"]
        for code, table in tables().items()
        if "signs" in table and (code == "en") == english
    )
    return re.compile("|".join(signs))


def is_english(text: str) -> bool:
    """Say whether a text is English, where Annie is herself and not a form of Anna."""
    text = text.lower()
    return bool(_signs_of(english=True).search(text)) and not _signs_of(english=False).search(text)


def has_signs_of(language: str, text: str) -> bool:
    """Say whether a text has a word or a letter that the pack lists as a sign of its language."""
    signs = tables().get(language, {}).get("signs")
    return bool(signs and re.search(signs, text.lower()))


def forget_words() -> None:
    """Empty the caches of recently seen words."""
    for cached in (_look_up, _lemmas, guesses, listed_readings):
        cached.cache_clear()
    for morphology in _morphologies():
        morphology.forget_words()
