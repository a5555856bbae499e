import base64
import json
import zipfile
from email.message import EmailMessage

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Format, Settings, limits, mask_bytes, registry, restore_bytes
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.embedded import read_embedded
from flisak_anon.errors import BadInputError
from tests.documents.office.packages import paragraph, word_file, word_text, zipped
from tests.documents.outlook.files import compound_file, msg
from tests.documents.support import ANONYMISER, mailbox_of, masked, parsed

SAMPLES = {
    "a.txt": b"Pisze Jan Kowalski\n",
    "a.html": b"<p>Jan Kowalski</p>",
    "a.xml": b"<a><Nazwisko>Lis</Nazwisko></a>",
    "a.json": b'{"nazwisko": "Lis"}',
    "a.jsonl": b'{"nazwisko": "Lis"}\n{"nazwisko": "Kot"}\n',
    "a.csv": "\ufeffnazwisko;x\r\nMróz;1\r\n".encode(),
    "a.vcf": b"BEGIN:VCARD\r\nFN:Adam Lis\r\nEND:VCARD\r\n",
    "a.mbox": mailbox_of(2),
}
OPEN_DOCUMENT = zipped(
    {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, zipfile.ZIP_STORED
)


def mask_named(name, content, **settings):
    return mask_bytes(content, ANONYMISER, Settings(**settings), name=name)


def attached(content, name):
    mail = EmailMessage()
    mail.set_content("x")
    mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail.as_bytes()


def test_every_format_has_one_entry_and_no_extension_has_two():
    assert list(registry.FORMATS) == list(Format)
    assert len(registry.EXTENSIONS) == sum(len(one.extensions) for one in registry.FORMATS.values())


@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_read_alike_as_a_file_and_as_an_attachment(name):
    alone = mask_named(name, SAMPLES[name]).content
    assert b"PERSON_1" in alone
    attachment = parsed(masked(attached(SAMPLES[name], name), "eml")).get_payload(1)
    assert attachment.get_payload(decode=True) == alone


@pytest.mark.parametrize(
    ("name", "content", "format_"),
    [
        ("Inbox", mailbox_of(1), "mbox"),
        ("Praca.2024", mailbox_of(1), "mbox"),
        ("Trash", b"", "mbox"),
        ("a.eml", mailbox_of(2), "mbox"),
        ("a.eml", mailbox_of(1), "eml"),
        ("17", b"Received: x\nMessage-ID: <1@example.com>\n\nx", "eml"),
        ("", b"Subject: x\n\nx", "text"),
        ("A.CSV", b"a", "csv"),
    ],
    ids=range(8),
)
def test_a_format_is_told_by_bytes_and_by_name(name, content, format_):
    assert mask_named(name, content).format == format_


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.doc", b"x", "save it as .docx"),
        ("a.XLS", b"x", "save it as .xlsx"),
        ("a.ppt", b"x", "save it as .pptx"),
        ("a.pst", b"x", "as .msg, .eml or mbox"),
        ("", b"{\\rtf1 x}", "save it as .docx"),
        ("", OPEN_DOCUMENT, "as .xlsx, and"),
        ("", zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "as .xlsx, and"),
        ("a.docx", zipped({"a": "x"}), "Unpack an archive"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(2_000), "Save an office file again"),
        ("a.docx", compound_file({"WordDocument": b"x"}), r"the \.doc format"),
        ("a.csv", compound_file({"Workbook": b"x"}), r"the \.xls format"),
        ("notes", b"From now on: nothing", "--format"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_is_refused_with_the_way_out(name, content, remedy):
    with pytest.raises(BadInputError, match=remedy):
        mask_named(name, content)


OUTLOOK_MESSAGE = msg({0x0037: "Jan Kowalski"})  # The tag is that of the subject.


def test_an_attachment_that_changes_its_format_changes_its_name_and_type():
    mail = parsed(masked(attached(OUTLOOK_MESSAGE, "Anna Nowak.MSG"), "eml"))
    attachment = mail.get_payload(1)
    assert attachment.get_filename() == "[PERSON_1].eml"
    assert attachment.get_content()["Subject"] == "<PERSON_2>"


def test_a_format_that_does_not_restore_is_refused_alone_and_kept_inside():
    with pytest.raises(BadInputError, match="cannot be restored"):
        restore_bytes(OUTLOOK_MESSAGE, Mapping(), Settings())
    restored = restore_bytes(attached(OUTLOOK_MESSAGE, "a.msg"), Mapping(), Settings(format="eml"))
    assert parsed(restored.content).get_payload(1).get_content() == OUTLOOK_MESSAGE


def test_embedded_files_share_one_budget_for_unpacking(monkeypatch):
    draft, file = Draft(Settings()), word_file(paragraph("x" * 10_000))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 15_000)
    assert read_embedded(draft, file)
    with pytest.raises(BadInputError, match="Unpacked, the document is larger"):
        read_embedded(draft, file)


@pytest.mark.parametrize("keep", [False, True])
def test_a_damaged_embedded_file_leaves_nothing_in_the_draft_and_is_counted(keep):
    draft, file = Draft(Settings(keep_attachments=keep)), b'"Jan Kowalski"\n{'
    embedded = read_embedded(draft, file, name="a.jsonl")
    assert (embedded and embedded.render()) == (file if keep else None)
    assert (draft.passages, draft.attachments_kept, draft.attachments_removed) == (
        [],
        keep,
        not keep,
    )


def test_a_word_file_in_base64_in_json_is_masked_in_turn():
    source = json.dumps([base64.b64encode(word_file(paragraph("Pisze Jan Kowalski"))).decode()])
    (output,) = json.loads(masked(source, "json"))
    assert word_text(base64.b64decode(output)) == ["Pisze <PERSON_1>"]
