"""The letters that a page draws, and which of them can be trusted.

A PDF draws shapes. What letter a shape stands for is only a claim of its font, and many fonts make
no claim or a false one. Text in such a font would be legible on the page and nonsense to the model.
"""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from flisak_anon.documents import limits
from flisak_anon.documents.pdf.geometry import Box, turn
from flisak_anon.documents.pdf.lines import UNKNOWN, Glyph
from flisak_anon.documents.pdf.pages import Page, address_of

# How far letters reach above and below the baseline, in font sizes.
_ASCENT, _DESCENT = 0.76, 0.2
# "Ko?odziej": a shape without a letter, beside a letter or digit.
_HOLE_IN_WORD = re.compile(rf"\w{UNKNOWN}|{UNKNOWN}\w")
# "Ko³odziej" and "D¹browa": a Central European font that claims to be Western.
_WRONG_CODE_PAGE = re.compile(r"[a-z][³¹¿][a-z]")
# "!"#$%" and ".RZDOVNL" are glyph numbers taken for letters. Such text has a sign between
# letters or in a cluster, five consonants in a row, or a letter case that changes again and again.
_NONSENSE = re.compile(
    r"[^\W\d_][!\"#$%*+;<=>?\[\\\]^`{|}~][^\W\d_]|[!\"#$%&'()*+]{3}"
    r"|(?i:[bcdfghjklmnpqtvwx]{5})|[a-z][A-Z]+[a-z]{1,2}[A-Z]|^\W?[B-DF-HJ-NP-TV-XZ]{5}"
)
_FEWEST_LETTERS_TO_JUDGE = 12


class _TextObject(NamedTuple):
    """What the glyphs of one text object share."""

    object_index: int
    font: int
    angle: int
    size: float


def glyphs_on(page: Page) -> list[Glyph]:
    """Return the page's glyphs in the order of drawing, but for spaces and invisible text."""
    text_page = page.handle.get_textpage()
    try:
        if text_page.count_chars() > limits.PDF_PAGE_CHARACTERS:
            raise limits.past_limit("A page", limits.PDF_PAGE_CHARACTERS, "characters")
        return list(_glyphs(page, text_page.raw))
    finally:
        text_page.close()


def doubtful_objects(glyphs: Sequence[Glyph]) -> set[int]:
    """Return the text objects whose letters are unknown, or unlikely to be the true ones."""
    by_font: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        by_font[glyph.font].append(glyph)
    doubtful: set[int] = set()
    for own in by_font.values():
        if _is_nonsense(_text_of(own)):
            doubtful.update(glyph.object_index for glyph in own)
        # A font of bullets or tick boxes has one or two shapes, and can spell nothing.
        elif len({glyph.code for glyph in own if glyph.text == UNKNOWN}) > 2:
            doubtful.update(glyph.object_index for glyph in own if glyph.text == UNKNOWN)
    for before, glyph in pairwise(glyphs):
        touches = abs(glyph.box.left - before.box.right) < glyph.size / 8
        if touches and _HOLE_IN_WORD.match(before.text + glyph.text):
            doubtful.update((before.object_index, glyph.object_index))
    # Around a seal, each letter has an angle of its own, and no line can be made of them.
    at_angle = Counter(glyph.angle for glyph in glyphs)
    doubtful.update(g.object_index for g in glyphs if g.angle % 90 and at_angle[g.angle] < 3)
    return doubtful


def _text_of(glyphs: Sequence[Glyph]) -> str:
    pieces, end = [], math.inf
    for glyph in glyphs:
        is_apart = glyph.after_space or abs(glyph.box.left - end) > glyph.size / 5
        pieces.append(" " * is_apart + glyph.text)
        end = glyph.box.right
    return "".join(pieces)


