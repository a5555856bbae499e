"""Turns a text into words, and each word into the row of numbers that the network reads.

A piece is a subword of XLM-R's vocabulary. A level, from 0 to 15, says how common a spelling is in
one of the lexicon's lists. A row is bytes: first the ids of the word's pieces and of its hashed
spellings, as int32, and then values from 0 to 255. Training and masking both call this module. A
trained model depends on every detail of it, so a change needs a new `FEATURES_VERSION`.
"""

import json
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from flisak_anon.bundle import layout
from flisak_anon.languages.pl.morphology.dictionary import has_dictionary
from flisak_anon.languages.pl.morphology.word_flags import FLAGS, word_flags
from flisak_anon.masking.models.classifier import Tokens
from flisak_anon.masking.models.tagger.lexicon import FIELDS, STEM_FIELDS, Lexicon, unpack
from flisak_anon.masking.models.tagger.pieces import Split, Vocabulary
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER

FEATURES_VERSION = 1
Rows = NDArray[np.uint8]

ON = 16  # The value of a flag that is set. The network divides every value by it.
_LARGEST_VALUE = 3 * ON
PIECES_KEPT = 4
# The first piece as written, then the pieces in lower case, then the pieces when capitalised.
PIECE_IDS = 1 + 2 * PIECES_KEPT
# The whole word, its first three letters, and its last two, three and four.
HASH_IDS = 5
_ID_BYTES = 4 * (PIECE_IDS + HASH_IDS)
_IDS = struct.Struct(f"<{PIECE_IDS + HASH_IDS}i")

_SHAPES = (
    "lower", "capitalised", "capitals", "mixed", "one capital", "one lower", "caseless",
    "digits", "punctuation", "line break", "placeholder",
)  # fmt: skip
_CONTEXT = (
    "opens the text", "ends the text", "follows a space", "also in lower case",
    "also capitalised inside a sentence", "text has no capitals", "text has no lower case",
)  # fmt: skip
_ENDING_LENGTHS = (1, 2, 3)
_GROUP_SIZES = {
    "shape": len(_SHAPES) + len(("length", "is Cyrillic", "has accents")),
    "pieces": 5,  # See `_piece_values`.
    "lexicon": len(FIELDS) + STEM_FIELDS * len(_ENDING_LENGTHS),
    # The flags, the lexicon's entry for a name's base form, and "there is no dictionary".
    "dictionary": len(FLAGS) + len(FIELDS) + 1,
    "context": len(_CONTEXT),
}
VALUES = sum(_GROUP_SIZES.values())
_GROUP_ENDS = np.cumsum(list(_GROUP_SIZES.values())).tolist()
# The columns of each group among the values, which training hides at random.
GROUPS = {
    name: slice(end - size, end)
    for (name, size), end in zip(_GROUP_SIZES.items(), _GROUP_ENDS, strict=True)
}

_ARABIC_MARKS = "\u064b-\u065f\u0670"  # short vowels, which `\w` does not match
_WITHOUT_MARKS = re.compile(f"[{_ARABIC_MARKS}\u0640]")
# A word is a placeholder, a run of letters, of digits or of line breaks, a divider such as "-----",
# or any other character but a space.
_WORD = re.compile(
    rf"([^\W\d_]++(?:[{_ARABIC_MARKS}]++[^\W\d_]*+)*+|\d++|\n++|{PLACEHOLDER.pattern}"
    r"|[-_=.*]{3,}+|[^ ])"
)
_LONGEST_WORD, _ENDING_KEPT = 32, 8
_END_OF_LATIN = "\u0250"
_WORDS_CACHED = 2**16
_SHAPE_VALUES = {shape: bytes(ON * (shape == other) for other in _SHAPES) for shape in _SHAPES}


