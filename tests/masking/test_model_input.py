"""The normalised view, and the text that training and masking both show a model."""

import pytest

from flisak_anon import Anonymiser, Field
from flisak_anon.masking.model_input import ModelInput
from flisak_anon.masking.view import normalise
from tests.masking.known_names import KnownNames

MAIL = "> Pisze Boz\u0307ena Śle-\r\n> dzińska,  tel. 601 234 567, ur. 14.07.1991"


@pytest.mark.parametrize(
    ("written", "view"),
    [
        ("\x1b[1;32mOla\x1b[0m\x1b[K pisze", "Ola pisze"),
        ("J A N   K R Ó L", "JAN KRÓL"),
        ("|J|A|N| |K|R|Ó|L|", "|JAN KRÓL|"),
        ("[E][W][A][ ][L][I][S]", "[EWA LIS]"),
        ("od K o w a l s k i e g o dziś", "od Kowalskiego dziś"),
        ("z A N N Ą i Olą", "z ANNĄ i Olą"),
        ("A i w domu, i z A B też", "A i w domu, i z A B też"),
        ("٠١٢\f", "012\n"),
    ],
    ids=ascii,
)
def test_the_view_is_the_text_as_a_person_reads_it(written, view):
    assert normalise(written).text == view


def test_identifiers_become_placeholders_and_offsets_map_both_ways():
    shown = ModelInput(MAIL, "notatka: ")
    assert shown.text == "notatka: Pisze Bożena Śledzińska, tel. <PHONE_1>, ur. 14.07.1991"
    name = MAIL.index("Boz"), MAIL.index(",")
    start, end = shown.from_original(*name)
    assert shown.text[start:end] == "Bożena Śledzińska"
    assert shown.to_original(start, end) == name
    assert [shown.text[start:end] for start, end in shown.replacements] == ["<PHONE_1>"]


def test_masking_shows_the_model_exactly_that_text():
    class Listening(KnownNames):
        def tokenise(self, text):
            read.append(text)
            return super().tokenise(text)

    read = []
    Anonymiser(Listening()).mask_together([Field(MAIL), Field(MAIL, "notatka")])
    assert read == [ModelInput(MAIL).text, ModelInput(MAIL, "notatka: ").text]
