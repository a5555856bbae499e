"""A text file, which may turn out to hold a quoted mail or to be a table."""

import re

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft, Render
from flisak_anon.documents.embedded import read_decoded
from flisak_anon.documents.formats.prose import QUOTED_MAIL, read_prose
from flisak_anon.documents.registry import FORMATS, Format
from flisak_anon.masking.field_labels import is_bare_label

# The start of the first line that is not blank.
_FIRST_LINE = re.compile(r"\s*+([^\r\n]{0,2000})")


def read_plain_text(draft: Draft, text: str) -> Render:
    """Read a text file.

    An ordinary one is a single passage in which no escape is decoded, so that it restores exactly.
    Text inside another document, or text that quotes a mail, has its escapes decoded.
    """
    if _is_table(text):
        return read_decoded(draft, FORMATS[Format.CSV], text)
    if draft.is_embedded or QUOTED_MAIL.search(text):
        return read_prose(draft, text)
    draft.is_plain_text = True
    return draft.text(text)


def _is_table(text: str) -> bool:
    """Recognise a sheet saved as .txt by two labels in its first line, and rows of equal width."""
    first = _FIRST_LINE.match(text)
    assert first is not None  # The pattern matches an empty text too.
    separator = max("\t;,", key=first[1].count)
    header = [cell.strip('" ') for cell in first[1].split(separator)]
    if len(header) < 2 or sum(map(is_bare_label, header)) < 2:
        return False
    # The CSV reader would refuse an unclosed quote or too many cells, but as text they can be read.
    if text.count('"') % 2 or text.count(separator) > limits.PIECES // 4:
        return False
    lines = re.sub(r'"[^"]*"', "", text).splitlines()  # A quoted cell may hold separators: "a;b"
    return all(line.count(separator) == len(header) - 1 for line in lines if line.strip())
