"""Small PDFs made for the tests, and readers of them that are not the product's."""

import io
import os
import re
import shutil
import subprocess

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from flisak_anon.documents import Settings, mask_bytes
from flisak_anon.documents.pdf.text_layer import FONT_FILE
from tests.masking.known_names import knowing

SIZE = (300, 200)
NAME = "Jan Kowalski"
# As wide as NAME in any font, so that a masked page must look the same with either.
ANAGRAM = "Jna Kwolaski"
ANONYMISER = knowing(NAME, ANAGRAM, "Anna Nowak-Wilk", "Zofia Steffi", "Jan Górski")
PROSE = "Umowa najmu lokalu zostaje zawarta na czas okreslony."

pdfmetrics.registerFont(TTFont("Vera", FONT_FILE))
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no tesseract on PATH")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on PATH")


def pdf(*pages, size=SIZE, **options):
    """Each page is a function that draws on a canvas, or a list of (x, y, text)."""
    target = io.BytesIO()
    canvas = Canvas(target, size, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        if callable(page):
            page(canvas)
        else:
            for x, y, text in page:
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return target.getvalue()


def edited(content, edit):
    """Return a PDF after `edit` has been given its pypdf writer."""
    writer, target = pypdf.PdfWriter(clone_from=io.BytesIO(content)), io.BytesIO()
    edit(writer)
    writer.write(target)
    return target.getvalue()


def picture(*lines, size=(900, 300), paper="white"):
    """Return lines of print as a picture, at 300 dpi if it is drawn at 0.24 points a pixel."""
    image = Image.new("RGB", size, paper)
    for index, line in enumerate(lines):
        place = (40, 30 + 70 * index)
        ImageDraw.Draw(image).text(place, line, "black", ImageFont.truetype(FONT_FILE, 44))
    return image


def draw_picture(canvas, image, x=0, y=0):
    canvas.drawImage(ImageReader(image), x, y, 0.24 * image.width, 0.24 * image.height)


def scan(image):
    size = (0.24 * image.width, 0.24 * image.height)
    return pdf(lambda canvas: draw_picture(canvas, image), size=size)


def mask(content, anonymiser=ANONYMISER, **settings):
    return mask_bytes(content, anonymiser, Settings(**settings), name="a.pdf")


def text_of(content, strict=True):
    """Return the text layer as pypdf reads it, with single spaces."""
    pages = pypdf.PdfReader(io.BytesIO(content), strict=strict).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def poppler_text(content):
    command = ["pdftotext", "-", "-"]
    result = subprocess.run(command, input=content, capture_output=True, check=True)
    assert not result.stderr
    return " ".join(result.stdout.decode().split())


def pictures_of(content):
    pages = pypdf.PdfReader(io.BytesIO(content)).pages
    return [image.image.convert("RGB") for page in pages for image in page.images]


def pixels_of(content):
    return np.concatenate([np.asarray(image).ravel() for image in pictures_of(content)])


def dark_pixels(content, left, bottom, right, top):
    """Count the ink on the first page in a box that is given in points."""
    image = pictures_of(content)[0].convert("L")
    scale = 200 / 72
    box = (left * scale, image.height - top * scale, right * scale, image.height - bottom * scale)
    return np.count_nonzero(np.asarray(image.crop(box)) < 128)


def seen(content):
    """Return what Tesseract reads in the pictures of the pages."""
    texts = []
    for image in pictures_of(content):
        file = io.BytesIO()
        image.convert("L").save(file, "PPM")
        command = ["tesseract", "stdin", "stdout", "--dpi", "200"]
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        texts += subprocess.run(
            command, input=file.getvalue(), capture_output=True, check=True, env=environment
        ).stdout.split()
    return b" ".join(texts).decode()


def everything_in(content, strict=True):
    """Return the text layer, and every object of the file with its stream unpacked."""
    reader = pypdf.PdfReader(io.BytesIO(content), strict=strict)
    texts = [text_of(content, strict), repr(reader.trailer)]
    for number in [*reader.xref[0], *reader.xref_objStm]:
        item = reader.get_object(number)
        texts.append(repr(item))
        if isinstance(item, pypdf.generic.StreamObject) and item.get("/Subtype") != "/Image":
            texts.append(item.get_data().replace(b"\0", b"").decode("latin-1"))
    return "\n".join(texts)


def found_in(text, values):
    """Return the values that stand in a text as whole words, in any letter case."""
    return [value for value in values if re.search(rf"(?i)\b{re.escape(value)}\b", text)]
