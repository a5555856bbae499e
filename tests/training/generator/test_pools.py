import pytest

from flisak_anon.training.generator.pools import load_pools


@pytest.mark.parametrize(
    ("language", "name"),
    [("pl", "street"), ("pl", "patron"), ("pl", "brand"), ("en", "street"), ("en", "institution")],
)
def test_validation_and_test_use_only_an_unseen_part_of_a_short_list(language, name):
    pool = load_pools(language)[name]
    seen, unseen = set(pool.entries("train")), set(pool.entries("test"))
    assert unseen == set(pool.entries("validation"))
    assert not seen & unseen
    assert len(unseen) == round(0.3 * len(seen | unseen))


@pytest.mark.parametrize("language", ["pl", "en"])
@pytest.mark.parametrize("name", ["greeting", "person", "negative", "filler", "signature"])
def test_a_fifth_of_the_templates_are_for_the_test_alone(language, name):
    pool = load_pools(language)[name]
    everything = set(pool.entries("test"))
    assert pool.entries("validation") == pool.entries("train")
    assert len(everything - set(pool.entries("train"))) == round(0.2 * len(everything))
