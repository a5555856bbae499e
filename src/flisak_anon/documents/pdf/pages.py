"""Opening a PDF's pages with PDFium, and rendering a chosen part of what is on them."""

import ctypes
import io
import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from flisak_anon.documents import limits
from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.protocol import PRINT_TO_PDF
from flisak_anon.documents.signatures import locked_with_password
from flisak_anon.errors import BadInputError

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]

_PIXELS_PER_POINT = 200 / 72
# A page larger than A2 is rendered less finely, so that a poster costs no more than A2 does.
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 12_000
# PDFium keeps every stream that it has read until the document is closed.
_PAGES_PER_OPENING = 20
# What these hold is not on the page. Other annotations are, and are read as part of it.
_UNSHOWN_ANNOTATIONS = (
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_FILEATTACHMENT,
    raw.FPDF_ANNOT_SOUND,
    raw.FPDF_ANNOT_MOVIE,
)


class PageObject(NamedTuple):
    """One thing that a page draws: a run of text, a path, a picture or a gradient."""

    handle: Any
    type: int
    to_pixels: Any
    """The matrix from the coordinates of the page, or form XObject, that holds it."""
    box: Box


class Page:
    """A page as a viewer shows it: cropped, rotated, and with its form fields filled in."""

    def __init__(self, page: Any, annotations_removed: int) -> None:
        self.handle = page
        self.annotations_removed = annotations_removed
        self.points: tuple[float, float] = page.get_size()
        width, height = (max(side, 1) for side in self.points)
        self.scale = min(
            _PIXELS_PER_POINT,
            math.sqrt(_MOST_PIXELS / (width * height)),
            _LONGEST_SIDE / max(width, height),
        )
        """Pixels per point."""
        self.box = Box(0, 0, math.ceil(width * self.scale), math.ceil(height * self.scale))
        self.to_pixels = self._matrix_to_pixels()
        self.objects: list[PageObject] = []
        """In the order of drawing, so that an index means the same each time the page is opened."""
        for obj in self._objects_in(page.raw, self.to_pixels, is_form=False):
            if len(self.objects) == limits.PDF_PAGE_OBJECTS:
                raise limits.past_limit("A page", limits.PDF_PAGE_OBJECTS, "objects")
            self.objects.append(obj)

    def render(
        self,
        without: Collection[int] = (),
        zoom: float = 1,
        backdrops: Sequence[tuple[Box, Colour]] = (),
    ) -> Pixels:
        """Return the page in RGB, `without` some of its objects. `backdrops` lie under the rest."""
        _, _, width, height = self.box.scaled(zoom).rounded()
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
        pixels: Pixels = bitmap.to_numpy()
        pixels[:] = 255
        for box, colour in backdrops:
            pixels[box.pixels] = colour
        for index in without:
            raw.FPDFPageObj_SetIsActive(self.objects[index].handle, False)
        flags = raw.FPDF_REVERSE_BYTE_ORDER | raw.FPDF_RENDER_LIMITEDIMAGECACHE
        raw.FPDF_RenderPageBitmap(bitmap, self.handle, 0, 0, width, height, 0, flags)
        for index in without:
            raw.FPDFPageObj_SetIsActive(self.objects[index].handle, True)
        return pixels

    def _matrix_to_pixels(self) -> Any:
        def on_page(column: int, row: int) -> tuple[float, float]:
            x, y = ctypes.c_double(), ctypes.c_double()
            raw.FPDF_DeviceToPage(self.handle, 0, 0, 1, 1, 0, column, row, x, y)
            return x.value, y.value

        corners = [(*on_page(*corner), 1) for corner in ((0, 0), (1, 0), (0, 1))]
        pixels = [(0, 0), (self.box.right, 0), (0, self.box.bottom)]
        return pdfium.PdfMatrix(*np.linalg.solve(corners, pixels).ravel().tolist())

    def _objects_in(self, parent: Any, to_pixels: Any, *, is_form: bool) -> Iterator[PageObject]:
        count = raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects
        child = raw.FPDFFormObj_GetObject if is_form else raw.FPDFPage_GetObject
        edges = [ctypes.c_float() for _ in range(4)]
        for index in range(count(parent)):
            handle = child(parent, index)
            type_ = raw.FPDFPageObj_GetType(handle)
            if type_ == raw.FPDF_PAGEOBJ_FORM:
                yield from self._objects_in(handle, matrix_of(handle, to_pixels), is_form=True)
            else:
                raw.FPDFPageObj_GetBounds(handle, *edges)
                box = Box(*to_pixels.on_rect(*(edge.value for edge in edges)))
                yield PageObject(handle, type_, to_pixels, box.within(self.box))


def matrix_of(handle: Any, to_pixels: Any) -> Any:
    """Return the matrix from an object's own coordinates to pixels."""
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    return pdfium.PdfMatrix.from_raw(own).multiply(to_pixels)


def address_of(handle: Any) -> int:
    """Return a number by which two handles to one object can be matched."""
    return ctypes.addressof(handle.contents) if handle else 0


class PdfFile:
    """An open PDF. Each page may be asked for once, since showing its fields changes it."""

    def __init__(self, source: io.BufferedReader) -> None:
        self._source = source
        self._pdf = self._open()
        self._pages_opened = 0
        self.pages: int = len(self._pdf)
        self.attachments: int = self._pdf.count_attachments()

    def page(self, index: int) -> Page:
        """Open a page, with its form fields and annotations made part of its content."""
        self._pages_opened += 1
        if self._pages_opened % _PAGES_PER_OPENING == 0:
            self._pdf.close()
            self._pdf = self._open()
        page = self._pdf[index]
        removed = _remove_unshown_annotations(page)
        if raw.FPDFPage_GetAnnotCount(page):
            # A tiny rendering makes PDFium give an appearance to each annotation that has none.
            page.render(scale=8 / max(*page.get_size(), 1))
            if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
                page.close()
                page = self._pdf[index]
        return Page(page, removed)

    def close(self) -> None:
        """Free the document and its pages."""
        self._pdf.close()

    def _open(self) -> Any:
        try:
            pdf = pdfium.PdfDocument(self._source)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise locked_with_password() from None
            raise damaged() from None
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise BadInputError(
                "The PDF is a dynamic XFA form, whose content is not on its pages.",
                "Open it in Adobe Reader, print it to a new PDF, and mask that.",
            )
        pdf.init_forms()
        return pdf


def damaged() -> BadInputError:
    """Return the refusal of a file, or a page, that PDFium cannot open."""
    return BadInputError("The PDF is damaged, or is not a PDF.", PRINT_TO_PDF)


def _remove_unshown_annotations(page: Any) -> int:
    removed = 0
    for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if subtype in (*_UNSHOWN_ANNOTATIONS, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            raw.FPDFPage_RemoveAnnot(page, index)
            removed += subtype in _UNSHOWN_ANNOTATIONS
    return removed
