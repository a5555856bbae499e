"""The National Corpus of Polish (NKJP) in CLARIN-PL's IOB edition, relabelled as KPWr would.

The two corpora disagree on what an entity is. NKJP also labels adjectives from places,
nationalities, common nouns such as "sejm", and the "ulicy" before a street's name. A model that
learnt both conventions would follow neither, so those are left out here.
"""

import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from flisak_anon.corpora.iob import Sentence
from flisak_anon.corpora.labelled import LARGEST_CORPUS_BYTES
from flisak_anon.errors import BadInputError

# The published 7z archive is one LZMA stream after a fixed header, which `lzma` can read.
_ARCHIVE_HEADER_BYTES = 32
_ARCHIVE_FILTERS = [{"id": lzma.FILTER_LZMA1, "dict_size": 2**25}]
_UNPACKED_BYTES = 34_969_365

# Each of NKJP's files samples unrelated paragraphs, so a long one is cut into documents.
_MOST_SENTENCES = 30
# A file's name tells its genre: by a code, as in "130-5-000000012", or by a newspaper's title.
_GENRES = {
    "news": re.compile(r"130-|DP|Ekspress|Gazeta|Glos|Kurier|Rzeczp|SuperExp|.*Trybuna|ZycieW"),
    "conversation": re.compile(r"711-|720-"),
    "official": re.compile(r"610-|712-"),  # statutes, and the records of parliament
}


class _Row(NamedTuple):
    word: str
    lemma: str
    morphology: str
    tag: str


def read_nkjp(path: Path) -> Iterator[Sentence]:
    """Yield the sentences. A document's id starts with its genre, as in `news/130-5-…`."""
    for file in _unpack(path).split("-DOCSTART FILE ./")[1:]:
        name, _, content = file.partition("\n")
        genre = next((genre for genre, names in _GENRES.items() if names.match(name)), "other")
        blocks = [block for block in content.split("\n\n") if block.strip()]
        for number, block in enumerate(blocks):
            sentence = _sentence([_row(line) for line in block.strip().split("\n")])
            if number % _MOST_SENTENCES == 0:
                sentence.document = f"{genre}/{name}/{number}"
            yield sentence


def _unpack(path: Path) -> str:
    with path.open("rb") as stream:
        packed = stream.read(LARGEST_CORPUS_BYTES)[_ARCHIVE_HEADER_BYTES:]
    try:
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_ARCHIVE_FILTERS)
        return unpacker.decompress(packed, _UNPACKED_BYTES).decode()
    except (lzma.LZMAError, UnicodeDecodeError):
        raise BadInputError(
            f"{path} is not NKJP's archive.", "Use the file that release/data.toml lists."
        ) from None


def _row(line: str) -> _Row:
    word, lemma, morphology, tags = line.split("\t")
    # Nested labels are joined by "#", outermost first: "B-persName#B-persName-forename".
    return _Row(word, lemma, morphology, tags.partition("#")[0])


def _sentence(rows: list[_Row]) -> Sentence:
    tags = ["O"] * len(rows)
    for start, end in _entities(rows):
        label, skipped = _as_kpwr_would(rows[start:end])
        if label:
            tags[start + skipped : end] = [f"I-{label}"] * (end - start - skipped)
            tags[start + skipped] = f"B-{label}"
    sentence = Sentence()
    for row, tag in zip(rows, tags, strict=True):
        # A verb's personal ending is a token of its own: "był", "em".
        if row.morphology.startswith("aglt") and sentence.tags[-1:] == [tag] == ["O"]:
            sentence.tokens[-1] += row.word
        else:
            sentence.tokens.append(row.word)
            sentence.tags.append(tag)
    return sentence


def _entities(rows: list[_Row]) -> Iterator[tuple[int, int]]:
    start = 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or rows[end].tag != f"I-{rows[start].tag[2:]}":
            if rows[start].tag != "O":
                yield start, end
            start = end


def _as_kpwr_would(entity: list[_Row]) -> tuple[str | None, int]:
    """Return an entity's KPWr label, if it would have one, and the leading words to leave out."""
    first, category = entity[0], entity[0].tag[2:].partition("-")[0]
    is_lone_adjective = len(entity) == 1 and first.morphology.startswith("adj")
    if category == "persName":
        # "Kurskiego" is tagged as an adjective too, so only "platońskie" is taken for one.
        is_derived = is_lone_adjective and first.word.islower()
        return "nam_adj_person" if is_derived else "nam_liv_person", 0
    capitals = [index for index, row in enumerate(entity) if row.word[0].isupper()]
    if not capitals:
        return None, 0
    if category == "orgName":
        return "nam_org_organization", capitals[0]
    # "m1" is the gender of men, so a place in it is a nationality: "Polacy". The automatic tags
    # miss some, which their endings give away: "Amerykanin".
    is_inhabitant = ":m1" in first.morphology or first.lemma.endswith(("anin", "czyk"))
    is_derived = is_lone_adjective or (len(entity) == 1 and is_inhabitant)
    if category == "geogName" or (category == "placeName" and not is_derived):
        return "nam_loc", capitals[0]
    return None, 0