def _is_nonsense(text: str) -> bool:
    # Numbers, codes and rows of one sign say nothing either way.
    words = [
        word
        for word in text.split()
        if len(set(word)) > 3 and sum(map(str.isdigit, word)) < len(word) / 3
    ]
    letters = sum(map(len, words))
    nonsense = sum(len(word) for word in words if _NONSENSE.search(word))
    is_garbled = letters >= _FEWEST_LETTERS_TO_JUDGE and nonsense > letters / 2
    return is_garbled or _WRONG_CODE_PAGE.search(text) is not None


def _glyphs(page: Page, text_page: Any) -> Iterator[Glyph]:
    indices = {address_of(obj.handle): index for index, obj in enumerate(page.objects)}
    text_objects: dict[int, _TextObject | None] = {0: None}
    after_space = False
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, index)
        is_mapped = not raw.FPDFText_HasUnicodeMapError(text_page, index)
        if is_mapped and code in (0x9, 0xA, 0xD, 0x20, 0xA0):
            # PDFium guesses at spaces too, but knows nothing of letter-spacing.
            after_space |= not raw.FPDFText_IsGenerated(text_page, index)
            continue
        handle = raw.FPDFText_GetTextObject(text_page, index)
        if (address := address_of(handle)) not in text_objects:
            text_objects[address] = _text_object(page, text_page, index, handle, indices[address])
        if text_object := text_objects[address]:
            text = _letter(code) if is_mapped else UNKNOWN
            if text == UNKNOWN and raw.FPDFText_IsHyphen(text_page, index):
                text = "-"
            box, baseline, size = _measure(page, text_page, index, text_object)
            yield Glyph(
                text,
                box,
                baseline,
                size,
                text_object.angle,
                after_space,
                text_object.object_index,
                text_object.font,
                code,
            )
            after_space = False


def _letter(code: int) -> str:
    if code == 0xAD:  # A soft hyphen that is drawn is a hyphen.
        return "-"
    is_letter = code <= 0x10FFFF and unicodedata.category(chr(code)) not in ("Cc", "Co", "Cs", "Cn")
    return chr(code) if is_letter else UNKNOWN


def _text_object(
    page: Page, text_page: Any, index: int, handle: Any, object_index: int
) -> _TextObject | None:
    if raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return None
    own = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, own)
    matrix = pdfium.PdfMatrix.from_raw(own).multiply(page.to_pixels)
    size = raw.FPDFText_GetFontSize(text_page, index)
    angle = round(math.degrees(math.atan2(matrix.b * size, matrix.a * size))) % 360
    height = abs(size * turn((matrix.c, matrix.d), -angle)[1])
    return _TextObject(
        object_index, address_of(raw.FPDFTextObj_GetFont(handle)), angle, max(height, 0.01)
    )


def _measure(
    page: Page, text_page: Any, index: int, text_object: _TextObject
) -> tuple[Box, float, float]:
    """Return a glyph's box, baseline and size, on the page turned so that it stands upright."""
    x, y, cell = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetLooseCharBox(text_page, index, cell)
    start, baseline = turn(page.to_pixels.on_point(x.value, y.value), -text_object.angle)
    # PDFium's boxes are upright even around slanted text. Only their centre holds at any angle.
    centre = page.to_pixels.on_point((cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2)
    end = 2 * turn(centre, -text_object.angle)[0] - start
    left, right, size = min(start, end), max(start, end), text_object.size
    if text_object.angle % 90:
        return Box(left, baseline - size, right, baseline + size / 3), baseline, size
    edges = [ctypes.c_double() for _ in range(4)]
    raw.FPDFText_GetCharBox(text_page, index, *edges)
    ink_left, ink_right, ink_bottom, ink_top = (edge.value for edge in edges)
    ink = Box(*page.to_pixels.on_rect(ink_left, ink_bottom, ink_right, ink_top)).turned(
        -text_object.angle
    )
    if ink.height > 2 * size:  # A Type 3 font may draw at any multiple of its nominal size.
        size = 1.5 * max(ink.height, ink.width)
    line = Box(
        left, baseline - _ASCENT * text_object.size, right, baseline + _DESCENT * text_object.size
    )
    return Box.union((line, ink)), baseline, size
