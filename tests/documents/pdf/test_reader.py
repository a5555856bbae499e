"""The file as a whole: what survives in it, what is refused, and how it travels in mail."""

import io
import os
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage

import docx
import openpyxl
import pypdf
import pytest
from pypdf.annotations import Link, Text
from pypdf.generic import DecodedStreamObject, NameObject

from flisak_anon import Mapping
from flisak_anon.documents import Settings, limits, mask_bytes, restore_bytes
from flisak_anon.documents.pdf import worker
from flisak_anon.errors import BadInputError
from tests.documents.office.packages import saved
from tests.documents.pdf.files import (
    ANONYMISER,
    NAME,
    PROSE,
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
from tests.documents.support import PESEL, parsed

LETTER = pdf([(20, 150, f"Pisze {NAME}, tel. 601 234 567.")])
MASKED = "Pisze <PERSON_1>, tel. <PHONE_1>."


def mail_with(**files):
    mail = EmailMessage()
    mail["Subject"] = "Umowa"
    mail.set_content("Pisze Zofia Steffi.")
    for extension, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=f"a.{extension}")
    return mail.as_bytes()


def test_nothing_but_pictures_and_masked_text_is_written():
    def add(writer):
        writer.add_metadata({"/Author": "Sekret"})
        writer.xmp_metadata = b"<x:xmpmeta xmlns:x='adobe:ns:meta/'>Sekret</x:xmpmeta>"
        writer.add_attachment("Sekret.txt", b"Sekret")
        writer.add_outline_item(title="Sekret", page_number=0)
        writer.add_annotation(0, Text(rect=(10, 10, 30, 30), text="Sekret"))
        writer.add_annotation(0, Link(rect=(40, 10, 60, 30), url="mailto:Sekret@example.com"))

    original = edited(LETTER, add)
    assert everything_in(original).count("Sekret") >= 6
    result = mask(original)
    assert not [word for word in ("Sekret", "Kowal") if word in everything_in(result.content)]
    assert result.summary.attachments_removed == 2  # The attachment and the note.
    reader = pypdf.PdfReader(io.BytesIO(result.content))
    assert (set(reader.trailer), set(reader.root_object)) == (
        {"/Root", "/Size"},
        {"/Type", "/Pages"},
    )
    assert set(reader.pages[0]) == {"/Type", "/Parent", "/MediaBox", "/Contents", "/Resources"}
    assert list(reader.pages[0].mediabox) == [0, 0, 300, 200]


def test_the_same_input_gives_the_same_bytes():
    assert mask(LETTER).content == mask(LETTER).content


@needs_tesseract
def test_ocr_of_the_result_finds_the_placeholders_and_no_hidden_value():
    lines = [f"Pisze {NAME}, tel. 601 234 567,", f"PESEL {PESEL}, jan.kowalski@example.com"]
    shown = seen(mask(pdf([(20, 150 - 16 * row, text) for row, text in enumerate(lines)])).content)
    assert "Pisze" in shown
    assert "PERSON" in shown
    assert not [value for value in ("Kowal", "kowal", "234", "4405") if value in shown]


def test_a_full_page_of_text_is_of_a_sensible_size():
    page = [(50, 800 - 13 * row, f"{row}. {PROSE} {PROSE[row % 30 :]}") for row in range(58)]
    assert len(mask(pdf(page, size=(595, 842))).content) < 200_000


def test_pages_keep_their_order_and_one_numbering_past_a_reopening():
    pages = [[(5, 20, f"{NAME} ma {number}.")] for number in range(22)] + [[]]
    content = mask(pdf(*pages, size=(120, 40))).content
    assert text_of(content) == " ".join(f"<PERSON_1> ma {number}." for number in range(22))
    assert len(pypdf.PdfReader(io.BytesIO(content)).pages) == 23


def test_a_locked_file_is_refused_and_one_that_only_forbids_printing_is_not():
    with pytest.raises(BadInputError, match="locked with a password"):
        mask(edited(LETTER, lambda writer: writer.encrypt("secret")))
    restricted = edited(LETTER, lambda writer: writer.encrypt("", "owner", permissions_flag=0))
    assert text_of(mask(restricted).content) == MASKED


def test_a_dynamic_form_is_refused():
    def add(writer):
        form = pypdf.generic.DictionaryObject({NameObject("/XFA"): pypdf.generic.ArrayObject()})
        writer.root_object[NameObject("/AcroForm")] = form
        writer.root_object[NameObject("/NeedsRendering")] = pypdf.generic.BooleanObject(True)

    with pytest.raises(BadInputError, match="XFA form"):
        mask(edited(LETTER, add))


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n", LETTER[:400], b"Jan Kowalski"])
def test_a_damaged_file_is_refused(content):
    with pytest.raises(BadInputError, match="damaged"):
        mask(content)


