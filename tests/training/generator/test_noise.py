from random import Random

import pytest

from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.training.generator import noise


def marked(source):
    """Return a text whose spans are the parts between vertical bars."""
    text, spans = "", []
    for place, part in enumerate(source.split("|")):
        if place % 2:
            spans.append(LabelledSpan(len(text), len(text) + len(part), "PERSON"))
        text += part
    return LabelledText(text, tuple(spans), "pl", "note")


MAIL = marked("Straße: |Żaneta Weiß| pisze, że |Андрій Їжак| wróci.")


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (noise.lower_case, "straße: |żaneta weiß| pisze, że |андрій їжак| wróci."),
        (noise.upper_case, "STRASSE: |ŻANETA WEISS| PISZE, ŻE |АНДРІЙ ЇЖАК| WRÓCI."),
        (noise.strip_diacritics, "Straße: |Zaneta Weiß| pisze, ze |Андрій Їжак| wroci."),
        (
            lambda text: noise.recase_entities(text, str.upper),
            "Straße: |ŻANETA WEISS| pisze, że |АНДРІЙ ЇЖАК| wróci.",
        ),
        (
            lambda text: noise.hard_wrap(text, 15),
            "Straße: |Żaneta\nWeiß| pisze, że\n|Андрій Їжак|\nwróci.",
        ),
    ],
)
def test_spans_stay_on_their_words(spoil, expected):
    assert spoil(MAIL) == marked(expected)


@pytest.mark.parametrize("spoil", [noise.add_typos, noise.add_scanning_errors])
def test_spans_follow_words_that_change_their_length(spoil):
    text = marked("mammografia (|Wawrzyniak|) " * 60)
    noisy = spoil(text, Random(0))
    assert len({span.end - span.start for span in noisy.spans}) > 1
    assert {noisy.text[span.start - 1] + noisy.text[span.end] for span in noisy.spans} == {"()"}


def test_one_kind_of_noise_always_changes_a_text_that_any_kind_can():
    rng = Random(0)
    noisy = {noise.add_noise(MAIL, rng).text for _ in range(60)}
    assert MAIL.text not in noisy
    assert len(noisy) > 5


@pytest.mark.parametrize("text", ["", "12"])
def test_a_text_that_no_noise_changes_comes_back(text):
    assert noise.add_noise(marked(text), Random(0)) == marked(text)
