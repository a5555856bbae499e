import pytest

from flisak_anon.bundle.recipe.training import Selection
from flisak_anon.bundle.run_record import Scores, Validation
from flisak_anon.training.selection import best, has_run_out_of_patience, is_eligible, person_scores
from tests.evaluation.marked import gold
from tests.masking.known_names import knowing

RULE = Selection(every=1, largest_f1_drop=0.01, patience=4)


def scores(leak=0.1, leaking=5, f1=0.9):
    return Scores(texts=10, f1=f1, leak_rate=leak, texts_with_leak=leaking)


def at(step, synthetic=None, real=None, eligible=True):
    return Validation(
        step=step, loss=1, synthetic=synthetic or scores(), real=real, eligible=eligible
    )


@pytest.mark.parametrize(
    ("later", "winner"),
    [
        (at(2, scores(leak=0.05, leaking=9, f1=0.1)), 2),
        (at(2, scores(leaking=4, f1=0.1)), 2),
        (at(2, scores(f1=0.91)), 2),
        (at(2), 1),
        (at(2, scores(leak=0), eligible=False), 1),
    ],
)
def test_ranking_is_by_leak_then_leaking_texts_then_f1_then_step(later, winner):
    assert best(RULE, [at(1), later]).step == winner


def test_a_model_is_scored_on_what_masking_hides():
    texts = [gold("Pisze [Jan]."), gold("to [qwxyz] pisze")]
    measured = person_scores(knowing("Jan"), texts)
    assert measured == Scores(texts=2, f1=2 / 3, leak_rate=5 / 8, texts_with_leak=1)


def test_a_recipe_may_rank_by_f1_first():
    steps = [at(1, scores(leak=0, f1=0.5)), at(2, scores(leak=0.1, f1=0.9))]
    assert best(Selection(every=1, rank_first_by="f1"), steps).step == 2


def test_a_recipe_may_rank_on_real_text():
    steps = [at(1, scores(leak=0), scores(leak=0.3)), at(2, scores(leak=0.1), scores(leak=0.2))]
    assert best(RULE, steps).step == 1
    assert best(Selection(every=1, rank_on="real"), steps).step == 2


def test_a_checkpoint_may_be_one_point_under_the_base():
    assert is_eligible(RULE, scores(f1=0.662), scores(f1=0.671))
    assert not is_eligible(RULE, scores(f1=0.660), scores(f1=0.671))


def test_the_run_of_0_1_0_would_stop_at_1250():
    steps = [at(step) for step in range(250, 1500, 250)]
    assert not has_run_out_of_patience(RULE, steps[:-1])
    assert has_run_out_of_patience(RULE, steps)
