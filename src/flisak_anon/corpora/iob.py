"""IOB files: KPWr's, in four columns or two; CoNLL's; and Universal NER's numbered rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flisak_anon.corpora.labelled import CorpusDocument, LabelledSpan, LabelledText
from flisak_anon.corpora.spacing import find_tokens, sentence_gap, token_starts
from flisak_anon.errors import BadInputError

# A file without document marks is cut into runs this long, which is the mean length of a document
# in KPWr, the Polish corpus.
SENTENCES_IN_A_RUN = 15

_TAG = re.compile(r"O|[BI]-\S+")  # "O", "B-PER", "I-nam_liv_person"
# Universal NER's comments: "# newdoc id = email-12", "# text = Thanks, Jo."
_COMMENT = re.compile(r"#\s*(newdoc id|newdoc|text)\s*(?:=\s*(.*))?")


@dataclass
class Sentence:
    """One sentence's rows.

    `document` is the document's id if this sentence opens one. `written` is the sentence with its
    original spacing, where the file gives it.
    """

    document: str | None = None
    written: str | None = None
    tokens: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def labelled(self, language: str | None) -> LabelledText:
        """Return the sentence as text, spaced as it was written if the file says."""
        starts = find_tokens(self.tokens, self.written) if self.written else None
        if self.written and starts is not None:
            text = self.written
        else:
            text, starts = token_starts(self.tokens, [tag != "O" for tag in self.tags])
        spans: list[LabelledSpan] = []
        previous = "O"
        for token, tag, start in zip(self.tokens, self.tags, starts, strict=True):
            if tag != "O":
                # As in conlleval, an I- that continues nothing opens an entity.
                continues = tag[0] == "I" and previous[2:] == tag[2:]
                opening = spans.pop().start if continues else start
                spans.append(LabelledSpan(opening, start + len(token), tag[2:]))
            previous = tag
        return LabelledText(text, tuple(spans), language)


def parse_sentences(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    """Yield the sentences of an IOB file, naming the first line that is not a token and its tag."""
    sentence = Sentence()
    for number, line in enumerate(lines, start=1):
        line = line.strip()
        row = _token_and_tag(line)
        if row and not line.startswith("-DOCSTART"):
            sentence.tokens.append(row[0])
            sentence.tags.append(row[1])
            continue
        if line and not line.startswith(("#", "-DOCSTART")):
            raise BadInputError(
                f"{path}, line {number}: this is not a token with its tag.",
                "Each row starts with the token and ends with O, B-LABEL or I-LABEL.",
            )
        if sentence.tokens and line.startswith("#") and "\t" in line:
            raise BadInputError(
                f"{path}, line {number}: the tag is not O, B-LABEL or I-LABEL.", "Correct it."
            )
        if sentence.tokens:
            yield sentence
            sentence = Sentence()
        _note_heading(line, sentence)
    if sentence.tokens:
        yield sentence


def as_documents(sentences: Iterable[Sentence], language: str | None) -> list[CorpusDocument]:
    """Group sentences by their document marks, or into runs if there are none."""
    groups: list[tuple[str | None, list[LabelledText]]] = []
    for sentence in sentences:
        is_full_run = groups and groups[-1][0] is None and len(groups[-1][1]) == SENTENCES_IN_A_RUN
        if sentence.document is not None or is_full_run or not groups:
            groups.append((sentence.document, []))
        groups[-1][1].append(sentence.labelled(language))
    return [CorpusDocument(mark or "", tuple(texts), mark is not None) for mark, texts in groups]


def join_sentences(sentences: Sequence[LabelledText]) -> LabelledText:
    """Return consecutive sentences as one running text."""
    pieces: list[str] = []
    spans: list[LabelledSpan] = []
    offset = 0
    for sentence in sentences:
        spans += [
            LabelledSpan(span.start + offset, span.end + offset, span.label, span.form)
            for span in sentence.spans
        ]
        pieces += [sentence.text, sentence_gap(sentence.text)]
        offset += len(sentence.text) + 1
    return replace(sentences[0], text="".join(pieces[:-1]), spans=tuple(spans))


def _token_and_tag(line: str) -> tuple[str, str] | None:
    if line.startswith("#") and _COMMENT.fullmatch(line):
        return None
    columns = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
    if len(columns) == 5 and columns[0].isdigit() and _TAG.fullmatch(columns[2]):
        token, tag = columns[1:3]
    elif len(columns) >= 2:
        token, tag = columns[0], columns[-1]
    else:
        return None
    return (token, tag) if token and _TAG.fullmatch(tag) else None


def _note_heading(line: str, sentence: Sentence) -> None:
    if line.startswith("-DOCSTART") and not line.startswith("-DOCSTART CONFIG"):
        sentence.document = line.removeprefix("-DOCSTART FILE").strip()
    elif comment := _COMMENT.fullmatch(line):
        if comment[1] == "text":
            sentence.written = comment[2]
        else:
            sentence.document = comment[2] or ""
