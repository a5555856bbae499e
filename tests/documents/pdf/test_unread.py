"""What a page shows without giving its text is read by OCR, blanked or refused."""

import numpy as np
import pytest
from PIL import ImageDraw
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject
from pypdf.generic import RectangleObject as Rectangle

from flisak_anon.documents.pdf import ocr
from flisak_anon.errors import BadInputError
from tests.documents.pdf.files import (
    NAME,
    PROSE,
    dark_pixels,
    draw_picture,
    edited,
    everything_in,
    mask,
    needs_tesseract,
    pdf,
    picture,
    scan,
    seen,
    text_of,
)

LINE = f"Najemca {NAME} podpisuje"
AREA = (10, 10, 290, 110)


def letter(draw):
    """Return a page of real text, under which `draw` puts something into AREA."""

    def page(canvas):
        for y in (180, 168, 156):
            canvas.drawString(10, y, PROSE)
        draw(canvas)

    return pdf(page)


def with_picture():
    return letter(lambda canvas: draw_picture(canvas, picture(LINE), 20, 20))


def with_picture_in_form():
    def draw(canvas):
        canvas.beginForm("stamp")
        draw_picture(canvas, picture(LINE))
        canvas.endForm()
        canvas.translate(20, 20)
        canvas.doForm("stamp")

    return letter(draw)


def with_inline_picture():
    return letter(lambda canvas: canvas.drawInlineImage(picture(LINE), 20, 20, 216, 72))


def with_outlines():
    """Trace each row of a picture's ink, as a converter to outlines leaves filled shapes."""
    ink = np.asarray(picture(LINE).convert("L")) < 128

    def draw(canvas):
        path = canvas.beginPath()
        for y, row in enumerate(ink):
            for start, end in np.flatnonzero(np.diff(row)).reshape(-1, 2):
                path.moveTo(start, -y)
                path.lineTo(end, -y)
                path.curveTo(end + 0.5, -y, end + 0.5, -y - 1, end, -y - 1)
                path.lineTo(start, -y - 1)
        canvas.transform(0.24, 0, 0, 0.24, 20, 90)
        canvas.drawPath(path, stroke=0, fill=1)

    return letter(draw)


def _stream(content, **entries):
    stream = DecodedStreamObject()
    stream.set_data(content)
    stream.update({NameObject(f"/{key}"): value for key, value in entries.items()})
    return stream


def with_pattern():
    def add(writer):
        resources = writer.pages[0]["/Resources"]
        numbers = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "XStep": 300, "YStep": 200}
        pattern = _stream(
            f"BT /F1 11 Tf 30 60 Td ({LINE}) Tj ET".encode(),
            BBox=Rectangle([0, 0, 300, 200]),
            Resources=DictionaryObject({NameObject("/Font"): resources["/Font"]}),
            **{key: NumberObject(value) for key, value in numbers.items()},
        )
        patterns = {NameObject("/Words"): writer._add_object(pattern)}
        resources[NameObject("/Pattern")] = DictionaryObject(patterns)

    fill = "/Pattern cs /Words scn 20 20 250 80 re f"
    return edited(letter(lambda canvas: canvas.addLiteral(fill)), add)


def in_font_that_claims(claim, page=letter):
    """Return LINE in a font whose ToUnicode table gives `claim(code)` for each code."""

    def draw(canvas):
        canvas.setFont("Vera", 11)
        canvas.drawString(30, 60, LINE)

    def falsify(writer):
        pairs = " ".join(f"<{code:02X}> <{claim(code):04X}>" for code in range(32, 127))
        table = (
            f"1 begincodespacerange <00> <FF> endcodespacerange 95 beginbfchar {pairs} endbfchar"
        )
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            if "/ToUnicode" in font.get_object():
                stream = writer._add_object(_stream(table.encode()))
                font.get_object()[NameObject("/ToUnicode")] = stream

    return edited(page(draw), falsify)


UNREAD = {
    "picture": with_picture,
    "picture in a form XObject": with_picture_in_form,
    "inline picture": with_inline_picture,
    "outlines": with_outlines,
    "pattern": with_pattern,
    "private-use letters": lambda: in_font_that_claims(lambda code: 0xF000 + code),
    "glyph numbers": lambda: in_font_that_claims(lambda code: code - 29),
    "one unknown letter": lambda: in_font_that_claims(lambda c: 0xE000 if c == ord("l") else c),
    "wrong code page": lambda: in_font_that_claims(lambda c: ord("³") if c == ord("l") else c),
}


@pytest.mark.parametrize("case", UNREAD)
@pytest.mark.usefixtures("without_tesseract")
def test_without_tesseract_it_is_blanked_and_counted(case):
    result = mask(UNREAD[case]())
    assert result.summary.attachments_removed == 1
    assert dark_pixels(result.content, *AREA) == 0
    assert text_of(result.content) == " ".join([PROSE] * 3)


@pytest.mark.parametrize("case", ["picture", "outlines", "pattern", "glyph numbers"])
@pytest.mark.usefixtures("without_tesseract")
def test_it_can_be_kept_unmasked(case):
    result = mask(UNREAD[case](), keep_attachments=True)
    assert (result.summary.attachments_removed, result.summary.attachments_kept) == (0, 1)
    assert dark_pixels(result.content, *AREA) > 1000


