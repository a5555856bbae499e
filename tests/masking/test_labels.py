"""What labels say: of a field, above a column of plain text, and before a value on a line."""

import pytest

from flisak_anon import Field
from flisak_anon.masking.field_labels import is_bare_label, is_role_name, kind_under
from tests.masking.known_names import knowing
from tests.masking.marked import mark


@pytest.mark.parametrize(
    ("label", "value", "kind"),
    [
        ("NAZWISKO", "Kot", "PERSON"),
        ("nazwiskokierowcy", "Kot", "PERSON"),
        ("imieojca", "Lech", "PERSON"),
        ("PAYEE NAME", "Xavi Qorz", "PERSON"),
        ("Nachname", "Müller", "PERSON"),
        ("Prénom", "Léa", "PERSON"),
        ("cognome", "Rossi", "PERSON"),
        ("Apellidos", "García López", "PERSON"),
        ("ФИО", "Иванов Иван", "PERSON"),
        ("Прізвище", "Коваль", "PERSON"),
        ("اسم العائلة", "حداد", "PERSON"),
        ("nrpesel", "2070803628", "PESEL"),
        ("telefon firmy", "226543210", "PHONE"),
        ("imieniny", "w maju", None),
        ("typ telefonu", "226543210", None),
        ("has_surname", "yes", None),
        ("nazwisko", "n/a", None),
        ("customer name", "Alfa Sp. z o.o.", None),
        ("name", "Wiertarka", None),
    ],
)
def test_the_kind_under_a_label(label, value, kind):
    assert kind_under(label, value) == kind


def test_a_bare_label_holds_nobodys_data():
    assert all(map(is_bare_label, ["Imię i nazwisko:", "Nr telefonu 2", "nazwiskoklienta"]))
    assert not any(
        map(is_bare_label, ["Komorkowski", "tel. 601234567", "<PHONE_1>", "Nazwisko Lis"])
    )


def test_roles_and_groups_are_not_people():
    roles = ["Zarząd", "IT Helpdesk", "Dział Płac", "Vertrieb Nord", "Microsoft Office User"]
    assert all(map(is_role_name, roles))
    assert not any(map(is_role_name, ["Jan Kowalski", "Anna Sas", "Piotr Bank", "Teamer"]))


@pytest.mark.parametrize(
    "marked",
    [
        "| Nazwisko | NIP | Kwota |\n|---|---|--:|\n| ⟦Wilk⟧ | ⟦5260250995⟧ | 12 |\n| brak | |",
        "Nazwisko | Auto\n--- | ---\n**⟦Wilk⟧** | Opel",
        "\ufeffSpis\tmaj\r\nLp.\tIMIĘ\tTelefon\r\n\r\n1\t⟦Róża⟧\t⟦126543210⟧\r\n\t\t\r\n2\t⟦Lew⟧",
        "> Nazwisko\tKwota\n> ⟦Kot⟧\t340\nTo wszystko.\nMleko\t4",
        "first name\tlast name\tsum\n⟦Picabo⟧\t⟦Street⟧\t12\n⟦Xavi⟧\t⟦Qorz⟧\t3",
        "Nazwisko\t⟦Wilk⟧\nImię\t⟦Lew⟧\nWzrost\t180",
        "| Pole | Wartość |\n|---|---|\n| Nazwisko | ⟦Wilk⟧ |\n| Kolor | Biały |",
        "Nr zamówienia\tKontakt\n604218733\t⟦601 234 567⟧",
        "Imię: ⟦Róża⟧ Nazwisko: ⟦Wilk-Qorz⟧, lat 30",
        "**Imię i nazwisko:** dr ⟦Xavi van Qorz⟧. Proszę o kontakt",
        "Imię i nazwisko: ⟦S T A N I S Ł A W   K R Ó L⟧",
        "Nazwisko:\n⟦Wilk⟧\nImię:\nProszę uzupełnić",
        "Nazwisko: |⟦W|I|L|K⟧|",
        'lastName=⟦wilk⟧&page=2 oraz {"first_name": "⟦Qorz⟧"}',
        "Podaj imię i nazwisko: formularz jest w załączniku. Nazwisko: brak",
        "Zmieniła nazwisko po ślubie w maju: Urząd już wie",
    ],
    ids=ascii,
)
def test_labels_in_plain_text(marked):
    assert mark(knowing(), marked) == marked


@pytest.mark.parametrize(
    ("tagged", "marked"),
    [
        ("Rachunek", "Rachunek: ⟦PL53 1020 5532 0000 4702 9381 6455⟧"),
        ("Handy", "Handy ⟦+49 171 2345678⟧"),
        ("John Handy", "⟦John Handy⟧ ⟦+49 171 2345678⟧"),
        ("IMIĘ", "IMIĘ I NAZWISKO: ⟦JAN KOT⟧"),
        ("Tokarz", "Zawód: Tokarz"),
        ("Kwota", "Nazwisko\tKwota\n⟦Lis⟧\t5"),
        ("Dział Płac", "Dział Płac odpowie"),
        ("Helpdesk", "Helpdesk przyjął zgłoszenie"),
        ("Kancelaria Wilk", "Kancelaria ⟦Wilk⟧"),
        ("Bank", "pan ⟦Bank⟧"),
    ],
)
def test_a_label_or_a_role_is_not_a_name(tagged, marked):
    assert mark(knowing(tagged), marked) == marked


@pytest.mark.parametrize(
    ("label", "value", "is_hidden"),
    [
        ("name", "Wiertarka Udarowa", False),
        ("towar", "Kawa", False),
        ("name", "Wilk", True),
        ("name", "Róża Wiertarka", True),
        ("name", "Firma Kowalski", True),
        ("uwagi", "Wiertarka Udarowa", True),
    ],
)
def test_under_a_bare_name_the_model_is_overruled_only_about_things(label, value, is_hidden):
    (result,) = knowing(value).mask_together([Field(value, label)])
    assert bool(result.spans) == is_hidden


def test_a_stock_author_is_hidden_but_not_looked_for_elsewhere():
    fields = [Field("Microsoft Office User", kind="PERSON"), Field("Otwórz w Microsoft Office")]
    assert [one.text for one in knowing().mask_together(fields)] == ["<PERSON_1>", fields[1].text]
