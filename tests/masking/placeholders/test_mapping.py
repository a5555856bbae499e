import json
import stat
from collections import Counter
from pathlib import Path

import pytest

from flisak_anon import Field, Mapping
from flisak_anon.errors import BadInputError
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.names.identity import parse
from flisak_anon.masking.placeholders import mapping_file
from flisak_anon.masking.placeholders.restoring import put_back
from flisak_anon.masking.placeholders.syntax import comparable
from flisak_anon.masking.replacing import replace_document
from tests.masking.known_names import knowing

FORMATS = Path(__file__).parents[2] / "fixtures/formats"
VERSION_1, VERSION_2 = FORMATS / "mapping-v1.json", FORMATS / "mapping-v2.json"
TEXT = "Od Jana Kowalskiego (601 234 567) dla pani Nowak; <EMAIL_1> zostaje."
MASKED = "Od <PERSON_1> (<PHONE_1>) dla pani <PERSON_2>; <EMAIL_1> zostaje."
ANONYMISER = knowing("Jan Kowalski", "Jana Kowalskiego", "Janem Kowalskim", "Nowak", "Ola")


def test_the_masked_text_restores_exactly_and_a_reply_to_base_forms():
    result = ANONYMISER.mask(TEXT)
    assert result.text == MASKED
    assert result.restore(MASKED) == result.mapping.restore(MASKED) == TEXT
    reply = result.restore("<PERSON_1>, <PHONE_1>, <EMAIL_1>, <PERSON_12>, <NAME_1>, <PERSON_12>")
    assert reply == "Jan Kowalski, 601 234 567, <EMAIL_1>, <PERSON_12>, <NAME_1>, <PERSON_12>"
    assert reply.unknown == ("<PERSON_12>", "<NAME_1>")


@pytest.mark.parametrize("mode", ["default", "reference"])
def test_placeholders_in_the_input_collide_with_nothing(mode):
    held = f"<PERSON_1> <PERSON_3> <PERSON_{'9' * 5000}> <PERSON_02>"
    result = knowing("Ola", "Ewa", mode=mode).mask(f"Ola, Ewa {held}")
    assert result.text == f"<PERSON_2>, <PERSON_4> {held}"
    assert result.restore(f"{held} <PERSON_4>") == f"{held} Ewa"


def test_numbering_and_known_names_carry_on_through_a_thread():
    first = ANONYMISER.mask(TEXT)
    text = "Ola z Janem Kowalskim o <PERSON_1>, +48601234567. Kowalskiemu też."
    second = ANONYMISER.mask(text, mapping=first.mapping)
    assert second.text == "<PERSON_3> z <PERSON_1> o <PERSON_1>, <PHONE_1>. <PERSON_1> też."
    assert [first.mapping.restore(one.text) for one in (first, second)] == [TEXT, text]


def test_parts_that_mask_alike_restore_in_turn():
    cells = ["Jan Kowalski", "Jana Kowalskiego", "Jan Kowalski"]
    results = ANONYMISER.mask_together([Field(cell) for cell in cells])
    mapping, seen = results[0].mapping, Counter()
    assert [put_back(one.text, mapping.replacements(one.text, seen)) for one in results] == cells
    assert [one.restore(one.text) for one in results] == cells


def test_an_inexact_mapping_remembers_no_text():
    mapping = Mapping(exact=False)
    assert mapping.restore(ANONYMISER.mask("Od Jana Kowalskiego", mapping=mapping).text) == (
        "Od Jan Kowalski"
    )


def test_files_that_mask_alike_each_get_their_own_spelling():
    mapping = Mapping()
    originals = {"/out/a/list.txt": "Jana Kowalskiego", "/out/b/list.txt": "Janem Kowalskim"}
    for path, original in originals.items():
        mapping.begin_document(path)
        assert ANONYMISER.mask(original, mapping=mapping).text == "<PERSON_1>"
    stored = Mapping.from_json(mapping.to_json())
    for path, original in originals.items():
        assert stored.restore("<PERSON_1>", source=path) == original
        assert stored.restore("<PERSON_1>", source=path.replace("/out", "/moved")) == original
    assert stored.restore("<PERSON_1>", source="/renamed.txt") == "Janem Kowalskim"


