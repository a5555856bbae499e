"""Reading the pictures of a page with Tesseract, and noticing what it has not read."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from flisak_anon.documents.pdf.geometry import Box
from flisak_anon.documents.pdf.ink import ink_in, rules_in
from flisak_anon.documents.pdf.lines import Line, PdfWord, split_row
from flisak_anon.documents.pdf.protocol import OcrImage, Region
from flisak_anon.errors import BadInputError

INSTALL = (
    "Install Tesseract: `apt install tesseract-ocr tesseract-ocr-pol`, "
    "or `brew install tesseract tesseract-lang`."
)

_LANGUAGES_VARIABLE = "FLISAK_OCR_LANGUAGES"
_DEFAULT_LANGUAGES = ("pol", "eng")
_SECONDS_PER_PAGE = 600
# Tesseract's page segmentation modes. The first finds columns, and the second stray words.
_PAGE, _SPARSE = 3, 11
# Tesseract's confidence, out of 100. Below _LEGIBLE, a word or its line is a guess. Below
# _UPRIGHT, the page may be lying on its side.
_LEGIBLE, _UPRIGHT = 45, 70
# In the page's pixels: about as much ink as three small letters have.
_NOTICEABLE_INK = 250


class _OcrWord(NamedTuple):
    """A word, with its box on the page turned back by `angle`."""

    text: str
    box: Box
    angle: int
    confidence: float


class OcrResult(NamedTuple):
    """What was read on a page. Boxes are on the page as it stands."""

    lines: list[Line]
    words: list[Box]
    illegible: list[Box]
    has_unread_ink: list[bool]
    """For each region, whether it shows more than its legible words and its rules."""


def languages() -> str:
    """Return the languages to read in, as "pol+eng", or nothing if Tesseract is not installed."""
    program = shutil.which("tesseract")
    installed = _installed_languages(program) if program else ()
    chosen = os.environ.get(_LANGUAGES_VARIABLE, "")
    if program and chosen and not set(chosen.split("+")) <= set(installed):
        raise BadInputError(
            f"{_LANGUAGES_VARIABLE} names a language that Tesseract does not have.",
            f"Install it, or choose from {'+'.join(installed)}.",
        )
    return "+".join(name for name in chosen.split("+") if name in installed) or "+".join(
        name for name in _DEFAULT_LANGUAGES if name in installed
    )


def read(ocr_image: OcrImage, regions: Sequence[Region]) -> OcrResult:
    """Read a page's regions."""
    if not any(_unread_ink(ocr_image, regions)):
        return OcrResult([], [], [], [True] * len(regions))
    angle, rows = _best_orientation(ocr_image)
    rest = _without(ocr_image, [word.box.turned(angle) for row in rows for word in row])
    if any(_unread_ink(rest, regions)):
        # Page layout analysis takes stamps, table cells and lone words for pictures.
        rows += _recognise(rest, angle, _SPARSE)
    lines = [_widened(line) for row in rows for line in split_row(list(_as_words(row)))]
    legible, illegible = [], []
    for line in lines:
        for word in re.finditer(r"\S+", line.text):
            box = line.box_of(*word.span()).turned(angle)
            if word.span() not in line.illegible:
                legible.append(box)
            elif len(word[0]) > 2:
                illegible.append(box)
    return OcrResult(lines, legible, illegible, _unread_ink(_without(ocr_image, legible), regions))


@cache
def _installed_languages(program: str) -> tuple[str, ...]:
    listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True, check=False)
    return tuple(listing.stdout.splitlines()[1:])


def _best_orientation(ocr_image: OcrImage) -> tuple[int, list[list[_OcrWord]]]:
    """Read the page upright and, if that goes badly, on each of its other sides."""
    attempts: list[tuple[int, int, int, list[list[_OcrWord]]]] = []
    for angle in (0, 90, 270, 180):
        rows = _recognise(ocr_image, angle, _PAGE)
        words = [word for row in rows for word in row]
        # With nothing that looks like print, turning the page will not help either.
        if _confidence(words) >= _UPRIGHT or not (words or angle):
            return angle, rows
        sure = sum(len(word.text) for word in words if word.confidence >= _UPRIGHT)
        attempts.append((sure, -len(attempts), angle, rows))
    return max(attempts)[2:]


def _confidence(words: Sequence[_OcrWord]) -> float:
    letters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / max(letters, 1)


