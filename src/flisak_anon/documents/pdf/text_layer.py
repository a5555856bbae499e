"""The masked text, laid invisibly over the picture of a page so that it can be searched."""

import math
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise

from flisak_anon.documents.pdf.geometry import Box, turn
from flisak_anon.documents.pdf.lines import UNKNOWN, Line

FONT_FILE = str(files("reportlab") / "fonts" / "Vera.ttf")
GLYPH_WIDTH = 0.5
"""Every character of the layer is this wide, in font sizes, before it is stretched to its word."""

_MOST_CODES = 0xFFFF


class TextLayer:
    """Writes lines in a font that has a code for each character met, in whatever script.

    The text is never drawn, so the font needs no shapes: only a table from codes to characters.
    """

    def __init__(self) -> None:
        self._codes = {UNKNOWN: 1}

    @property
    def code_count(self) -> int:
        """One more than the highest code."""
        return len(self._codes) + 1

    def operators(self, lines: Iterable[Line]) -> str:
        """Return the content stream that sets the lines, in pixels from the top left corner."""
        operators = ["BT 3 Tr"]  # Rendering mode 3 is invisible.
        for line in lines:
            cosine, sine = math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle))
            for text, left, right in _words(line):
                advance = max(right - left, 1) / len(text)
                # Viewers take letters that nearly coincide for one letter printed twice.
                size = min(line.size, 5 * advance)
                x, y = turn((left, line.baseline), line.angle)
                operators.append(
                    f"/Text {max(size, 0.1):.1f} Tf {100 * advance / GLYPH_WIDTH / size:.1f} Tz "
                    f"{cosine:.4f} {sine:.4f} {sine:.4f} {-cosine:.4f} {x:.1f} {y:.1f} Tm "
                    f"<{''.join(map(self._code, text))}> Tj"
                )
        return "\n".join([*operators, "ET"])

    def to_unicode(self) -> str:
        """Return the font's ToUnicode CMap, from which viewers copy and search."""
        pairs = [
            f"<{code:04X}> <{character.encode('utf-16-be').hex()}>"
            for character, code in self._codes.items()
        ]
        blocks = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
        return "\n".join(
            [
                "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
                "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
                "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
                "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange",
                *(
                    "\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"])
                    for block in blocks
                ),
                "endcmap CMapName currentdict /CMap defineresource pop end end",
            ]
        )

    def _code(self, character: str) -> str:
        if character not in self._codes and self.code_count <= _MOST_CODES:
            self._codes[character] = self.code_count
        return f"{self._codes.get(character, 1):04X}"


def _words(line: Line) -> Iterator[tuple[str, float, float]]:
    """Yield each masked word with its left and right edge. A word's space reaches to the next."""
    # What each of the line's characters becomes. A placeholder takes the place of the first.
    shown = ["" if character == UNKNOWN else character for character in line.text]
    for start, end in line.illegible:
        shown[start:end] = [""] * (end - start)
    for start, end, placeholder, is_continued in line.hidden:
        shown[start:end] = ["" if is_continued else placeholder, *[""] * (end - start - 1)]
    spaces = "".join(" " if each == " " else "x" for each in shown)
    words: list[tuple[str, Box]] = [
        (text, line.box_of(*word.span()))
        for word in re.finditer("x+", spaces)
        if (text := "".join(shown[word.start() : word.end()]))
    ]
    for (text, box), (_, following) in pairwise(words):
        yield f"{text} ", box.left, following.left
    for text, box in words[-1:]:
        yield f"{text} ", box.left, box.right + min(box.width / len(text), line.size / 4)
