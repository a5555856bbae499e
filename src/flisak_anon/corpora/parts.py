"""A data source's training, validation and test parts, and the evaluation sets cut from them.

A document's part depends on its own text alone, so no recipe, seed or order of reading can move
a test document into training.
"""

import hashlib
from collections.abc import Sequence

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet, DataSource, Part, ReaderSettings
from flisak_anon.corpora.catalogue import FoundSource, find_own_file, find_source
from flisak_anon.corpora.labelled import Corpus, CorpusDocument, rows_sha256
from flisak_anon.corpora.reading import as_texts, read_documents, with_prefix
from flisak_anon.errors import BadInputError


def read_part(source: DataSource, found: FoundSource, part: Part) -> list[CorpusDocument]:
    """Return the documents of one part. A source without `cuts` is returned whole."""
    documents = [document for path in found.paths for document in read_documents(path, source)]
    if not source.cuts:
        return documents
    return [document for document in documents if part_of(document, source) == part]


def part_of(document: CorpusDocument, source: DataSource) -> Part:
    """Return the part that a document of this source belongs to."""
    for cut in source.cuts:
        if document.identifier.startswith(cut.documents):
            fraction = _hash_fraction(document, "part")
            if fraction < cut.validation + cut.test:
                return "validation" if fraction < cut.validation else "test"
            break
    return source.use


def read_set(recipe: Recipe, data_set: DataSet, *, download: bool = True) -> Corpus:
    """Read one of a recipe's sets that is a file, and not generated mail."""
    if data_set.path:
        found = find_own_file(recipe, data_set.path)
        return _select(data_set, None, found)
    name = str(data_set.source)
    return _select(data_set, recipe.data[name], find_source(recipe, name, download=download))


def _select(data_set: DataSet, source: DataSource | None, found: FoundSource) -> Corpus:
    """Narrow a file down to the part, the documents and the sample that a set asks for."""
    if source is None:
        documents = read_documents(found.path, ReaderSettings())
    else:
        documents = read_part(source, found, data_set.part)
    if not documents:
        raise BadInputError(
            f"{found.path} has no {data_set.part} part.", "Give its data source larger `cuts`."
        )
    documents = with_prefix(documents, data_set.documents, found.path)
    texts = as_texts(sample(documents, data_set.characters) if data_set.characters else documents)
    is_whole = not (data_set.characters or (source and source.cuts))
    return Corpus(data_set.name, texts, found.used.sha256 if is_whole else rows_sha256(texts))


def sample(documents: Sequence[CorpusDocument], characters: int) -> list[CorpusDocument]:
    """Return a fixed sample that just reaches this size, in the documents' own order."""
    kept = set()
    for index in sorted(
        range(len(documents)), key=lambda at: _hash_fraction(documents[at], "sample")
    ):
        if characters <= 0:
            break
        kept.add(index)
        characters -= sum(len(sentence.text) for sentence in documents[index].sentences)
    return [document for index, document in enumerate(documents) if index in kept]


def _hash_fraction(document: CorpusDocument, purpose: str) -> float:
    """Return a number in [0, 1) that looks random, and is always the same for this document."""
    # Only letters are hashed, so that a change to a reader's spacing moves no document.
    letters = "".join(filter(str.isalpha, "".join(each.text for each in document.sentences)))
    return int.from_bytes(hashlib.sha256(f"{purpose}:{letters}".encode()).digest()[:8]) / 2**64
