from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.training.generator.layout import quoted, wrapped
from flisak_anon.training.generator.segments import PERSON, Segment, labelled_text, plain

SENTENCE = [Segment("List od "), Segment("Jana Nowaka", PERSON), Segment(" leży tu.")]


def names(segments):
    text = labelled_text(segments, "pl", "prose")
    return [text.text[span.start : span.end] for span in text.spans]


def test_a_wrapped_name_stays_one_span():
    assert plain(wrapped(SENTENCE, 15)) == "List od Jana\nNowaka leży tu."
    assert names(wrapped(SENTENCE, 15)) == ["Jana\nNowaka"]


def test_a_quote_mark_is_never_part_of_a_name():
    segments = quoted(wrapped(SENTENCE, 15))
    assert plain(segments) == "> List od Jana\n> Nowaka leży tu."
    assert names(segments) == ["Jana", "Nowaka"]


@given(st.lists(st.text("ab \n\t")), st.integers(1, 12))
def test_wrapping_changes_nothing_but_spaces(texts, width):
    result = wrapped([Segment(text) for text in texts], width)
    assert [segment.text.replace("\n", " ") for segment in result] == [
        text.replace("\n", " ") for text in texts
    ]
