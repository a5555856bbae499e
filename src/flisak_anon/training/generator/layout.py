"""What a mail client does to lines: wrapping and quoting."""

import re
import textwrap

from flisak_anon.training.generator.pieces import Piece, Pieces, plain

_LINE_BREAK = re.compile(r"(\n)")


def wrapped(pieces: Pieces, width: int) -> Pieces:
    """Turn spaces into line breaks, inside names too, so that lines fit `width`."""
    text = list(plain(pieces))
    line_start = 0
    for line in "".join(text).split("\n"):
        parts = textwrap.wrap(
            line, width, expand_tabs=False, break_long_words=False, break_on_hyphens=False
        )
        end = 0
        for part in parts[:-1]:
            end = line.find(part, end) + len(part)
            if line[end] == " ":
                text[line_start + end] = "\n"
        line_start += len(line) + 1

    result, start = [], 0
    for piece in pieces:
        result.append(piece._replace(text="".join(text[start : start + len(piece.text)])))
        start += len(piece.text)
    return result


def quoted(pieces: Pieces) -> Pieces:
    """Put "> " before each line. An entity that spans lines becomes one entity a line."""
    result = [Piece("> ")]
    for piece in pieces:
        result += [
            Piece("\n> ") if part == "\n" else piece._replace(text=part)
            for part in _LINE_BREAK.split(piece.text)
            if part
        ]
    return result
