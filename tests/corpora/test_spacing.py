import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.corpora.spacing import token_starts


def spaced(tokens, entities=()):
    tokens = tokens.split()
    return token_starts(tokens, [token in entities for token in tokens])[0]


@pytest.mark.parametrize(
    ("tokens", "sentence"),
    [
        ("Tak , to ( chyba ) J . Lis . . .", "Tak, to (chyba) J. Lis..."),
        ('Film " Rejs " i „ Miś ” .', 'Film "Rejs" i „Miś”.'),
        ('i koniec " .', 'i koniec".'),
        ("Nowak - Lis wysłała e - mail - wczoraj", "Nowak-Lis wysłała e-mail - wczoraj"),
        ("od 12 : 30 - 14 , 5 %", "od 12:30-14, 5%"),
        ("Mogli by śmy , by pisał em", "Moglibyśmy, by pisałem"),
        ("O ' Neill i Mike ’ a", "O'Neill i Mike’a"),
        ("Bob 's son does n't", "Bob's son doesn't"),
    ],
)
def test_ordinary_spacing(tokens, sentence):
    assert spaced(tokens) == sentence


def test_an_ending_is_not_joined_to_a_name():
    assert spaced("Michał by poszedł", entities=["Michał"]) == "Michał by poszedł"


@given(st.lists(st.sampled_from([*"\"'.,-()„”/", "Jan", "był", "em", "7"])))
def test_every_token_stands_where_it_is_said_to(tokens):
    text, starts = token_starts(tokens, [False] * len(tokens))
    assert [text[at : at + len(token)] for at, token in zip(starts, tokens, strict=True)] == tokens
    assert text.replace(" ", "") == "".join(tokens)
