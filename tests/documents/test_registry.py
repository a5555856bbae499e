import base64
import io
import json
import zipfile
from dataclasses import replace
from email.message import EmailMessage

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Format, Settings, mask_bytes, registry, restore_bytes
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.embedded import read_embedded
from flisak_anon.errors import BadInputError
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


def mask_named(name, content, **settings):
    return mask_bytes(content, ANONYMISER, Settings(**settings), name=name)


def attached(content, name):
    mail = EmailMessage()
    mail.set_content("x")
    mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail.as_bytes()


def zipped(**members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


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
        ("", zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet"), "as .xlsx, and"),
        ("", zipped(**{"[Content_Types].xml": "", "xl/workbook.bin": ""}), "as .xlsx, and"),
        ("a.docx", zipped(a="x"), "Unpack an archive"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(2_000), "Save an office file again"),
        ("notes", b"From now on: nothing", "--format"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_refused_with_the_way_out(name, content, remedy):
    with pytest.raises(BadInputError, match=remedy):
        mask_named(name, content)


@pytest.fixture
def one_way_format(monkeypatch):
    """Stand in a binary format that does not restore, and becomes a mail as .msg does."""

    def read(draft, source):
        draft.unpack(int(source.readline()))
        subject = draft.text(source.read().decode().strip())
        return lambda target: target.write(f"Subject: {subject()}\n\nx\n".encode())

    entry = replace(registry.FORMATS[Format.MSG])
    object.__setattr__(entry, "load_reader", lambda: read)
    monkeypatch.setitem(registry.EXTENSIONS, ".msg", entry)


def test_an_attachment_that_changes_its_format_changes_its_name_and_type(one_way_format):
    mail = parsed(masked(attached(b"1\nJan Kowalski", "Anna Nowak.MSG"), "eml"))
    attachment = mail.get_payload(1)
    assert attachment.get_filename() == "[PERSON_1].eml"
    assert attachment.get_content()["Subject"] == "<PERSON_2>"


def test_a_format_that_does_not_restore_is_refused_alone_and_kept_inside(one_way_format):
    with pytest.raises(BadInputError, match="cannot be restored"):
        restore_bytes(b"1\nx", Mapping(), Settings(), name="a.msg")
    restored = restore_bytes(attached(b"1\nx", "a.msg"), Mapping(), Settings(format="eml"))
    assert parsed(restored.content).get_payload(1).get_content() == b"1\nx"


def test_embedded_files_share_one_budget_for_unpacking(one_way_format):
    draft, file = Draft(Settings()), b"300000000\nx"
    assert read_embedded(draft, file, name="a.msg")
    with pytest.raises(BadInputError, match="Unpacked, the document is larger"):
        read_embedded(draft, file, name="b.msg")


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
    import docx

    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Pisze Jan Kowalski")
    document.save(file)
    output = json.loads(masked(json.dumps([base64.b64encode(file.getvalue()).decode()]), "json"))
    text = docx.Document(io.BytesIO(base64.b64decode(output[0]))).paragraphs[0].text
    assert text.startswith("Pisze <PERSON_")
