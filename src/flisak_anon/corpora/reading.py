"""Reading a corpus file of any format as documents, and this project's own JSON Lines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora.iob import as_documents, join_sentences, parse_sentences
from flisak_anon.corpora.iob_dialects import DIALECTS
from flisak_anon.corpora.labelled import (
    LARGEST_CORPUS_BYTES,
    UNSURE,
    Corpus,
    CorpusDocument,
    LabelledSpan,
    LabelledText,
)
from flisak_anon.corpora.nkjp import read_nkjp
from flisak_anon.corpora.unlabelled import read_unlabelled
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import MODEL_KINDS
from flisak_anon.stored import read_text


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
    """Read a set, with one text for each document, keeping those whose id starts with `documents`.

    An IOB file without document marks gives one text for each sentence.
    """
    read = read_documents(path, ReaderSettings(language=language))
    texts = as_texts(with_prefix(read, documents, path))
    return Corpus(name or path.stem, texts, file_sha256(path))


def read_documents(path: Path, settings: ReaderSettings) -> list[CorpusDocument]:
    """Read a file of any format, giving its labels the meanings that `settings` lists."""
    if not settings.is_labelled:
        documents = read_unlabelled(path, settings)
    elif settings.format == "nkjp":
        documents = as_documents(read_nkjp(path), settings.language)
    else:
        documents = _read_labelled(path, settings)
    if not documents:
        raise BadInputError(f"{path} holds no text.", "Check the file.")
    if not settings.labels:
        return documents
    meanings = {label: _meaning(label, given) for label, given in settings.labels.items()}
    return [
        replace(each, sentences=tuple(_relabel(text, meanings) for text in each.sentences))
        for each in documents
    ]


def with_prefix(
    documents: list[CorpusDocument], prefix: str | None, path: Path
) -> list[CorpusDocument]:
    """Return the documents whose id starts with `prefix`, of which there must be one."""
    if prefix is None:
        return documents
    if not any(document.identifier for document in documents):
        raise BadInputError(f"{path} has no document ids.", "Leave the document filter out.")
    if kept := [document for document in documents if document.identifier.startswith(prefix)]:
        return kept
    raise BadInputError(
        f"{path} holds no document whose id starts with {prefix}.",
        "Check the file, and any document filter.",
    )


def as_texts(documents: Iterable[CorpusDocument]) -> tuple[LabelledText, ...]:
    """Return each document as running text, but each sentence alone where none was marked."""
    return tuple(
        text
        for each in documents
        for text in ([join_sentences(each.sentences)] if each.is_marked else each.sentences)
    )


def _read_labelled(path: Path, settings: ReaderSettings) -> list[CorpusDocument]:
    # Not splitlines(), which also breaks at U+2028 and the like inside a row.
    lines = read_text(path, LARGEST_CORPUS_BYTES).split("\n")
    if settings.format in DIALECTS:
        return as_documents(DIALECTS[settings.format](lines, path), settings.language)
    first_line = next((line for line in lines if line.strip()), "").lstrip()
    if first_line.startswith('{"') or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return [CorpusDocument("", (text,)) for text in _json_texts(lines, path, settings.language)]
    return as_documents(parse_sentences(lines, path), settings.language)


def _meaning(label: str, given: str) -> str | None:
    meanings = {**{kind.lower(): kind for kind in MODEL_KINDS}, UNSURE: UNSURE, "none": None}
    if given.lower() not in meanings:
        raise BadInputError(
            f"`labels` says that {label} means {given}, which is not a kind.",
            f"Choose from {', '.join(MODEL_KINDS)}, none and {UNSURE}.",
        )
    return meanings[given.lower()]


def _relabel(text: LabelledText, meanings: Mapping[str, str | None]) -> LabelledText:
    spans = (
        replace(span, label=label)
        for span in text.spans
        if (label := meanings.get(span.label, span.label))
    )
    return replace(text, spans=tuple(spans))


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
