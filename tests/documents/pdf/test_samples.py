"""PDFs and Outlook messages from the public data.

The model here knows the samples' names, so a name that survives stood in a place that was not read.
"""

import html
import io
import re
import shutil

import pypdf
import pytest

from flisak_anon.documents import Settings, mask_bytes
from flisak_anon.errors import BadInputError
from tests.documents.pdf.files import (
    everything_in,
    found_in,
    needs_poppler,
    needs_tesseract,
    poppler_text,
    seen,
)
from tests.documents.support import parsed
from tests.masking.known_names import knowing

# Names in running text, which the model is told.
NAMES = {
    "pdf-text-court-transcript.pdf": "MICHAEL A. KNOWLES|ALEXANDRE MIRZAYANCE|STEVEN E. MERCER"
    "|CHARLES M. SEVILLA",
    "pdf-rotated-table-names.pdf": "BAIN|MATTHEW|SMITH|ALVARO|ARMER|DEREK|ENGLERT|PAYTON|CAMPBELL"
    "|CLAYTON|VELEZ-GREEN|ALEXANDER|BOLLINGER|ERIN|KISHI|DANIEL|LAVALLEY|ROBERT CLINTON|GRUENDER"
    "|BENJAMIN|MESSERVY|NAYLOR|WEIHS|HARTMAN|JOHNSON|MACGREGOR|RESES|FORD|BERG|BURLESON|LEAVITT"
    "|COWING|HAWLEY",
    "pdf-form-libreoffice.pdf": "Bob",
    "pdf-word-export.pdf": "Kramer",
    "msg-exchange-reply-chain.msg": "Jean-Philippe|Eng Tan",
    "msg-chinese-big5.msg": "張毓倫",
}
# Metadata, labelled values, addresses and phones, which must go whatever the model thinks.
BY_RULE = {
    "pdf-text-court-transcript.pdf": "",
    "pdf-rotated-table-names.pdf": "",
    "pdf-two-columns.pdf": "",
    "pdf-form-libreoffice.pdf": "Alice",
    "pdf-annotations.pdf": "Vlachogiannis|Singer-Vine",
    "pdf-attachment.pdf": "image.png",
    "pdf-xmp-author.pdf": "John Doe",
    "pdf-word-export.pdf": "McCandless",
    "pdf-scan-no-text.pdf": "708-8131",
    "msg-plain-only.msg": "Travis|Ferguson|overwrittenstack",
    "msg-html-only-japanese.msg": "digitaldolphins",
    "msg-html-in-rtf-attachments.msg": "Benny|Bottema|aegon|projectnibble|lollypop",
    "msg-rtf-exchange-many-recipients.msg": "Cramer|Bohn|Calapristi|Gus|pnl.gov|BATTELLE",
    "msg-embedded-message-and-pdf.msg": "Nick|Booth|pof.com.au",
    "msg-chinese-big5.msg": "Chang|fengttt|LYDIACHANG",
    "msg-exchange-reply-chain.msg": "Robert|Duncan|robertd|thegopedal",
}
SCAN = "pdf-scan-no-text.pdf"


def values_in(name):
    return [
        value for table in (NAMES, BY_RULE) for value in table.get(name, "").split("|") if value
    ]


def in_original(name, content):
    """Return a sample's text, in every encoding that one of the samples uses."""
    if name.endswith(".pdf"):
        return everything_in(content, strict=False)
    return "\n".join(content.decode(codec, "replace") for codec in ("big5", "utf-16-le"))


def unpacked(name, content):
    if name.endswith(".pdf"):
        return everything_in(content)
    texts = []
    for part in parsed(content).walk():
        texts += map(str, part.values())
        if not part.is_multipart():
            body = part.get_content()
            texts.append(html.unescape(body) if isinstance(body, str) else everything_in(body))
    return "\n".join(texts)


@pytest.fixture(scope="module")
def output(data_folder):
    anonymiser, outputs = knowing(*"|".join(NAMES.values()).split("|")), {}

    def masked(name):
        if name == SCAN and not shutil.which("tesseract"):
            pytest.skip("no tesseract on PATH")
        if name not in outputs:
            content = (data_folder / "office" / name).read_bytes()
            outputs[name] = mask_bytes(content, anonymiser, Settings(), name=name).content
        return outputs[name]

    return masked


@pytest.mark.parametrize("name", BY_RULE)
def test_no_name_address_or_phone_is_left(output, data_folder, name):
    text, values = unpacked(name, output(name)), values_in(name)
    if name == SCAN:  # Only OCR can show that its phone was there.
        assert "<PHONE_1>" in text
    else:
        original = in_original(name, (data_folder / "office" / name).read_bytes())
        assert [value for value in values if value.lower() not in original.lower()] == []
    assert found_in(text, values) == []
    assert set(re.findall(r"\w@([\w-]+\.[\w.-]*\w)", text)) <= {"masked.invalid"}


@needs_poppler
@pytest.mark.parametrize("name", ["pdf-two-columns.pdf", "pdf-text-court-transcript.pdf"])
def test_the_other_words_can_still_be_found(output, data_folder, name):
    original = (data_folder / "office" / name).read_bytes()
    before, after = (set(poppler_text(each).split()) for each in (original, output(name)))
    assert len(before & after) > 0.85 * len(before)
    pages = [len(pypdf.PdfReader(io.BytesIO(each)).pages) for each in (original, output(name))]
    assert pages[0] == pages[1]


@needs_tesseract
@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("pdf-text-court-transcript.pdf", "Petitioner"),
        ("pdf-form-libreoffice.pdf", "Nationality"),
        ("pdf-rotated-table-names.pdf", "Senator"),
        (SCAN, "Sequencer"),
    ],
)
def test_ocr_finds_no_hidden_value(output, name, kept):
    words = [word for value in values_in(name) for word in value.split() if len(word) > 2]
    assert found_in(seen(output(name)), [kept, *words]) == [kept]


def test_the_locked_sample_is_refused(output):
    with pytest.raises(BadInputError, match="locked with a password"):
        output("pdf-password.pdf")


def test_every_output_converts_in_libreoffice(output, libreoffice, tmp_path):
    names = [name for name in BY_RULE if name.endswith(".pdf")]
    if not shutil.which("tesseract"):
        names.remove(SCAN)
    for name in names:
        (tmp_path / name).write_bytes(output(name))
    converted = libreoffice(sorted(tmp_path.iterdir()), "odg")
    assert {f"{path.stem}.pdf" for path in converted.iterdir()} == set(names)
