import json

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, large_documents, limits, mask_bytes, restore_bytes
from flisak_anon.errors import BadInputError
from tests.documents.support import mailbox_of, masked
from tests.masking.known_names import knowing


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(large_documents, "_BATCH_FIELDS", 3)


def test_batches_give_one_numbering_and_hide_a_name_that_is_found_later(small_batches):
    filler = [f"wiersz {number}" for number in range(7)]
    source = json.dumps(
        ["to Grzmot", *filler, {"nazwisko": "Grzmot"}, *filler, "<PERSON_1> Grzmot"]
    )
    mapping = Mapping()
    output = masked(source.encode(), "json", mapping=mapping)
    assert output.decode() == source.replace("Grzmot", "<PERSON_2>")
    assert restore_bytes(output, mapping, Settings(format="json")).content.decode() == source


def test_large_messages_of_a_mailbox_keep_their_own_numberings(monkeypatch):
    source = mailbox_of(1) + mailbox_of(1).replace(b"Jan Kowalski", b"Adam Lis")
    expected = masked(source, "mbox")
    monkeypatch.setattr(large_documents, "_BATCH_FIELDS", 3)
    assert masked(source, "mbox") == expected


@pytest.mark.parametrize(
    ("limit", "format_", "source", "message"),
    [
        ("PIECES", "json", json.dumps(["a"] * 21), "20 cells, values and tags"),
        ("PIECES", "html", "<br>" * 21, "20 cells, values and tags"),
        ("PIECES", "xml", "<a>" + "<b/>" * 21 + "</a>", "20 cells, values and tags"),
        ("PIECES", "eml", "Content-Type: text/csv\n\n" + "\n" * 21, "20 cells, values and tags"),
        ("PIECES", "eml", "To: x\n\n" + "&amp;" * 21, "20 escapes"),
        ("CHARACTERS", "json", json.dumps(["abc"] * 7), "20 characters of text"),
        ("HIDDEN_VALUES", "text", "a@example.com " * 21, "20 values to hide"),
        ("MESSAGE_LINES", "eml", "To: x\n\n" + "\r" * 21, "20 lines"),
    ],
    ids=range(8),
)
def test_what_would_take_too_much_memory_is_refused(monkeypatch, limit, format_, source, message):
    masked(source, format_)
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(BadInputError, match=message):
        masked(source, format_)


def test_a_file_past_the_size_limit_is_refused_unread():
    with pytest.raises(BadInputError, match="larger than the limit of 32 MiB"):
        masked(b"x" * (limits.DOCUMENT_BYTES + 1), "json")


def test_too_many_near_misses_are_refused(monkeypatch):
    doubting = knowing(entities={"Wilk": ("PER", 0.3)}, threshold=0.5)
    monkeypatch.setattr(limits, "NEAR_MISSES", 20)
    assert mask_bytes(b"Wilk je. " * 20, doubting, Settings()).content == b"Wilk je. " * 20
    with pytest.raises(BadInputError, match="20 words that may be names"):
        mask_bytes(b"Wilk je. " * 21, doubting, Settings())
