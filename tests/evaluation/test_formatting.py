from flisak_anon.evaluation import formatting
from flisak_anon.evaluation.results import Interval


def test_rounding_never_shows_a_perfect_score_that_is_not():
    assert [formatting.score(v) for v in (0.78, 0.9994, 0.99996, 1)] == [
        "0.780", "0.9994", "0.99996", "1.000",
    ]  # fmt: skip
    assert [formatting.percent(v) for v in (0, 3 / 109_567, 140 / 10_443)] == [
        "0.00%", "0.003%", "1.34%",
    ]  # fmt: skip


def test_intervals_and_differences():
    assert (
        formatting.rate("leak_rate", 0.02, Interval(low=0.01, high=0.035)) == "2.00% (1.00–3.50%)"
    )
    interval = Interval(low=-0.04, high=0)
    assert formatting.difference("leak_rate", 0.01, 0.03, interval) == "−2.00 (−4.00 to +0.00)"
    assert formatting.difference("f1", None, 0.5, interval) == formatting.UNKNOWN
