"""Sorting all that a page shows into text that is read, and regions that are not."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pypdfium2 import raw

from flisak_anon.documents.pdf import drawings
from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.glyphs import doubtful_objects, glyphs_on
from flisak_anon.documents.pdf.lines import Glyph, lines_of
from flisak_anon.documents.pdf.pages import Page, Pixels
from flisak_anon.documents.pdf.protocol import OcrImage, PageContent, Region

# Tesseract reads best at 300 dpi.
_OCR_ZOOM = 1.5
_MOST_OCR_PIXELS = 20_000_000
# In points: some programs draw their rules as pictures, and no letter fits in one.
_THICKEST_RULE = 2
# In points: how far apart the pieces of one picture, or the words of one line, may lie.
_LEAST_REACH, _MOST_REACH = 4, 20


def analyse(page: Page, *, for_ocr: bool) -> PageContent:
    """Read a page's text, and find what else on it could be writing."""
    texts = [i for i, obj in enumerate(page.objects) if obj.type == raw.FPDF_PAGEOBJ_TEXT]
    glyphs, unread_texts = _visible_glyphs(page, texts)
    read = [glyph for glyph in glyphs if glyph.object_index not in unread_texts]
    unread = dict.fromkeys(unread_texts, drawings.SYMBOL_CORNERS) | _unread_graphics(page)
    regions = _regions(page, unread)
    read_texts = set(texts) - unread_texts
    return PageContent(
        points=page.points,
        box=page.box,
        lines=lines_of(read),
        regions=regions,
        unread_letters=len(glyphs) - len(read),
        annotations_removed=page.annotations_removed,
        ocr_image=_ocr_image(page, regions, read_texts) if regions and for_ocr else None,
    )


def _visible_glyphs(page: Page, texts: Sequence[int]) -> tuple[list[Glyph], set[int]]:
    """Return the glyphs that can be seen, and the text objects whose glyphs cannot be trusted.

    Text under a black bar, under a scan or in white on white changes no pixel. It is left out, or
    the new text layer would bring back what the page itself does not show.
    """
    if not texts:
        return [], set()
    is_text = _differs(page.render(), page.render(without=texts))
    drawn = glyphs_on(page)
    shows = [bool(is_text[_core(glyph).pixels].any()) for glyph in drawn]
    glyphs = [
        glyph for index, glyph in enumerate(drawn) if shows[index] or _is_hole(drawn, shows, index)
    ]
    is_unexplained = is_text.copy()
    for glyph in glyphs:
        is_unexplained[glyph.box.turned(glyph.angle).grown(2).pixels] = False
    unread = doubtful_objects(glyphs)
    # PDFium reports no letters for some text that it draws, as under a replacement /ActualText.
    for index in texts if is_unexplained.any() else ():
        area = page.objects[index].box.pixels
        if np.count_nonzero(is_unexplained[area]) > np.count_nonzero(is_text[area]) / 5:
            unread.add(index)
    return glyphs, unread


def _core(glyph: Glyph) -> Box:
    """Return a glyph's box without the edges, into which its neighbours may reach."""
    left, top, right, bottom = glyph.box
    edge = (right - left) / 5
    return Box(left + edge, top + 1, right - edge, max(bottom - 1, top + 2)).turned(glyph.angle)


def _is_hole(glyphs: Sequence[Glyph], shows: Sequence[bool], index: int) -> bool:
    """Say whether a glyph is missing from a word that shows, as "ł" is if its font lacks it."""
    before = index > 0 and shows[index - 1] and not glyphs[index].after_space
    after = index + 1 < len(glyphs) and shows[index + 1] and not glyphs[index + 1].after_space
    return any(
        shown and glyphs[other].object_index == glyphs[index].object_index
        for shown, other in ((before, index - 1), (after, index + 1))
    )


def _differs(first: Pixels, second: Pixels) -> NDArray[np.bool_]:
    channels = first != second
    differs: NDArray[np.bool_] = channels[..., 0] | channels[..., 1] | channels[..., 2]
    return differs


def _unread_graphics(page: Page) -> dict[int, int]:
    """Return the pictures and drawings, each with the number of corners that it counts for."""
    unread, plain = {}, []
    for index, obj in enumerate(page.objects):
        if obj.type == raw.FPDF_PAGEOBJ_TEXT or not obj.box.area:
            continue
        is_path = obj.type == raw.FPDF_PAGEOBJ_PATH
        if obj.type == raw.FPDF_PAGEOBJ_IMAGE:
            unread[index] = drawings.SYMBOL_CORNERS
        elif is_path and (count := drawings.irregular_corners(obj, page.scale)):
            unread[index] = count
        else:
            plain.append(index)
    return unread | dict.fromkeys(drawings.textured_fills(page, plain), drawings.SYMBOL_CORNERS)


def _regions(page: Page, unread: Mapping[int, int]) -> list[Region]:
    """Group objects that lie close together: a scan may come in strips, and a word in letters."""
    reaches = np.empty((0, 4))
    groups: list[list[int]] = []
    for index in unread:
        box = page.objects[index].box
        if not box.area:
            continue
        reach = np.clip(box.height / 2, _LEAST_REACH * page.scale, _MOST_REACH * page.scale)
        area, group = box.grown(float(reach) / 2), [index]
        while (near := _overlapping(reaches, area)).size:
            area = Box.union([area, *reaches[near].tolist()])
            reaches = np.delete(reaches, near, axis=0)
            for position in near[::-1]:
                smaller, group = sorted((groups.pop(position), group), key=len)
                group += smaller
        reaches = np.vstack([reaches, area])
        groups.append(group)
    regions = []
    for group in groups:
        box = Box.union(page.objects[index].box for index in group)
        is_symbol = sum(unread[index] for index in group) < drawings.SYMBOL_CORNERS
        if not is_symbol and min(box.width, box.height) > _THICKEST_RULE * page.scale:
            is_drawing = all(page.objects[index].type == raw.FPDF_PAGEOBJ_PATH for index in group)
            regions.append(Region(box, tuple(group), is_drawing))
    return regions


def _overlapping(boxes: NDArray[np.float64], box: Box) -> NDArray[np.intp]:
    starts_before, ends_after = boxes[:, :2] <= box[2:], boxes[:, 2:] >= box[:2]
    return np.flatnonzero((starts_before & ends_after).all(axis=1))


def _ocr_image(page: Page, regions: Sequence[Region], read_texts: set[int]) -> OcrImage:
    """Return the regions in grey on an empty page, without the text that is already read."""
    zoom = min(_OCR_ZOOM, math.sqrt(_MOST_OCR_PIXELS / page.box.area))
    whole = np.asarray(Image.fromarray(page.render(read_texts, zoom)).convert("L"))
    shown = np.full_like(whole, 255)
    for region in regions:
        area = region.box.grown(2).scaled(zoom).pixels
        shown[area] = whole[area]
    crop = Box.union(region.box for region in regions).grown(20).within(page.box).scaled(zoom)
    left, top, _, _ = crop.rounded()
    return OcrImage(shown[crop.pixels].copy(), left, top, zoom)
