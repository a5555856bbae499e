import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Anonymiser, Field
from flisak_anon.masking.models.reading import even_windows
from flisak_anon.masking.options import Options
from tests.masking.known_names import KnownNames, knowing

PARAGRAPH = (
    "Umowę podpisze w czwartek Xavi Qorz, a potem odeślemy ją do biura razem z całą resztą "
    "dokumentów i fakturą."
)


@given(st.integers(0, 900), st.integers(4, 130), st.integers(0, 200))
def test_windows_keep_each_token_once_and_away_from_their_edges(count, size, overlap):
    kept = []
    for window, part in even_windows(count, size, overlap):
        tokens = list(range(count))[window]
        assert len(tokens) == window.stop - window.start <= size
        margin = min(overlap, size // 2) // 2
        assert window.start == 0 or part.start >= margin
        assert window.stop == count or len(tokens) - part.stop >= margin
        kept += tokens[part]
    assert kept == list(range(count))


@pytest.mark.parametrize("mode", ["default", "reference"])
@given(before=st.integers(0, 400), after=st.integers(0, 400), filler=st.sampled_from(["a ", "."]))
def test_a_name_at_any_position_of_a_long_text_is_read(mode, before, after, filler):
    text = f"{filler * before}Xavi Qorz {filler * after}"
    assert knowing("Xavi Qorz", mode=mode).mask(text).text == text.replace(
        "Xavi Qorz", "<PERSON_1>"
    )


def test_a_quoted_paragraph_is_read_once_even_when_wrapped_again():
    quoted = "> " + PARAGRAPH.replace(" ją ", " ją\n> ")
    text = f"{PARAGRAPH}\n\nOla pisze:\n{quoted}"
    once = knowing("Xavi Qorz", tuning={"skip": ["mentions"]})
    twice = knowing("Xavi Qorz", tuning={"skip": ["mentions", "repeats"]})
    assert once.mask(text).text == twice.mask(text).text == text.replace("Xavi Qorz", "<PERSON_1>")
    assert (once.classifier.tokens_read, twice.classifier.tokens_read) == (24, 45)


def test_fields_share_paragraphs_but_calls_do_not():
    anonymiser = knowing("Xavi Qorz")
    anonymiser.mask_together([Field(PARAGRAPH), Field(f"Hej\n\n{PARAGRAPH}")])
    assert anonymiser.classifier.tokens_read == 22
    anonymiser.mask(PARAGRAPH)
    assert anonymiser.classifier.tokens_read == 43


class Pieces(KnownNames):
    """Gives the tokens of any text these probabilities of O, B-PER, I-PER and B-nam_adj_person."""

    def __init__(self, *rows):
        super().__init__()
        self.labels = ["O", "B-PER", "I-PER", "B-nam_adj_person"]
        self.rows = np.log(np.array(rows, dtype=np.float32) + 1e-9)

    def logits(self, windows):
        return [self.rows]


def test_the_labels_of_a_kind_count_together():
    result = Anonymiser(Pieces([0.4, 0.2, 0.2, 0.2]), Options(threshold=0.55)).mask("Qorz")
    assert result.spans[0].score == pytest.approx(0.6)


@pytest.mark.parametrize(("pooling", "score"), [("max", 0.9), ("mean", 0.7), ("first", 0.5)])
def test_pieces_are_pooled_into_a_whole_word(pooling, score):
    classifier = Pieces([0.5, 0.5, 0, 0], [0.1, 0.9, 0, 0])
    (span,) = Anonymiser(classifier, Options(tuning={"pooling": pooling})).mask("Q" * 30).spans
    assert (span.start, span.end, span.score) == (0, 30, pytest.approx(score))
