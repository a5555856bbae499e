import pytest

from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.evaluation.breakdown import break_down
from flisak_anon.evaluation.predictor import Predictor
from tests.evaluation.marked import corpus
from tests.masking.known_names import KnownNames

pytestmark = pytest.mark.parametrize("mode", ["default", "reference"])


def measured(classifier, mode, *marked):
    predictor, data = Predictor(classifier, EvaluationSettings(mode=mode)), corpus(marked)
    return break_down(data.texts, predictor.predict(data, lambda _: None), predictor.kinds)[0]


def test_a_name_taken_for_a_firm_still_leaks(mode):
    classifier = KnownNames("Jan Nowak", entities={"Zyxel": "ORG", "Orlen": "ORG"})
    result = measured(
        classifier, mode, "tel. +48 601 234 567: [Jan Nowak] oraz to [Zyxel], [Orlen|ORG]."
    )
    assert (result.counts.exact, result.counts.leaked_characters) == (1, 5)
    firms = result.by_kind["ORGANIZATION"]
    assert (firms.precision, firms.recall, result.by_kind["ANY"].f1) == (0.5, 1, 1)
    assert result.timing.wall_ms > 0


def test_the_touch_rate_is_the_models_own_view_of_an_identifier(mode):
    counts = measured(KnownNames("nowak"), mode, "pisz na nowak@firma.pl", "nic").counts
    assert (counts.touched_characters, counts.identifier_characters) == (5, 14)
    assert counts.predicted == 0


def test_other_kinds_cost_no_second_pass(mode):
    def tokens_read(text):
        classifier = KnownNames("Jan", entities={"Orlen": "ORG"})
        measured(classifier, mode, text)
        return classifier.tokens_read

    assert tokens_read("[Jan] z [Orlen|ORG] pisze") - tokens_read("") == 4


def test_a_timed_pass_never_reads_the_cache(mode):
    def tokens_read(count):
        classifier = KnownNames("Jan")
        predictor = Predictor(classifier, EvaluationSettings(mode=mode, batch_size=1))
        predictor.predict(corpus(["[Jan] pisze"] * count), lambda _: None)
        return classifier.tokens_read

    # Eight texts are masked at a time, so the ninth is timed after its like has been cached.
    assert tokens_read(9) - tokens_read(8) == 2