def _recognise(ocr_image: OcrImage, angle: int, mode: int) -> list[list[_OcrWord]]:
    """Return the rows of words that run at `angle`."""
    height, width = ocr_image.pixels.shape
    corner = Box(0, 0, width, height).moved(ocr_image.left, ocr_image.top).turned(-angle)
    table = _tesseract(np.rot90(ocr_image.pixels, angle // 90), mode)
    # A record is: level, page, block, paragraph, line, word, left, top, width, height, conf, text.
    records = (line.split("\t", 11) for line in table.split("\n")[1:])
    words = (record for record in records if len(record) == 12 and record[11].strip())
    rows = []
    for _, same_line in groupby(words, key=lambda record: record[2:5]):
        row = []
        for record in same_line:
            left, top, wide, high, confidence = map(float, record[6:11])
            text = record[11].strip()
            if len(text) > 2 and high > 2 * wide:  # It runs up or down the page, not along a line.
                confidence = 0
            box = Box(left, top, left + wide, top + high).moved(corner.left, corner.top)
            row.append(_OcrWord(text, box.scaled(1 / ocr_image.zoom), angle, confidence))
        rows.append(row)
    return rows


def _tesseract(pixels: NDArray[np.uint8], mode: int) -> str:
    """Return Tesseract's table of words. The picture goes through a pipe, and never to disk."""
    picture = io.BytesIO()
    Image.fromarray(pixels).save(picture, "PPM")
    options = ["-l", languages(), "--psm", str(mode), "--dpi", "300", "-c", "tessedit_create_tsv=1"]
    try:
        return subprocess.run(
            ["tesseract", "stdin", "stdout", *options],
            input=picture.getvalue(),
            capture_output=True,
            check=True,
            timeout=_SECONDS_PER_PAGE,
            # Its threads gain little, and spin when several files are masked at once.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode(errors="replace")
    except (subprocess.SubprocessError, OSError):
        raise BadInputError(
            "Tesseract failed to read a page.", "Check that `tesseract` works on other pictures."
        ) from None


def _as_words(row: Sequence[_OcrWord]) -> Iterator[PdfWord]:
    size = 1.3 * median(word.box.height for word in row)
    baseline = median(word.box.bottom for word in row)
    is_print = _confidence(row) >= _LEGIBLE
    for order, word in enumerate(row):
        # Where a letter stands in its word is not known, so hiding one covers the whole word.
        boxes = [word.box] * len(word.text)
        is_legible = is_print and word.confidence >= _LEGIBLE
        place = baseline, size, word.angle, order, order
        yield PdfWord(word.text, boxes, *place, is_legible=is_legible)


def _widened(line: Line) -> Line:
    """Stretch each word over the spaces beside it. Tesseract's boxes often cut a letter in two."""
    spans = [word.span() for word in re.finditer(r"\S+", line.text)]
    boxes = [line.box_of(*span) for span in spans]
    reach = line.size / 2
    for index, ((start, end), box) in enumerate(zip(spans, boxes, strict=True)):
        before = boxes[index - 1].right + 2 if index else box.left - reach / 4
        after = boxes[index + 1].left - 2 if index + 1 < len(boxes) else box.right + reach / 4
        line.boxes[start:end, 0] = min(box.left, max(before, box.left - reach))
        line.boxes[start:end, 2] = max(box.right, min(after, box.right + reach))
    return line


def _area(ocr_image: OcrImage, box: Box) -> tuple[slice, slice]:
    return box.scaled(ocr_image.zoom).moved(-ocr_image.left, -ocr_image.top).pixels


def _without(ocr_image: OcrImage, words: Sequence[Box]) -> OcrImage:
    pixels = ocr_image.pixels.copy()
    for box in words:
        around = ocr_image.pixels[_area(ocr_image, box.grown(5))]
        pixels[_area(ocr_image, box.grown(2))] = np.median(around)
    return ocr_image._replace(pixels=pixels)


def _unread_ink(ocr_image: OcrImage, regions: Sequence[Region]) -> list[bool]:
    inks = (ink_in(ocr_image.pixels[_area(ocr_image, region.box)]) for region in regions)
    least = _NOTICEABLE_INK * ocr_image.zoom**2
    return [bool(np.count_nonzero(ink & ~rules_in(ink, ocr_image.zoom)) > least) for ink in inks]
