import io
import struct
import zipfile

import pytest

from flisak_anon.documents import limits
from flisak_anon.documents.office import archive, ole_writer
from flisak_anon.documents.office.ole_writer import wrapped
from flisak_anon.errors import BadInputError
from tests.documents.office.packages import (
    PNG,
    XMLNS,
    assert_hidden,
    found,
    mask,
    masked_and_restored,
    packaged_file,
    paragraph,
    run,
    unzipped,
    word_file,
    word_text,
    zipped,
)

BODY = "word/document.xml"
LETTER = word_file(paragraph("Pisze Jan Kowalski."))
OBJECT = '<w:p><w:r><w:object><v:shape/><o:OLEObject ProgID="Word.Document.12" r:id="rId1"/>'
OBJECT += "</w:object></w:r></w:p>"


def holding(content, name="embeddings/oleObject1.bin", kind="oleObject"):
    return word_file(paragraph("Anna Nowak") + OBJECT, [(kind, name)], {name: content})


def test_unknown_markup_is_removed_and_counted():
    body = '<w:p xmlns:q="urn:qwx" q:who="qwx" w:qwx="1"><q:note>qwx</q:note><w:qwx/><!-- qwx -->'
    body += f'qwx<mc:AlternateContent><mc:Choice Requires="q">{run("qwx")}</mc:Choice>'
    body += f"<mc:Fallback>{run('Zostaje')}</mc:Fallback></mc:AlternateContent><?qwx?></w:p>"
    result = mask(word_file(body), keep_attachments=True)
    assert_hidden(result.content, "qwx")
    assert word_text(result.content) == ["Zostaje"]
    assert result.summary.details_removed == 6


def test_a_known_attribute_that_holds_words_where_a_setting_belongs_is_read():
    body = '<w:p><w:pPr><w:jc w:val="Jan Kowalski"/>Anna Nowak</w:pPr></w:p>'
    assert_hidden(mask(word_file(body)).content, "Kowalski", "Nowak")


def test_nothing_of_the_archive_itself_is_copied():
    header = f"<w:hdr {XMLNS}>{paragraph('Nagłówek')}</w:hdr>"
    parts = unzipped(
        word_file(
            '<w:sectPr><w:headerReference r:id="rId1"/></w:sectPr>',
            [("header", "qwx.xml")],
            {"qwx.xml": header, "orphan.txt": "qwx"},
        )
    )
    source = io.BytesIO()
    with zipfile.ZipFile(source, "w") as original:
        original.comment = b"qwx"
        for name, content in parts.items():
            entry = zipfile.ZipInfo(name, (2021, 2, 3, 4, 5, 6))
            entry.comment, entry.extra = b"qwx", struct.pack("<HH", 0x7777, 3) + b"qwx"
            original.writestr(entry, content.replace(b"rId1", b"qwx"))

    masked = mask(source.getvalue()).content

    assert b"qwx" not in masked
    assert_hidden(masked, "qwx")
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(masked)).infolist()} == {
        1980
    }
    assert word_text(masked, "word/renamed2.xml") == ["Nagłówek"]


@pytest.mark.parametrize("keep", [False, True])
def test_pictures_macros_and_unknown_parts_go_unless_they_are_kept(keep):
    parts = {"media/image1.png": PNG, "vbaProject.bin": b"macro", "item.xml": b"<qwx/>"}
    links = zip(["image", "vbaProject", "invented"], parts, strict=True)
    body = '<w:p><w:r><w:pict><v:shape><v:imagedata r:id="rId1"/></v:shape></w:pict></w:r></w:p>'
    macro_enabled = "application/vnd.ms-word.document.macroEnabled.main+xml"

    result = mask(word_file(body, links, parts, macro_enabled), keep_attachments=keep)

    output = unzipped(result.content)
    assert [output.get(f"word/{name}") for name in parts] == [
        content if keep else None for content in parts.values()
    ]
    assert (result.summary.attachments_kept, result.summary.attachments_removed) == (
        (3, 0) if keep else (0, 3)
    )
    assert macro_enabled.encode() in output["[Content_Types].xml"]


def test_an_embedded_document_shares_the_numbering_and_restores():
    name = "embeddings/Microsoft_Word_Document.docx"
    masked, restored = masked_and_restored(holding(LETTER, name, "package"))
    inner = unzipped(masked)[f"word/{name}"]
    assert (word_text(inner), word_text(masked)[0]) == (["Pisze <PERSON_1>."], "<PERSON_2>")
    assert word_text(unzipped(restored)[f"word/{name}"]) == ["Pisze Jan Kowalski."]