class Featuriser:
    """Holds the tables that features come from, and a bounded cache of the words it has met."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        lexicon: Lexicon,
        plain_letters: dict[str, str],
        *,
        use_dictionary: bool = True,
        words_cached: int = _WORDS_CACHED,
    ) -> None:
        """`plain_letters` spells accented and Cyrillic letters in plain Latin ones."""
        self._vocabulary, self._lexicon = vocabulary, lexicon
        self._plain_letters = str.maketrans(plain_letters)
        self._use_dictionary = use_dictionary
        self._row = lru_cache(maxsize=words_cached)(self._describe)

    @classmethod
    def load(
        cls, folder: Path, *, use_dictionary: bool = True, words_cached: int = _WORDS_CACHED
    ) -> Self:
        """Read the tables of a model's folder."""
        tables = json.loads((folder / layout.TAGGER_PIECES).read_bytes())
        # Each character is a log probability: "#" is 0, and each later one is a quarter lower.
        scores = (np.frombuffer(tables["scores"].encode(), np.uint8) - ord("#")) / -4
        return cls(
            Vocabulary(tables["pieces"].split(" "), scores.tolist()),
            Lexicon(np.load(folder / layout.TAGGER_LEXICON, allow_pickle=False)),
            tables["plain_letters"],
            use_dictionary=use_dictionary,
            words_cached=words_cached,
        )

    def forget_words(self) -> None:
        """Empty the cache, as a benchmark of a cold start needs."""
        self._row.cache_clear()

    def read(self, text: str) -> Tokens:
        """Return a text's words: where each stands, and its row in place of an id."""
        gaps_and_words = _WORD.split(text)
        words = gaps_and_words[1::2]
        if max(map(len, words), default=0) > _LONGEST_WORD:
            words = list(map(_shortened, words))
        offsets = np.fromiter(map(len, gaps_and_words), np.int64, len(gaps_and_words)).cumsum()
        starts, ends = offsets[:-1:2], offsets[1::2]
        # Not `bytes.join`, which takes 80 bytes more for each word while it works.
        row_type = np.dtype((np.void, _ID_BYTES + VALUES))
        rows: Rows = np.fromiter(map(self._row, words), row_type, len(words)).view(np.uint8)
        rows = rows.reshape(len(words), row_type.itemsize)
        if words:
            _add_context(rows, starts, ends)
        return Tokens(rows, starts, ends)

    def _describe(self, written: str) -> bytes:
        word = _WITHOUT_MARKS.sub("", written) or written
        shape, lower = _shape(word), word.lower()
        is_spelt = word.isalpha()
        key = lower.translate(self._plain_letters) if is_spelt else _stand_in(word, shape)
        in_lower, capital = self._vocabulary.split_spellings(
            lower[1:], (lower[0], lower[0].upper())
        )
        if shape in ("capitals", "mixed"):
            first_piece = self._vocabulary.split(word)[1][0]
        else:
            first_piece = (capital if word[0].isupper() else in_lower)[1][0]
        parts = (key, key[:3], key[-2:], key[-3:], key[-4:])
        hashes = [crc32(part.encode(), slot) >> 1 for slot, part in enumerate(parts)]
        is_cyrillic = "\u0400" <= word[0] <= "\u052f"
        return b"".join(
            (
                _IDS.pack(first_piece, *_padded(in_lower), *_padded(capital), *hashes),
                _SHAPE_VALUES[shape],
                bytes((2 * len(word), ON * is_cyrillic, ON * (is_spelt and key != lower))),
                _piece_values(in_lower, capital, len(word)),
                self._lexicon_values(key if is_spelt else "", shape),
                self._dictionary_values(lower if is_spelt and word[0] < _END_OF_LATIN else ""),
                bytes(len(_CONTEXT)),
            )
        )

    def _lexicon_values(self, key: str, shape: str) -> bytes:
        stems = [key[:-length] if len(key) > length + 2 else "" for length in _ENDING_LENGTHS]
        if shape == "caseless":
            # Arabic writes "and", "with" and "to" as one letter joined to the next word.
            stems[-1] = key[1:]
        entries = [self._levels(stem)[:STEM_FIELDS] for stem in stems]
        return b"".join((self._levels(key), *entries))

    def _levels(self, key: str) -> bytes:
        entry = self._lexicon.look_up(key.encode()) if key else 0
        return _level_values(entry)

    def _dictionary_values(self, lower: str) -> bytes:
        if not (self._use_dictionary and has_dictionary()):
            return bytes((*[0] * (_GROUP_SIZES["dictionary"] - 1), ON))
        flags, base_form = word_flags(lower.capitalize()) if lower else (0, "")
        base_key = base_form.lower().translate(self._plain_letters)
        return _flag_values(flags) + self._levels(base_key) + b"\0"