def test_a_file_that_is_masked_again_restores_to_its_new_content():
    mapping = Mapping()
    for original in ("Jana Kowalskiego", "Janem Kowalskim"):
        mapping.begin_document("/out/list.txt")
        ANONYMISER.mask(original, mapping=mapping)
    (replacement,) = mapping.replacements("<PERSON_1>", Counter(), source="/out/list.txt")
    assert replacement.value == "Janem Kowalskim"


def test_joined_people_share_a_number_from_then_on_and_old_texts_still_restore():
    text = "Ola, Jan Kowalski i pani Nowak"
    first = ANONYMISER.mask(text)
    first.mapping.join("<PERSON_2>", "<PERSON_1>")
    first.mapping.join("<PERSON_3>", "<PERSON_1:f:nom>")
    stored = Mapping.from_json(first.mapping.to_json())
    again = ANONYMISER.mask(text, mapping=stored)
    assert again.text == "<PERSON_3>, <PERSON_3> i pani <PERSON_3>"
    assert stored.restore(first.text) == stored.restore(again.text) == text
    assert stored.restore("To <PERSON_1>") == "To Ola"


@pytest.mark.parametrize(("other", "cause"), [("Nowak", "not in the"), ("<PHONE_1>", "differ")])
def test_only_placeholders_of_one_kind_can_be_joined(other, cause):
    with pytest.raises(BadInputError, match=cause) as refusal:
        ANONYMISER.mask(TEXT).mapping.join("<PERSON_1>", other)
    assert "Nowak" not in str(refusal.value)


def every_feature():
    mapping = Mapping()
    mapping.begin_document("/out/mail.txt")
    ANONYMISER.mask(TEXT, mapping=mapping)
    mapping.begin_document(None)
    ANONYMISER.mask("Ola: Jan\nKowalski, czyli Kowalski", mapping=mapping)
    mapping.join("<PERSON_2>", "<PERSON_3>")
    return mapping


def test_a_saved_mapping_is_private_and_equals_the_frozen_one(tmp_path):
    path = tmp_path / "mapping.json"
    path.touch(0o644)
    every_feature().save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert json.loads(path.read_bytes()) == json.loads(VERSION_2.read_bytes())


def test_the_json_form_is_the_file_and_loses_nothing():
    content = json.loads(VERSION_2.read_bytes())
    assert all(content.values())
    assert Mapping.from_dict(content).to_dict() == content
    assert json.loads(Mapping.from_json(VERSION_2.read_bytes()).to_json()) == content


def test_masking_changes_neither_the_content_that_was_read_nor_one_given_out():
    content = json.loads(VERSION_2.read_bytes())
    mapping = Mapping.from_dict(content)
    given_out = mapping.to_dict()
    ANONYMISER.mask("Ola: Jan\nKowalski, czyli Kowalski", mapping=mapping)
    assert content == given_out == json.loads(VERSION_2.read_bytes()) != mapping.to_dict()


def test_reading_and_restoring_parse_no_name():
    parse.cache_clear()
    assert Mapping.load(VERSION_2).restore("To <PERSON_1>") == "To Jan Kowalski"
    assert parse.cache_info().misses == 0


