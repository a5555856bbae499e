import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon.corpora.iob import Sentence
from flisak_anon.evaluation.counts import Counts
from flisak_anon.evaluation.metrics import score
from flisak_anon.evaluation.predictions import PredictedSpan
from tests.evaluation.marked import found, gold


def scored(truth, prediction):
    assert gold(truth).text == gold(prediction).text
    return score([gold(truth)], [found(prediction)])


def test_every_count_of_a_worked_example():
    counts = scored(
        "[Jan Nowak], [Ewa Lis] i [Olek] z [Makity|ORG] w [Łodzi|LOC] piszą",
        "[Jan Nowak], [Ewa] Lis i Olek z [Makity] w Łodzi [piszą]",
    )
    assert counts == Counts(
        texts=1,
        characters=48,
        names=3,
        name_characters=8 + 6 + 4,
        other_entities=2,
        predicted=4,
        exact=1,
        predicted_characters=8 + 3 + 6 + 5,
        matched_characters=8 + 3,
        leaked_characters=3 + 4,
        texts_with_leak=1,
        negatives_touched=1,
    )
    assert (counts.precision, counts.recall, counts.f1) == (1 / 4, 1 / 3, 2 / 7)
    assert counts.leak_rate == 7 / 18
    assert counts.rate("character_precision") == 11 / 22
    assert counts.rate("character_recall") == 11 / 18
    assert counts.rate("character_f1") == 22 / 40


@pytest.mark.parametrize(
    ("prediction", "fragmented", "leaked"),
    [
        ("z [Mate][uszem] [Lis] tu", 1, 0),
        ("z [Mateuszem] [Lis] tu", 1, 0),
        ("z [Mateuszem Lis] tu", 0, 0),
        ("z [Mate]uszem [Lis] tu", 0, 5),
        ("z [Mateuszem] [Lis tu]", 0, 0),
        ("[z Mateuszem Lis tu]", 0, 0),
    ],
)
def test_a_fragmented_name_is_wholly_hidden_from_inside(prediction, fragmented, leaked):
    counts = scored("z [Mateuszem Lis] tu", prediction)
    assert (counts.fragmented, counts.leaked_characters) == (fragmented, leaked)


def test_a_name_under_a_pattern_is_missed_but_does_not_leak():
    counts = scored("[jan]@firma.pl", "[jan@firma.pl|EMAIL]")
    assert (counts.recall, counts.leaked_characters, counts.predicted) == (0, 0, 0)


def test_only_a_person_touches_a_hard_negative():
    assert scored("[Orlen|ORG]", "Orl[en]").negatives_touched == 1
    assert scored("[Orlen|ORG]", "[Orlen|EMAIL]").negatives_touched == 0
    assert scored("[Orlen|ORG]x", "Orlen[x]").negatives_touched == 0


def test_all_four_of_kpwrs_person_labels_are_names():
    truth = "[a|nam_liv_person] [b|nam_liv_character] [c|nam_liv_god] [d|nam_adj_person]"
    counts = score([gold(truth + " [e|nam_liv_animal]")], [[]])
    assert (counts.names, counts.other_entities) == (4, 1)


def test_rates_are_pooled_over_texts():
    truths = [gold("[Jan]"), gold("[Ewa] [Ola] [Iza]"), gold("")]
    counts = score(truths, [[], found("[Ewa] [Ola] [Iza]"), []])
    assert (counts.texts, counts.texts_with_leak, counts.leak_rate) == (3, 1, 3 / 12)


def test_a_rate_of_nothing_is_unknown():
    counts = scored("nikt", "nikt")
    assert counts.rate("leak_rate") is counts.rate("f1") is counts.rate("touch_rate") is None


@given(
    st.lists(
        st.lists(
            st.tuples(*[st.sampled_from(["O", "B-PER", "I-PER", "B-ORG", "I-ORG"])] * 2), min_size=1
        ),
        min_size=1,
        max_size=4,
    )
)
def test_span_scores_equal_seqevals(sentences):
    from seqeval.metrics import classification_report

    # One certain name, since seqeval reports only the labels that occur.
    sentences = [*sentences, [("B-PER", "B-PER")]]
    truth, guess = (
        [[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)
    )

    def as_text(tags):
        return Sentence(tokens=["słowo"] * len(tags), tags=tags).labelled(None)

    counts = score(
        map(as_text, truth),
        [
            [
                PredictedSpan(s.start, s.end, "PERSON")
                for s in as_text(tags).spans
                if s.label == "PER"
            ]
            for tags in guess
        ],
    )
    expected = classification_report(truth, guess, output_dict=True, zero_division=0)["PER"]
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx(
        (expected["precision"], expected["recall"], expected["f1-score"])
    )