def split_rows(rows: NDArray[Any]) -> tuple[NDArray[np.int32], Rows]:
    """Return the ids and the values of rows, which are the network's two inputs."""
    return np.ascontiguousarray(_ids(rows)), np.ascontiguousarray(rows[..., _ID_BYTES:])


def _ids(rows: NDArray[Any]) -> NDArray[np.int32]:
    return rows[..., :_ID_BYTES].view("<i4")


def _add_context(rows: Rows, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> None:
    """Fill in what depends on the rest of the text, in the order of `_CONTEXT`."""
    is_lower, is_capitalised, is_capitals = (rows[:, _ID_BYTES : _ID_BYTES + 3] > 0).T
    context = rows[:, -len(_CONTEXT) :]
    context[0, 0] = context[-1, 1] = ON
    context[1:, 2] = ON * (starts[1:] > ends[:-1])
    spelling = _ids(rows)[:, PIECE_IDS].tolist()
    is_inside_sentence = np.concatenate([[False], is_lower[:-1]])
    for column, chosen in ((3, is_lower), (4, is_capitalised & is_inside_sentence)):
        seen = {spelling[index] for index in np.flatnonzero(chosen).tolist()}
        context[:, column] = ON * np.fromiter(map(seen.__contains__, spelling), bool, len(rows))
    context[:, 5] = ON * (not (is_capitalised | is_capitals).any())
    context[:, 6] = ON * (not (is_capitalised | is_lower).any())


# Far fewer combinations occur than words, so these two are worked out once for each.
@lru_cache(maxsize=2**14)
def _level_values(entry: int) -> bytes:
    # The step from "not listed" to the lowest level matters most, so it is made the largest.
    return bytes(level and ON // 2 + 2 * level for level in unpack(entry))


@lru_cache(maxsize=2**12)
def _flag_values(flags: int) -> bytes:
    return bytes(ON * (flags >> bit & 1) for bit in range(len(FLAGS)))


def _shortened(word: str) -> str:
    if len(word) <= _LONGEST_WORD:
        return word
    return word[: _LONGEST_WORD - _ENDING_KEPT] + word[-_ENDING_KEPT:]


def _shape(word: str) -> str:
    if not word.isalpha():
        if word[0] == "<" and word[1:]:
            return "placeholder"
        return "line break" if word[0] == "\n" else "digits" if word.isdigit() else "punctuation"
    if word.islower():
        return "lower" if word[1:] else "one lower"
    if word.isupper():
        return "capitals" if word[1:] else "one capital"
    return "capitalised" if word.istitle() else "caseless" if word == word.lower() else "mixed"


def _stand_in(word: str, shape: str) -> str:
    """Return one spelling for all the numbers, placeholders or dividers of a sort."""
    if shape == "placeholder":
        return word.rstrip("0123456789>")
    if shape == "digits":
        # A year's decade is what tells a birth date from a deadline.
        is_year = len(word) == 4 and word.startswith(("19", "20"))
        return word[:3] + "0" if is_year else "0" * min(len(word), 7)
    return word[:2]


def _padded(split: Split) -> tuple[int, ...]:
    return (*split[1], *[0] * PIECES_KEPT)[:PIECES_KEPT]


def _piece_values(in_lower: Split, capitalised: Split, length: int) -> bytes:
    """Say how familiar each spelling is. Only a name is likelier when it is capitalised."""
    (lower_score, lower_ids), (capital_score, capital_ids) = in_lower, capitalised
    gain = round(2 * (capital_score - lower_score))
    # How unlikely the better spelling is, for each letter.
    surprise = round(-4 * max(lower_score, capital_score) / length)
    values = (4 * len(lower_ids), 4 * len(capital_ids), gain, -gain, surprise)
    return bytes(
        [
            0 if value < 0 else value if value < _LARGEST_VALUE else _LARGEST_VALUE
            for value in values
        ]
    )
