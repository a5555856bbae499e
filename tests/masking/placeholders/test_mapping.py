import json
import stat
from collections import Counter
from pathlib import Path

import pytest

from flisak_anon import Field, Mapping
from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders.restoring import put_back
from tests.masking.known_names import knowing

FROZEN = Path(__file__).parents[2] / "fixtures/formats/mapping-v1.json"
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
    assert second.text == "<PERSON_3> z <PERSON_1> o <PERSON_1>, <PHONE_1>. <PERSON_4> też."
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


def test_a_saved_mapping_is_private_and_equals_the_frozen_one(tmp_path):
    path = tmp_path / "mapping.json"
    path.touch(0o644)
    ANONYMISER.mask(TEXT).mapping.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert json.loads(path.read_bytes()) == json.loads(FROZEN.read_bytes())


def test_version_1_restores_and_carries_on():
    mapping = Mapping.load(FROZEN)
    assert mapping.restore(MASKED) == TEXT
    later = ANONYMISER.mask("Ola, Janem Kowalskim, 601234567, a@example.com", mapping=mapping)
    assert later.text == "<PERSON_3>, <PERSON_1>, <PHONE_1>, <EMAIL_2>"


def test_a_lone_surrogate_survives_saving(tmp_path):
    (result,) = ANONYMISER.mask_together([Field("Ja\udcf1n", kind="PERSON")])
    result.mapping.save(tmp_path / "mapping.json")
    assert Mapping.load(tmp_path / "mapping.json").restore(result.text) == "Ja\udcf1n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Kowalski", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"Kowalski": 1}', "missing or wrong"),
        ('{"format_version": 2}', "format_version"),
        (FROZEN.read_text().replace("<PHONE_1>", "Kowalski"), "missing or wrong"),
    ],
    ids=["text", "nested", "other", "later", "edited"],
)
def test_another_file_is_refused_without_being_quoted(tmp_path, content, cause):
    (tmp_path / "m.json").write_text(content)
    with pytest.raises(BadInputError, match=cause) as refusal:
        Mapping.load(tmp_path / "m.json")
    assert "Kowalski" not in str(refusal.value)


def test_saving_to_a_folder_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="Cannot write"):
        Mapping().save(tmp_path)


def test_no_repr_shows_a_value():
    anonymiser = knowing("Jana Kowalskiego", always_hide=["Kowalczyk"], never_hide=["Kowalik"])
    result = anonymiser.mask(TEXT)
    shown = [result, result.mapping, result.mapping.replacements(result.text), Field(TEXT, TEXT)]
    assert "Kowal" not in repr([*shown, anonymiser, anonymiser.options])
