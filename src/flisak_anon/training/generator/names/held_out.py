"""The tenth of surnames that training never sees."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from flisak_anon.languages.pl.morphology.grammar import Split

_ONE_IN = 10
# What differs within a family: the "i" of kowalski, the "a" of kowalska, the "ova" of novakova.
_ENDING = re.compile(r"(?<=..)(o[vw])?[aeiouy]*$")


def is_held_out(surname: str) -> bool:
    """Say whether a surname, or a part of a double-barrelled one, is kept out of training."""
    return any(_parts_held_out(surname))


def belongs_to(surname: str, split: Split) -> bool:
    """Say whether a split may use a surname. A half held-out double name belongs to none."""
    return not is_held_out(surname) if split == "train" else all(_parts_held_out(surname))


@lru_cache(maxsize=1 << 16)
def _parts_held_out(surname: str) -> tuple[bool, ...]:
    digests = (hashlib.sha256(_family_key(part).encode()).digest() for part in surname.split("-"))
    return tuple(int.from_bytes(digest[:8]) % _ONE_IN == 0 for digest in digests)


def _family_key(surname: str) -> str:
    """Return what Kowalski, KOWALSKA and their spellings without Polish letters share."""
    last_word = surname.strip().rpartition(" ")[2].casefold().replace("ł", "l")
    letters = unicodedata.normalize("NFKD", last_word)
    plain = "".join(letter for letter in letters if letter.isalpha())
    # Havlíček must match Havlíčková, which drops its e.
    return re.sub("ek$", "k", _ENDING.sub("", plain, count=1))