@pytest.mark.parametrize(("limit", "unit"), [("PDF_PAGES", "pages"), ("PDF_CHARACTERS", "char")])
def test_a_document_past_a_limit_is_refused(monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(limits.PastLimitError, match=f"more than 2 {unit}"):
        mask(pdf(*[[(20, 20, "Tekst")]] * 3))


def with_content(deflated):
    def replace(writer):
        stream = DecodedStreamObject()
        stream.set_data(deflated)
        stream[NameObject("/Filter")] = NameObject("/FlateDecode")
        writer.pages[0][NameObject("/Contents")] = writer._add_object(stream)

    return edited(LETTER, replace)


@pytest.mark.parametrize(
    ("content", "unit"),
    [
        (b"0 0 1 1 re f " * (limits.PDF_PAGE_OBJECTS + 1), "objects"),
        (b"BT /F1 1 Tf " + b"(abcdefghij%s) Tj " % (b"k" * 990) * 201 + b"ET", "characters"),
    ],
    ids=["objects", "characters"],
)
def test_a_page_past_a_limit_is_refused(content, unit):
    with pytest.raises(limits.PastLimitError, match=unit):
        mask(with_content(zlib.compress(content)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_page_that_unpacks_to_gigabytes_is_refused_and_the_next_file_is_masked():
    deflater = zlib.compressobj()
    spaces = b" " * 2**20
    first, again = (deflater.compress(spaces) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    with pytest.raises(BadInputError, match="limit of 1,024 MiB"):
        mask(with_content(first + again * 3000))
    assert text_of(mask(LETTER).content) == MASKED


@pytest.mark.skipif(os.name != "posix", reason="Windows has no timer of processor time")
def test_a_page_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PDF_PAGE_SECONDS", 0.2)
    slow = b"0 0 m 300 200 l 0 200 l f " * 100_000
    with pytest.raises(limits.PastLimitError, match="seconds of drawing"):
        mask(with_content(zlib.compress(slow)))


def test_threads_mask_at_once_and_leave_no_process_behind():
    files = [pdf([(20, 150, f"{NAME} ma {number}.")]) for number in range(6)]
    with ThreadPoolExecutor(2) as pool:
        texts = list(pool.map(lambda content: text_of(mask(content).content), files))
    assert texts == [f"<PERSON_1> ma {number}." for number in range(6)]
    processes = [each._process for each in worker._idle]
    assert 1 <= len(processes) <= 2
    worker.stop_idle_workers()
    assert all(process.poll() is not None for process in processes)


def test_restoring_is_refused_but_the_copied_text_restores():
    mapping = Mapping()
    content = mask_bytes(LETTER, ANONYMISER, Settings(), mapping=mapping).content
    with pytest.raises(BadInputError, match=r"(?s)cannot be restored.*Copy the text"):
        restore_bytes(content, mapping, Settings())
    assert mapping.restore(text_of(content)) == text_of(LETTER)


def test_a_mail_with_three_documents_has_one_numbering():
    word, book = docx.Document(), openpyxl.Workbook()
    word.add_paragraph(f"{NAME} i Zofia Steffi")
    book.active.append([NAME, "Zofia Steffi"])
    page = pdf([(20, 150, f"{NAME} i Zofia Steffi")])
    mail = mail_with(docx=saved(word), xlsx=saved(book), pdf=page)
    masked = parsed(mask_bytes(mail, ANONYMISER, Settings(format="eml")).content)
    body, *files = (part.get_content() for part in masked.iter_parts())
    assert body.strip() == "Pisze <PERSON_1>."
    [row] = openpyxl.load_workbook(io.BytesIO(files[1])).active.values
    paragraph = docx.Document(io.BytesIO(files[0])).paragraphs[0].text
    assert paragraph == " i ".join(row) == text_of(files[2])
    assert paragraph.endswith("> i <PERSON_1>")


@pytest.mark.usefixtures("without_tesseract")
def test_an_attachment_that_would_be_refused_is_removed_and_counted():
    locked = edited(LETTER, lambda writer: writer.encrypt("secret"))
    mail = mail_with(pdf=locked, PDF=scan(picture(NAME)))
    result = mask_bytes(mail, ANONYMISER, Settings(format="eml"))
    assert result.summary.attachments_removed == 2
    assert {part.get_content_type() for part in parsed(result.content).iter_parts()} == {
        "text/plain"
    }


def test_the_command_masks_a_folder(cli, tiny_model, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "umowa.pdf").write_bytes(LETTER)
    outcome = cli("mask", tmp_path / "in", "--out", tmp_path / "out", "--model", tiny_model)
    assert outcome.status == 0
    assert text_of((tmp_path / "out" / "umowa.pdf").read_bytes()) == MASKED
