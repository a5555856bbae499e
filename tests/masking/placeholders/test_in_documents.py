"""Restoring as the document formats and the command line reach it."""

import html
import json

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, mask_bytes, mask_paths, restore_bytes, restore_paths
from tests.masking.known_names import knowing
from tests.masking.placeholders.support import mask

ANONYMISER = knowing("Jan Kowalski", "JAN KOWALSKI")


def test_files_with_the_same_masked_bytes_restore_to_their_own_spellings(tmp_path):
    originals = {"a.txt": "Pisze Jan Kowalski", "b.txt": "Pisze JAN KOWALSKI"}
    mapping, source = tmp_path / "mapping.json", tmp_path / "in.txt"
    for name, original in originals.items():
        source.write_text(original)
        mask_paths(source, tmp_path / name, ANONYMISER, mapping_file=mapping)
        assert (tmp_path / name).read_text() == "Pisze <PERSON_1>"
    for name, original in originals.items():
        restore_paths(tmp_path / name, source, mapping)
        assert source.read_text() == original


def test_documents_in_memory_whose_cells_mask_alike_restore_to_their_own_spellings():
    originals = [b"nr,opis\n1,Jan Kowalski\n", b"nr,opis\n2,JAN KOWALSKI\n3,Jan Kowalski\n"]
    mapping, settings = Mapping(), Settings(format="csv")
    masked = [mask_bytes(one, ANONYMISER, settings, mapping=mapping).content for one in originals]
    assert not any(b"Kowalski" in one for one in masked)
    stored = Mapping.from_json(mapping.to_json())
    assert [restore_bytes(one, stored, settings).content for one in masked] == originals


@pytest.mark.parametrize(
    ("format_", "reply", "expected"),
    [
        ("text", r"z <PERSON\_1>; [PERSON_7]", "z Anną Nowak; [PERSON_7]"),
        ("html", "<p>z &lt;PERSON_1&gt; [PERSON_7]</p>", "<p>z Anną Nowak [PERSON_7]</p>"),
        ("html", "<p>z <b>PERSON_1</b> [PERSON_7]</p>", "<p>z <b>Anną Nowak</b> [PERSON_7]</p>"),
        ("html", "<p><PERSON_1:gen> [PERSON_7]</p>", "<p>Anny Nowak [PERSON_7]</p>"),
        ("html", "<p>z <PERSON_1> [PERSON_7]</p>", "<p>z Anną Nowak [PERSON_7]</p>"),
        ("html", r"<p><person\_1> [PERSON_7]</p>", "<p>Anna Nowak [PERSON_7]</p>"),
        ("html", "<p>&amp;lt;PERSON_1&amp;gt; [PERSON_7]</p>", "<p>Anna Nowak [PERSON_7]</p>"),
        ("csv", "a,b\n[PERSON_1],[PERSON_7]\n", "a,b\nAnna Nowak,[PERSON_7]\n"),
        ("csv", "a,b\nPERSON_1,[PERSON_7]\n", "a,b\nAnna Nowak,[PERSON_7]\n"),
        ("json", json.dumps([r"<PERSON\_1>", "[PERSON_7]"]), '["Anna Nowak", "[PERSON_7]"]'),
        ("json", '{"PERSON_1": "PERSON_1", "b": "[PERSON_7]"}',
         '{"Anna Nowak": "Anna Nowak", "b": "[PERSON_7]"}'),
        ("eml", "Subject: {PERSON_1}\n\n[PERSON_7]\n", "Subject: Anna Nowak"),
    ],
)  # fmt: skip
def test_respelt_placeholders_are_restored_or_listed_inside_documents(format_, reply, expected):
    settings = Settings(format=format_, inflect=True)
    restored = restore_bytes(reply.encode(), mask("⟦Anna Nowak⟧ pisze").mapping, settings)
    assert expected in html.unescape(restored.content.decode())
    assert len(restored.summary.unknown_placeholders) == 1
    assert "PERSON_7" in restored.summary.unknown_placeholders.pop()
