"""What lists of names and counts of words say about a spelling.

Entries are found by a hash of their spelling, so the file holds no readable list of names.
"""

from array import array
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

# An entry's 32 bits hold a level for each list, in this many bits. A level is 0 if the list lacks
# the spelling, and otherwise higher the commoner the spelling is.
FIELDS = {
    "first_name_stem": 4, "surname_stem": 4, "in_lower_case": 4, "capitalised": 3, "place": 3,
    "first_name": 4, "surname": 4, "foreign_first_name": 3, "foreign_surname": 3,
}  # fmt: skip
_SHIFTS = dict(zip(FIELDS, accumulate(FIELDS.values(), initial=0), strict=False))
# So many of the first fields are also asked for after an ending has been cut off a word.
STEM_FIELDS = 5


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


def unpack(entry: int) -> list[int]:
    """Return an entry's levels, in the order of `FIELDS`."""
    return [(entry >> _SHIFTS[field]) % 2**bits for field, bits in FIELDS.items()]


def pack(levels: Mapping[str, Mapping[str, int]]) -> NDArray[np.uint32]:
    """Return the table for a `Lexicon`, given each field's level of each spelling."""
    entries: dict[int, int] = {}
    for field, by_spelling in levels.items():
        largest = 2 ** FIELDS[field] - 1
        for spelling, level in by_spelling.items():
            key = crc32(spelling.encode())
            entries[key] = entries.get(key, 0) | min(level, largest) << _SHIFTS[field]
    return np.array(sorted(entries.items()), dtype=np.uint32).reshape(-1, 2).T.copy()
