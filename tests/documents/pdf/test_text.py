"""Text is found, and painted over, however the page has set it."""

import random
from pathlib import Path

import numpy as np
import pytest
from pypdf.generic import RectangleObject
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from tests.documents.pdf.files import (
    ANAGRAM,
    NAME,
    dark_pixels,
    edited,
    mask,
    needs_poppler,
    pdf,
    pixels_of,
    poppler_text,
    text_of,
)
from tests.documents.support import PESEL
from tests.masking.known_names import knowing

pytestmark = pytest.mark.usefixtures("without_tesseract")
NO_NAMES = knowing()


def plain(text):
    return pdf([(20, 150, text)])


def at_angle(degrees):
    def draw(canvas, text):
        canvas.translate(150, 100)
        canvas.rotate(degrees)
        canvas.drawCentredString(0, 0, text)

    return lambda text: pdf(lambda canvas: draw(canvas, text))


def rotated_page(degrees):
    return lambda text: edited(plain(text), lambda writer: writer.pages[0].rotate(degrees))


def cropped(text):
    def crop(writer):
        writer.pages[0].cropbox = RectangleObject([15, 120, 250, 190])

    return edited(pdf([(20, 150, text), (20, 50, "Poza kadrem")]), crop)


def letter_by_letter(text, spacing=0, shuffle=False):
    letters = [
        (20 + pdfmetrics.stringWidth(text[:index], "Helvetica", 10) + index * spacing, 150, letter)
        for index, letter in enumerate(text)
        if letter != " "
    ]
    if shuffle:
        random.Random(0).shuffle(letters)
    return pdf(letters)


def in_nested_forms(text):
    def draw(canvas):
        canvas.beginForm("inner")
        canvas.drawString(10, 10, text)
        canvas.endForm()
        canvas.beginForm("outer")
        canvas.translate(10, 30)
        canvas.doForm("inner")
        canvas.endForm()
        canvas.scale(1.5, 1.5)
        canvas.doForm("outer")

    return pdf(draw)


def in_form_field(text):
    return pdf(lambda canvas: canvas.acroForm.textfield(text, x=20, y=100, width=250, height=24))


def in_free_text_annotation(text):
    def draw(canvas):
        canvas.beginForm("look", 0, 0, 250, 20)
        canvas.drawString(2, 5, text)
        canvas.endForm()
        look = canvas._doc.Reference(canvas._doc.idToObject["FormXob.look"]).format(canvas._doc)
        appearance = f"<< /N {look.decode()} >>"
        canvas.freeTextAnnotation(text, "/Helv 10 Tf", (20, 100, 270, 120), AP=appearance)

    return pdf(draw)


def on_dotted_line(text):
    return pdf([(20, 149, "." * 80), (22, 150, text)])


def in_font(font, size=10, page=(300, 200)):
    def draw(canvas, text):
        canvas.setFont(font, size)
        canvas.drawString(20, 150, text)

    return lambda text: pdf(lambda canvas: draw(canvas, text), size=page)


