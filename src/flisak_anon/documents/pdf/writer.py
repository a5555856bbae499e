"""Writing the new PDF, a page at a time.

ReportLab's canvas holds every page until it saves, so this uses the objects beneath it, and sends
each to the file as soon as it is made. The file has pictures, text and one font, and no metadata.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFDocument, PDFStream
from reportlab.pdfbase.ttfonts import TTFontFile

from flisak_anon.documents.pdf.lines import Line
from flisak_anon.documents.pdf.protocol import PageImage
from flisak_anon.documents.pdf.text_layer import FONT_FILE, GLYPH_WIDTH, TextLayer

# Every page refers to these two objects, which can only be written once all pages are known.
_PAGE_TREE, _FONT = 1, 2
_FONT_NAME = "/MASKED+TextLayer"


class PdfWriter:
    """Takes pages in order, and must then be finished."""

    def __init__(self, target: BinaryIO) -> None:
        self._target = target
        self._syntax = PDFDocument()
        self._layer = TextLayer()
        self._pages: list[str] = []
        self._offsets = {_PAGE_TREE: 0, _FONT: 0}
        self._length = target.write(b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n")

    def add_page(
        self, points: tuple[float, float], picture: PageImage, lines: Iterable[Line]
    ) -> None:
        """Write a page of this size, which shows the picture and has the lines as its text."""
        width, height = points
        across, down = width / picture.width, height / picture.height
        content = (
            f"q {width:.3f} 0 0 {height:.3f} 0 0 cm /Page Do Q\n"
            f"q {across:.6f} 0 0 {-down:.6f} 0 {height:.3f} cm\n{self._layer.operators(lines)}\nQ"
        )
        page = _dictionary(
            Type="/Page",
            Parent=f"{_PAGE_TREE} 0 R",
            MediaBox=PDFArray([0, 0, width, height]),
            Contents=self._add_deflated(content.encode()),
            Resources=_dictionary(
                XObject=_dictionary(Page=self._add_picture(picture)),
                Font=_dictionary(Text=f"{_FONT} 0 R"),
            ),
        )
        self._pages.append(self._add(page))

    def finish(self) -> None:
        """Write the font, the list of pages and the index of objects."""
        self._add(self._font(), _FONT)
        pages = _dictionary(Type="/Pages", Kids=PDFArray(self._pages), Count=len(self._pages))
        root = self._add(_dictionary(Type="/Catalog", Pages=self._add(pages, _PAGE_TREE)))
        size = len(self._offsets) + 1
        index = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets.values())
        self._target.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{index}"
            f"trailer\n<< /Root {root} /Size {size} >>\nstartxref\n{self._length}\n%%EOF\n".encode()
        )

    def _add(self, content: Any, number: int = 0) -> str:
        """Write an object, and return a reference to it."""
        number = number or len(self._offsets) + 1
        self._offsets[number] = self._length
        serialised = b"%d 0 obj\n%s\nendobj\n" % (number, content.format(self._syntax))
        self._length += self._target.write(serialised)
        return f"{number} 0 R"

    def _add_deflated(self, content: bytes, **entries: object) -> str:
        dictionary = _dictionary(Filter="/FlateDecode", **entries)
        return self._add(PDFStream(dictionary, zlib.compress(content)))

    def _add_picture(self, picture: PageImage) -> str:
        colours, compression = "/DeviceRGB", "/DCTDecode"
        if palette := picture.palette:
            colours = f"[/Indexed /DeviceRGB {len(palette) // 3 - 1} <{palette.hex()}>]"
            compression = "/FlateDecode"
        dictionary = _dictionary(
            Type="/XObject",
            Subtype="/Image",
            Width=picture.width,
            Height=picture.height,
            ColorSpace=colours,
            BitsPerComponent=picture.bits,
            Filter=compression,
        )
        return self._add(PDFStream(dictionary, picture.content))

    def _font(self) -> Any:
        program = _one_glyph_font()
        descriptor = _dictionary(
            Type="/FontDescriptor",
            FontName=_FONT_NAME,
            Flags=5,  # Of fixed pitch, and with an encoding of its own.
            FontBBox=PDFArray([0, -200, 1000, 800]),
            Ascent=800,
            Descent=-200,
            CapHeight=700,
            ItalicAngle=0,
            StemV=80,
            FontFile2=self._add_deflated(program, Length1=len(program)),
        )
        glyphs = _dictionary(
            Type="/Font",
            Subtype="/CIDFontType2",
            BaseFont=_FONT_NAME,
            CIDSystemInfo="<< /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>",
            FontDescriptor=self._add(descriptor),
            DW=round(1000 * GLYPH_WIDTH),
            CIDToGIDMap=self._add_deflated(b"\0\1" * self._layer.code_count),
        )
        return _dictionary(
            Type="/Font",
            Subtype="/Type0",
            BaseFont=_FONT_NAME,
            Encoding="/Identity-H",
            DescendantFonts=PDFArray([self._add(glyphs)]),
            ToUnicode=self._add_deflated(self._layer.to_unicode().encode()),
        )


def _dictionary(**entries: object) -> Any:
    return PDFDictionary(entries)


@cache
def _one_glyph_font() -> bytes:
    """Return a font whose glyph 1 serves every character. Viewers select by a glyph's shape."""
    program: bytes = TTFontFile(FONT_FILE).makeSubset([ord("k")])
    return program
