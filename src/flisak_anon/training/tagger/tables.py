"""The tables that a word tagger's features come from: its pieces and its lexicon."""

import json
import math
import pkgutil
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path

import numpy as np

from flisak_anon.atomic import atomic_file, write_atomically
from flisak_anon.bundle import layout
from flisak_anon.errors import BadInputError
from flisak_anon.languages.grammar import Role, Sex
from flisak_anon.languages.packs import read_tables
from flisak_anon.masking.models.classifier import Floats
from flisak_anon.masking.models.tagger import lexicon
from flisak_anon.masking.models.tagger.pieces import FIRST_ID, WORD_START
from flisak_anon.stored import read_text
from flisak_anon.training.generator.names import NameFiles
from flisak_anon.training.generator.names.pesel import read_counts

# The tagger's words are runs of letters, runs of digits or single marks, so no other piece is
# ever used. The letters are Latin, Greek, Cyrillic and Arabic.
_LETTER = "A-Za-z\u00c0-\u024f\u0370-\u052f\u0621-\u064a\u1e00-\u1eff"
_USABLE_PIECE = re.compile(
    rf"{WORD_START}?(?:[{_LETTER}]*|\d{{1,4}}|[!-\u00bf\u060c-\u061f\u2000-\u20cf])"
)
_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]{2,32}+(?![^\W\d_])")
# A word that fewer documents hold is not counted. Otherwise the lexicon would know every name of
# the training text, and a model would learn to expect that of all names.
_FEWEST_DOCUMENTS = 3
_VOWELS = "aeiouy"  # A stem is a name without its last vowels, which inflection changes.
# How the names of Faker's lists begin.
_FAKER_NAMES = {"first": ("first_names", "middle_names"), "surname": ("last_names",)}
_FAKER_PLACES = (
    "countries", "cities", "city_names", "towns", "municipalities", "states", "region", "provinces",
    "departments", "counties", "wilayas",
)  # fmt: skip


def write_pieces(base: Path, folder: Path) -> list[int]:
    """Write the usable pieces of the base's tokenizer, and return their ids in the base."""
    model = json.loads(read_text(base / layout.TOKENIZER, 2**27))["model"]
    # Only a Unigram vocabulary is a list, of pieces with their scores.
    if not isinstance(model["vocab"], list):
        raise BadInputError(
            "A word tagger needs Unigram pieces, and the base's tokenizer has others.",
            "Use XLM-R as the base.",
        )
    kept = [
        (index, piece, score)
        for index, (piece, score) in enumerate(model["vocab"])
        if piece and _USABLE_PIECE.fullmatch(piece)
    ]
    # Two long strings load many times faster than lists would. A score is a log probability, stored
    # as one printable character: "#" is 0, and each later character is a quarter lower.
    tables = {
        "pieces": " ".join(piece for _, piece, _ in kept),
        "scores": "".join(chr(ord("#") + min(round(-4 * score), 90)) for *_, score in kept),
        "plain_letters": plain_letters(),
    }
    write_atomically(folder / layout.TAGGER_PIECES, json.dumps(tables, ensure_ascii=False) + "\n")
    return [index for index, *_ in kept]


def piece_vectors(base: Path, base_ids: list[int], size: int) -> Floats:
    """Return the base's input embeddings of the kept pieces, on their leading principal axes."""
    from safetensors import safe_open

    with safe_open(base / layout.SAFETENSORS, "np") as weights:
        name = next(key for key in weights.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        vectors = weights.get_tensor(name)[base_ids].astype(np.float32)
    vectors -= vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    leading = np.argsort(-variances)[:size]
    # Halfway to whitened, so that the first few axes, which mostly tell the language and the
    # frequency of a piece, do not drown the others.
    reduced = vectors @ (axes[:, leading] / variances[leading] ** 0.25)
    padding_and_unknown = np.zeros((FIRST_ID, reduced.shape[1]))
    return np.concatenate([padding_and_unknown, reduced / reduced.std()], dtype=np.float32)


def plain_letters() -> dict[str, str]:
    """Return the plain spelling of each accented letter, and of the packs' other alphabets."""
    letters = {}
    for letter in map(chr, (*range(0xC0, 0x530), *range(0x620, 0x650), *range(0x1E00, 0x1F00))):
        if letter == letter.lower() and (bare := unicodedata.normalize("NFD", letter)[0]) != letter:
            letters[letter] = bare
    for table in read_tables("letters").values():
        letters |= table["plain"]
    return letters


def write_lexicon(names: NameFiles | None, documents: Iterable[str], folder: Path) -> None:
    """Write what the name lists and the training documents say of each spelling."""
    plain = str.maketrans(plain_letters())
    counts: dict[str, Counter[str]] = {field: Counter() for field in lexicon.FIELDS}
    roles: dict[Role, str] = {"first": "first_name", "surname": "surname"}
    for role, field in roles.items():
        for sex in Sex if names else ():
            assert names is not None
            for name, count in read_counts(names.path(role, sex), role, sex).items():
                counts[field][name.lower().translate(plain)] += count
        for entries in _faker_lists("person", _FAKER_NAMES[role]):
            # Each country counts as four bearers, which is just enough to be listed. So a name
            # that more countries have gets a higher level.
            keys = {word.lower().translate(plain) for one in entries for word in _WORD.findall(one)}
            counts[f"foreign_{field}"].update(dict.fromkeys(keys, 4))
        for key, count in (counts[field] + counts[f"foreign_{field}"]).items():
            counts[f"{field}_stem"][key.rstrip(_VOWELS)] += count
    for entries in _faker_lists("address", _FAKER_PLACES):
        # Only names of one word are kept, or "San Giovanni" would make a place of Giovanni.
        keys = {name.lower().translate(plain) for name in entries if name.isalpha()}
        counts["place"].update(dict.fromkeys(keys | {key.rstrip(_VOWELS) for key in keys}, 3))
    for document in documents:
        lower, capitalised = _spellings(document)
        counts["in_lower_case"].update({word.translate(plain) for word in lower})
        counts["capitalised"].update({word.lower().translate(plain) for word in capitalised})
    levels = {field: _levels(by_spelling) for field, by_spelling in counts.items()}
    with atomic_file(folder / layout.TAGGER_LEXICON) as stream:
        np.save(stream, lexicon.pack(levels))


def _levels(counts: Mapping[str, int]) -> dict[str, int]:
    return {
        spelling: int(math.log2(count))
        for spelling, count in counts.items()
        if count >= _FEWEST_DOCUMENTS and spelling.isalpha()
    }


def _spellings(document: str) -> tuple[set[str], set[str]]:
    """Return the words in lower case, and those that are capitalised inside a sentence."""
    lower, capitalised = set(), set()
    for word in _WORD.finditer(document):
        before = document[max(word.start() - 2, 0) : word.start()]
        if word[0] == word[0].lower():
            lower.add(word[0])
        elif word[0].istitle() and before[1:] == " " and (before[0].islower() or before[0] == ","):
            capitalised.add(word[0])
    return lower, capitalised


def _faker_lists(provider: str, prefixes: tuple[str, ...]) -> Iterator[list[str]]:
    """Yield for each of Faker's locales the entries of its lists whose names begin so."""
    package = import_module(f"faker.providers.{provider}")
    for locale in pkgutil.iter_modules(package.__path__):
        members = vars(import_module(f"{package.__name__}.{locale.name}").Provider)
        lists = [value for key, value in members.items() if key.startswith(prefixes)]
        entries = [entry for each in lists if isinstance(each, Iterable) for entry in each]
        yield [entry for entry in entries if isinstance(entry, str)]
