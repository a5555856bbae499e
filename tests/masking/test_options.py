import pytest

from flisak_anon import Anonymiser, Field
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import kind_of
from flisak_anon.masking.options import Options
from tests.masking.known_names import KnownNames, knowing
from tests.masking.marked import mark

ENTITIES = {
    "Alfa Bud": "ORG",
    "Łodzi": "LOC",
    "ul. Długa 5/7, 00-950 Płock": "ADDRESS",
    "3 maja 1987": "DATE_TIME",
    "12.03.2024": "DATE_TIME",
}
TEXT = "Ola z Alfa Bud w Łodzi, ur. 3 maja 1987, ul. Długa 5/7, 00-950 Płock. Termin 12.03.2024"


def test_only_people_and_identifiers_are_hidden_by_default():
    assert knowing("Ola", entities=ENTITIES).mask(TEXT).text == TEXT.replace("Ola", "<PERSON_1>")


def test_other_kinds_on_request_and_a_date_only_beside_a_birth_cue():
    kinds = ["organisation", "location", "address", "date-time"]
    assert knowing("Ola", entities=ENTITIES, kinds=kinds).mask(TEXT).text == (
        "Ola z <ORGANIZATION_1> w <LOCATION_1>, ur. <DATE_TIME_1>, <ADDRESS_1>. Termin 12.03.2024"
    )


@pytest.mark.parametrize(
    "marked",
    [
        "Data urodzenia: ⟦12.03.2024⟧",
        "born on ⟦12.03.2024⟧, due 12.03.2024",
        "⟦12.03.2024⟧ (data urodzenia)",
        "Urodziła się w Płocku ⟦3 maja 1987⟧. Umowa z 12.03.2024",
        "Umowa z 12.03.2024. Data urodzenia nieznana",
    ],
)
def test_birth_cues(marked):
    assert mark(knowing(entities=ENTITIES, kinds=["DATE_TIME"]), marked) == marked


@pytest.mark.parametrize("mode", ["default", "reference"])
def test_an_unchosen_identifier_stays(mode):
    anonymiser = knowing("Ola", kinds=["PHONE"], mode=mode)
    assert anonymiser.mask("Ola, a@example.com, 601234567").text == "Ola, a@example.com, <PHONE_1>"


def test_a_kind_that_the_model_cannot_find_is_an_error():
    with pytest.raises(BadInputError, match="no label for LOCATION"):
        knowing("Ola", kinds=["PERSON", "LOCATION"])


def test_the_threshold_is_the_users_then_the_models():
    classifier = KnownNames(entities={"Qorz": ("PER", 0.5)}, defaults={"threshold": 0.6})
    assert Anonymiser(classifier).mask("Qorz").text == "Qorz"
    assert Anonymiser(classifier, Options(threshold=0.3)).mask("Qorz").text == "<PERSON_1>"


@pytest.mark.parametrize("mode", ["default", "reference"])
def test_always_hide_takes_whole_words_in_any_case_and_form(mode):
    anonymiser = knowing(always_hide=["Projekt Żubr", "Zabłocki", "K-17", "person"], mode=mode)
    marked = "⟦PROJEKT  Z\u0307UBR⟧, z ⟦Zabłockim⟧, ⟦k-17⟧, K-170, projekt, <PERSON_1>"
    assert mark(anonymiser, marked) == marked


def test_never_hide_spares_names_and_whole_identifiers():
    never = ["makita", "601 234 567", "biuro@example.com", "example.org"]
    marked = "⟦Ola⟧ Makita, +48601234567, Biuro@example.com, ⟦ola@example.org⟧"
    anonymiser = knowing("Ola Makita", never_hide=never)
    assert mark(anonymiser, marked) == marked
    assert anonymiser.mask_together([Field("Makita", kind="PERSON")])[0].text == "Makita"


def test_never_hide_takes_inflected_forms():
    anonymiser = knowing("Makitą", "Makity", "Makitowski", never_hide=["Makita"])
    assert mark(anonymiser, "Makitą, Makity, Makitowski") == "Makitą, Makity, ⟦Makitowski⟧"


def test_default_and_strict_stand_for_sets_of_kinds():
    default = set(Options().kinds)
    assert set(Options(kinds=["default", "location"]).kinds) - default == {"LOCATION"}
    assert set(Options(kinds="Strict").kinds) == default | {"ADDRESS", "DATE_TIME"}


def test_grammar_is_an_option_that_one_call_may_overrule():
    anonymiser = knowing("Anny Nowak", grammar=True)
    assert anonymiser.mask("dla Anny Nowak").text == "dla <PERSON_1:f:gen>"
    assert anonymiser.mask("dla Anny Nowak", grammar=False).text == "dla <PERSON_1>"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "fast"}, "not a mode"),
        ({"kinds": ["NAME"]}, "not a kind"),
        ({"kinds": ["NIP"], "mode": "reference"}, "for the reference mode"),
        ({"kinds": ["strict"], "mode": "reference"}, "for the reference mode"),
        ({"kinds": []}, "nothing would be hidden"),
        ({"threshold": 40}, "threshold"),
        ({"threshold": float("nan")}, "threshold"),
        ({"batch_size": 0}, "batch size"),
        ({"always_hide": [7]}, "other than text"),
        ({"always_hide": "Ola", "never_hide": ["ola"]}, "both"),
        ({"tuning": {"windw": 64}}, "unknown setting"),
        ({"tuning": {"window": 0}}, "window"),
        ({"tuning": {"pooling": "sum"}}, "not a pooling"),
        ({"tuning": {"skip": ["all"]}}, "not a step"),
    ],
)
def test_a_wrong_option_is_refused_before_any_model_loads(options, cause):
    with pytest.raises(BadInputError, match=cause):
        Anonymiser.load("no/such-model", **options)


@pytest.mark.parametrize(
    ("kind", "labels"),
    [
        (
            "PERSON",
            "B-PER I-PERSON nam_liv_person B-nam_liv_god I-nam_adj_person nam_liv_character",
        ),
        ("ORGANIZATION", "B-ORG ORGANIZATION I-nam_org_company"),
        ("LOCATION", "LOC B-nam_loc_gpe_city nam_fac_road"),
        ("ADDRESS", "address B-ADDRESS"),
        ("DATE_TIME", "birth_date I-DATE_TIME"),
        (None, "O B-MISC LABEL_1 nam_liv_animal nam_pro_brand nam_org_nation"),
    ],
)
def test_labels(kind, labels):
    assert {kind_of(label) for label in labels.split()} == {kind}
