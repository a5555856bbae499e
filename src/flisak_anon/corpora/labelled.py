"""Text with gold spans: what every corpus reader and the generator produce."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass

LARGEST_CORPUS_BYTES = 256 * 2**20
# The label of a span that may or may not be an entity, such as a Twitter handle.
UNSURE = "unsure"


@dataclass(frozen=True, slots=True)
class LabelledSpan:
    """A gold entity. `form` is a name's style and case, such as `surname_gen`, if known."""

    start: int
    end: int
    label: str
    form: str | None = None


@dataclass(frozen=True, slots=True)
class LabelledText:
    """One document, with its spans in order and none overlapping.

    Its source does not label `unlabelled_kinds`, so a word outside all spans may be one of those.
    """

    text: str
    spans: tuple[LabelledSpan, ...]
    language: str | None = None
    format: str = "prose"
    unlabelled_kinds: frozenset[str] = frozenset()

    def json_line(self) -> str:
        """Return the document as a row of the generator's JSON Lines."""
        spans = [
            {"start": span.start, "end": span.end, "label": span.label, "form": span.form}
            for span in self.spans
        ]
        row = {"text": self.text, "spans": spans, "language": self.language, "format": self.format}
        return json.dumps(row, ensure_ascii=False) + "\n"


@dataclass(frozen=True, slots=True)
class CorpusDocument:
    """The sentences or paragraphs that are kept together when a corpus is divided.

    Where a file marks no documents, a run of sentences stands in, and `is_marked` is false.
    """

    identifier: str
    sentences: tuple[LabelledText, ...]
    is_marked: bool = True


@dataclass(frozen=True, slots=True)
class Corpus:
    """A named set. `sha256` is its file's, or `rows_sha256` of its texts when it has no file."""

    name: str
    texts: tuple[LabelledText, ...]
    sha256: str


def rows_sha256(texts: Iterable[LabelledText]) -> str:
    """Return the hash that these texts have as a JSON Lines file."""
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.json_line().encode())
    return digest.hexdigest()