@needs_tesseract
@pytest.mark.parametrize(
    "case", ["picture in a form XObject", "outlines", "pattern", "glyph numbers"]
)
def test_with_tesseract_it_is_read(case):
    result = mask(UNREAD[case]())
    assert "Najemca <PERSON_1> podpisuje" in text_of(result.content)
    assert result.summary.attachments_removed == 0
    assert dark_pixels(result.content, *AREA) > 1000


def invisible_layer(canvas):
    draw_picture(canvas, picture(LINE, size=(1250, 830)))
    text = canvas.beginText(10, 182)
    text.setTextRenderMode(3)
    text.textLines("\n".join(["Najemca Jam Kovvalski podpisuje", *[PROSE] * 3]))
    canvas.drawText(text)


def text_under_the_scan(canvas):
    canvas.drawString(10, 182, "Najemca Jam Kovvalski podpisuje " + PROSE * 2)
    draw_picture(canvas, picture(LINE, size=(1250, 830)))


@pytest.mark.parametrize(
    "content",
    [
        lambda: scan(picture(LINE)),
        lambda: pdf(invisible_layer),
        lambda: pdf(text_under_the_scan),
        lambda: in_font_that_claims(lambda code: 0xF000 + code, page=pdf),
    ],
    ids=["scan", "invisible layer", "text under the scan", "unknown letters"],
)
@pytest.mark.usefixtures("without_tesseract")
def test_without_tesseract_a_scan_is_refused_with_the_install_line(content):
    with pytest.raises(BadInputError, match=r"(?s)Page 1 .* needs OCR.*apt install tesseract-ocr"):
        mask(content())


@needs_tesseract
def test_a_scans_own_text_layer_is_neither_trusted_nor_copied():
    content = mask(pdf(invisible_layer)).content
    assert text_of(content) == "Najemca <PERSON_1> podpisuje"
    shown = seen(content)
    assert ("Najemca" in shown, "Kowal" in shown) == (True, False)


@needs_tesseract
@pytest.mark.parametrize("degrees", [90, 180, 2])
def test_a_scan_is_read_whichever_way_it_lies(degrees):
    image = picture(LINE, "tel. 601 234 567 oraz inne dane", paper="#f4f0e0")
    content = mask(scan(image.rotate(degrees, 3, expand=True, fillcolor="#f4f0e0"))).content
    assert text_of(content) == "Najemca <PERSON_1> podpisuje tel. <PHONE_1> oraz inne dane"


@needs_tesseract
def test_what_ocr_passes_over_is_blanked_but_a_rule_stays():
    image = picture(LINE, size=(900, 500))
    pen = ImageDraw.Draw(image)
    pen.line([(40, 130), (860, 130)], "black", 4)
    pen.ellipse((300, 220, 560, 480), "#403020")
    result = mask(scan(image))
    assert result.summary.attachments_removed == 1
    assert dark_pixels(result.content, 0, 0, 216, 75) == 0
    assert dark_pixels(result.content, 0, 85, 216, 92) > 1000


@needs_tesseract
def test_a_language_that_tesseract_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("FLISAK_OCR_LANGUAGES", "eng")
    assert ocr.languages() == "eng"
    monkeypatch.setenv("FLISAK_OCR_LANGUAGES", "eng+none")
    with pytest.raises(BadInputError, match="FLISAK_OCR_LANGUAGES"):
        mask(scan(picture(LINE)))


def test_a_tesseract_that_fails_refuses_the_file(tmp_path, monkeypatch):
    program = tmp_path / "tesseract"
    program.write_text('#!/bin/sh\n[ "$1" = --list-langs ] && printf "List\\npol\\n"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInputError, match="Tesseract failed"):
        mask(with_picture())
    program.unlink()
    assert mask(with_picture()).summary.attachments_removed == 1


@pytest.mark.usefixtures("without_tesseract")
def test_rules_frames_and_ticks_stay():
    def draw(canvas):
        canvas.grid([20, 60, 100], [20, 40, 60])
        canvas.setFillGray(0.9)
        canvas.roundRect(120, 20, 100, 60, 8, fill=1)
        canvas.circle(250, 50, 4)
        canvas.lines([(270, 50, 273, 46), (273, 46, 279, 56)])

    result = mask(letter(draw))
    assert result.summary.attachments_removed == 0
    assert all(dark_pixels(result.content, x, 10, x + 15, 90) for x in (15, 115, 243, 268))


@pytest.mark.usefixtures("without_tesseract")
def test_text_that_does_not_show_is_not_brought_back():
    def draw(canvas):
        canvas.drawString(20, 100, "Zamazane")
        canvas.rect(18, 96, 60, 14, fill=1)
        canvas.drawString(400, 100, "Daleko")
        canvas.setFillGray(1)
        canvas.drawString(20, 60, "Bielone")

    content = mask(letter(draw)).content
    assert text_of(content) == " ".join([PROSE] * 3)
    assert "Zamazane" not in everything_in(content)
