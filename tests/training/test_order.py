from collections import Counter

from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.training import Schedule
from flisak_anon.training.loop import plan_order


def test_the_flagship_plans_the_published_number_of_steps():
    schedule = load_recipe("flisak-anon").training.schedule
    assert len(plan_order([1] * 23_037, schedule, 0)) == 2160 * 32


def test_grouping_by_length_cuts_padding_and_loses_no_window():
    lengths = [n * 37 % 200 + 3 for n in range(800)]

    def padded_tokens(grouped):
        schedule = Schedule(epochs=2, batch_size=8, learning_rate=1, group_by_length=grouped)
        order = plan_order(lengths, schedule, 0)
        assert Counter(order) == dict.fromkeys(range(800), 2)
        return sum(8 * max(lengths[i] for i in order[n : n + 8]) for n in range(0, 1600, 8))

    assert padded_tokens(True) < 1.05 * 2 * sum(lengths) < padded_tokens(False)
