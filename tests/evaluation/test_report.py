from pathlib import Path

import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.predictions import Predictions
from flisak_anon.evaluation.report import Evaluation
from tests.evaluation.marked import corpus, evaluated

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
EVALUATION = evaluated(corpus(["[Jan] i [Ewa]"]), ["[Jan] i Ewa"], base=["Jan i Ewa"])


def test_round_trip(tmp_path):
    EVALUATION.write(tmp_path / "evaluation.json")
    assert Evaluation.read(tmp_path / "evaluation.json") == EVALUATION


def test_version_1_of_the_evaluation_opens():
    evaluation = Evaluation.read(FORMATS / "evaluation-v1.json")
    assert evaluation.model.sets["mail"].figures.leak_rate == 0.5
    assert evaluation.baseline.sets["mail"].differences["leak_rate"].high == -0.5


def test_version_1_of_the_predictions_opens():
    [text] = Predictions.read(FORMATS / "predictions-v1.json").sets["mail"].texts
    assert text.hidden == ((0, 3, "PERSON"),)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda e: e.update(format_version=2), "upgrade"),
        (lambda e: e.update(f1=1), "unknown key"),
        (lambda e: e.update(source="reported"), "reported ones"),
        (lambda e: e["model"].update(weights=None), "which weights"),
        (lambda e: e["model"]["weights"].update(by="bin_sha256"), "by tensor digest"),
        (lambda e: e["baseline"].update(sets={}), "exactly the sets"),
        (lambda e: e["model"]["sets"]["mail"].update(counts=None), "either `counts`"),
        (lambda e: e["model"]["sets"]["mail"]["counts"].update(exact=3), "more than"),
        (lambda e: e["model"]["sets"]["mail"]["by_form"]["PERSON"].update(exact=3), "more than"),
        (lambda e: e.update(variants={"base": e["baseline"]}), "cannot be called"),
    ],
)
def test_an_inconsistent_evaluation_is_refused(damage, complaint):
    content = EVALUATION.model_dump()
    damage(content)
    with pytest.raises(BadInputError, match=complaint):
        Evaluation.parse(content, "evaluation.json")
