"""Text without labels, which a teacher model labels for its student."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora.labelled import LARGEST_CORPUS_BYTES, CorpusDocument, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.stored import read_text

_EMPTY_LINES = re.compile(r"\n\s*\n")
_ARABIC_VOWEL_MARKS = re.compile("[\u064b-\u0652]")
# The corpus gives other readings of a word after it. In "first/second/third", this matches
# "/second/third".
_OTHER_VOWELLINGS = re.compile("(?<=[\u0621-\u0652])/\\S+")
_TEI_SEGMENT = "{http://www.tei-c.org/ns/1.0}seg"


def read_unlabelled(path: Path, settings: ReaderSettings) -> list[CorpusDocument]:
    """Return each distinct text of a file as a document of paragraphs."""
    content = read_text(path, LARGEST_CORPUS_BYTES)
    if settings.format == "records":
        texts: Iterable[str] = _records(content, path, settings.text_key)
    else:
        texts = _READERS[settings.format](content, path)
    documents = []
    for text in dict.fromkeys(texts):
        paragraphs = [part.strip() for part in _EMPTY_LINES.split(text.replace("\r", ""))]
        if kept := tuple(LabelledText(part, (), settings.language) for part in paragraphs if part):
            documents.append(CorpusDocument("", kept))
    return documents


def _whole(content: str, _path: Path) -> list[str]:
    return [content]


def _sentences(content: str, _path: Path) -> list[str]:
    return [line for line in content.split("\n") if not line.startswith("#")]


def _vowelled_arabic(content: str, path: Path) -> list[str]:
    """Return the lines as Arabic is ordinarily written, without its short vowels."""
    return _sentences(_ARABIC_VOWEL_MARKS.sub("", _OTHER_VOWELLINGS.sub("", content)), path)


def _tei(content: str, path: Path) -> Iterator[str]:
    """Yield what was said in a TEI transcript, without the notes on applause and the like."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(content.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise BadInputError(f"{path}, line {error.lineno}: not XML.", "Check the file.") from None
    for segment in root.iter(_TEI_SEGMENT):
        said = [segment.text or "", *(note.tail or "" for note in segment)]
        yield " ".join(" ".join(said).split())


def _records(content: str, path: Path, key: str) -> list[str]:
    """Return the texts under one key, at any depth, of a JSON, JSON Lines or CSV file."""
    try:
        if path.suffix.lower() == ".csv":
            records: Any = list(csv.DictReader(io.StringIO(content)))
        elif path.suffix.lower() == ".json":
            records = json.loads(content)
        else:
            records = [json.loads(line) for line in content.split("\n") if line.strip()]
        texts = list(_values(records, key))
    except (ValueError, csv.Error, RecursionError):
        raise BadInputError(
            f"{path} cannot be read as the JSON, JSON Lines or CSV that its name promises.",
            "Check the file and its extension.",
        ) from None
    if not texts:
        raise BadInputError(f"{path} has no text under `{key}`.", "Correct `text_key`.")
    return texts


def _values(node: Any, key: str) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get(key), str):
        yield node[key]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _values(child, key)


_READERS: dict[str, Callable[[str, Path], Iterable[str]]] = {
    "text": _whole,
    "sentences": _sentences,
    "vowelled-arabic": _vowelled_arabic,
    "tei": _tei,
}
