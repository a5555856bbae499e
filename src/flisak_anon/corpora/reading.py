"""Reading labelled sets: IOB files, and the generator's JSON Lines."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from flisak_anon.corpora.iob import join_sentences, parse_sentences
from flisak_anon.corpora.labelled import Corpus, LabelledSpan, LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.stored import read_text

LARGEST_CORPUS_BYTES = 256 * 2**20


class _Span(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    start: int
    end: int
    label: str = Field(min_length=1)
    form: str | None = None


class _Row(BaseModel):
    """A line of JSON Lines. Other keys are let through, since data sets carry ids and the like."""

    model_config = ConfigDict(strict=True, defer_build=True)

    text: str
    spans: list[_Span]
    language: str | None = None
    format: str = "prose"

    @model_validator(mode="after")
    def _spans_fit_the_text(self) -> Self:
        self.spans.sort(key=lambda span: span.start)
        free_from = 0
        for span in self.spans:
            if not free_from <= span.start < span.end <= len(self.text):
                raise ValueError(
                    f"span {span.start}-{span.end} is empty, overlaps another or leaves the text"
                )
            free_from = span.end
        return self


def read_corpus(
    path: Path,
    *,
    name: str | None = None,
    documents: str | None = None,
    language: str | None = None,
) -> Corpus:
    """Read a set, one text a document, keeping those whose id starts with `documents`.

    An IOB file without document marks gives one text a sentence.
    """
    lines = _read_lines(path)
    if next((line for line in lines if line.strip()), "").lstrip().startswith('{"') or (
        path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    ):
        if documents is not None:
            raise BadInputError(f"{path} has no document ids.", "Leave the document filter out.")
        texts = tuple(_json_texts(lines, path, language))
    else:
        texts = tuple(
            join_sentences(sentences)
            for identifier, sentences in _documents(lines, path, language)
            if identifier.startswith(documents or "")
        )
    if not texts:
        which = f"document whose id starts with {documents}" if documents else "text"
        raise BadInputError(f"{path} holds no {which}.", "Check the file, and any document filter.")
    return Corpus(name or path.stem, texts, hashlib.sha256(path.read_bytes()).hexdigest())


def read_sentences(path: Path, *, language: str | None = None) -> list[LabelledText]:
    """Read an IOB file as one text a sentence, in the file's order."""
    return [sentence.labelled(language) for sentence in parse_sentences(_read_lines(path), path)]


def _read_lines(path: Path) -> list[str]:
    # Not splitlines(), which also breaks at U+2028 and the like inside a row.
    return read_text(path, LARGEST_CORPUS_BYTES).split("\n")


def _documents(
    lines: Sequence[str], path: Path, language: str | None
) -> list[tuple[str, list[LabelledText]]]:
    documents: list[tuple[str, list[LabelledText]]] = []
    is_marked = False
    for sentence in parse_sentences(lines, path):
        is_marked = is_marked or sentence.document is not None
        if sentence.document is not None or not is_marked:
            documents.append((sentence.document or "", []))
        documents[-1][1].append(sentence.labelled(language))
    return documents


def _json_texts(lines: Sequence[str], path: Path, language: str | None) -> Iterator[LabelledText]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            row = _Row.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]
            where = ".".join(map(str, problem["loc"])) or "the row"
            raise BadInputError(
                f"{path}, line {number}: {where}: {problem['msg']}.",
                'Each line is {"text": …, "spans": [{"start": …, "end": …, "label": …}]}.',
            ) from None
        spans = tuple(LabelledSpan(s.start, s.end, s.label, s.form) for s in row.spans)
        yield LabelledText(row.text, spans, row.language or language, row.format)
