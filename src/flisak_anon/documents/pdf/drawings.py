"""Telling the rules, frames and fills of a page from drawings that could be writing.

Text converted to outlines, a signature and a logo are all paths, as a table's borders are. The
borders are straight or simply rounded, and letters are not.
"""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from pypdfium2 import raw

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.pages import Page, PageObject, matrix_of

Outline = list[tuple[float, float]]

SYMBOL_CORNERS = 40
"""A tick, a radio button or an arrow has fewer corners than this, and three letters have more."""

# In points. A convex shape that is smaller may be the bowl of an "o".
_SMALLEST_FRAME = 30
_SMALLEST_FILL = 5
_CIRCLE_POINTS = 13
_MOST_CONVEX_POINTS = 1_000
# A path of this many small filled squares is a QR code, or letters made of pixels.
_MOSAIC_TILES = 60
_SHARP_STEP = 24
_TEXTURE_PIXELS = 80


def irregular_corners(obj: PageObject, scale: float) -> int:
    """Return how many corners a path has, leaving out those of its rules and frames."""
    corners = tiles = 0
    for outline in _outlines(obj):
        box = Box.around(outline)
        is_large = max(box.width, box.height) > _SMALLEST_FRAME * scale
        if len(outline) <= 5 and all(map(_is_ruled, pairwise(outline))):
            tiles += not is_large and len(outline) > 3
        elif len(outline) > _MOST_CONVEX_POINTS or not _is_convex(outline):
            corners += len(outline)
        elif not is_large:  # A bullet counts as a circle does, however finely it is drawn.
            corners += min(len(outline), _CIRCLE_POINTS)
    return corners + (4 * tiles if tiles > _MOSAIC_TILES and _is_filled(obj) else 0)


def textured_fills(page: Page, plain: Sequence[int]) -> list[int]:
    """Return the `plain` objects that show more than their shape.

    A rectangle can be filled with a pattern, or be seen through a mask or a clipping path, and any
    of those can hold a picture or words. PDFium does not say so, but it shows once they are drawn:
    plain fills have no sharp corners but their own.
    """
    fills = [index for index in plain if _is_area(page.objects[index], page.scale)]
    if not fills:
        return []
    others = set(range(len(page.objects))).difference(fills)
    shade = page.render(without=others).sum(axis=2, dtype=np.int16)
    is_corner = np.abs(np.diff(np.diff(shade, axis=0), axis=1)) > 3 * _SHARP_STEP
    for index in fills:
        obj = page.objects[index]
        for outline in _outlines(obj) if obj.type == raw.FPDF_PAGEOBJ_PATH else ():
            for edge in _edges(outline):
                is_corner[edge.grown(3).pixels] = False
    return [
        index
        for index in fills
        if np.count_nonzero(is_corner[page.objects[index].box.pixels]) > _TEXTURE_PIXELS
    ]


def _edges(outline: Outline) -> Iterator[Box]:
    """Yield boxes that cover an outline. A curve lies within the four points that define it."""
    closed = [*outline, outline[0]]
    is_rectangle = all(map(_is_ruled, pairwise(closed))) and len(outline) <= 5
    for start in range(len(outline)):
        yield Box.around(closed[start : start + 2])
        if not is_rectangle and not _is_ruled((closed[start], closed[start + 1])):
            yield Box.around(closed[max(start - 1, 0) : start + 3])


def _is_area(obj: PageObject, scale: float) -> bool:
    is_wide = min(obj.box.width, obj.box.height) > _SMALLEST_FILL * scale
    return is_wide and (obj.type == raw.FPDF_PAGEOBJ_SHADING or _is_filled(obj))


def _is_filled(obj: PageObject) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(obj.handle, fill, stroke)
    return bool(fill.value != raw.FPDF_FILLMODE_NONE)


def _is_ruled(side: tuple[tuple[float, float], tuple[float, float]]) -> bool:
    (x0, y0), (x1, y1) = side
    return min(abs(x1 - x0), abs(y1 - y0)) < 0.1


def _is_convex(outline: Outline) -> bool:
    sides = np.diff([*outline, outline[0]], axis=0)
    sides = sides[np.abs(sides).max(axis=1) > 0.1]
    angles = np.arctan2(sides[:, 1], sides[:, 0])
    turns = (np.roll(angles, -1) - angles + np.pi) % (2 * np.pi) - np.pi
    # A convex outline turns once round in all. A loop or a dent adds to that.
    return bool(np.abs(turns).sum() < 2.1 * np.pi)


def _outlines(obj: PageObject) -> Iterator[Outline]:
    """Yield the points of each separate stroke of a path, a curve's control points included."""
    to_pixels: Any = matrix_of(obj.handle, obj.to_pixels)
    x, y = ctypes.c_float(), ctypes.c_float()
    outline: Outline = []
    for index in range(raw.FPDFPath_CountSegments(obj.handle)):
        segment = raw.FPDFPath_GetPathSegment(obj.handle, index)
        if outline and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            yield outline
            outline = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        outline.append(to_pixels.on_point(x.value, y.value))
    if outline:
        yield outline