SETTINGS = {
    "plain": plain,
    **{f"text at {degrees}": at_angle(degrees) for degrees in (90, 180, 270, 30)},
    **{f"page at {degrees}": rotated_page(degrees) for degrees in (90, 180, 270)},
    "crop box": cropped,
    "letter by letter": letter_by_letter,
    "letters out of order": lambda text: letter_by_letter(text, shuffle=True),
    "letter-spaced": lambda text: letter_by_letter(text, spacing=3),
    "form XObjects": in_nested_forms,
    "form field": in_form_field,
    "annotation": in_free_text_annotation,
    "dotted line": on_dotted_line,
    "italic": in_font("Times-BoldItalic"),
    "embedded font": in_font("Vera"),
    "huge page": in_font("Helvetica", 200, page=(14_400, 320)),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_name_is_replaced_and_the_picture_does_not_depend_on_it(setting):
    first, second = (
        mask(SETTINGS[setting](f"Najemca {name} podpisuje")).content for name in (NAME, ANAGRAM)
    )
    assert text_of(first) == "Najemca <PERSON_1> podpisuje"
    assert np.array_equal(pixels_of(first), pixels_of(second))


def test_the_picture_does_depend_on_what_is_not_hidden():
    first, second = (
        mask(plain(name), knowing(kinds=["EMAIL"])).content for name in (NAME, ANAGRAM)
    )
    assert not np.array_equal(pixels_of(first), pixels_of(second))
    assert dark_pixels(first, 20, 148, 80, 160) > 300


OPENING = "Umowe w imieniu spolki podpisal"


@pytest.mark.parametrize(
    ("end", "start", "kind"),
    [
        ("Jan", "Kowalski", "PERSON"),
        ("Jan Kowal-", "ski", "PERSON"),
        ("Anna Nowak-", "Wilk", "PERSON"),
        ("Anna Nowak-", "-Wilk", "PERSON"),
        ("jan.kowalski@", "example.com", "EMAIL"),
        ("61 1090 1014 0000", "0712 1981 2874", "IBAN"),
    ],
)
def test_a_value_broken_over_two_lines_is_one_value(end, start, kind):
    result = mask(pdf([(20, 150, f"{OPENING} {end}"), (20, 138, f"{start} oraz inni.")]))
    assert result.summary.replaced == {kind: 1}
    assert text_of(result.content) == f"{OPENING} <{kind}_1> oraz inni."


def test_a_name_broken_over_two_pages_is_found_past_their_headers_and_footers():
    def page(number, *body):
        return [(20, 185, "Umowa najmu"), *body, (130, 10, f"Strona {number} z 2")]

    first = page(1, (20, 52, "Tak ustalono."), (20, 40, f"{OPENING} Jan Kowal-"))
    result = mask(pdf(first, page(2, (20, 150, "ski oraz inni."))))
    assert text_of(result.content) == (
        f"Umowa najmu Tak ustalono. {OPENING} <PERSON_1> Strona 1 z 2 "
        "Umowa najmu oraz inni. Strona 2 z 2"
    )


@pytest.mark.parametrize("by_rows", [False, True])
def test_columns_are_read_downwards(by_rows):
    left = [(10, 150, "Za lokal placi teraz Jan"), (10, 138, "Kowalski co miesiac.")]
    right = [(160, 150, "Klucze do niego ma Zofia"), (160, 138, "Steffi od wtorku.")]
    lines = sorted(left + right, key=lambda line: -line[1]) if by_rows else left + right
    result = mask(pdf(lines))
    assert result.summary.replaced == {"PERSON": 2}
    assert not {"Jan", "Kowalski", "Zofia", "Steffi"} & set(text_of(result.content).split())


def test_a_ligature_is_its_letters():
    assert text_of(mask(in_font("Vera")("Pisze Zoﬁa Stefﬁ z ﬁrmy")).content) == (
        "Pisze <PERSON_1> z firmy"
    )


def test_an_accent_drawn_apart_belongs_to_its_letter():
    as_tex_does = r"BT /F1 10 Tf 20 150 Td [(Jan G) -110 (\264) 443 (orski pisze)] TJ ET"
    content = pdf(lambda canvas: canvas.addLiteral(as_tex_does))
    assert text_of(mask(content).content) == "<PERSON_1> pisze"


def test_text_printed_over_a_name_does_not_garble_it():
    content = pdf([(20, 150, f"Pisze {NAME} do nas"), (55, 151, "k o p i a robocza")])
    assert text_of(mask(content).content).count("<PERSON_1>") == 1


def test_digits_in_boxes_are_one_number():
    boxes = [(70 + 14 * index, 150, digit) for index, digit in enumerate(PESEL)]
    assert text_of(mask(pdf([(20, 150, "PESEL"), *boxes])).content) == "PESEL <PESEL_1>"


def test_a_header_labels_its_column_and_not_the_text_below_the_table():
    rows = [("Lp", "Nazwisko", "Towar"), ("1", "Wilk", "Kawa"), ("2", "Sowa", "Mleko")]
    table = [
        (x, 170 - 14 * index, text)
        for index, row in enumerate(rows)
        for x, text in zip((20, 80 if index else 105, 200), row, strict=True)
    ]
    text = text_of(mask(pdf([*table, (80, 60, "Koniec zestawienia")]), NO_NAMES).content)
    assert text == "Lp Nazwisko Towar 1 <PERSON_1> Kawa 2 <PERSON_2> Mleko Koniec zestawienia"


def test_cells_that_nearly_touch_are_separated_by_the_lack_of_a_space():
    lines = [(20, 170, "Towar"), (55, 170, "Nazwisko"), (104, 170, "Cena netto")]
    lines += [(20, 156, "Mleko"), (55, 156, "Wilk"), (104, 156, "12")]
    text = text_of(mask(pdf(lines), NO_NAMES).content)
    assert text == "Towar Nazwisko Cena netto Mleko <PERSON_1> 12"


def test_a_wrapped_cell_is_one_value():
    lines = [(20, 170, "Nazwisko"), (120, 170, "Towar"), (200, 170, "Cena")]
    lines += [(20, 150, "Sowa-"), (20, 139, "Lis"), (120, 150, "Kawa"), (200, 150, "12")]
    assert text_of(mask(pdf(lines), NO_NAMES).content) == "Nazwisko Towar Cena <PERSON_1> Kawa 12"


@pytest.mark.parametrize(
    "lines",
    [
        [(20, 150, "Nazwisko:"), (20, 136, "Towar:"), (120, 150, "Wilk"), (120, 136, "Kawa")],
        [(20, 150, "Nazwisko: .........................."), (75, 152, "Wilk"), (20, 136, "Kawa")],
        [(20, 150, "Nazwisko:"), (20, 138, "Wilk"), (20, 110, "Kawa")],
        [(30, 150, "Wilk"), (20, 140, "(nazwisko)"), (200, 150, "Kawa")],
    ],
    ids=["beside", "on dots", "above", "caption"],
)
def test_a_forms_label_applies_to_its_value_alone(lines):
    text = text_of(mask(pdf(lines), NO_NAMES).content)
    assert ("Wilk" in text, "Kawa" in text, text.count("<PERSON")) == (False, True, 1)


@needs_poppler
def test_other_alphabets_survive_copying():
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
    if font is None:
        pytest.skip("DejaVu Sans is not installed")
    pdfmetrics.registerFont(TTFont("DejaVu", font))
    text = "Zażółć gęślą jaźń, договір оренди, σύμβαση: {}."
    content = mask(in_font("DejaVu", 8)(text.format(NAME))).content
    assert poppler_text(content) == text_of(content) == text.format("<PERSON_1>")
