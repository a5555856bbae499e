import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.comparison import compare
from flisak_anon.evaluation.report import Bootstrap
from flisak_anon.evaluation.results import FormFigures, Interval, Negatives
from tests.evaluation.marked import corpus, evaluated, gold, predictions

HUNDRED = corpus(["[Jan]"] * 100)


def finding(count):
    return ["[Jan]"] * count + ["Jan"] * (100 - count)


def test_results_are_split_by_form_language_format_and_category():
    data = corpus(
        [
            gold("[Jan|PER|first] i [aniu|PER|lower] z [Makity|brand]", language="pl"),
            gold("[Ann|PER|first],[Enron|ORG]", language="en", format="csv"),
        ]
    )
    marked = ["[Jan] i [an]iu z [Makity]", "[Ann],[Enron|ORGANIZATION]"]
    result = evaluated(data, marked).model.sets["mail"]
    assert result.by_form == {
        "first": FormFigures(names=2, exact=2, name_characters=6, leaked_characters=0),
        "lower": FormFigures(names=1, exact=0, name_characters=4, leaked_characters=2),
    }
    assert {key: c.f1 for key, c in result.by_language.items()} == {"en": 1, "pl": 2 / 5}
    assert {key: c.leak_rate for key, c in result.by_format.items()} == {"csv": 0, "prose": 2 / 7}
    assert result.negatives == {
        "ORG": Negatives(entities=1, touched=0),
        "brand": Negatives(entities=1, touched=1),
    }


def test_any_kind_forgives_a_wrong_label_and_skips_kinds_that_the_model_lacks():
    data = corpus(["[Jan] [Orlen|ORG] [Łódź|LOC]"])
    by_kind = evaluated(data, ["[Jan] [Orlen] Łódź"]).model.sets["mail"].by_kind
    assert {kind: c.rate("character_f1") for kind, c in by_kind.items()} == {
        "PERSON": 6 / 11,
        "ORGANIZATION": 0,
        "ANY": 1,
    }


def test_an_interval_agrees_with_the_binomial():
    result = compare(predictions((HUNDRED, finding(50))), [HUNDRED], {}, Bootstrap())
    interval = result.model.sets["mail"].intervals["recall"]
    # 0.5 ± 1.96 × √(0.5 × 0.5 / 100)
    assert (interval.low, interval.high) == pytest.approx((0.402, 0.598), abs=0.015)


def test_differences_are_paired():
    others = evaluated(HUNDRED, finding(55), base=finding(50), twin=finding(55)).others
    assert others["twin"].sets["mail"].differences["recall"] == Interval(low=0, high=0)
    # Unpaired, five names in a hundred would be lost in ±0.14.
    gain = others["base"].sets["mail"].differences["recall"]
    assert 0 < gain.low < 0.05 < gain.high < 0.11


def test_the_seed_decides_the_intervals():
    def drawn(seed):
        result = compare(predictions((HUNDRED, finding(37))), [HUNDRED], {}, Bootstrap(seed=seed))
        return result.model.sets["mail"].intervals

    assert drawn(0) == drawn(0) != drawn(1)


def test_sets_weigh_the_same_in_the_average():
    small = corpus(["[Ewa]"], "small")
    made = predictions((HUNDRED, finding(100)), (small, ["Ewa"]))
    model = compare(made, [HUNDRED, small], {}, Bootstrap(resamples=20)).model
    assert model.average("character_recall") == 0.5
    assert model.averaged.intervals["character_recall"] == Interval(low=0.5, high=0.5)


def test_a_set_without_names_has_no_leak_rate():
    result = evaluated(corpus(["nikt"]), ["[nikt]"]).model
    assert result.average("leak_rate") is None
    assert "leak_rate" not in result.sets["mail"].intervals


@pytest.mark.parametrize(
    ("made", "complaint"),
    [
        (predictions((corpus(["[Ewa]"]), ["[Ewa]"])), "not made on the texts"),
        (predictions((HUNDRED, finding(100)[1:])), "damaged"),
        (predictions((HUNDRED, ["[Janusz]"] * 100)), "damaged"),
    ],
)
def test_predictions_must_fit_the_texts(made, complaint):
    with pytest.raises(BadInputError, match=complaint):
        compare(made, [HUNDRED], {}, Bootstrap())