@pytest.mark.parametrize("path", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_each_version_restores_and_carries_on(path):
    mapping = Mapping.load(path)
    assert mapping.restore(MASKED) == TEXT
    assert mapping.restore("z <PERSON_1>", inflect=True) == "z Janem Kowalskim"
    later = ANONYMISER.mask("Janem Kowalskim, 601234567, a@example.com", mapping=mapping)
    assert later.text == "<PERSON_1>, <PHONE_1>, <EMAIL_2>"


def version_1(names, originals=()):
    placeholders = [f"<PERSON_{number}>" for number in range(1, len(names) + 1)]
    people = dict(zip(placeholders, names, strict=True))
    return Mapping.from_dict({
        "format_version": 1,
        "values": {one: {"base_form": name, "spellings": []} for one, name in people.items()},
        "names": [[one, name, "", True] for one, name in people.items()],
        "literals": [],
        "texts": {"0" * 64: [list(originals)]},
    })  # fmt: skip


def test_version_1_keeps_the_numbers_that_would_now_be_shared():
    names = ["Kowalski", "Jan Kowalski", "Nowicka, Joanna", "Joanna Nowicka"]
    mapping = version_1(names)
    texts = [(name, [Finding(0, len(name), "PERSON")]) for name in [*names, "Kowalskiego"]]
    numbers = [result.text[-2] for result in replace_document(texts, mapping)]
    assert numbers == ["1", "2", "3", "4", "1"]


def test_version_1_shows_which_values_were_wrapped():
    mapping = version_1(["Jan Kowalski", "Ola"], ["Jan", "Kowalski", "Ola"])
    reply = "<PERSON_1>\n<PERSON_1>, <PERSON_2>\n<PERSON_2>"
    assert mapping.restore(reply) == "Jan Kowalski, Ola\nOla"


def test_a_lone_surrogate_survives_saving(tmp_path):
    (result,) = ANONYMISER.mask_together([Field("Ja\udcf1n", kind="PERSON")])
    result.mapping.save(tmp_path / "mapping.json")
    assert Mapping.load(tmp_path / "mapping.json").restore(result.text) == "Ja\udcf1n"
    assert Mapping.from_json(result.mapping.to_json().encode()).restore(result.text) == "Ja\udcf1n"


def edited(**changes):
    return json.dumps(json.loads(VERSION_2.read_bytes()) | changes)


MANY_KINDS = {f"<K{kind}_1>": {"base_form": "", "spellings": []} for kind in range(1001)}
REFUSED = {
    "text": ("Kowalski", "not JSON"),
    "nested": ("[" * 100_000, "not JSON"),
    "list": ('["Kowalski"]', "missing or wrong"),
    "other": ('{"Kowalski": 1}', "missing or wrong"),
    "later": ('{"format_version": 3}', "format_version"),
    "extra": (edited(Kowalski=1), "a key is missing or wrong"),
    "value": (VERSION_1.read_text().replace("<PHONE_1>", "Kowalski"), "values is"),
    "name": (edited(names=[["Kowalski", "", "", True, []]]), "names is"),
    "case": (edited(names=[["<PERSON_1>", "", "", True, ["Kowalski"]]]), "names is"),
    "bare": (edited(bare_names=[["<PHONE_1>", "Kowalski", "", True, []]]), "bare_names is"),
    "cycle": (edited(joined={"<PERSON_1>": "<PERSON_2>", "<PERSON_2>": "<PERSON_1>"}), "joined"),
    "wrapped": (edited(wrapped={"Kowalski": 2}), "wrapped is"),
    "turns": (edited(texts={"Kowalski": {"": []}}), "texts is"),
    "kinds": (edited(values=MANY_KINDS, names=[], bare_names=[], joined={}, wrapped={}), "kinds"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_anything_else_is_refused_without_being_quoted(tmp_path, content, cause):
    (tmp_path / "m.json").write_text(content)
    for read, given in ((Mapping.load, tmp_path / "m.json"), (Mapping.from_json, content)):
        with pytest.raises(BadInputError, match=cause) as refusal:
            read(given)
        assert "Kowalski" not in str(refusal.value)


def test_json_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(mapping_file, "LARGEST_FILE_BYTES", 10)
    with pytest.raises(BadInputError, match="larger"):
        Mapping.from_json(VERSION_2.read_text())


def test_saving_to_a_folder_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="Cannot write"):
        Mapping().save(tmp_path)


def test_no_repr_shows_a_value():
    anonymiser = knowing("Jana Kowalskiego", always_hide=["Kowalczyk"], never_hide=["Kowalik"])
    result = anonymiser.mask(TEXT)
    shown = [result, result.mapping, result.mapping.replacements(result.text), Field(TEXT, TEXT)]
    assert "Kowal" not in repr([*shown, anonymiser, anonymiser.options])


@pytest.mark.parametrize(
    ("kind", "written", "stored"),
    [
        ("PHONE", "+48 601 234 567", "601234567"),
        ("PHONE", "0048 (0) 601-234-567", "601234567"),
        ("PHONE", "0044 20 7946 0958", "442079460958"),
        ("PHONE", "48 123 45 67", "481234567"),
        ("NIP", "PL 856-734-62-15", "8567346215"),
        ("PASSPORT", "PL 1234567", "pl1234567"),
    ],
)
def test_a_value_is_stored_without_its_home_prefix(kind, written, stored):
    assert comparable(kind, written) == stored