def test_a_file_in_an_ole_wrapper_is_masked_and_wrapped_again():
    masked, restored = masked_and_restored(holding(wrapped("Józef Górecki.docx", LETTER)))
    name, inner = packaged_file(unzipped(masked)["word/embeddings/oleObject1.bin"])
    assert (name, word_text(inner)) == ("[PERSON_2].docx", ["Pisze <PERSON_1>."])
    assert found(masked, BODY, "//@ProgID") == ["Package"]
    assert_hidden(masked, "Górecki", "Kowalski")
    inner = packaged_file(unzipped(restored)["word/embeddings/oleObject1.bin"])[1]
    assert word_text(inner) == ["Pisze Jan Kowalski."]


@pytest.mark.parametrize("size", [0, 5000, 16_000_000])
def test_the_wrapper_holds_a_file_of_any_size(size):
    content = bytes(range(250)) * (size // 250)
    assert packaged_file(wrapped("a.bin", content)) == ("a.bin", content)


@pytest.mark.parametrize(
    "content",
    [wrapped("a.png", PNG), wrapped("a.docx", LETTER)[:700], LETTER[:200], b"Jan Kowalski"],
    ids=["picture", "damaged wrapper", "damaged document", "unknown"],
)
def test_an_object_that_cannot_be_read_is_removed_and_counted(content):
    result = mask(holding(content))
    assert result.summary.attachments_removed == 1
    assert not found(result.content, BODY, "//o:OLEObject")


def test_a_strict_file_in_utf_16_is_read():
    parts = unzipped(LETTER)
    strict = (
        parts[BODY]
        .decode()
        .replace(
            "schemas.openxmlformats.org/wordprocessingml/2006",
            "purl.oclc.org/ooxml/wordprocessingml",
        )
    )
    parts[BODY] = f'<?xml version="1.0" encoding="UTF-16"?>{strict}'.encode("utf-16")
    assert b"Pisze &lt;PERSON_1&gt;." in unzipped(mask(zipped(parts)).content)[BODY]


def with_body(body):
    return zipped(unzipped(LETTER) | {BODY: body})


def with_directory_field(content, offset, layout, value):
    """Change a field of the last entry in a ZIP file's directory."""
    changed = bytearray(content)
    struct.pack_into(layout, changed, content.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def nested(depth):
    content = LETTER
    for _ in range(depth):
        content = holding(content, "embeddings/document.docx", "package")
    return content


ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]><d>&b;</d>'
MANY_ATTRIBUTES = " ".join(f'a{number}=""' for number in range(300))
REFUSED = {
    "DTD": lambda: with_body(ENTITIES),
    "not well-formed": lambda: with_body("<w:document>Jan Kowalski"),
    "not a Word, Excel or PowerPoint": lambda: with_body("<other>Jan Kowalski</other>"),
    "levels of XML": lambda: word_file("<w:sdt>" * 300 + "</w:sdt>" * 300),
    "256 attributes": lambda: word_file(f"<w:p {MANY_ATTRIBUTES}/>"),
    "cells, values and tags": lambda: word_file("<w:p/>" * limits.PIECES * archive.NODES_PER_PIECE),
    "Unpacked": lambda: with_directory_field(LETTER, 24, "<I", limits.UNPACKED_BYTES),
    "cannot be unpacked": lambda: with_directory_field(LETTER, 24, "<I", 10),
    "compressed in a way": lambda: with_directory_field(LETTER, 10, "<H", zipfile.ZIP_BZIP2),
    "password": lambda: with_directory_field(LETTER, 8, "<H", 1),
    "one format in another": lambda: nested(limits.EMBEDDING + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_damaged_or_oversized_file_is_refused_with_the_cause(cause):
    with pytest.raises(BadInputError, match=cause) as refusal:
        mask(REFUSED[cause]())
    assert refusal.value.remedy
    assert "Kowalski" not in str(refusal.value)


def test_a_file_that_office_locked_is_refused(monkeypatch):
    monkeypatch.setattr(ole_writer, "NATIVE_STREAM", "EncryptedPackage")
    with pytest.raises(BadInputError, match="locked with a password"):
        mask(wrapped("", b"cipher text"))


def test_too_many_parts_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ZIP_ENTRIES", 3)
    with pytest.raises(BadInputError, match="3 parts"):
        mask(LETTER)


def test_the_deepest_xml_that_is_allowed_is_read():
    body = "<w:tbl><w:tr><w:tc>" * 83 + paragraph("Jan Kowalski") + "</w:tc></w:tr></w:tbl>" * 83
    assert word_text(mask(word_file(body)).content) == ["<PERSON_1>"]
