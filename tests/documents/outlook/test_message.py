"""A .msg becomes a masked mail."""

import struct

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, mask_bytes, restore_bytes
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.limits import PastLimitError
from flisak_anon.documents.outlook import headers
from flisak_anon.documents.outlook.rtf import read_rtf
from flisak_anon.errors import BadInputError
from tests.documents.outlook.files import attached_message, attachment, msg, recipient
from tests.documents.pdf.files import pdf, text_of
from tests.documents.support import ANONYMISER, decoded_mail, parsed

SUBJECT, SENDER, SENDER_ADDRESS, BODY, CLASS = 0x0037, 0x0C1A, 0x0C1F, 0x1000, 0x001A
HTML, RTF = 0x10130102, 0x10090102
POLISH = "Pisze Grażyna Kołodziejska, że świeci słońce."
MASKED = "Pisze <PERSON_1>, że świeci słońce."


def mask(content, **options):
    return mask_bytes(content, ANONYMISER, Settings(), name="a.msg", **options)


def stored(rtf):
    return struct.pack("<II4sI", len(rtf) + 12, len(rtf), b"MELA", 0) + rtf


def test_headers_come_from_properties_and_exchange_addresses_are_hidden():
    content = msg(
        {SUBJECT: "Anna Nowak\r\nBcc: x", SENDER: "Jan Kowalski", BODY: "Cześć", 0x3FFA: "Sekret"}
        | {SENDER_ADDRESS: "/O=FIRMA/OU=KADRY/CN=RECIPIENTS/CN=JKOW"},
        {0x0039: 131_987_340_000_000_000, 0x0017: 2},
        recipients=[recipient("Nowak, Anna", "anna@example.com"), recipient("Żak Ola", "", 2)],
    )
    raw = mask(content).content
    mail = parsed(raw)
    assert mail["From"] == '"<PERSON_1>" <email_1@masked.invalid>'
    assert mail["To"] == '"<PERSON_2>" <email_2@masked.invalid>'
    assert ("<PERSON_3>" in mail["Cc"], mail["Bcc"]) == (True, None)
    assert (mail["Date"].datetime.year, mail["Importance"]) == (2019, "high")
    assert not [word for word in ("JKOW", "KADRY", "Sekret", "Nowak") if word in decoded_mail(raw)]


@pytest.mark.parametrize(
    ("strings", "numbers"),
    [
        ({BODY: POLISH}, {}),
        ({0x1000001E: POLISH.encode("cp1250") + b"\0"}, {0x3FFD: 1250}),
        ({0x1000001E: POLISH.encode("cp1250")}, {0x3FDE: 28592}),
        ({HTML: POLISH.encode("iso-8859-2")}, {0x3FDE: 28592, 0x3FFD: 1250}),
        ({RTF: stored(rb"{\rtf1\ansicpg1250 " + POLISH.encode("cp1250") + b"}")}, {}),
    ],
    ids=["unicode", "code page", "internet code page", "html", "rtf"],
)
def test_a_body_is_read_in_its_code_page(strings, numbers):
    body = parsed(mask(msg(strings, numbers)).content).get_content()
    assert body.replace("&lt;", "<").replace("&gt;", ">") == MASKED


def test_html_is_taken_out_of_rtf():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f1\fcharset238 Arial;}}"
        rb"{\*\htmltag84 <b>}\htmlrtf{\b\f1\htmlrtf0 Gra\'bfyna Ko\u322?odziejska\htmlrtf}\htmlrtf0"
        rb"{\*\htmltag92 </b>}\htmlrtf\par Obce\htmlrtf0  \{tak\}{\*\mhtmltag1 <img>}}"
    )
    mail = parsed(mask(msg({RTF: stored(rtf)})).content)
    assert mail.get_content_type() == "text/html"
    assert mail.get_content() == "<b>&lt;PERSON_1&gt;</b> {tak}"


def test_a_reference_in_compressed_rtf_may_overlap_itself():
    # Five literals after the preloaded "{\rtf1", 12 bytes from four back, "}" and the end mark.
    items = b"\x41\x00\x04 WXYZ" + struct.pack(">H", 214 << 4 | 10) + b"}\x01"
    compressed = struct.pack("<II4sI", 0, 24, b"LZFu", 0) + items + struct.pack(">H", 231 << 4)
    assert read_rtf(Draft(Settings()), compressed).text == "WXYZ" * 4


def test_attachments_and_embedded_messages_are_masked_or_counted():
    attachments = [
        attachment("Jan Kowalski.pdf", pdf([(20, 150, "Pisze Jan Kowalski")])),
        attached_message({SUBJECT: "Jan Kowalski", BODY: "Od Jan Kowalski"}),
        attachment("b.msg", msg({BODY: "Do Jan Kowalski"})),
        attachment("zdjecie.png", b"\x89PNG Kowalski"),
        attachment("odnosnik.txt", None),
        attached_message({CLASS: "IPM.Contact", SUBJECT: "Kowalski"}),
    ]
    result = mask(msg({BODY: "Jan Kowalski"}, attachments=attachments))
    _, file, embedded, attached, _ = parsed(result.content).iter_parts()
    assert (file.get_filename(), attached.get_filename()) == ("[PERSON_1].pdf", "b.eml")
    assert text_of(file.get_content()) == "Pisze <PERSON_1>"
    assert embedded.get_content().get_content() == "Od <PERSON_1>"
    assert attached.get_content().get_content().strip() == "Do <PERSON_1>"
    assert result.summary.attachments_removed == 3
    assert "Kowalski" not in decoded_mail(result.content)


def test_a_signed_message_keeps_its_body():
    signed = (
        b"Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nPisze Jan Kowalski\r\n--b--"
    )
    content = msg({CLASS: "IPM.Note.SMIME.MultipartSigned"}, attachments=[attachment("s", signed)])
    assert "Pisze <PERSON_1>" in decoded_mail(mask(content).content)


def test_the_eml_restores():
    mapping = Mapping()
    masked = mask(msg({BODY: POLISH}), mapping=mapping).content
    restored = restore_bytes(masked, mapping, Settings(format="eml")).content
    assert parsed(restored).get_content() == POLISH


def test_too_many_recipients_are_refused(monkeypatch):
    monkeypatch.setattr(headers, "_MOST_RECIPIENTS", 1)
    with pytest.raises(PastLimitError, match="recipients"):
        mask(msg({}, recipients=[recipient("", "a@example.com")] * 2))


def nested(depth):
    return [attached_message({}, attachments=nested(depth - 1))] if depth else []


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (b"Jan Kowalski", BadInputError, "damaged"),
        (msg({BODY: "x" * 9000})[:9000], BadInputError, "damaged"),
        (msg({RTF: b"x"}), BadInputError, "damaged"),
        (msg({CLASS: "IPM.Contact"}), BadInputError, "vCard"),
        (msg({RTF: struct.pack("<II4sI", 0, 2**31, b"LZFu", 0)}), PastLimitError, "larger"),
        (msg({RTF: stored(b"{" * 2000)}), PastLimitError, "nested groups"),
        (msg({}, attachments=nested(51)), PastLimitError, "nesting"),
    ],
    ids=["text", "cut short", "rtf", "contact", "rtf size", "rtf depth", "nesting"],
)
def test_what_cannot_be_read_is_refused(content, error, cause):
    with pytest.raises(error, match=cause):
        mask(content)
