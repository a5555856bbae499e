from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.training.generator.layout import quoted, wrapped
from flisak_anon.training.generator.pieces import PERSON, Piece, labelled_text, plain

SENTENCE = [Piece("List od "), Piece("Jana Nowaka", PERSON), Piece(" leży tu.")]


def names(pieces):
    text = labelled_text(pieces, "pl", "prose")
    return [text.text[span.start : span.end] for span in text.spans]


def test_a_wrapped_name_stays_one_span():
    assert plain(wrapped(SENTENCE, 15)) == "List od Jana\nNowaka leży tu."
    assert names(wrapped(SENTENCE, 15)) == ["Jana\nNowaka"]


def test_a_quote_mark_is_never_part_of_a_name():
    pieces = quoted(wrapped(SENTENCE, 15))
    assert plain(pieces) == "> List od Jana\n> Nowaka leży tu."
    assert names(pieces) == ["Jana", "Nowaka"]


@given(st.lists(st.text("ab \n\t")), st.integers(1, 12))
def test_wrapping_changes_nothing_but_spaces(texts, width):
    result = wrapped([Piece(text) for text in texts], width)
    assert [piece.text.replace("\n", " ") for piece in result] == [
        text.replace("\n", " ") for text in texts
    ]
