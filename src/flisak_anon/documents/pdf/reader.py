"""Masking a PDF.

Painting over text in a PDF leaves it in the file. So nothing of the original is copied: each page
is rendered, and its picture goes into a new file. What a page shows is either read, as text or by
OCR, or is blanked.

The pages are gone through twice, to read them and then to paint them, and only their text and its
places are kept in between.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flisak_anon.documents import limits
from flisak_anon.documents.draft import Draft, Write
from flisak_anon.documents.pdf import ocr, worker
from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.lines import Line
from flisak_anon.documents.pdf.passages import Passages
from flisak_anon.documents.pdf.protocol import BlankedRegion, PageContent, PageEdits, Redaction
from flisak_anon.documents.pdf.writer import PdfWriter
from flisak_anon.errors import BadInputError

# A scanner's stamp or a page number is text too, but there is less of it than this.
_MOST_LETTERS_ON_SCAN = 100


class _ReadPage(NamedTuple):
    points: tuple[float, float]
    box: Box
    lines: list[Line]
    edits: PageEdits


def read_pdf(draft: Draft, source: BinaryIO) -> Write:
    """Read a PDF, and return the function that writes its masked copy."""
    pictures = _RegionReader()
    pages: list[_ReadPage] = []
    characters = 0
    with worker.opened(source) as pdf:
        if pdf.pages > limits.PDF_PAGES:
            raise limits.past_limit("The PDF", limits.PDF_PAGES, "pages")
        draft.attachments_removed += pdf.attachments
        for index in range(pdf.pages):
            content = pdf.analyse(index, for_ocr=pictures.can_read)
            draft.attachments_removed += content.annotations_removed
            recognised = pictures.read(content, index + 1)
            lines = content.lines + recognised.lines
            characters += sum(len(line.text) for line in lines)
            if characters > limits.PDF_CHARACTERS:
                raise limits.past_limit("The PDF", limits.PDF_CHARACTERS, "characters")
            edits = _blank_regions(draft, content, recognised)
            pages.append(_ReadPage(content.points, content.box, lines, edits))
    passages = Passages(draft, [(page.box, page.lines) for page in pages])

    def write(target: BinaryIO) -> None:
        passages.hand_edits_to_lines()
        writer = PdfWriter(target)
        with worker.opened(source) as pdf:
            for index, (points, _, lines, edits) in enumerate(pages):
                picture = pdf.paint(index, replace(edits, redactions=_redactions(lines)))
                writer.add_page(points, picture, lines)
        writer.finish()

    return write


class _RegionReader:
    """Reads each page's regions by OCR, if Tesseract is installed."""

    def __init__(self) -> None:
        self.can_read = bool(ocr.languages())
        self._last: tuple[object, ocr.OcrResult] | None = None

    def read(self, content: PageContent, number: int) -> ocr.OcrResult:
        if content.ocr_image is None:
            _refuse_if_scan(content, number)
            return ocr.OcrResult([], [], [], [True] * len(content.regions))
        # A letterhead is the same on every page, and is read once.
        digest = hashlib.sha256(content.ocr_image.pixels.data).digest()
        key = digest, [region.box for region in content.regions]
        if self._last is None or self._last[0] != key:
            self._last = key, ocr.read(content.ocr_image, content.regions)
        recognised = self._last[1]
        return recognised._replace(lines=[replace(line) for line in recognised.lines])


def _refuse_if_scan(content: PageContent, number: int) -> None:
    """Refuse a page that would be left nearly empty if its unread regions were blanked."""
    letters = sum(len(line.text) for line in content.lines)
    covered = sum(region.box.area for region in content.regions) / content.box.area
    if content.unread_letters > max(letters, 10):
        cause = "has fonts that do not say which letters they draw"
    elif (covered > 0.5 and letters < _MOST_LETTERS_ON_SCAN) or (covered > 0.1 and not letters):
        cause = "is a scan or a drawing"
    else:
        return
    raise BadInputError(f"Page {number} of the PDF {cause}, so it needs OCR.", ocr.INSTALL)


def _blank_regions(draft: Draft, content: PageContent, recognised: ocr.OcrResult) -> PageEdits:
    """Blank what was not read, unless the user keeps such things, and count it."""
    edits = PageEdits()
    for region, has_unread_ink in zip(content.regions, recognised.has_unread_ink, strict=True):
        words = _inside(region.box, recognised.words)
        if (has_unread_ink or not len(words)) and draft.keeps_attachment():
            edits.keeps_picture |= not region.is_drawing
        else:
            illegible = _inside(region.box, recognised.illegible)
            edits.blanks.append(BlankedRegion(region, words, illegible))
    return edits


def _inside(region: Box, boxes: Sequence[Box]) -> NDArray[np.int16]:
    return np.array([box.rounded() for box in boxes if box.within(region).area], np.int16)


def _redactions(lines: Sequence[Line]) -> list[Redaction]:
    return [
        Redaction(line.box_of(start, end), line.angle, placeholder)
        for line in lines
        for start, end, placeholder, _ in line.hidden
    ]
