"""Names that must be hidden under any model, and the look-alikes that must stay."""

import pytest

from flisak_anon import Anonymiser
from tests.masking.known_names import KnownNames, knowing
from tests.masking.marked import hidden, mark, plain

PATHS_AND_LINKS = [
    r"Plik jest w C:\Users\⟦jan.kowalski⟧\Documents\umowa.docx",
    r"C:\Users\⟦Anna Nowak⟧\Desktop\raport.xlsx",
    r'{"path": "C:\\Users\\⟦mqorzik⟧\\AppData"}',
    "Zajrzyj do /home/⟦tomasz.zielinski⟧/projekty",
    r"\\serwer\kadry\⟦Wiśniewska Marta⟧\2024",
    "W załączniku CV_⟦Jan_Kowalski⟧.pdf",
    "Przesyłam umowa-⟦anna-nowak⟧-2024.docx",
    "skan_dowodu_⟦Zielinski⟧.jpg w załączniku",
    "⟦KowalskiJan⟧_PIT.pdf",
    "Profil: https://www.linkedin.com/in/⟦xavi-qorz⟧-12ab34/",
    "https://www.facebook.com/⟦piotr.wisniewski⟧.77",
    "https://github.com/⟦tomasz-nowicki⟧/projekt",
    "/O=FIRMA/OU=FIRST ADMINISTRATIVE GROUP/CN=RECIPIENTS/CN=⟦JKOWALSKI⟧",
    "/o=ExchangeLabs/ou=Exchange/cn=Recipients/cn=4f2a9c1b7d-⟦Anna Nowak⟧",
]
SOLE_TRADERS = [
    "Usługi Remontowe ⟦Jan Kowalski⟧",
    'F.H.U. "MAREX" ⟦Marek Wójcik⟧',
    "PPHU ⟦Anna Zielińska⟧ wystawiła fakturę",
    "Kancelaria Adwokacka ⟦Piotr Mazur⟧",
]
IN_PROSE = [
    "Podpisali ⟦Kowalski Jan⟧ i ⟦NOWAK Anna⟧",
    "Obecni: ⟦Nowicka, Joanna⟧; ⟦Zabłocki, Piotr⟧",
    "hej, tu ⟦kasia nowak⟧, przekaż to ⟦tomkowi wiśniewskiemu⟧",
    "dzwonil ⟦marek zielinski⟧ w sprawie faktury",
    '{"name": "nazwisko", "value": "⟦Wilk⟧"}',
    '{"name": "⟦Jan Kowalski⟧", "value": 12}',
    "Cześć ⟦Aniu⟧, plik gotowy.\n\nPozdrawiam,\n⟦Wojtek⟧",
    "Podpisał ⟦Władysław Teofil Zabłocki⟧",
    "Zaprasza Pan Wójt ⟦Jan Lis⟧",
    "pisz do ⟦anny zabłockiej⟧ na ⟦a@example.com⟧",
    "Klucze są u portiera.\n\n⟦Tomek⟧\n",
]
ALL = PATHS_AND_LINKS + SOLE_TRADERS + IN_PROSE
# Without an ending that marks a surname, these need a model that at least suspects a name.
WITH_A_MODEL = [
    "Na liście są ⟦Nowak Anna⟧ i ⟦Zając Piotr⟧.",
    "przekaż to ⟦kasi⟧, a potem zadzwoń do ⟦pawła wilka⟧",
]
LOOK_ALIKES = [
    r"C:\Users\Public\Desktop oraz /home/admin/bin",
    "https://example.com/users/settings i https://example.com/home/oferta",
    "max_size, sender.name, user.login, content-type, raport_Roczny.pdf, plan_krakowski.pdf",
    "Służbowa Skoda Octavia stoi pod Złotymi Tarasami",
    "Dziękuję. Róża zwiędła, a Jagoda Leśna to nowy smak.",
    "Szanowny Panie\nDziękuję Pani, Panie Pośle",
    "Stolica:\nWarszawa\n\nPodsumowanie\n\nKoniec",
    "will you mark the price, or bill the client",
    "ul. Jana Kochanowskiego i Szkoła im. Marii Konopnickiej",
]


@pytest.mark.parametrize("marked", ALL + LOOK_ALIKES)
def test_with_a_model_that_finds_nothing(marked):
    assert mark(knowing(), marked) == marked


@pytest.mark.parametrize("marked", SOLE_TRADERS)
def test_with_a_model_that_sees_only_a_firm(marked):
    assert mark(Anonymiser(KnownNames(entities={plain(marked): "ORG"})), marked) == marked


def test_a_patron_stays_in_what_the_model_takes_for_an_institution():
    text = "Uniwersytet Adama Mickiewicza"
    assert mark(knowing(entities={text: "ORG"}), text) == text


@pytest.mark.parametrize("marked", ALL + WITH_A_MODEL)
def test_with_the_embedded_model(embedded, marked):
    spans = "".join(hidden(mark(embedded, marked)))
    assert [name for name in hidden(marked) if name not in spans] == []
