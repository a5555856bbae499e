"""What a mail client does to lines: wrapping and quoting."""

import re
import textwrap

from flisak_anon.training.generator.segments import Segment, Segments, plain

_LINE_BREAK = re.compile(r"(\n)")


def wrapped(segments: Segments, width: int) -> Segments:
    """Turn spaces into line breaks, inside names too, so that lines fit `width`."""
    text = list(plain(segments))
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
    for segment in segments:
        result.append(segment._replace(text="".join(text[start : start + len(segment.text)])))
        start += len(segment.text)
    return result


def quoted(segments: Segments) -> Segments:
    """Put "> " before each line. An entity that spans lines becomes one entity on each line."""
    result = [Segment("> ")]
    for segment in segments:
        result += [
            Segment("\n> ") if part == "\n" else segment._replace(text=part)
            for part in _LINE_BREAK.split(segment.text)
            if part
        ]
    return result
