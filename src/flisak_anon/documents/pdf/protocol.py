"""What passes between the process that masks a PDF and the one that renders it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.lines import Line

PRINT_TO_PDF = "Open it in a PDF viewer, print it to a new PDF, and mask that."
"""The remedy that either process gives for a page that cannot be drawn."""


class Region(NamedTuple):
    """A picture, a drawing, or text in a font that does not say what its letters are."""

    box: Box
    objects: tuple[int, ...]
    """The indices of the page's objects that draw it."""
    is_drawing: bool


class OcrImage(NamedTuple):
    """A grey picture of a page's regions, for OCR."""

    pixels: NDArray[np.uint8]
    left: int
    top: int
    """Where it starts on the page, in its own pixels."""
    zoom: float
    """How many of its pixels make one of the page's."""


class PageContent(NamedTuple):
    """What a page shows."""

    points: tuple[float, float]
    box: Box
    """The page's size, in points and in pixels."""
    lines: list[Line]
    regions: list[Region]
    unread_letters: int
    """How many glyphs are in fonts whose letters are unknown or cannot be trusted."""
    annotations_removed: int
    ocr_image: OcrImage | None


class BlankedRegion(NamedTuple):
    """A region that is left out of the page, but for the words that OCR has read in it."""

    region: Region
    words: NDArray[np.int16]
    """Their boxes, one a row."""
    illegible: NDArray[np.int16]
    """The boxes of what looked like words and could not be read."""


class Redaction(NamedTuple):
    """A placeholder to paint. Its box is on the page turned back by `angle`."""

    box: Box
    angle: int
    placeholder: str


@dataclass
class PageEdits:
    """How the masked page differs from the original."""

    blanks: list[BlankedRegion] = field(default_factory=list)
    redactions: list[Redaction] = field(default_factory=list)
    keeps_picture: bool = False


class PageImage(NamedTuple):
    """A finished page, compressed as a PDF holds it."""

    width: int
    height: int
    content: bytes
    bits: int
    palette: bytes | None
    """The colours, as RGB, of content that is deflated. Without them it is a JPEG."""
