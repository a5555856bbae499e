"""Rendering a masked page: regions are blanked, and hidden values painted over."""

import io
import zlib
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.ink import ink_in, rules_in
from flisak_anon.documents.pdf.pages import Colour, Page, Pixels
from flisak_anon.documents.pdf.protocol import BlankedRegion, PageEdits, PageImage, Redaction
from flisak_anon.documents.pdf.text_layer import FONT_FILE

_BLANKED: Colour = (204, 204, 204)
_REDACTED: Colour = (221, 221, 221)
_JPEG_QUALITY = 75
_COLOURS = 64
_GREYS = bytes(level for level in range(0, 256, 17) for _ in "RGB")


def paint(page: Page, edits: PageEdits) -> PageImage:
    """Return the page as it is to be seen."""
    image = Image.fromarray(_with_blanks(page, edits.blanks))
    for redaction in edits.redactions:
        _paint_redaction(image, redaction)
    return _as_photograph(image) if edits.keeps_picture else _as_print(image)


def _with_blanks(page: Page, blanks: list[BlankedRegion]) -> Pixels:
    """Draw the page without its regions, then copy back the words that were read in them.

    A face, a signature or a line that OCR missed is thus removed without having to be detected.
    """
    read = [blank for blank in blanks if len(blank.words)]
    original = page.render() if read else np.empty((0, 0, 3), np.uint8)
    backdrops = []
    for region, words, _ in blanks:
        if len(words):
            red, green, blue = np.median(original[region.box.pixels][::4, ::4], axis=(0, 1))
            backdrops.append((region.box, (int(red), int(green), int(blue))))
        elif not region.is_drawing or region.box.area < page.box.area / 4:
            backdrops.append((region.box, _BLANKED))
    left_out = [index for blank in blanks for index in blank.region.objects]
    pixels = page.render(left_out, backdrops=backdrops)
    for region, words, illegible in read:
        area = region.box.pixels
        rules = rules_in(ink_in(original[area][..., 1]))
        pixels[area][rules] = original[area][rules]
        for edges in words.tolist():
            word = Box(*edges).grown(2).pixels
            pixels[word] = original[word]
        for edges in illegible.tolist():
            pixels[Box(*edges).grown(1).pixels] = _BLANKED
    return pixels


def _paint_redaction(image: Image.Image, redaction: Redaction) -> None:
    # Huge text may reach far off the page, so its box is clipped before a picture is made of it.
    page = Box(0, 0, *image.size).turned(-redaction.angle)
    box = Box(*redaction.box.grown(2).within(page).rounded())
    if not box.area:
        return
    label = _label(redaction.placeholder, int(box.width), int(box.height))
    if redaction.angle:
        label = label.rotate(-redaction.angle, Image.Resampling.BILINEAR, expand=True)
    place = box.turned(redaction.angle)
    left = round((place.left + place.right - label.width) / 2)
    top = round((place.top + place.bottom - label.height) / 2)
    image.paste(label, (left, top), label)


def _label(placeholder: str, width: int, height: int) -> Image.Image:
    """Return an opaque box with the placeholder in it, narrowed if need be to fit."""
    size = min(0.75 * height, 2.6 * width / len(placeholder))
    font = _font(min(max(round(size), 6), 200))
    written = max(width, round(font.getlength(placeholder)) + 4)
    label = Image.new("RGBA", (written, height), _REDACTED)
    ImageDraw.Draw(label).text((written / 2, height / 2), placeholder, "black", font, anchor="mm")
    return label.resize((width, height), Image.Resampling.LANCZOS)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILE, size)


def _as_photograph(image: Image.Image) -> PageImage:
    content = io.BytesIO()
    image.save(content, "JPEG", quality=_JPEG_QUALITY)
    return PageImage(*image.size, content.getvalue(), 8, None)


def _as_print(image: Image.Image) -> PageImage:
    """Compress a page of few colours. Print stays sharper than in a JPEG, and is smaller."""
    sample = np.asarray(image.reduce(3)).astype(np.int16)
    if np.abs(sample[..., :2] - sample[..., 1:]).max() < 16:
        levels = image.convert("L").point(lambda grey: (grey + 8) // 17)
        packed = Image.frombytes("P", image.size, levels.tobytes()).tobytes("raw", "P;4")
        return PageImage(*image.size, zlib.compress(packed), 4, _GREYS)
    indexed = image.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    palette = np.array(indexed.getpalette(), np.uint8).reshape(-1, 3)
    palette[(palette > 250).all(axis=1)] = 255  # The paper was averaged with the palest edges.
    return PageImage(*image.size, zlib.compress(indexed.tobytes()), 8, palette.tobytes())
