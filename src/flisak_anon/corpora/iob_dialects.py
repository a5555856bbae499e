"""Published IOB corpora whose files depart from the usual layout."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from flisak_anon.corpora.iob import Sentence, parse_sentences
from flisak_anon.corpora.labelled import UNSURE

# The three rows that WNUT-17 makes of one HTML entity: "&", "gt" and ";".
_SPLIT_ENTITY = re.compile(r"^&\tO\n(gt|lt|amp|quot)\tO\n;\tO$", re.MULTILINE)


def numbered_iob(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    """Read rows of a number, a token and its tag, as in GermEval and WikiNEuRal.

    GermEval's further column, of entities inside entities, is left out.
    """
    rows = ["" if line.startswith("#") else "\t".join(line.split("\t")[1:3]) for line in lines]
    return parse_sentences(rows, path)


def unbroken_iob(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    """Read a file with no sentence breaks, such as Europeana's, breaking it at full stops."""
    for whole in parse_sentences(lines, path):
        tokens, tags, start = whole.tokens, whole.tags, 0
        for end in range(2, len(tokens)):
            # After a short word a full stop is more often an abbreviation's: "M . Dupont".
            is_full_stop = (tokens[end - 1], tags[end - 1]) == (".", "O")
            if is_full_stop and len(tokens[end - 2]) > 3 and tokens[end][0].isupper():
                yield Sentence(tokens=tokens[start:end], tags=tags[start:end])
                start = end
        yield Sentence(tokens=tokens[start:], tags=tags[start:])


def tweets(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    """Read WNUT-17 or the Broad Twitter Corpus.

    The first never labels a handle and the second always does, so handles are marked unsure.
    """
    content = _SPLIT_ENTITY.sub(r"&\1;\tO", "\n".join(lines))
    rows = [row for row in content.split("\n") if not row.strip() or row.split("\t")[0].strip()]
    for read in parse_sentences(rows, path):
        sentence = Sentence()
        for token, tag in zip(map(html.unescape, read.tokens), read.tags, strict=True):
            if sentence.tokens[-1:] == ["@"] and sentence.tags[-1] != "O":
                token = sentence.tokens.pop() + token
                sentence.tags.pop()
            sentence.tokens.append(token)
            sentence.tags.append(f"B-{UNSURE}" if token[0] == "@" and token[1:] else tag)
        yield sentence


DIALECTS: dict[str, Callable[[Sequence[str], Path], Iterator[Sentence]]] = {
    "numbered-iob": numbered_iob,
    "unbroken-iob": unbroken_iob,
    "tweets": tweets,
}
