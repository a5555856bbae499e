"""Stronger evidence wins, every span says why it is hidden, and what was left is reported."""

import pytest

from flisak_anon import Field, Span
from flisak_anon.masking.findings import Evidence, Finding, Veto
from flisak_anon.masking.resolver import resolve
from tests.masking.known_names import knowing
from tests.masking.marked import mark

WEAKEST_FIRST = ["model", "cue", "label", "list"]


@pytest.mark.parametrize("against", WEAKEST_FIRST)
@pytest.mark.parametrize("found", WEAKEST_FIRST)
def test_weaker_evidence_never_erases_stronger(found, against):
    evidence = Evidence(
        [Finding(0, 8, "PERSON", 0.9, found)], [Veto(0, 3, ("PERSON",), against, "x")]
    )
    (hidden,) = resolve("Pan Wilk", evidence, ["PERSON"]).hidden
    survives = WEAKEST_FIRST.index(found) > WEAKEST_FIRST.index(against)
    assert hidden[:2] == ((0, 8) if survives else (4, 8))


def test_overlapping_findings_are_hidden_together_under_the_longest_then_the_strongest():
    findings = [
        Finding(0, 4, "PERSON", 0.9, "model"),
        Finding(2, 9, "EMAIL"),
        Finding(10, 19, "PESEL"),
        Finding(10, 19, "PHONE", 1.0, "label"),
    ]
    hidden = resolve("x" * 19, Evidence(findings), ["PERSON", "EMAIL", "PESEL", "PHONE"]).hidden
    assert hidden == [Finding(0, 9, "EMAIL"), findings[3]]


@pytest.mark.parametrize(
    ("tagged", "marked"),
    [
        ("Anna Nowak", "Dziękuję im. ⟦Anna Nowak⟧ przyjdzie jutro."),
        ("Anny Nowak", "Powiedz im. ⟦Anny Nowak⟧ dziś nie będzie."),
        ("Daniela Smith", "Thanks ⟦Al⟧. ⟦Daniela Smith⟧ will call you."),
        ("Reja Ewa Lis", "ul. Reja ⟦Ewa Lis⟧"),
        ("Ewa Lis", "Nie podano ul. ⟦Ewa Lis⟧ uzupełni adres."),
        ("Marii Skłodowskiej-Curie", "szkoła podstawowa im. Marii Skłodowskiej-Curie"),
        ("Władysława Andersa", "Klub Seniora im. gen. Władysława Andersa"),
        ("Victor Hugo", "12, rue Victor Hugo"),
        ("Тараса Шевченка", "вул. Тараса Шевченка"),
    ],
)
def test_a_patron_needs_an_unmistakable_cue(tagged, marked):
    assert mark(knowing(tagged), marked) == marked


def test_a_label_and_the_users_list_outrank_the_rule_for_patrons():
    assert mark(knowing("Reja", always_hide=["Rej"]), "ul. ⟦Reja⟧") == "ul. ⟦Reja⟧"
    assert knowing("Reja").mask("Nazwisko\tWiek\nul. Reja\t5").text.count("Reja") == 0


def test_every_span_has_its_reason():
    anonymiser = knowing("Xavi", always_hide=["Żubr"])
    fields = [
        Field("Xavi, pan Kozioł, Żubr, 44051401359, NIP 5260250995"),
        Field("Lis", "nazwisko"),
    ]
    reasons = [span.reason for one in anonymiser.mask_together(fields) for span in one.spans]
    assert reasons == ["model", "cue", "list", "checksum", "cue", "label"]


def test_a_listed_name_stays_a_person_but_takes_the_lists_reason():
    (span,) = knowing("Xavi", always_hide=["Xavi"]).mask("Xavi").spans
    assert (span.kind, span.reason, span.score) == ("PERSON", "list", 1.0)


def test_a_span_built_without_a_reason_still_equals_ours():
    assert knowing().mask("a@example.com").spans == [Span(0, 13, "EMAIL", "<EMAIL_1>", 1.0)]


def test_near_misses_are_what_almost_was_hidden():
    entities = {"Qorz": ("PER", 0.3), "Zorq": ("PER", 0.1)}
    anonymiser = knowing("Pan Szymon Mróz", "Reja", entities=entities)
    text = "Pan Szymon Mróz, Qorz i Zorq są na ul. Reja. Mróz trzyma."
    left = [
        (text[one.start : one.end], one.left_because) for one in anonymiser.mask(text).near_misses
    ]
    assert left == [("Qorz", "threshold"), ("Reja", "patron"), ("Mróz", "everyday word")]


def test_addresses_and_birth_dates_are_counted_unless_strict_hides_them():
    text = "ur. 14.07.1991, zam. ul. Kwiatowa 14/3, 26-600 Radom; dawniej Zacisze 4"
    entities = {"Zacisze 4": "ADDRESS", "Kwiatowa 14/3": "ADDRESS"}
    left = knowing(entities=entities).mask(text)
    assert (left.text, left.left_readable) == (text, {"ADDRESS": 2, "DATE_TIME": 1})
    strict = knowing(entities=entities, kinds=["strict"]).mask(text)
    assert [span.kind for span in strict.spans] == ["DATE_TIME", "ADDRESS", "ADDRESS"]
    assert strict.left_readable == {}
