import pytest

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.evaluation import Gate
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.evaluation.gates import GateResult, enforce, judge
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.resources import shipped
from tests.evaluation.marked import corpus, evaluated, gold

DATA = corpus(["[Jan|PER|common]"] * 8 + ["[Ewa|PER|rare]"] * 2)
# F1 18/19 and leak 10%. The base leaks more, but finds both rare names.
EVALUATION = evaluated(
    DATA, ["[Jan]"] * 8 + ["[Ewa]", "Ewa"], base=["[Jan]"] * 5 + ["Jan"] * 3 + ["[Ewa]"] * 2
)


def result(evaluation=EVALUATION, **gate):
    return judge([Gate(**{"name": "gate", "set": "mail", **gate})], evaluation)[0]


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ({"metric": "f1", "bar": 0.94}, "met"),
        ({"metric": "f1", "bar": 0.95}, "missed"),
        ({"metric": "character_f1", "bar": 0.95}, "missed"),
        ({"metric": "leak_rate", "bar": 0.1}, "met"),
        ({"metric": "leak_rate", "bar": 0.099}, "missed"),
        ({"metric": "f1", "bar": 0, "against": "base"}, "met"),
        ({"metric": "leak_rate", "bar": 0, "against": "base"}, "met"),
        ({"metric": "slice_drop", "bar": 0.5, "against": "base", "fewest_names": 2}, "met"),
        ({"metric": "slice_drop", "bar": 0.4, "against": "base", "fewest_names": 2}, "missed"),
        ({"metric": "slice_drop", "bar": 0, "against": "base", "fewest_names": 3}, "met"),
        ({"metric": "slice_drop", "bar": 1, "against": "previous"}, "not applicable"),
        ({"metric": "slice_drop", "bar": 1, "against": "teacher"}, "not judged"),
        ({"metric": "f1", "bar": 0, "set": "absent"}, "not judged"),
        ({"metric": "touch_rate", "bar": 1}, "not judged"),
    ],
)
def test_verdicts(gate, status):
    assert result(**gate).status == status
    assert result(**gate).stops_release == (status in ("missed", "not judged"))


@pytest.mark.parametrize("metric", ["f1", "leak_rate", "slice_drop"])
def test_a_regression_from_the_previous_release_is_missed(metric):
    evaluation = evaluated(corpus(["[Jan] [Ewa]"]), ["[Jan] Ewa"], previous=["[Jan] [Ewa]"])
    assert result(evaluation, metric=metric, bar=0.3, against="previous").status == "missed"
    assert result(evaluation, metric=metric, bar=0.5, against="previous").status == "met"


@pytest.mark.parametrize(("attribute", "value"), [("language", "en"), ("format", "csv")])
def test_the_worst_slice_is_named(attribute, value):
    data = corpus(["[Jan]", gold("[Ann]", **{attribute: value})])
    evaluation = evaluated(data, ["[Jan]", "Ann"], base=["Jan", "[Ann]"])
    verdict = result(evaluation, metric="slice_drop", bar=0.1, against="base", fewest_names=1)
    assert (verdict.status, verdict.detail) == (
        "missed",
        f"at worst 0.000 against 1.000, in F1 on {value}",
    )


def test_a_set_without_names_meets_no_bar():
    evaluation = evaluated(corpus(["nikt"]), ["nikt"], base=["nikt"])
    assert result(evaluation, metric="leak_rate", bar=1).status == "not judged"
    assert result(evaluation, metric="slice_drop", bar=1, against="base").status == "not judged"


def test_reported_rates_are_judged_as_reported():
    reported = Evaluation.read(shipped("artifacts") / "flisak-anon/0.1.0/evaluation.json")
    results = judge(load_recipe("flisak-anon").gates, reported)
    assert not any(verdict.stops_release for verdict in results)
    verdict = result(reported, set="kpwr-test", metric="f1", bar=0.94)
    assert (verdict.status, verdict.detail) == ("missed", "0.932, as reported")


def test_each_miss_must_be_accepted_by_name():
    results = [GateResult(s[:3], "bar", s, "") for s in ("met", "missed", "not judged")]
    with pytest.raises(CheckFailedError, match="pass --accept not,"):
        enforce(results, ["mis"])
    with pytest.raises(BadInputError, match="no gate miss"):
        enforce(results, ["miss"])
    assert enforce(results, ["not", "mis", "met"]) == ("mis", "not")


def test_a_drop_needs_a_model_to_drop_from():
    with pytest.raises(BadInputError, match="needs `against`"):
        Gate.parse({"name": "a", "set": "b", "metric": "slice_drop", "bar": 0}, "recipe")
