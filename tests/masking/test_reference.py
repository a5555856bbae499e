import os
import re

import pytest

from flisak_anon import Anonymiser
from flisak_anon.masking.reference import find_entities, replace_identifiers
from tests.masking.known_names import knowing

SENTENCE = "Jan Nowak spotkał <EMAIL_1> w Łodzi, a Ewa pisze: „do jutra”.\n"
ENGLISH_MAIL = """Hi Margaret,

Thomas Whitfield from the Boston office asked me to send you the contract. Could you
check it with Mr Henderson before Friday? Call +44 20 7946 0958 if anything is unclear.

Best regards,
Susan Clarke
"""


def transformers_pipeline(folder):
    from transformers import pipeline

    return pipeline(
        "token-classification", str(folder), aggregation_strategy="simple", stride=64, device="cpu"
    )


def as_the_snippet(ner, text):
    """Stage 2 as the model card describes it, on the real transformers pipeline."""
    taken = []
    found = []
    for entity in ner(text):
        kind = {"PER": "PERSON", "nam_num_phone": "PHONE"}.get(entity["entity_group"])
        if kind and entity["score"] > 0.4:
            start, end = entity["start"], entity["end"]
            for match in re.finditer(r"<[A-Z_]+_\d+>", text):
                if match.start() < end and start < match.end():
                    start, end = min(start, match.start()), max(end, match.end())
            found.append((start, end, kind))
    for start, end, kind in sorted(found, key=lambda span: span[0], reverse=True):
        if not taken or end <= taken[0][0]:
            taken.insert(0, (start, end, kind))
    numbers = {"PERSON": {}, "PHONE": {}}
    pieces, copied = [], 0
    for start, end, kind in taken:
        value = " ".join(text[start:end].casefold().split())
        number = numbers[kind].setdefault(value, len(numbers[kind]) + 1)
        pieces += [text[copied:start], f"<{kind}_{number}>"]
        copied = end
    return "".join(pieces) + text[copied:]


@pytest.fixture(scope="module")
def both(torch_folder):
    return Anonymiser.load(torch_folder, mode="reference"), transformers_pipeline(torch_folder)


@pytest.mark.parametrize(
    "text", [SENTENCE, SENTENCE * 9, *("a " * count for count in (126, 127, 188, 189))], ids=len
)
def test_entities_and_output_equal_those_of_the_transformers_pipeline(both, text):
    anonymiser, ner = both
    expected = ner(text)
    found = find_entities(anonymiser.classifier, [text], batch_size=4)[0]
    assert len(expected) > 5
    assert [one[:3] for one in found] == [
        (one["start"], one["end"], one["entity_group"]) for one in expected
    ]
    assert [one.score for one in found] == pytest.approx([e["score"] for e in expected], abs=1e-4)
    assert anonymiser.mask(text).text == as_the_snippet(ner, text)


@pytest.mark.skipif(not os.environ.get("FLISAK_NETWORK"), reason="FLISAK_NETWORK is not set")
def test_bert_base_ner_hides_english_names_and_equals_the_snippet():
    default = Anonymiser.load("dslim/bert-base-NER")
    masked = default.mask(ENGLISH_MAIL).text
    assert not re.search("Margaret|Thomas|Whitfield|Henderson|Susan|Clarke|7946", masked)
    assert "Boston office" in masked
    assert "Mr <PERSON_3> before" in masked

    text = ENGLISH_MAIL.replace("+44 20 7946 0958", "me") * 25
    assert len(default.classifier.tokenise(text).ids) > 960
    reference = Anonymiser.load(default.model_folder, mode="reference")
    ner = transformers_pipeline("dslim/bert-base-NER")
    assert reference.mask(text).text == as_the_snippet(ner, text)


def test_stage_one_has_six_kinds_and_shifts_offsets_both_ways():
    text = (
        "a@example.com, 601 234 567, 87031429587, 53102055320000470293816455, DBR490516, "
        "192.0.2.1, +48 601234567, NIP 5260250274, PESEL 69110537210, +44 20 7946 0958 Ola"
    )
    staged = replace_identifiers(text)
    assert staged.text == (
        "<EMAIL_1>, <PHONE_1>, <PESEL_1>, <IBAN_1>, <ID_CARD_1>, "
        "<IP_1>, <PHONE_1>, NIP 5260250274, PESEL 69110537210, +44 20 7946 0958 Ola"
    )
    name = (len(text) - 3, len(text))
    assert staged.text[slice(*staged.from_original(*name))] == "Ola"
    assert staged.to_original(*staged.from_original(*name)) == name


def test_numbers_go_by_surface_form():
    anonymiser = knowing("Jan Kowalski", "JAN KOWALSKI", "Jana Kowalskiego", mode="reference")
    result = anonymiser.mask("Jan Kowalski, Jana Kowalskiego, JAN  KOWALSKI, Kowalski")
    assert result.text == "<PERSON_1>, <PERSON_2>, <PERSON_1>, Kowalski"


def test_a_name_partly_over_a_placeholder_takes_in_the_identifier():
    result = knowing("Jan <EMAIL", mode="reference").mask("Od: Jan jan@example.com, dziś")
    assert result.text == "Od: <PERSON_1>, dziś"
    assert result.mapping.restore(result.text) == "Od: Jan jan@example.com, dziś"


def test_the_threshold_is_that_of_the_card_unless_chosen():
    entities = {"Ola": ("PER", 0.6)}
    assert knowing(entities=entities, mode="reference").mask("Ola").text == "<PERSON_1>"
    assert knowing(entities=entities, mode="reference", threshold=0.7).mask("Ola").text == "Ola"
