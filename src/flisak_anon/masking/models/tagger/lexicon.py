"""What lists of names and counts of words say about a spelling.

Entries are found by a hash of their spelling, so the file holds no readable list of names.
"""

from array import array
from bisect import bisect_left
from collections.abc import Mapping
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

# An entry has four bits for each: 0 if the list lacks the spelling, else more the commoner it is.
FIELDS = (
    "first_name_stem", "surname_stem", "in_lower_case", "capitalised",
    "first_name", "surname", "foreign_first_name", "foreign_surname",
)  # fmt: skip
LARGEST_LEVEL = 15
# What a word is asked for after an ending has been cut off it.
STEM_FIELDS = 4


class Lexicon:
    """`table` has two rows: the sorted hashes, and each entry's packed fields."""

    def __init__(self, table: NDArray[np.uint32]) -> None:
        # Bisecting an `array` is several times faster than asking numpy for one word.
        self._hashes, self._entries = (array("I", row.tobytes()) for row in table)

    def look_up(self, key: bytes) -> int:
        """Return the packed fields of a spelling, or 0 if no list has it."""
        wanted = crc32(key)
        index = bisect_left(self._hashes, wanted)
        is_there = index < len(self._hashes) and self._hashes[index] == wanted
        return self._entries[index] if is_there else 0


def pack(levels: Mapping[str, Mapping[str, int]]) -> NDArray[np.uint32]:
    """Return the table for a `Lexicon`, given each field's level of each spelling."""
    entries: dict[int, int] = {}
    for field, by_spelling in levels.items():
        shift = 4 * FIELDS.index(field)
        for spelling, level in by_spelling.items():
            key = crc32(spelling.encode())
            entries[key] = entries.get(key, 0) | min(level, LARGEST_LEVEL) << shift
    return np.array(sorted(entries.items()), dtype=np.uint32).reshape(-1, 2).T.copy()
